// Holds the figures that the page prints against `report --json`.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { visit } from "./browser.js";

const SCALES = { "%": 0.01, ns: 1, µs: 1e3, ms: 1e6, s: 1e9, k: 1e3, M: 1e6, G: 1e9, T: 1e12 };

// What a cell should say: a string, a whole number, or one of these.
const near = (value) => ({ value, slack: 0.005 * Math.abs(value) });
const share = (part, whole) => ({ value: whole > 0 ? part / whole : 0, slack: 0.00051 });
const ANY = { value: 0, slack: Infinity };
const ifAny = (times, ...keys) => keys.map((key) => (times.count ? near(times[key]) : "–"));

/** The first figure in a text, such as 1,200, 3.5 µs, 12% or 4 kB. */
function figure(text) {
  const [, digits = "0", scale] = /(\d[\d,]*\.?\d*) ?(%|[nµm]?s\b|[kMGT](?=B| |$))?/.exec(text) ?? [];
  return Number(digits.replaceAll(",", "")) * (SCALES[scale] ?? 1);
}

function assertCell(text, wanted, where) {
  if (typeof wanted === "string") assert.equal(text, wanted, where);
  else if (typeof wanted === "number") assert.equal(figure(text), wanted, where);
  else assert.ok(Math.abs(figure(text) - wanted.value) <= wanted.slack, `${where}: "${text}" is not ${wanted.value}`);
}

function assertRows(rows, wanted, title) {
  assert.deepEqual(rows.map((row) => row.length), wanted.map((row) => row.length), `the shape of ${title}`);
  wanted.forEach((row, i) => row.forEach((cell, j) => assertCell(rows[i][j], cell, `${title}, row ${i}, column ${j}`)));
}

function ofTasks(report) {
  const { worker_time: spent, critical_path: path, span, balance } = report;
  const parts = ["task_ns", "runtime_ns", "comm_ns", "idle_ns", ...(spent.unrecorded_ns ? ["unrecorded_ns"] : [])];
  const load = ({ tasks, time }) => [tasks, near(time.task_ns), ...parts.map((part) => share(time[part], time.total_ns)), ""];
  const shares = (times) => Object.entries(times).sort((a, b) => b[1] - a[1]).map(([name, ns], _, all) => [name, near(ns), share(ns, all.reduce((sum, each) => sum + each[1], 0))]);
  const waitsNs = span.length_ns - Object.values(span.by_template).reduce((sum, ns) => sum + ns, 0);
  const outliers = report.templates.flatMap(({ outliers: own, duration }) => own.map((task) => ({ ...task, median: duration.p50_ns })));
  return {
    "Worker time": report.idle_causes.map((cause) => [ANY, near(cause.ns), share(cause.ns, spent.total_ns)]),
    "Critical path": [["Length", near(path.length_ns)], ["Routing", near(path.routing_ns)], ...shares(path.by_template)],
    "Longest chain": [["Length", near(span.length_ns)], ["Tasks", span.task_count], ...shares({ ...span.by_template, ...(waitsNs > 0 ? { "asynchronous waits": waitsNs } : {}) })],
    Templates: report.templates.map((each) => [each.label, each.count, near(each.total_ns), share(each.total_ns, report.tasks.total_ns),
      ...ifAny(each.duration, "p50_ns", "p90_ns", "p99_ns", "max_ns"), ...ifAny(each.delay, "p50_ns")]),
    Outliers: outliers.sort((a, b) => b.duration_ns - a.duration_ns).map((task) => [ANY, task.rank, near(task.duration_ns), Math.round(task.duration_ns / task.median)]),
    "Load by rank": balance.ranks.map((rank) => [`rank ${rank.rank}`, rank.host, ...load(rank)]),
    "Load by worker": balance.workers.map((worker) => [`rank ${worker.rank}`, worker.name, ...load(worker)]),
  };
}

function ofMessages({ messages }) {
  const pairs = messages.matrix.flatMap((row, from) => row.map((count, to) => ({ from, to, count, bytes: messages.bytes_matrix[from][to] })));
  const latency = messages.latency.count ? [["Median latency", near(messages.latency.p50_ns)], ["Hidden by computation", share(messages.hidden, 1)]] : [];
  return {
    Messages: messages.sent ? [["Sent", messages.sent], ["Received", messages.received], ["Bytes", near(messages.bytes)], ...latency] : [],
    "Traffic by edge": messages.edges.map((edge) => [edge.edge, edge.count, near(edge.bytes), ...ifAny(edge.latency, "p50_ns", "p99_ns")]),
    "Busiest pairs": pairs.filter((pair) => pair.count).sort((a, b) => b.bytes - a.bytes).map((pair) => [`rank ${pair.from} → ${pair.to}`, pair.count, near(pair.bytes)]),
    "Message sizes": messages.sizes.map((size) => [near(size.up_to_bytes), size.count]),
    "Control traffic": messages.control.map((each) => [each.kind.replaceAll("_", " "), each.count, near(each.bytes)]),
  };
}

