// What the page says of failures, windows and single items.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { choose, find, openTab, openTimeline, panel, pixel, settled, visit } from "./browser.js";

const ALARM = [0xc2, 0x18, 0x5b];
const hasColour = (page, colour) => page.evaluate(([r, g, b]) => {
  const canvas = document.querySelector("canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.some((red, i) => i % 4 === 0 && red === r && data[i + 1] === g && data[i + 2] === b);
}, colour);

test("a stuck note comes before the warnings, and whole", () =>
  visit("stuck", async (page) => {
    assert.match(await page.locator(".note").first().innerText(), /^stuck on rank 0.*The graph is stuck.*The last line\.$/s);
  }));

for (const served of [false, true]) {
  test(`a large killed run names its running task and leads to it, ${served ? "served" : "from a file"}`, () =>
    visit("large-killed", async (page) => {
      await page.locator("tr", { hasText: /^running/ }).getByRole("link").click();
      await panel(page, /i=5499.*It never ended.*Took\s+at least .*Ended\s+cut/s);
    }, { served }));
}

test("a failed task is marked, and a healthy run has no such mark", async () => {
  for (const name of ["odd", "stuck"]) {
    await visit(name, async (page) => {
      await openTimeline(page);
      assert.equal(await hasColour(page, ALARM), name === "odd");
    });
  }
});

test("the longest chain has its waits, and a lock has the name that source code gives it", () =>
  visit("waits", async (page) => {
    const text = await page.innerText("main");
    assert.match(text, /mostly in asynchronous waits.*Length\s+40 µs.*asynchronous waits\s+30 µs\s+75\.0%\s+fetch\s+10 µs\s+25\.0%/s);
    assert.doesNotMatch(text, /available parallelism/);
    await openTab(page, "Templates");
    assert.match(await page.locator(".card", { hasText: "Contended locks" }).innerText(), /int\[\] in App\.fetch/);
  }));

test("a window says which times it cut, and whose critical path it shows", () =>
  visit("window", async (page) => {
    assert.match(await page.innerText("main"), /Critical path of this window/);
    await openTimeline(page);
    await choose(page, "step=1 rank=1");
    await panel(page, /Took\s+at least 2.5 µs\s+Began\s+cut.*Ended\s+15.00 µs.*(on|off) the critical path of this window/s);
    await choose(page, "@r 1");
    await panel(page, /Began\s+cut/);
  }));

test("fences, reductions, gates, keys, priorities and counters are told as they are", () =>
  visit("odd", async (page) => {
    assert.match(await page.innerText("main"), /seeding 23\.1%\s+in a fence 22\.0%/);
    await openTimeline(page);
    await panel(page, /seeding\s+in a fence/);
    await choose(page, "total(i=0)");
    await panel(page, /Its reduction.* from part\(i=1\), at 20\.00 µs/s);
    await choose(page, "part(i=0)");
    await panel(page, /Took\s+10 µs.*Awaited\s+its stage for 700 ns.*Completed\s+10\.700 µs/s);
    await choose(page, "gated");
    await panel(page, /until the release from total\(i=0\), at 31\.00 µs on rank 0, worker 0/s);
    for (const query of ["TRSM Mk[m=3, k=1]", "TRSM Mk[m=3, k=1] on rank 0", "the keymap of TRSM Mk[m=3, k=1] failed on rank 0: java.lang.Error: x",
      '{"m":3,"k":1}', '"{""m"":3,""k"":1}"', "TRSM(m=3, k=1)"]) {
      await page.fill("#search", query);
      await panel(page, /^1 task found.*TRSM\(m=3, k=1\)/s);
    }
    await page.fill("#search", '{"m":3,"k":11}');
    await panel(page, /^0 tasks found/);
    await choose(page, "TRSM");
    await panel(page, /Priority\s+9223372036854775807/);
    await page.keyboard.press("Escape");
    await page.keyboard.press("0");
    await settled(page);
    await find(page, "/threads{locality#0/total}/idle-time\n5.51 s at 0");
  }));

test("a key from the CSV finds its task, however awkward its text", () =>
  visit("ring", async (page) => {
    await openTimeline(page);
    await page.fill("#search", JSON.stringify({ step: 2, name: process.env.KEY, rank: 1 }));
    await panel(page, /^1 task found/);
  }));

test("values that went to a sink are not counted as none, or as their messages", () =>
  visit("sink", async (page) => {
    assert.deepEqual(await page.locator("text.halo").allTextContents(), ["16 B"]);
    assert.match(await page.innerText("main"), /part → total\s+–\s+1\s+16 B/);
  }, { fragment: "#templates" }));

test("a summary draws the regions that are too short to be listed", () =>
  visit("dense", async (page) => {
    await openTimeline(page);
    assert.match(await page.innerText("#summary"), /^Summary\. Regions in bins/);
    const [x, y] = await find(page, "step");
    assert.deepEqual(await pixel(page, [x + 780, y + 3]), [0xb7, 0xdc, 0xd3, 255]);
  }));

test("regions have a colour of their own, which the legend names", () =>
  visit("regions", async (page) => {
    assert.match(await page.innerText("main"), /Region tree.*triad.*Loops.*sweep/s);
    assert.doesNotMatch(await page.innerText("main"), /Worker time|tasks/);
    await openTimeline(page);
    const colourOf = (label) => page.locator("#panel .legend > span", { hasText: label }).locator("i").evaluate((chip) => getComputedStyle(chip).backgroundColor);
    const [x, y] = await find(page, "triad");
    assert.equal(`rgb(${(await pixel(page, [x + 10, y + 3])).slice(0, 3).join(", ")})`, await colourOf("region"));
    assert.notEqual(await colourOf("region"), await colourOf("not recording"));
  }));

for (const colorScheme of ["light", "dark"]) {
  test(`busy cells stand out from empty ones when ${colorScheme}`, () =>
    visit("ring", async (page) => {
      const [empty, busy] = await page.evaluate(() => [...document.querySelectorAll("#page-communication svg rect")].slice(0, 2).map((cell) => {
        const context = document.createElement("canvas").getContext("2d");
        context.fillStyle = getComputedStyle(cell).fill;
        context.fillRect(0, 0, 1, 1);
        return context.getImageData(0, 0, 1, 1).data[1];
      }));
      assert.ok(Math.abs(busy - empty) > 150, `${busy} against ${empty}`);
    }, { colorScheme }));
}

test("fourteen templates do not overlap, and a narrow window keeps every control", () =>
  visit("odd", async (page) => {
    await openTab(page, "Templates");
    const boxes = await page.locator("rect[rx]").evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
    assert.equal(boxes.length, 14);
    boxes.forEach((a, i) => boxes.slice(0, i).forEach((b) =>
      assert.ok(Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) > 5)));
    await openTimeline(page);
    const edges = await page.locator("nav a, #theme, .toolbar > *").evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
    assert.ok(Math.max(...edges) <= 640);
    assert.ok((await page.locator("canvas").boundingBox()).width > 600);
  }, { viewport: { width: 640, height: 700 } }));

