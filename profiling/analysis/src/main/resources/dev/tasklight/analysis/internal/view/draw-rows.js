/** @import {Row} from "./rows.js" */
/** @import {Scene} from "./draw.js" */
/** @import {Series} from "./types.js" */
import { Brush } from "./brush.js";
import { Columns, within } from "./columns.js";
import { quantity } from "./format.js";
import { colourIndex, colourOf, inkOn, TEMPLATE_COLOURS } from "./palette.js";
import { STOPS } from "./part.js";
import { GUTTER, SPAN_HEIGHT } from "./rows.js";

/** Where there are many, narrower tasks are drawn as shares of their columns. */
const NARROWEST_PX = 1.5;
/** Narrower columns show mostly noise. */
const SUMMARY_COLUMN_PX = 3;
/** What a search did not find. */
const DIMMED = 0.18;
const INKS = TEMPLATE_COLOURS.map(inkOn);

/** @param {Brush} brush @param {Scene} scene @param {number} lane @param {number} top @param {number} height */
export function drawTasks(brush, { model, part, search }, lane, top, height) {
  const summarised = Boolean(part.summary);
  const columns = new Columns(brush.fromNs, brush.toNs, summarised ? Math.ceil(brush.width / SUMMARY_COLUMN_PX) : brush.width);
  const inView = within(part.tasksOfLane.get(lane) ?? [], brush.fromNs, brush.toNs);
  const isSparse = !summarised && inView.length < brush.width / 4;
  const boxes = [];
  if (summarised) part.addLane(columns, lane);
  for (const task of inView) {
    if (isSparse || task.endNs - task.beginNs >= (summarised ? 2 * SUMMARY_COLUMN_PX : NARROWEST_PX) * brush.nsPerPx) boxes.push(task);
    else if (!summarised) columns.add(colourIndex(task.template), task.beginNs, task.endNs, 1);
  }
  /** @param {import("./types.js").Task} task */
  const draw = (task) => brush.box(task, top, height, colourOf(task.template), INKS[colourIndex(task.template)],
    (room) => Brush.fitting(room, model.name(task), model.data.templates[task.template].name));
  brush.context.globalAlpha = search ? DIMMED : 1;
  if (summarised || boxes.length < inView.length) brush.stacks(columns, TEMPLATE_COLOURS, top, height);
  boxes.forEach(draw);
  brush.context.globalAlpha = 1;
  if (!search) return;
  const candidates = summarised ? within(search.part?.tasksOfLane.get(lane) ?? [], brush.fromNs, brush.toNs) : inView;
  thinned(brush, candidates.filter((task) => search.matches(task))).forEach(draw);
}

/** A collapsed rank: what all its workers ran, as one band. @param {Brush} brush @param {Scene} scene @param {Row} row @param {number[]} lanes */
export function drawCollapsed(brush, { part, search }, row, lanes) {
  const columns = new Columns(brush.fromNs, brush.toNs, Math.ceil(brush.width / (part.summary ? SUMMARY_COLUMN_PX : 1)));
  lanes.forEach((lane) => part.addLane(columns, lane, 1 / lanes.length));
  brush.context.globalAlpha = search ? DIMMED : 1;
  brush.stacks(columns, TEMPLATE_COLOURS, row.y, row.height);
  brush.context.globalAlpha = 1;
}

/** Flags the tasks that failed or never ended, however narrow they are. @param {Brush} brush @param {Scene} scene */
export function drawUnfinished(brush, { part, rows }) {
  for (const [row, tasks] of d3.group(part.unfinished, (task) => rows.ofLane.get(task.lane))) {
    if (!row) continue;
    const height = row.taskHeight || row.height;
    for (const task of thinned(brush, tasks.filter((each) => each.endNs >= brush.fromNs && each.beginNs <= brush.toNs))) {
      const [left, width] = brush.extent(task);
      const label = task.ending === "FAILED" ? "failed" : "never ended";
      const tagPx = 6 * label.length + 12;
      const tagLeft = Math.max(GUTTER, Math.min(left + width, brush.right) - tagPx);
      brush.stroke(brush.theme.alarm, 2, 1, () => brush.context.rect(left, row.y + 1, width, height - 2));
      brush.fill(brush.theme.alarm, tagLeft, row.y + height - 14, tagPx, 14);
      brush.text(brush.theme.card, label, tagLeft + 4, row.y + height - 7, tagPx);
    }
  }
}

/** Leaves out what would land on the pixel of the one before. @template {import("./types.js").Interval} T @param {Brush} brush @param {T[]} items */
export function thinned(brush, items) {
  let drawnNs = -Infinity;
  return items.filter((item) => {
    if (item.endNs < drawnNs + brush.nsPerPx) return false;
    drawnNs = item.endNs;
    return true;
  });
}

