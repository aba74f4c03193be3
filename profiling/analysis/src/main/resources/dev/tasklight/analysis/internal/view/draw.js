/** @import {Choice, Message, Task} from "./types.js" */
/** @import {Model} from "./model.js" */
/** @import {Brush} from "./brush.js" */
/** @import {Rows} from "./rows.js" */
import { drawCounter, drawSpans, drawStops, drawTasks, thinned } from "./draw-rows.js";
import { count, instant } from "./format.js";
import { Columns, within } from "./model.js";
import { WAITS } from "./palette.js";
import { AXIS_HEIGHT, GUTTER, PATH_HEIGHT, TOP } from "./rows.js";

const MOST_ARROWS = 300;

/**
 * All that decides a frame, but for the view's times.
 * @typedef {object} Scene
 * @property {Model} model
 * @property {Rows} rows
 * @property {number} scrollY
 * @property {number} height
 * @property {boolean} showMessages
 * @property {boolean} showPath
 * @property {?Set<Task>} matches
 * @property {Choice} choice
 */

/** Draws a frame, and returns the messages that got an arrow. @param {Brush} brush @param {Scene} scene */
export function drawScene(brush, scene) {
  const { rows, scrollY, height } = scene;
  const inView = rows.all.filter((row) => row.y + (row.blockHeight ?? row.height) > scrollY && row.y < scrollY + height);
  /** @param {number} left @param {() => void} draw */
  const inBody = (left, draw) => brush.clipped(left, TOP, height, () => {
    brush.context.translate(0, TOP - scrollY);
    draw();
  });
  brush.fill(brush.theme.card, 0, 0, brush.right, height);
  drawAxis(brush, height);
  drawPathStrip(brush, scene.model);
  inBody(0, () => inView.forEach((row) => drawLabel(brush, row)));
  const flying = scene.showMessages ? inFlight(brush, scene.model.data.messages) : [];
  const stride = Math.ceil(flying.length / MOST_ARROWS);
  const arrows = flying.filter((_, i) => i % stride === 0);
  inBody(GUTTER, () => {
    for (const row of inView) {
      if (row.blockHeight) drawStops(brush, scene, row);
      if (row.series) drawCounter(brush, row, row.series);
      if (row.lane !== undefined && row.taskHeight) drawTasks(brush, scene, row.lane, row.y, row.taskHeight);
      if (row.lane !== undefined) drawSpans(brush, scene, row, row.lane);
    }
    const strength = scene.matches ? 0.1 : Math.max(0.16, Math.min(0.7, 5 / Math.sqrt(arrows.length) - 0.15));
    brush.stroke(brush.theme.ink, 1, strength, () => arrows.forEach((message) => traceMessage(brush, rows, message)));
    if (scene.showPath) drawPath(brush, scene);
    drawChoice(brush, scene);
  });
  brush.clipped(GUTTER, 0, height, () => drawMarks(brush, scene));
  if (stride > 1) {
    brush.fill(brush.theme.card, brush.right - 290, height - 20, 290, 20);
    brush.text(brush.theme.muted, `Arrows for 1 in ${count(stride)} messages; zoom in for all`, brush.right - 282, height - 10, 300);
  }
  return arrows;
}

/** @param {Brush} brush @param {Message[]} messages */
function inFlight({ fromNs, toNs }, messages) {
  return messages.filter((each) => each.endNs >= fromNs && each.beginNs <= toNs && each.fromLane >= 0 && each.toLane >= 0);
}

/** @param {Brush} brush @param {Rows} rows @param {Message} message */
function traceMessage(brush, rows, message) {
  brush.arrow(message.beginNs, rows.middleOf(message.fromLane), message.endNs, rows.middleOf(message.toLane));
}

/** @param {Brush} brush @param {number} height */
function drawAxis(brush, height) {
  const ticks = Math.max(2, brush.width / 140);
  const stepNs = d3.tickStep(brush.fromNs, brush.toNs, ticks);
  for (const ns of brush.x.ticks(ticks)) {
    const left = Math.round(brush.x(ns));
    brush.fill(brush.theme.line, left, 4, 1, height);
    if (left < brush.right - 60) brush.text(brush.theme.muted, instant(ns, stepNs), left + 5, AXIS_HEIGHT / 2, 130);
  }
}

