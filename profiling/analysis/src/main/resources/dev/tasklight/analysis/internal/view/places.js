// Links from the report's sections to the places on the timeline that show them.

/** @import {Finding, Interval, TaskRef} from "./types.js" */
/** @import {Changes} from "./address.js" */
/** @import {Model} from "./model.js" */
import { address } from "./address.js";
import { el } from "./dom.js";

/** For a kind of finding: the wait on the critical path that shows it, and its name. @type {Record<string, string[]>} */
const WAIT_OF_FINDING = {
  COMMUNICATION: ["TRANSFER", "transfer"],
  SEEDING: ["SEEDING", "wait for a seed"],
  GATE: ["GATE", "wait at a gate"],
  WAKE_UP: ["QUEUE", "wait for a worker"],
  ORDER: ["QUEUE", "wait for a worker"],
  COLLECTIVE: ["FENCE", "wait in a fence"],
};
/** Findings about the tasks' bodies, which their longest task shows best. */
const IN_BODIES = ["LOCK", "BLOCKED", "STRAGGLER", "HOT_METHOD"];
/** A view of this many tasks for each worker shows the gaps between them. */
const TASKS_IN_CLOSE_UP = 40;

/** @param {string} label @param {Changes} place */
export function timelineLink(label, place) {
  const anchor = el("a", label);
  anchor.setAttribute("href", `#timeline?${new URLSearchParams(Object.entries(place).map(([name, value]) => [name, value ?? ""]))}`);
  anchor.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.visit({ from: null, to: null, pick: null, q: null, y: null, ...place }, "timeline");
  };
  return anchor;
}

/** A view of an interval. @param {Interval} interval @param {number} margin on each side, as a part of its length */
export function around({ beginNs, endNs }, margin) {
  const marginNs = margin * (endNs - beginNs);
  return { from: String(Math.floor(beginNs - marginNs)), to: String(Math.ceil(endNs + marginNs)) };
}

/** A task that the report names. @param {Model} model @param {TaskRef} wanted */
export function taskLink(model, wanted) {
  const { lanes, templates } = model.data;
  const alike = model.tasksByBegin.get(wanted.beginNs) ?? [];
  const task = alike.find((each) =>
    each.endNs - each.beginNs === wanted.durationNs && lanes[each.lane].rank === wanted.rank && templates[each.template].name === wanted.template);
  return task ? timelineLink(model.name(task), { pick: `task:${task.id}` }) : wanted.template;
}

/** @param {Model} model @param {Finding} finding */
export function findingLink(model, finding) {
  const { report, pathTotals, templates } = model.data;
  /** @param {number} from @param {number} to parts of the run */
  const stretch = (from, to) => around({ beginNs: report.startNs + from * report.wallNs, endNs: report.startNs + to * report.wallNs }, 0);
  const length = (/** @type {Interval} */ item) => item.endNs - item.beginNs;
  const [wait, waitName] = WAIT_OF_FINDING[finding.kind] ?? [];
  const step = pathTotals.find((total) => total.longest.kind === wait)?.longest;
  if (step) return timelineLink(`Show the critical path's longest ${waitName}`, around(step, 2));

  const collection = finding.kind === "GC" && d3.greatest(model.whole.spans.filter((span) => span.kind === "GC"), length);
  if (collection) return timelineLink("Show the longest collection", { pick: `span:${collection.id}` });

  const task = IN_BODIES.includes(finding.kind) && d3.greatest(model.whole.tasks.filter((each) => templates[each.template].name === finding.template), length);
  if (task) return timelineLink(`Show the longest task of ${finding.template}`, { pick: `task:${task.id}` });

  if (finding.kind === "WARM_UP") return timelineLink("Show the first fifth of the run", stretch(0, 0.2));
  if (finding.kind === "IMBALANCE") return timelineLink("Show the ranks, busiest first", { sort: "busy" });
  if (["SMALL_TASKS", "RUNTIME", "CALLBACK", "COPY"].includes(finding.kind) && (model.asksServer || !model.whole.summary)) {
    const half = Math.min(0.5, (TASKS_IN_CLOSE_UP * report.workers) / report.tasks.count / 2);
    return timelineLink("Show the gaps between tasks, in the middle of the run", stretch(0.5 - half, 0.5 + half));
  }
  if (finding.template && finding.kind !== "SERIAL") return timelineLink(`Show the tasks of ${finding.template}`, { q: finding.template });
  return timelineLink("Show the run and its critical path", { path: null });
}