/** @param {Brush} brush @param {Scene} scene @param {Row} row @param {number} lane */
export function drawSpans(brush, { part, search }, row, lane) {
  brush.context.globalAlpha = search ? DIMMED : 1;
  for (const depth of part.binsOfLane.get(lane)?.keys() ?? []) {
    const offset = (row.taskHeight ?? 0) + depth * SPAN_HEIGHT;
    if (depth >= 0 && offset < row.height) drawSpanBins(brush, part, [lane], depth, row.y + offset + 1, SPAN_HEIGHT - 1);
  }
  for (const [depth, spans] of part.spansOfLane.get(lane) ?? []) {
    const offset = (row.taskHeight ?? 0) + depth * SPAN_HEIGHT;
    if (offset >= row.height) continue;
    for (const span of thinned(brush, within(spans, brush.fromNs, brush.toNs))) {
      const isFence = span.kind === "FENCE";
      const [colour, ink] = isFence ? [brush.theme.line, brush.theme.ink] : [brush.theme.region, brush.theme.ink];
      brush.context.globalAlpha = !search || search.matches(span) ? 1 : DIMMED;
      brush.box(span, row.y + offset + 1, SPAN_HEIGHT - 1, colour, ink, () => span.name);
    }
  }
  brush.context.globalAlpha = 1;
}

/**
 * A summary lists only the longest spans, so all of them are also drawn as shares of their columns.
 * @param {Brush} brush @param {Scene["part"]} part @param {number[]} lanes @param {number} track @param {number} top @param {number} height
 */
function drawSpanBins(brush, part, lanes, track, top, height) {
  const columns = new Columns(brush.fromNs, brush.toNs, Math.ceil(brush.width / SUMMARY_COLUMN_PX));
  lanes.forEach((lane) => part.addBins(columns, lane, track));
  const { region, line, alarm, muted } = brush.theme;
  // In the order of Java's kinds of span.
  brush.stacks(columns, [region, line, alarm, muted], top, height);
}

/** Collections and pauses: a tag in the heading, and a tint behind the rank. @param {Brush} brush @param {Scene} scene @param {Row} row */
export function drawStops(brush, { model, part }, row) {
  const binned = model.lanesOfRank.get(row.rank)?.filter((lane) => part.binsOfLane.get(lane)?.has(STOPS)) ?? [];
  if (binned.length) drawSpanBins(brush, part, binned, STOPS, row.y + 3, row.height - 4);
  const stops = (part.stopsOfRank.get(row.rank) ?? []).filter((stop) => stop.endNs >= brush.fromNs && stop.beginNs <= brush.toNs);
  for (const stop of thinned(brush, d3.sort(stops, (each) => each.endNs))) {
    const colour = stop.kind === "GC" ? brush.theme.alarm : brush.theme.muted;
    const [left, width] = brush.extent(stop);
    brush.box(stop, row.y + 3, row.height - 4, colour, brush.theme.card, (room) => Brush.fitting(room, stop.name, stop.kind === "GC" ? "GC" : "paused"));
    brush.context.globalAlpha = 0.22;
    brush.fill(colour, left, row.y + row.height, width, (row.blockHeight ?? 0) - row.height);
    brush.context.globalAlpha = 1;
  }
}

/** Each column shows its peak, on a scale that fits the view. @param {Brush} brush @param {Row} row @param {Series} series */
export function drawCounter(brush, row, { timesNs, values, unit, name, thinned: isThinned }) {
  let next = d3.bisectRight(timesNs, brush.fromNs);
  const peaks = d3.range(brush.width).map((column) => {
    let peak = values[next - 1];
    for (; timesNs[next] < brush.fromNs + (column + 1) * brush.nsPerPx; next++) peak = Math.max(peak ?? -Infinity, values[next]);
    return peak;
  });
  const [least = 0, most = 0] = d3.extent(peaks);
  const y = d3.scaleLinear([Math.min(0, least), most > 0 ? most : 1], [row.y + row.height, row.y + 14]);
  brush.context.globalAlpha = 0.55;
  peaks.forEach((peak, column) => {
    if (peak) brush.fill(brush.theme.muted, GUTTER + column, y(peak), 1, y(0) - y(peak));
  });
  brush.context.globalAlpha = 1;
  brush.text(brush.theme.muted, `${name}, up to ${quantity(most, unit)}${isThinned ? " (thinned to its peaks)" : ""}`, GUTTER + 4, row.y + 7, brush.width);
}