function ofProgram(report) {
  const added = report.counters.flatMap(({ name }) => report.templates.filter((template) => name in template.counters)
    .map(({ label, counters, total_ns }) => [`${name} in ${label}`, near(counters[name]), near((counters[name] * 1e9) / total_ns)]));
  return {
    "Set-up": [...Object.entries(report.setup), ...Object.entries(report.metadata)],
    Wiring: [
      ...report.wiring.unused_templates.map((name) => [name, "ran no task"]),
      ...report.wiring.unused_edges.map((name) => [name, "carried nothing"]),
      ...report.wiring.dropped_sends.map((each) => [each.output, each.count]),
      ...report.wiring.rerun_keys.map((each) => [each.template, each.count]),
    ],
    "Region tree": report.regions.map((each) => [each.name, each.calls,
      ...[each.inclusive_ns, each.exclusive_ns, ...(report.ranks > 1 ? [each.min_rank_ns, each.max_rank_ns] : [])].map(near)]),
    Loops: report.loops.map((loop) => [loop.name, loop.duration.count, ...ifAny(loop.duration, "min_ns", "p50_ns", "p90_ns", "max_ns"), loop.slowest_iteration]),
    Epochs: report.epochs.list.map((each) => [`${each.graph}:${each.epoch}`, near(each.begin_ns), near(each.ns), each.tasks, share(each.task_ns, each.ns * report.workers)]),
    "Counters of tasks": added,
    "Sampled counters": report.counters.filter((each) => each.samples).map((each) => [each.name, each.samples, ...[each.min, each.max, each.last].map(near), each.not_finite]),
  };
}

function ofMeasurements({ templates, runtime_steps: steps, collectives, memory }) {
  const or = (value, cell) => (value === null ? "–" : cell(value));
  const peaks = Object.entries({ "Heap in use": memory?.peak_heap_bytes, "After a collection": memory?.peak_live_bytes, Resident: memory?.peak_resident_bytes });
  const all = (list) => templates.flatMap((template) => (template[list] ?? []).map((each) => ({ ...each, label: template.label, at: each.method + (each.line ? `:${each.line}` : "") })));
  return {
    "Hot methods": all("methods").sort((a, b) => b.samples - a.samples).map((each) => [each.at, each.label, each.samples]),
    "Contended locks": all("locks").sort((a, b) => b.total_ns - a.total_ns).map((each) => [`${each.lock} in ${each.at}`, each.label, each.waits, near(each.total_ns)]),
    "Where each template's time went": templates.filter((each) => each.cpu_ns !== null).map((each) => [each.label,
      ...["cpu", "starved", "lock", "blocked", "gc"].map((part) => or(each[`${part}_ns`], (ns) => share(ns, each.total_ns))), or(each.allocated_bytes, near)]),
    Backlog: templates.filter((each) => each.peak_ready !== null).map((each) => [each.label, each.peak_ready, or(each.peak_waiting, Number), or(each.peak_bytes, near)]),
    "Between tasks": steps.map((step) => [step.kind, (step.template ?? "") + (step.input ? `.${step.input}` : ""), step.count,
      near(step.total_ns), near(step.total_ns / Math.max(1, step.count)), step.bytes ? near(step.bytes) : "–"]),
    "Fences and collectives": collectives.map((call) => [call.kind, call.count, near(call.total_ns), near(call.bytes), near(call.idle_ns),
      or(call.late_rank, (rank) => `rank ${rank}`), or(call.late_rank, () => near(call.late_ns))]),
    "Peak memory of a JVM": peaks.filter(([, size]) => size).map(([name, size]) => [name, near(size)]),
  };
}

/** Opens every list, and reads each card. */
function readPage() {
  [...document.querySelectorAll("button")].filter((button) => button.textContent.startsWith("Show all")).forEach((button) => button.click());
  const texts = (root, selector) => [...root.querySelectorAll(selector)].map((each) => each.textContent);
  const cards = [...document.querySelectorAll(".card:has(> h2)")].map((card) => [card.firstChild.textContent, {
    rows: [...card.querySelectorAll("tr:has(td)")].map((row) => texts(row, "td")),
    legend: texts(card, "p.legend > span"),
    text: card.textContent,
  }]);
  return {
    cards: Object.fromEntries(cards),
    figures: [...document.querySelectorAll(".figures > div")].map((each) => texts(each, "*").reverse()),
    findings: [...document.querySelectorAll(".finding")].map((each) => texts(each, ":scope > b, p").slice(0, 4)),
    text: document.querySelector("main").textContent,
  };
}

