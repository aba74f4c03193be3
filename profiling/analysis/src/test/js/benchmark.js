// Run by benchmarks/viewer. Times a served page as its user sees it, and fails if a goal is missed.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { launch } from "./launch.js";

const OPEN_GOAL_MS = 2000;
const DRAW_GOAL_MS = 300;
const JUMPS = 60;
const TASKS_FOLLOWED = 10;
/** The closest view is this long, which shows single tasks of any run. */
const CLOSEST_NS = 5000;

const [tasklight, trace] = process.argv.slice(2);
/** By what was done: its goal, and how long it took each time. */
const results = new Map();

function record(what, ms, goalMs) {
  if (!results.has(what)) results.set(what, { goalMs, times: [] });
  results.get(what).times.push(ms);
}

/** Starts a server in a heap of 512 MiB, gives its address to some steps, and stops it. */
async function serving(steps) {
  const env = { ...process.env, TASKLIGHT_JAVA_OPTS: `-Xmx512m ${process.env.TASKLIGHT_JAVA_OPTS ?? ""}` };
  const startMs = performance.now();
  const server = spawn(tasklight, ["view", trace, "--serve"], { env, stdio: ["ignore", "pipe", "inherit"] });
  const exit = once(server, "exit");
  try {
    const { value: url } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    assert.ok(url, "the server did not start");
    await steps(url, () => performance.now() - startMs);
  } finally {
    server.kill();
    await exit;
  }
}

/** In the page: the time from the next input until the frame after the one that drew its final answer. */
function watchNextInput() {
  const stop = new AbortController();
  const input = new Promise((resolve) => {
    for (const type of ["keydown", "wheel", "click", "popstate"]) addEventListener(type, resolve, { capture: true, signal: stop.signal });
  });
  window.drawnInMs = input.then(async (event) => {
    stop.abort();
    for (let calmFrames = 0; calmFrames < 2; ) {
      if (performance.now() - event.timeStamp > 10_000) throw new Error(`still busy at ${location.hash}`);
      await new Promise(requestAnimationFrame);
      calmFrames = document.querySelector("[aria-busy=true]") ? 0 : calmFrames + 1;
    }
    return performance.now() - event.timeStamp;
  });
}

/** Times one input, and returns whether the view then shows single tasks. */
async function timed(page, what, input) {
  await page.evaluate(watchNextInput);
  await input();
  const ms = await page.evaluate(() => window.drawnInMs);
  const notice = await page.innerText("#summary");
  assert.match(notice, /^(Summary|In full|No arrows)\./);
  assert.doesNotMatch(notice, /Asking/);
  const inFull = !notice.startsWith("Summary");
  record(`${what}, ${inFull ? "single tasks" : "summary"}`, ms, DRAW_GOAL_MS);
  return inFull;
}

const range = (page) => page.evaluate(() => ["from", "to"].map((name) => Number(new URLSearchParams(location.hash.split("?")[1]).get(name))));

/** The same scattered fractions in every run. */
const fraction = (i, step) => (i * step) % 1;

/** Zooms from the whole run to the closest view, and pans far enough at each step to need the server. */
async function descend(page, lengthNs) {
  await page.mouse.move(560, 300);
  for (let ns = lengthNs; ns > CLOSEST_NS; ns /= 2.3) {
    await timed(page, "zoom", () => page.mouse.wheel(0, -600));
    for (let i = 0; i < 2; i++) await timed(page, "pan", () => page.keyboard.press("d"));
  }
  await timed(page, "zoom", () => page.keyboard.press("0"));
}

const jump = (page, fromNs, lengthNs) => timed(page, "jump to an address", () =>
  page.evaluate((hash) => (location.hash = hash), `#timeline?from=${Math.round(fromNs)}&to=${Math.round(fromNs + lengthNs)}`));

/** Chooses the task nearest to the middle of the view, and then the last task that its panel links to. */
async function follow(page) {
  await timed(page, "choose a task", () => page.keyboard.press("j"));
  const links = page.locator("#panel li > button");
  if ((await links.count()) === 0) return;
  const name = await links.last().innerText();
  await timed(page, "follow a dependency", () => links.last().click());
  assert.equal(await page.innerText("#panel h2"), name);
}

async function explore(page) {
  await timed(page, "open the timeline", () => page.click('nav a[href="#timeline"]'));
  await page.keyboard.press("0");
  // The address is written a moment after the view moves.
  await page.waitForFunction(() => location.hash.includes("from="));
  const [fromNs, toNs] = await range(page);
  const runNs = toNs - fromNs;
  await descend(page, runNs);
  for (let i = 1; i <= JUMPS; i++) {
    const lengthNs = CLOSEST_NS * (runNs / CLOSEST_NS) ** fraction(i, Math.SQRT2);
    await jump(page, fromNs + fraction(i, Math.PI) * (runNs - lengthNs), lengthNs);
  }
  for (let i = 1; i <= TASKS_FOLLOWED; i++) {
    assert.ok(await jump(page, fromNs + (0.05 + 0.9 * fraction(i, Math.E)) * runNs, 20 * CLOSEST_NS), "a close view shows single tasks");
    await follow(page);
  }
}

await serving(async (_, sinceStart) => record("first start, which summarises if need be", sinceStart()));
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  // A user's browser has finished its own start by now.
  await page.waitForTimeout(2000);
  await serving(async (url, sinceStart) => {
    const printedMs = sinceStart();
    await page.goto(url);
    await page.waitForSelector(".figures");
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    record("from the command to its address", printedMs);
    record("from the address to the drawn page", sinceStart() - printedMs, OPEN_GOAL_MS);
    record("from the command to the drawn page", sinceStart());
    console.log((await page.locator(".figures > div").allInnerTexts()).slice(0, 3).join(", ").replaceAll("\n", " "));
    await explore(page);
  });
} finally {
  await browser.close();
}

console.log("\n| step | times | median, ms | worst, ms | goal, ms |\n|---|---|---|---|---|");
for (const [what, { goalMs, times }] of results) {
  times.sort((a, b) => a - b);
  const missed = times.at(-1) > goalMs;
  console.log(`| ${what} | ${times.length} | ${Math.round(times[times.length >> 1])} | ${Math.round(times.at(-1))} | ${goalMs ?? ""}${missed ? ", missed" : ""} |`);
  if (missed) process.exitCode = 1;
}
