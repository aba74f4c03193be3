// What the user has chosen on the timeline, and its name in the address, such as "task:12".

/** @import {Choice, Sample, Series, Span, Task} from "./types.js" */
/** @import {Model} from "./model.js" */
import { time } from "./format.js";

/** @param {Choice} choice */
export const itemOf = ({ task, message, span, sample }) => task ?? message ?? span ?? sample;

/** @param {Model} model @param {Choice} choice */
export function nameOf(model, { task, message, span, sample }) {
  if (task) return `task:${task.id}`;
  if (message) return `message:${message.id}`;
  if (span) return `span:${span.id}`;
  return sample ? `counter:${model.series.indexOf(sample.series)}:${sample.beginNs}` : "";
}

/** The choice of that name, and a part with all that it is linked to. A wrong name chooses nothing. @param {Model} model @param {string} name */
export async function resolve(model, name) {
  const [, kind, number, ns] = /^(task|message|span|counter):(\d{1,15})(?::(-?\d+))?$/.exec(name) ?? [];
  const id = Number(number);
  const near = kind && kind !== "counter" ? await model.source.around(kind === "span" ? "span" : "node", id) : model.whole;
  /** @type {Choice} */
  const choice = {};
  if (kind === "task") choice.task = near.task.get(id);
  if (kind === "message") choice.message = near.message.get(id);
  if (kind === "span") choice.span = near.spans.find((span) => span.id === id);
  if (kind === "counter" && model.series[id]) choice.sample = sampleAt(model.series[id], Number(ns));
  return { choice, near };
}

/** The last sample at or before a time. It lasts until the next. @param {Series} series @param {number} ns @returns {Sample | undefined} */
export function sampleAt(series, ns) {
  const index = d3.bisectRight(series.timesNs, ns) - 1;
  if (index < 0) return undefined;
  const beginNs = series.timesNs[index];
  return { series, value: series.values[index], beginNs, endNs: series.timesNs[index + 1] ?? beginNs };
}

/** Whether it really ended after its `endNs`, if at all. @param {Task | Span} item */
export const endIsCut = (item) => item.ending === "CLIPPED" || item.ending === "CUT_OFF";

/** Its duration, which is only a bound if either end is cut. @param {Task | Span} item */
export function took(item) {
  return (item.beginIsCut || endIsCut(item) ? "at least " : "") + time(item.endNs - item.beginNs);
}