function assertOverview({ figures, findings, cards, text }, report) {
  const { worker_time: spent, critical_path: path, tasks, messages, gc } = report;
  const work = tasks.count
    ? [["tasks", tasks.count], ["dependencies", tasks.dependencies], ["of worker time in tasks", share(spent.task_ns, spent.total_ns)], ["available parallelism", near(report.span.parallelism)]]
    : [["calls of regions", report.regions.reduce((sum, region) => sum + region.calls, 0)]];
  assertRows(figures, [["wall time", near(report.wall_ns)], ...work, ...(messages.sent ? [["messages", messages.sent], ["sent", near(messages.bytes)]] : [])], "the figures");
  assertRows(findings, report.findings.map((each) => [{ value: each.share, slack: 0.0051 }, each.text, each.evidence, each.advice]), "the findings");
  for (const words of [...report.caveats, ...report.notes.map((note) => note.text)]) assert.ok(text.includes(words), words);
  assert.doesNotMatch(text, /NaN|undefined|Infinity|null/);
  if (gc.pauses) assertRows([cards["Garbage collection"].text.split(", ")], [[gc.pauses, near(gc.total_ns), near(gc.longest_ns)]], "GC");
  if (!tasks.count) return;
  const shown = (title, ...labels) => cards[title].legend.filter((part) => labels.some((label) => part.startsWith(label))).reduce((sum, part) => sum + figure(part), 0);
  const assertShare = (value, part, whole) => assert.ok(Math.abs(value - part / whole) < 0.0011, `${value} is not ${part} of ${whole}`);
  for (const part of ["task", "runtime", "comm", "idle", "unrecorded"]) assertShare(shown("Worker time", part), spent[`${part}_ns`], spent.total_ns);
  const waits = { compute: ["computing"], queue: ["queued"], transfer: ["in transfer"], seeding: ["seeding", "in a fence"], gate: ["at a gate"], await: ["awaiting"] };
  for (const [part, labels] of Object.entries(waits)) assertShare(shown("Critical path", ...labels), path[`${part}_ns`], report.wall_ns);
  assertCell(cards["Load by rank"].text.split("Load balance")[1], share(report.balance.ratio, 1), "the balance");
}

function assertLastActivity(card, report) {
  const rows = card?.rows ?? [];
  const name = ({ template, key }) => `${template}(${Object.entries(key).map((field) => field.join("=")).join(", ").replace(/^(.{297}).{4,}/s, "$1...")})`;
  const has = (what, start, ns) => assert.ok(rows.some(([label, text]) => label === what && text.startsWith(start)
    && (ns === undefined || Math.abs(figure(text.slice(start.length)) - ns) <= 0.005 * ns)), `${what} ${start} ${ns}`);
  assert.equal(rows.filter(([label]) => ["closed", "cut off", "missing"].includes(label)).length, report.last_activity.length);
  for (const rank of report.last_activity) {
    has(rank.state === "complete" ? "closed" : "cut off", "at", rank.end_ns);
    rank.running.forEach((task) => has("running", name(task), task.begin_ns));
    rank.failed.forEach((task) => has("failed", name(task)));
    rank.inside.forEach((what) => has("in", what));
    if (rank.last_finished) has("finished", name(rank.last_finished), rank.last_finished.begin_ns + rank.last_finished.duration_ns);
  }
}

/** The sentences under the text report's sections. */
const REMARKS = /(None: no single cause|Costs can overlap|For \S+ \S+ of their time without|A call lasts from)[^.]*\./g;

/** These have the page's own sums, or are checked apart. */
const OTHER_CARDS = ["Edges", "What each rank was doing last"];

for (const name of readdirSync(process.env.PAGES).filter((file) => file.endsWith(".json")).map((file) => basename(file, ".json"))) {
  for (const served of [false, true]) {
    test(`the ${name} run's figures are the report's, ${served ? "served" : "from a file"}`, () =>
      visit(name, async (page) => {
        const report = JSON.parse(readFileSync(`${process.env.PAGES}/${name}.json`, "utf8"));
        const shown = await page.evaluate(readPage);
        const wanted = { ...(report.tasks.count ? ofTasks(report) : {}), ...ofMessages(report), ...ofProgram(report), ...ofMeasurements(report) };
        // A table that this test does not know must be added to it.
        for (const title of new Set([...Object.keys(wanted), ...Object.keys(shown.cards)])) {
          if (!OTHER_CARDS.includes(title)) assertRows(shown.cards[title]?.rows ?? [], wanted[title] ?? [], title);
        }
        assertOverview(shown, report);
        const printed = readFileSync(`${process.env.PAGES}/${name}.txt`, "utf8").replace(/\s+/g, " ");
        for (const [remark] of printed.matchAll(REMARKS)) assert.ok(shown.text.includes(remark), remark);
        assertLastActivity(shown.cards["What each rank was doing last"], report);
      }, { served }));
  }
}
