/** @import {Choice, Message} from "./types.js" */
/** @import {Model} from "./model.js" */
/** @import {Part} from "./part.js" */
/** @import {Search} from "./search.js" */
/** @import {Brush} from "./brush.js" */
/** @import {Rows} from "./rows.js" */
import { Columns, within } from "./columns.js";
import { drawCollapsed, drawCounter, drawSpans, drawStops, drawTasks, drawUnfinished, thinned } from "./draw-rows.js";
import { count, instant } from "./format.js";
import { WAITS } from "./palette.js";
import { stopsRank } from "./part.js";
import { AXIS_HEIGHT, GUTTER, PATH_HEIGHT, SPAN_HEIGHT, TOP } from "./rows.js";

const MOST_ARROWS = 300;

/**
 * All that decides a frame, but for the view's times.
 * @typedef {object} Scene
 * @property {Model} model
 * @property {Part} part what is in view
 * @property {Part} near the choice, and all that it is linked to
 * @property {Rows} rows
 * @property {number} scrollY
 * @property {number} height
 * @property {boolean} showMessages
 * @property {boolean} showPath
 * @property {?Search} search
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
  drawPathStrip(brush, scene);
  inBody(0, () => inView.forEach((row) => drawLabel(brush, row)));
  const flying = scene.showMessages ? inFlight(brush, scene.part.messages) : [];
  const stride = Math.ceil(flying.length / MOST_ARROWS);
  const arrows = flying.filter((_, i) => i % stride === 0);
  inBody(GUTTER, () => {
    for (const row of inView) {
      if (row.merged) drawCollapsed(brush, scene, row, row.merged);
      if (row.blockHeight) drawStops(brush, scene, row);
      if (row.series) drawCounter(brush, row, row.series);
      if (row.lane !== undefined && row.taskHeight) drawTasks(brush, scene, row.lane, row.y, row.taskHeight);
      if (row.lane !== undefined) drawSpans(brush, scene, row, row.lane);
    }
    const strength = scene.search ? 0.1 : Math.max(0.16, Math.min(0.7, 5 / Math.sqrt(arrows.length) - 0.15));
    brush.stroke(brush.theme.ink, 1, strength, () => arrows.forEach((message) => traceMessage(brush, rows, message)));
    if (scene.showPath) drawPath(brush, scene);
    drawUnfinished(brush, scene);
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

/** @param {Brush} brush @param {Scene} scene */
function drawPathStrip(brush, { model, part }) {
  if (model.data.report.tasks.count === 0) return;
  const columns = new Columns(brush.fromNs, brush.toNs, brush.width);
  part.addPath(columns);
  brush.stacks(columns, WAITS.map((wait) => wait.colour), AXIS_HEIGHT, PATH_HEIGHT);
  brush.text(brush.theme.ink, model.data.windowed ? "Window's path" : "Critical path", 16, AXIS_HEIGHT + PATH_HEIGHT / 2, GUTTER - 20);
}

/** @param {Brush} brush @param {import("./rows.js").Row} row */
function drawLabel(brush, row) {
  const isHeading = row.blockHeight !== undefined;
  if (isHeading) brush.fill(brush.theme.band, 0, row.y, brush.right, row.height);
  brush.font(isHeading ? 600 : 400);
  if (isHeading) drawTwisty(brush, row);
  brush.text(isHeading ? brush.theme.ink : brush.theme.muted, row.label, 16, row.y + (row.taskHeight || Math.min(row.height, 20)) / 2, GUTTER - 20);
}

/** Points down at an open rank, and right at a collapsed one. @param {Brush} brush @param {import("./rows.js").Row} row */
function drawTwisty(brush, row) {
  const points = row.merged ? [[6, 6], [10, 10], [6, 14]] : [[4, 8], [8, 12], [12, 8]];
  brush.stroke(brush.theme.muted, 1.5, 1, () => points.forEach(([x, y]) => brush.context.lineTo(x, row.y + y)));
}

/** A line through the tasks of the critical path. @param {Brush} brush @param {Scene} scene */
function drawPath(brush, { part, rows }) {
  const steps = thinned(brush, part.path.filter((step) => step.kind === "COMPUTE"));
  // Denser than this, the line would hide what it runs through.
  if (within(steps, brush.fromNs, brush.toNs).length > brush.width / 5) return;
  /** @param {boolean} withWaits */
  const trace = (withWaits) => steps.forEach((step, i) => {
    if ((steps[i + 1]?.beginNs ?? step.endNs) < brush.fromNs || (steps[i - 1]?.endNs ?? 0) > brush.toNs) return;
    const row = rows.ofLane.get(step.lane);
    const y = (row?.y ?? 0) + (row?.taskHeight ?? row?.height ?? 0) - 2;
    brush.context[withWaits ? "lineTo" : "moveTo"](brush.x(step.beginNs), y);
    brush.context.lineTo(brush.x(step.endNs), y);
  });
  brush.context.lineJoin = "round";
  brush.stroke(brush.theme.ink, 1.2, 0.85, () => trace(true));
  brush.stroke(brush.theme.ink, 4, 1, () => trace(false));
}

/** Outlines what is chosen, and gives a task the arrows of its dependencies. @param {Brush} brush @param {Scene} scene */
function drawChoice(brush, { near, rows, choice }) {
  const { task, message, span, sample } = choice;
  /** @param {import("./types.js").Interval} interval @param {number} top @param {number} height */
  const outline = (interval, top, height) => {
    const [left, width] = brush.extent(interval);
    brush.context.rect(left, top, width, height);
  };
  const trace = () => {
    if (message) traceMessage(brush, rows, message);
    const row = rows.of(choice);
    if (!row) return;
    if (sample) outline(sample, row.y, row.height);
    if (span && (row.merged || stopsRank(span))) outline(span, row.y, row.height);
    else if (span) outline(span, row.y + (row.taskHeight ?? 0) + span.depth * SPAN_HEIGHT, SPAN_HEIGHT);
    if (!task) return;
    outline(task, row.y, row.taskHeight ?? row.height);
    if (task.awaitNs > 0) outline({ beginNs: task.endNs, endNs: task.endNs + task.awaitNs }, rows.middleOf(task.lane) - 2, 4);
    if (task.waitedFor === "RELEASE" || task.waitedFor === "SEED") {
      brush.arrow(task.beginNs - task.delayNs, rows.middleOf(task.readyLane), task.beginNs, rows.middleOf(task.lane));
    }
    for (const each of [near.inputs, near.outputs].flatMap((links) => links.get(task.id)?.slice(0, MOST_ARROWS) ?? [])) {
      const [from, to] = [near.task.get(each.producer), near.task.get(each.consumer)];
      if (from && to) brush.arrow(Math.min(from.endNs + Math.max(0, from.awaitNs), to.beginNs), rows.middleOf(from.lane), to.beginNs, rows.middleOf(to.lane));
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
