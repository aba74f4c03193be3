// What the bodies did with their time, the runtime's steps between them, and the collectives.

/** @import {Data, Report} from "./types.js" */
import { card, facts, tableCard } from "./dom.js";
import { bytes, count, percent, time } from "./format.js";

/** A dash for what was not measured. @param {?number} value @param {(value: number) => string} spell */
const measured = (value, spell) => (value === null ? "–" : spell(value));

/** @param {Report} report */
export function insideTasks({ templates }) {
  const headings = ["", "on a CPU", "without a core", "at a lock", "blocked", "in GC", "allocated"];
  return tableCard("Where each template's time went", headings, templates.filter((template) => template.cpuNs !== null), (template) => [
    template.label,
    ...[template.cpuNs, template.starvedNs, template.lockNs, template.blockedNs, template.gcNs].map((part) => measured(part, (ns) => percent(ns, template.totalNs))),
    measured(template.allocatedBytes, bytes),
  ]);
}

/** @param {Report} report */
export function backlog({ templates }) {
  return tableCard("Backlog", ["", "ready", "waiting", "holding"], templates.filter((template) => template.peakReady !== null),
    (template) => [template.label, measured(template.peakReady, count), measured(template.peakWaiting, count), measured(template.peakBytes, bytes)],
    "The most tasks, and the most bytes of their values, on any one rank.");
}

/** @param {Report} report */
export function runtimeSteps(report) {
  return tableCard("Between tasks", ["", "of", "calls", "time", "each", "bytes"], report.runtimeSteps, (step) => [
    step.kind, [step.template, step.input].filter(Boolean).join("."),
    count(step.count), time(step.totalNs), time(step.totalNs / Math.max(1, step.count)), step.bytes ? bytes(step.bytes) : "–",
  ], "The program's callbacks, and the runtime's copies and codecs.");
}

/** @param {Data} data */
export function collectives({ report, remarks }) {
  return tableCard("Fences and collectives", ["", "calls", "time", "sent", "idle workers", "latest", "by"], report.collectives, (call) => [
    call.kind, count(call.count), time(call.totalNs), bytes(call.bytes), time(call.idleNs),
    ...(call.lateRank === null ? ["–", "–"] : [`rank ${call.lateRank}`, time(call.lateNs)]),
  ], ...remarks.collectives);
}

/** @param {Report} report */
export function memory({ memory: peaks }) {
  if (!peaks) return "";
  const rows = Object.entries({ "Heap in use": peaks.peakHeapBytes, "After a collection": peaks.peakLiveBytes, Resident: peaks.peakResidentBytes });
  return card("Peak memory of a JVM", facts(rows.filter(([, size]) => size > 0).map(([name, size]) => [name, bytes(size)])));
}

/** @param {{method: string, line: number}} place */
const where = ({ method, line }) => (line > 0 ? `${method}:${line}` : method);

/** What stack samples found in each template's tasks. @param {Data} data */
export function sampled({ report: { templates }, lockTypes }) {
  const methods = templates.flatMap(({ label, methods: own }) => (own ?? []).map((method) => ({ label, ...method })));
  const locks = templates.flatMap(({ label, locks: own }) => (own ?? []).map((lock) => ({ label, ...lock })));
  return [
    tableCard("Hot methods", ["", "template", "samples"], d3.sort(methods, (each) => -each.samples), (each) => [where(each), each.label, count(each.samples)]),
    tableCard("Contended locks", ["", "template", "waits", "time"], d3.sort(locks, (each) => -each.totalNs),
      (each) => [`${lockTypes[each.lock]} in ${where(each)}`, each.label, count(each.waits), time(each.totalNs)]),
  ];
}