/** @param {Brush} brush @param {Model} model */
function drawPathStrip(brush, model) {
  const columns = new Columns(brush.fromNs, brush.toNs, brush.width);
  model.addPath(columns);
  brush.stacks(columns, WAITS.map((wait) => wait.colour), AXIS_HEIGHT, PATH_HEIGHT);
  brush.text(brush.theme.ink, "Critical path", 16, AXIS_HEIGHT + PATH_HEIGHT / 2, GUTTER - 20);
}

/** @param {Brush} brush @param {import("./rows.js").Row} row */
function drawLabel(brush, row) {
  const isHeading = row.blockHeight !== undefined;
  if (isHeading) brush.fill(brush.theme.band, 0, row.y, brush.right, row.height);
  brush.font(isHeading ? 600 : 400);
  const label = row.series ? row.label.slice(row.label.search(/[^/]*\/?[^/]*$/)) : row.label;
  brush.text(isHeading ? brush.theme.ink : brush.theme.muted, label, 16, row.y + (row.taskHeight || Math.min(row.height, 20)) / 2, GUTTER - 20);
}

/** A line through the tasks of the critical path. @param {Brush} brush @param {Scene} scene */
function drawPath(brush, { model, rows }) {
  const steps = thinned(brush, model.data.path.filter((step) => step.kind === "COMPUTE"));
  // Denser than this, the line would hide what it runs through.
  if (within(steps, brush.fromNs, brush.toNs).length > brush.width / 5) return;
  /** @param {boolean} withWaits */
  const trace = (withWaits) => steps.forEach((step, i) => {
    if ((steps[i + 1]?.beginNs ?? step.endNs) < brush.fromNs || (steps[i - 1]?.endNs ?? 0) > brush.toNs) return;
    const row = rows.ofLane.get(model.data.tasks[step.task].lane);
    const y = (row?.y ?? 0) + (row?.taskHeight ?? 0) - 2;
    brush.context[withWaits ? "lineTo" : "moveTo"](brush.x(step.beginNs), y);
    brush.context.lineTo(brush.x(step.endNs), y);
  });
  brush.context.lineJoin = "round";
  brush.stroke(brush.theme.ink, 1.2, 0.85, () => trace(true));
  brush.stroke(brush.theme.ink, 4, 1, () => trace(false));
}

/** The chosen task with its dependencies, or the chosen message. @param {Brush} brush @param {Scene} scene */
function drawChoice(brush, { model, rows, choice: { task, message } }) {
  const trace = () => {
    if (message) traceMessage(brush, rows, message);
    const row = task && rows.ofLane.get(task.lane);
    if (!task || !row) return;
    const [left, width] = brush.extent(task);
    brush.context.rect(left, row.y, width, row.taskHeight ?? 0);
    for (const each of [model.inputs, model.outputs].flatMap((links) => links.get(task)?.slice(0, MOST_ARROWS) ?? [])) {
      const [from, to] = [model.data.tasks[each.producer], model.data.tasks[each.consumer]];
      brush.arrow(Math.min(from.endNs, to.beginNs), rows.middleOf(from.lane), to.beginNs, rows.middleOf(to.lane));
    }
  };
  brush.stroke(brush.theme.card, 4, 0.8, trace);
  brush.stroke(brush.theme.alarm, 1.8, 1, trace);
}

/** @param {Brush} brush @param {Scene} scene */
function drawMarks(brush, { model, height }) {
  let freeX = GUTTER;
  for (const mark of model.data.marks) {
    const left = brush.x(mark.timeNs);
    if (left < freeX || left > brush.right) continue;
    brush.fill(brush.theme.muted, left, TOP, 1, height);
    brush.text(brush.theme.ink, mark.name, left + 4, TOP + 10, 120);
    freeX = left + 120;
  }
}
