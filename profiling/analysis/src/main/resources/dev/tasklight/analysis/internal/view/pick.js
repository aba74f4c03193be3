/** @import {Choice, Interval, Message} from "./types.js" */
/** @import {Scene} from "./draw.js" */
/** @import {Row} from "./rows.js" */
import { sampleAt, took } from "./choice.js";
import { Columns, within } from "./columns.js";
import { bytes, instant, quantity, time } from "./format.js";
import { COLOURS, WAITS, waitIndex } from "./palette.js";
import { AXIS_HEIGHT, GUTTER, SPAN_HEIGHT, TOP } from "./rows.js";

const REACH_PX = 3;

/** What is under the pointer, and its tooltip. @typedef {Choice & {text: string, heading?: Row}} Hit */

/**
 * @param {Scene} scene @param {Message[]} arrows @param {d3.ScaleLinear<number, number>} x
 * @param {MouseEvent} event @returns {Hit}
 */
export function pick(scene, arrows, x, { offsetX, offsetY }) {
  const near = { beginNs: x.invert(offsetX - REACH_PX), endNs: x.invert(offsetX + REACH_PX) };
  if (offsetY < TOP) return offsetY > AXIS_HEIGHT && offsetX > GUTTER ? onPath(scene, near) : { text: "" };
  const y = offsetY - TOP + scene.scrollY;
  const row = scene.rows.all.find((each) => each.y <= y && y < each.y + each.height);
  if (offsetX < GUTTER && row?.blockHeight) return { heading: row, text: `${row.merged ? "Expand" : "Collapse"} rank ${row.rank}` };
  if (offsetX < GUTTER) return { text: row?.series?.name ?? row?.label ?? "" };
  const hit = row ? inRow(scene, row, y - row.y, near) : { text: "" };
  const message = hit.task || hit.span ? undefined : arrows.find((each) => {
    const from = [x(each.beginNs), scene.rows.middleOf(each.fromLane)];
    return distance([offsetX, y], from, [x(each.endNs), scene.rows.middleOf(each.toLane)]) <= REACH_PX;
  });
  return message ? { message, text: `${message.edge}\n${bytes(message.bytes)} in ${time(message.endNs - message.beginNs)}` } : hit;
}

/** @template {Interval} T @param {T[] | undefined} items @param {Interval} near */
function closest(items, near) {
  const ns = (near.beginNs + near.endNs) / 2;
  return d3.least(within(items ?? [], near.beginNs, near.endNs), (item) => Math.max(item.beginNs - ns, ns - item.endNs));
}

/** @param {Scene} scene @param {Interval} near @returns {Hit} */
function onPath({ model, part }, near) {
  const step = closest(part.path, near);
  if (!step) return { text: "" };
  const task = part.task.get(step.node);
  const message = part.message.get(step.node);
  const text = `${WAITS[waitIndex(step.kind)].label}, ${time(step.endNs - step.beginNs)}\n${task ? model.name(task) : (message?.edge ?? "")}`;
  return { task, message, text };
}

/** @param {Scene} scene @param {Row} row @param {number} y within the row @param {Interval} near @returns {Hit} */
function inRow(scene, { lane, series, rank, taskHeight = 0 }, y, near) {
  const { model, part } = scene;
  if (series) {
    const sample = sampleAt(series, (near.beginNs + near.endNs) / 2);
    if (!sample) return { text: "" };
    return { sample, text: `${series.name}\n${quantity(sample.value, series.unit)} at ${instant(sample.beginNs, near.endNs - near.beginNs)}` };
  }
  if (lane !== undefined && y < taskHeight) {
    const task = closest(part.tasksOfLane.get(lane), near);
    return task ? { task, text: `${model.name(task)}\n${took(task)}` } : { text: shares(scene, lane, near) };
  }
  const span = lane === undefined
    ? part.stopsOfRank.get(rank)?.find((stop) => stop.beginNs <= near.endNs && stop.endNs >= near.beginNs)
    : closest(part.spansOfLane.get(lane)?.get(Math.floor((y - taskHeight) / SPAN_HEIGHT)), near);
  return { span, text: span ? `${span.name}\n${took(span)}` : "" };
}

/** What a summary knows of a place. Its shares are rounded. @param {Scene} scene @param {number} lane @param {Interval} near */
function shares({ model, part }, lane, near) {
  const column = new Columns(near.beginNs, near.endNs, 1);
  part.addLane(column, lane);
  return [...column.shares]
    .flatMap((share, colour) => (share > 0 ? [`${colour < COLOURS - 1 ? model.data.templates[colour].name : "others"} about ${Math.round(100 * share)}%`] : []))
    .join("\n");
}

/** From a point to a segment. @param {number[]} point @param {number[]} start @param {number[]} end */
function distance([x, y], [x0, y0], [x1, y1]) {
  const along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1);
  const t = Math.max(0, Math.min(1, along));
  return Math.hypot(x - x0 - t * (x1 - x0), y - y0 - t * (y1 - y0));
}
