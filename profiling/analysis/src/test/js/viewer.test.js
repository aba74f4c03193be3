// Run by ViewerTest, which writes the pages into $PAGES, serves some of them and finds $CHROMIUM or $FIREFOX.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { find, openTab, openTimeline, pixel, settled, view, visit } from "./browser.js";
import "./details.js";
import "./figures.js";
import "./navigation.js";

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
    assert.match(await page.innerText("#summary"), /^Summary\. 80,000 tasks.*the middle/);
    writeFileSync(`${process.env.PAGES}/command.txt`, await page.innerText("#summary code"));
    for (let i = 0; i < 3; i++) await page.keyboard.press("w");
    await settled(page);
    assert.match(await page.innerText("#summary"), /To see this view in full/);
    await find(page, process.env.TEMPLATE);
  }));

for (const name of ["paused", "window", "empty"]) {
  test(`every tab of the ${name} run opens`, () =>
    visit(name, async (page) => {
      await openTimeline(page);
      if (name === "paused") await find(page, "recording paused");
      for (const tab of ["Templates", "Ranks", "Regions", "Communication", "Overview"]) {
        await openTab(page, tab);
        await page.waitForSelector(`#page-${tab.toLowerCase()} h2`);
        assert.doesNotMatch(await page.innerText("main"), /NaN|undefined|Infinity/);
      }
    }));
}
