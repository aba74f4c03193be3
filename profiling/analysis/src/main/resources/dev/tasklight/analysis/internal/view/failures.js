// The sections on a job that died, failed or stuck, and on warnings.

/** @import {LastActivity} from "./types.js" */
/** @import {Model} from "./model.js" */
import { card, el, facts, link } from "./dom.js";
import { count, time } from "./format.js";
import { taskLink } from "./places.js";

const FIRST_NOTES = 5;
const FIRST_RANKS = 8;

/** Every note, whole. What ended the job comes before the warnings. @param {Model} model */
export function notes(model) {
  const isFatal = (/** @type {{kind: string}} */ note) => note.kind === "FAILURE" || note.kind === "STUCK";
  const all = d3.sort(model.data.notes, (note) => !isFatal(note));
  return wideCard("Failures and warnings", all, FIRST_NOTES, (note) => el("div.note", el(isFatal(note) ? "b.alarm" : "b", note.title), el("pre", note.text)));
}

/** The likely culprits come first, as in the text report. @param {Model} model */
export function lastActivity(model) {
  const ranks = d3.sort(model.data.report.lastActivity,
    (rank) => !rank.stoppedFirst, (rank) => rank.state === "COMPLETE", (rank) => rank.state === "MISSING", (rank) => !rank.failed.length, (rank) => !rank.running.length);
  return wideCard("What each rank was doing last", ranks, FIRST_RANKS, (rank) => el("div", el("h3", `Rank ${rank.rank}`), facts(doings(model, rank))));
}

/** @param {Model} model @param {LastActivity} rank */
function doings(model, { state, endNs, stoppedFirst, failed, running, inside, lastFinished }) {
  const end = state === "MISSING"
    ? ["missing", "no file of it was found"]
    : [state === "COMPLETE" ? "closed" : "cut off", `at ${time(endNs)}${stoppedFirst ? ", before the others" : ""}`];
  return [
    end,
    ...failed.map((task) => ["failed", taskLink(model, task)]),
    ...running.map((task) => ["running", el("span", taskLink(model, task), `, since ${time(task.beginNs)}`)]),
    ...inside.map((what) => ["in", what]),
    ...(lastFinished ? [["finished", el("span", taskLink(model, lastFinished), `, at ${time(lastFinished.beginNs + lastFinished.durationNs)}`)]] : []),
  ];
}

/** @template T @param {string} title @param {T[]} items @param {number} first @param {(item: T) => HTMLElement} show */
function wideCard(title, items, first, show) {
  if (items.length === 0) return "";
  const more = link(`Show all ${count(items.length)}`, () => more.replaceWith(...items.slice(first).map(show)));
  return el("div.wide", card(title, ...items.slice(0, first).map(show), items.length > first ? more : ""));
}