test("a file that is cut short or damaged says so", async () => {
  const whole = readFileSync(`${process.env.PAGES}/ring.html`, "utf8");
  const data = whole.indexOf("H4sI");
  for (const length of [2000, data + 100, whole.length - 1000]) {
    writeFileSync(`${process.env.PAGES}/cut.html`, whole.slice(0, length));
    await visit("cut", async (page) => assert.match(await page.innerText("body"), /^This file is cut short/));
  }
  writeFileSync(`${process.env.PAGES}/cut.html`, whole.slice(0, data + 100) + whole.slice(data + 200));
  await visit("cut", (page) => page.getByText("The trace in this file is damaged").waitFor(), { starts: false });
});

test("a sampled run has a flame graph by template, which zooms", () =>
  visit("odd", async (page) => {
    const titles = () => page.locator(".frame title").allTextContents();
    const trunk = ["all tasks", "part", "App.part"].map((name) => `${name}: 3 samples, 100.0%`);
    assert.deepEqual(await titles(), [...trunk, "App.parse: 2 samples, 66.7%", "App.sum: 1 sample, 33.3%"]);
    assert.match(await page.innerText("main"), /Hot methods.*App\.parse\s+part\s+2.*Contended locks.*Cache in App\.lookUp\s+part\s+1\s+3 µs/s);
    await page.locator(".frame").last().click();
    assert.deepEqual(await titles(), [...trunk, "App.sum: 1 sample, 33.3%"]);
  }, { fragment: "#templates" }));
