// Run by ViewerTest, which writes the pages into $PAGES and finds $CHROMIUM.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(() => browser.close());

/** Runs steps on a page, and fails on any console error or any request but for the page itself. */
async function visit(name, steps, options = {}) {
  const url = pathToFileURL(`${process.env.PAGES}/${name}.html`).href;
  const page = await browser.newPage({ viewport: { width: 1366, height: 700 }, offline: true, ...options });
  page.setDefaultTimeout(60_000);
  const problems = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("request", (request) => request.url() !== url && !request.url().startsWith("data:") && problems.push(request.url()));
  await page.goto(url);
  await page.waitForSelector("#status", { state: "hidden" });
  await steps(page);
  assert.deepEqual(problems, []);
  await page.close();
}

const settled = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

async function openTimeline(page) {
  await page.getByRole("link", { name: "Timeline" }).click();
  await page.waitForSelector("#range:not(:empty)");
}

/** The begin and the length of the view, in µs. */
async function view(page) {
  await settled(page);
  const [, begin, length] = /^([\d.]+) [µn]s .*\(([\d.]+) µs\)/.exec(await page.innerText("#range"));
  return { begin: Number(begin), length: Number(length) };
}

/** Sweeps the pointer over the canvas until the tooltip begins with a text, and returns that place. */
function find(page, text) {
  return page.evaluate((wanted) => {
    const canvas = document.querySelector("canvas");
    const box = canvas.getBoundingClientRect();
    for (let y = Math.ceil(box.top) + 60; y < box.bottom; y += 7) {
      for (let x = 200; x < box.right; x += 7) {
        canvas.dispatchEvent(new MouseEvent("mousemove", { clientX: x, clientY: y }));
        if (document.getElementById("tooltip").textContent.startsWith(wanted)) return [x, y];
      }
    }
    throw new Error(`nothing on the canvas is called ${wanted}`);
  }, text);
}

const pixel = (page, [x, y]) => page.evaluate(([left, top]) => {
  const canvas = document.querySelector("canvas");
  return [...canvas.getContext("2d").getImageData(left, top - canvas.getBoundingClientRect().top, 1, 1).data];
}, [x, y]);

test("it opens on the findings and worker time, with the same numbers in German", () =>
  visit("ring", async (page) => {
    const text = await page.innerText("main");
    for (const part of ["Findings", "Worker time", "57 µs\nwall time", "36\ntasks", "18\nmessages", "tasks 34.2%"]) {
      assert.ok(text.includes(part), `${part} in ${text}`);
    }
  }, { locale: "de-DE", colorScheme: "dark" }));

test("the wheel, a drag and the keys zoom and pan", () =>
  visit("ring", async (page) => {
    await openTimeline(page);
    const whole = await view(page);
    await page.mouse.move(600, 300);
    await page.mouse.wheel(0, -600);
    await page.waitForFunction((length) => !document.getElementById("range").textContent.includes(`(${length} `), whole.length);
    const zoomed = await view(page);
    assert.ok(zoomed.length < whole.length / 2);
    await page.mouse.down();
    await page.mouse.move(400, 300, { steps: 3 });
    await page.mouse.up();
    const dragged = await view(page);
    assert.ok(dragged.begin > zoomed.begin);
    await page.keyboard.press("a");
    assert.ok((await view(page)).begin < dragged.begin);
    await page.keyboard.press("w");
    assert.ok((await view(page)).length < zoomed.length);
    await page.keyboard.press("0");
    assert.deepEqual(await view(page), whole);
  }));

test("a click on a task leads through a message to its producer", () =>
  visit("ring", async (page) => {
    await openTimeline(page);
    await page.keyboard.press("w");
    await settled(page);
    const [x, y] = await find(page, "consume(i=2)");
    assert.deepEqual(await pixel(page, [x + 12, y + 20]), [0xe6, 0x9f, 0, 255]);
    await page.mouse.click(x + 12, y + 20);
    assert.match(await page.innerText("#panel"), /^consume\(i=2\).*Took\s+2.5 µs.*rank 0, worker 1.*waited 500 ns for a worker/s);
    await page.locator("#panel li button").first().click();
    assert.match(await page.innerText("#panel h2"), /step=2, .*rank=0\)$/s);
    await page.getByRole("button", { name: "rank 2 → 0" }).first().click();
    assert.match(await page.innerText("#panel"), /^Message on.*Latency\s+2.8 µs/s);
    await page.locator("#panel button").first().click();
    assert.match(await page.innerText("#panel h2"), /step=1, .*rank=2\)$/s);
  }));

test("arrows, regions, collections and counters are on the timeline", () =>
  visit("ring", async (page) => {
    await openTimeline(page);
    for (const name of ["@r", "GC: collector", "+c", "fence: graph"]) await find(page, name);
    await page.mouse.click(...(await find(page, `${process.env.TEMPLATE} ->`)));
    assert.match(await page.innerText("#panel h2"), /^Message on/);
  }));

test("search finds by template and key, and awkward names stay text", () =>
  visit("ring", async (page) => {
    await openTimeline(page);
    await page.fill("#search", "consume i=3");
    assert.equal(await page.innerText("#panel h2"), "3 tasks found");
    await page.fill("#search", "</script> b\\ rank=1");
    assert.equal(await page.innerText("#panel h2"), "6 tasks found");
    await page.locator("#panel button").first().click();
    assert.equal(await page.textContent("#panel h2"), `${process.env.TEMPLATE}(step=0, name=${process.env.KEY}, rank=1)`);
    assert.equal(await page.locator("img").count(), 0);
  }));

test("the graph and the heat map show counts and bytes", () =>
  visit("ring", async (page) => {
    await page.getByRole("link", { name: "Templates" }).click();
    assert.deepEqual((await page.locator("text.halo").allTextContents()).sort(), ["15 · 18 kB", "18"]);
    await page.getByRole("link", { name: "Communication" }).click();
    await page.getByRole("button", { name: "Show messages" }).click();
    assert.deepEqual(await page.locator("#page-communication g[pointer-events] text").allTextContents(), ["6", "6", "6"]);
  }));

test("a summary says so, and gives the options for a window", () =>
  visit("large", async (page) => {
    await openTimeline(page);
    assert.match(await page.innerText("#summary"), /^Summary\. 200,000 tasks.*the middle/);
    writeFileSync(`${process.env.PAGES}/command.txt`, await page.innerText("#summary code"));
    for (let i = 0; i < 3; i++) await page.keyboard.press("w");
    await settled(page);
    assert.match(await page.innerText("#summary"), /To see this view in full/);
    await find(page, process.env.TEMPLATE);
  }));

for (const name of ["killed", "paused", "window", "empty"]) {
  test(`every tab of the ${name} run opens`, () =>
    visit(name, async (page) => {
      await openTimeline(page);
      if (name === "paused") await find(page, "recording paused");
      for (const tab of ["Templates", "Communication", "Overview"]) {
        await page.getByRole("link", { name: tab }).click();
        await page.waitForSelector(`#page-${tab.toLowerCase()} h2`);
        assert.doesNotMatch(await page.innerText("main"), /NaN|undefined|Infinity/);
      }
    }));
}
