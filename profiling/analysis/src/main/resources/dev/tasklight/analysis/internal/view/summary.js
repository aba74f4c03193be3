/** @import {Budget, Data, Summary} from "./types.js" */
import { el } from "./dom.js";
import { count, instant, time } from "./format.js";

/** Leaves room for the spans that began before a window, and for rounding its times. */
const MARGIN = 0.95;
const HEIGHTS = "a colour's height is its share of the time.";

/**
 * The part of a view, around its middle, that a page can hold in full.
 * @param {Budget} budget @param {number} originNs @param {number} fromNs @param {number} toNs
 */
function fitting({ limit, binNs, weights }, originNs, fromNs, toNs) {
  /** @param {number} ns */
  const binOf = (ns) => Math.max(0, Math.min(weights.length - 1, Math.floor((ns - originNs) / binNs)));
  const middleNs = (fromNs + toNs) / 2;
  let first = binOf(middleNs);
  let last = first;
  let room = MARGIN * limit - weights[first];
  if (room < 0) {
    const halfNs = (binNs * limit) / weights[first] / 4;
    return [Math.max(fromNs, middleNs - halfNs), Math.min(toNs, middleNs + halfNs)];
  }
  for (let size = -1; size < last - first; ) {
    size = last - first;
    if (first > binOf(fromNs) && weights[first - 1] <= room) room -= weights[--first];
    if (last < binOf(toNs) && weights[last + 1] <= room) room -= weights[++last];
  }
  return [Math.max(fromNs, originNs + first * binNs), Math.min(toNs, originNs + (last + 1) * binNs)];
}

/**
 * Says that the page is a summary, and how to see a view in full.
 * @param {Data} data @param {Budget} budget @param {Summary} summary @param {number} fromNs @param {number} toNs
 */
export function summaryNotice(data, budget, summary, fromNs, toNs) {
  const [from, to] = fitting(budget, data.fromNs, fromNs, toNs);
  const what = from <= fromNs && to >= toNs ? "this view" : `the middle ${time(to - from)} of this view`;
  const option = (/** @type {number} */ ns) => instant(Math.max(0, ns), (to - from) / 1000).replace(" ", "").replace("µ", "u");
  const tasks = data.report.tasks.count;
  return [
    el("b", "Summary. "),
    `${tasks ? `${count(tasks)} tasks` : "Regions"} in bins of ${time(summary.binNs)}; ${HEIGHTS} To see ${what} in full:\n`,
    el("code", `${data.command} --from ${option(from)} --to ${option(to)}`),
    "\nOr add --serve in place of the times, and zoom to any task.",
  ];
}

/**
 * Says how much of a served view is shown.
 * @param {import("./part.js").Part} part @param {boolean} asking @param {string} trouble why the last request failed, if it did
 */
export function servedNotice({ summary, omitted }, asking, trouble) {
  if (trouble) return [el("b.alarm", "The server did not answer. "), `Is 'tasklight view --serve' still running? ${trouble}`];
  const waiting = asking ? " Asking the server…" : "";
  if (omitted.messages) return [el("b", "No arrows. "), `Every task in view is here, but too many messages are under way to draw. A task's panel has its own.${waiting}`];
  if (!summary) return [el("b", "In full. "), `Every task in view is here.${waiting}`];
  return [el("b", "Summary. "), `Bins of ${time(summary.binNs)}; ${HEIGHTS} Zoom in to see every item.${waiting}`];
}
