// What the tests share: one browser, and ways to look at a page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "./launch.js";

const browser = await launch();
after(() => browser.close());

let problems = [];
let ownUrl = "";
let visits = 0;

async function newPage(options) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("request", (request) => !request.url().startsWith(ownUrl) && !request.url().startsWith("data:") && problems.push(request.url()));
  return page;
}

const VIEWPORT = { width: 1366, height: 700 };
/** A new page costs a process, so visits that need no options of their own share one for files and one for servers. */
const shared = new Map();

/** Runs steps on a page, and fails on any console error or any request to somewhere else. */
export async function visit(name, steps, { served = false, fragment = "", starts = true, ...options } = {}) {
  ownUrl = served ? readFileSync(`${process.env.PAGES}/${name}.url`, "utf8") : pathToFileURL(`${process.env.PAGES}/${name}.html`).href;
  // Firefox lets a key press a button only in the window that has the focus, which is its newest.
  const isShared = Object.keys(options).length === 0 && !process.env.FIREFOX;
  const page = (isShared && shared.get(served)) || (await newPage({ viewport: VIEWPORT, offline: !served, ...options }));
  if (isShared) shared.set(served, page);
  problems = [];
  try {
    // The query makes it a new document, even after a visit to the same one.
    await page.goto(`${ownUrl}?visit=${++visits}${fragment}`);
    if (starts) await page.waitForSelector("#status", { state: "hidden" });
    await steps(page);
  } finally {
    if (!isShared) await page.close();
    // Firefox itself logs the damaged data that keeps a page from starting.
    assert.deepEqual(problems.filter((problem) => starts || !problem.includes("The input data is corrupted")), []);
  }
}

export const settled = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

export const openTab = (page, name) => page.click(`nav a[href="#${name.toLowerCase()}"]`);

export async function openTimeline(page) {
  await openTab(page, "Timeline");
  await page.waitForSelector("#range:not(:empty)");
}

/** The begin and the length of the view, in µs. */
export async function view(page) {
  await settled(page);
  const [, begin, length] = /^([\d.]+) [µn]s .*\(([\d.]+) µs\)/.exec(await page.innerText("#range"));
  return { begin: Number(begin), length: Number(length) };
}

/** Sweeps the pointer over the canvas until the tooltip begins with a text, and returns that place. */
export function find(page, text) {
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

export const pixel = (page, [x, y]) => page.evaluate(([left, top]) => {
  const canvas = document.querySelector("canvas");
  return [...canvas.getContext("2d").getImageData(left, top - canvas.getBoundingClientRect().top, 1, 1).data];
}, [x, y]);

/** Waits until the side panel's text matches, and returns it. */
export async function panel(page, pattern) {
  const matches = ([source, flags]) => new RegExp(source, flags).test(document.getElementById("panel").innerText);
  await page.waitForFunction(matches, [pattern.source, pattern.flags]).catch(() => {});
  const text = await page.innerText("#panel");
  assert.match(text, pattern);
  return text;
}

/** Searches, and chooses the first result. */
export async function choose(page, query) {
  await page.fill("#search", query);
  await page.locator("#panel li button").first().click();
  await panel(page, /\nOn\s/);
}
