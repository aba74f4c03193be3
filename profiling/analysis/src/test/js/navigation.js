// The address, the keyboard, the layout of ranks, and a served page's zoom.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { choose, find, openTab, openTimeline, panel, settled, view, visit } from "./browser.js";

/** All that the user sees of the timeline, once its address is written. */
async function state(page) {
  await page.waitForSelector("#range:not(:empty)");
  await page.waitForTimeout(400);
  await settled(page);
  return page.evaluate(() => ({
    hash: location.hash,
    theme: document.documentElement.dataset.theme,
    texts: ["range", "panel"].map((id) => document.getElementById(id).innerText),
    inputs: [...document.querySelectorAll("input, select")].map((input) => [input.value, input.checked]),
  }));
}

/** The tooltips of the labels, from top to bottom. */
const labels = async (page) => {
  await settled(page);
  return page.evaluate(() => {
    const canvas = document.querySelector("canvas");
    const box = canvas.getBoundingClientRect();
    const texts = [];
    for (let y = Math.ceil(box.top) + 50; y < box.bottom; y += 5) {
      canvas.dispatchEvent(new MouseEvent("mousemove", { clientX: 40, clientY: y }));
      texts.push(document.getElementById("tooltip").textContent);
    }
    return texts.filter(Boolean).filter((text, i, all) => text !== all[i - 1]);
  });
};

test("reload, Back and a sent link restore the whole view", async () => {
  let first;
  await visit("ring", async (page) => {
    await openTimeline(page);
    await page.click("#theme");
    await page.uncheck("#show-messages");
    await page.selectOption("#sort", "busy");
    await page.fill("#filter", "+c");
    await choose(page, "consume i=3");
    await page.keyboard.press("w");
    first = await state(page);
    await page.locator("#panel li button").first().click();
    const second = await state(page);
    assert.notDeepEqual(second.texts, first.texts);
    await page.reload();
    assert.deepEqual(await state(page), second);
    await page.evaluate(() => history.back());
    assert.deepEqual(await state(page), first);
  });
  await visit("ring", async (page) => assert.deepEqual(await state(page), first), { fragment: first.hash });
});

test("a nonsensical address shows the whole run", () =>
  visit("ring", async (page) => {
    await panel(page, /^Legend/);
    assert.ok((await view(page)).length > 55);
  }, { fragment: "#timeline?from=9&to=x&pick=task:99999&toggled=a,77&sort=%ff&y=-1" }));

test("many ranks begin collapsed, and open, close and sort", () =>
  visit("wide", async (page) => {
    await openTimeline(page);
    assert.deepEqual((await labels(page)).slice(0, 2), ["Expand rank 0", "Expand rank 1"]);
    await page.selectOption("#sort", "busy");
    assert.deepEqual((await labels(page)).slice(0, 2), ["Expand rank 63", "Expand rank 62"]);
    await page.locator("canvas").click({ position: { x: 40, y: 58 } });
    assert.deepEqual((await labels(page)).slice(0, 3), ["Collapse rank 63", "worker 0", "worker 1"]);
    await choose(page, "step=1 rank=5");
    assert.ok((await labels(page)).includes("Collapse rank 5"));
  }));

test("counters are filtered, and every kind of item is reached by keyboard and by click", () =>
  visit("odd", async (page) => {
    await openTimeline(page);
    const counters = async () => (await labels(page)).filter((label) => label.startsWith("/"));
    assert.equal((await counters()).length, 2);
    await page.fill("#filter", "queued");
    assert.deepEqual(await counters(), ["/threads{locality#0/total}/queued"]);
    await page.keyboard.press("Escape");
    for (const [key, shown] of [["j", /^gated/], ["p", /^total/], ["j", /^fence: graph, epoch 0/], ["j", /queued\s+Value\s+3\s/], ["n", /Value\s+4\s+At\s+50/]]) {
      await page.keyboard.press(key);
      await panel(page, shown);
    }
    await page.keyboard.press("/");
    await page.keyboard.type("idle-time");
    await panel(page, /^1 counter found/);
    await page.keyboard.press("Enter");
    await page.keyboard.press("Enter");
    await panel(page, /idle-time\s+Value\s+11 s/);
    await page.keyboard.press("0");
    await settled(page);
    await page.mouse.click(...(await find(page, "fence")));
    await panel(page, /Is\s+a fence\s+Took\s+59 µs/);
  }));

test("every finding links to the timeline", () =>
  visit("ring", async (page) => {
    const links = page.locator(".finding a");
    assert.ok((await links.count()) > 0);
    assert.equal(await links.count(), await page.locator(".finding").count());
    await links.first().click();
    await page.waitForSelector("#range:not(:empty)");
    await page.evaluate(() => history.back());
    await page.getByRole("heading", { name: "Findings" }).waitFor();
  }));

test("a finding on fences or seeding leads to the longest such wait", () =>
  visit("odd", async (page) => {
    await page.getByRole("link", { name: /longest wait (for a seed|in a fence)/ }).first().click();
    await page.waitForSelector("#range:not(:empty)");
    // The longest wait for a seed is from 0 to 11 µs, and the fence's from 40 to 60 µs.
    assert.match(await page.evaluate(() => location.hash), /from=(-22000&to=33000|0&to=100000)/);
  }));

test("the view is saved as an image, with its legend", () =>
  visit("ring", async (page) => {
    await openTimeline(page);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    const saved = await download.path();
    // Firefox saves it where its preferences say, and not where the driver expects.
    const png = readFileSync(process.env.FIREFOX ? `${process.env.PAGES}/timeline.png` : saved);
    const { width, height } = await page.locator("canvas").boundingBox();
    assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)], ["PNG", width, height + 70]);
  }));

test("a served page zooms from the whole run to single tasks, and follows their dependencies", () =>
  visit("large", async (page) => {
    await openTab(page, "Timeline");
    await page.locator("#summary", { hasText: /^Summary/ }).waitFor();
    for (let i = 0; i < 20; i++) await page.keyboard.press("w");
    await page.locator("#page-timeline[aria-busy=false] #summary", { hasText: /^In full/ }).waitFor();
    await page.mouse.click(...(await find(page, "consume(i=5000)")));
    await panel(page, /^consume\(i=5000\).*PRODUCERS \(1\)/s);
    await page.locator("#panel li button").first().click();
    await panel(page, /step=5000.*rank=0\).*CONSUMERS \(2\)/s);
    await page.getByRole("button", { name: "rank 3 → 0" }).first().click();
    await panel(page, /^Message on.*step=4999.*CONSUMERS \(1\)/s);
    await choose(page, "step=9321 rank=2");
    await page.reload();
    await panel(page, /step=9321.*rank=2\).*CONSUMERS \(2\)/s);
    await page.locator("#page-timeline[aria-busy=false] #summary", { hasText: /^In full/ }).waitFor();
    await page.fill("#search", "@r 9999");
    await panel(page, /^4 regions found/);
    await page.fill("#search", "consume");
    await panel(page, /stopped at the first 1,000/);
  }, { served: true }));
