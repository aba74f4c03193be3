/** @import {Choice, Series} from "./types.js" */
/** @import {Model} from "./model.js" */
import { stopsRank } from "./part.js";

export const GUTTER = 132;
export const AXIS_HEIGHT = 24;
export const PATH_HEIGHT = 20;
/** The axis and the critical path stay in view. */
export const TOP = AXIS_HEIGHT + PATH_HEIGHT + 4;
export const SPAN_HEIGHT = 15;

const HEADING_HEIGHT = 20;
const COUNTER_HEIGHT = 34;
const DEEPEST = 12;

/**
 * A line of the timeline: a rank's heading, a lane or a counter.
 * @typedef {object} Row
 * @property {string} label
 * @property {number} rank
 * @property {number} y from the top of the first row
 * @property {number} height
 * @property {number} [blockHeight] of a heading: that of all its rank's rows
 * @property {number[]} [merged] of a collapsed rank's heading: the workers' lanes that it stands for
 * @property {number} [lane]
 * @property {number} [taskHeight] of a lane: the band of tasks, above its spans
 * @property {Series} [series]
 */

/**
 * Which rows the user wants.
 * @typedef {object} Layout
 * @property {string} sort "busy", "idle" or "stopped"; anything else is by number
 * @property {(rank: number) => boolean} isCollapsed
 * @property {(series: Series) => boolean} showsCounter
 */

/** @param {Model} model @param {string} sort */
function ranksInOrder({ data: { report }, lanesOfRank }, sort) {
  const loads = d3.index(report.balance.ranks, (load) => load.rank);
  const ends = d3.index(report.lastActivity, (last) => last.rank);
  /** @param {number} rank @param {"taskNs" | "idleNs"} part */
  const share = (rank, part) => (loads.get(rank)?.time[part] ?? 0) / (loads.get(rank)?.time.totalNs || 1);
  return d3.sort(lanesOfRank.keys(), (rank) => {
    if (sort === "busy" || sort === "idle") return -share(rank, sort === "busy" ? "taskNs" : "idleNs");
    return sort === "stopped" ? (ends.get(rank)?.endNs ?? 0) : rank;
  });
}

/** The rows, from top to bottom. Lanes with nothing to show are left out. */
export class Rows {
  /** @param {Model} model @param {Layout} layout @param {number} roomPx */
  constructor(model, layout, roomPx) {
    this.model = model;
    /** @type {Row[]} */
    this.all = [];
    /** The lanes of a collapsed rank all have its heading. @type {Map<number, Row>} */
    this.ofLane = new Map();
    this.height = 0;
    this.arrange(layout, 0);
    const workers = model.data.lanes.filter((lane) => lane.worker && !layout.isCollapsed(lane.rank)).length;
    const spare = Math.floor((roomPx - this.height) / Math.max(1, workers));
    this.arrange(layout, Math.max(16, Math.min(80, spare)));
  }

  /** @param {Layout} layout @param {number} workerHeight */
  arrange(layout, workerHeight) {
    const { lanes, counters } = this.model.data;
    this.all = [];
    this.height = 0;
    const countersOfRank = d3.group(counters.filter(layout.showsCounter), (series) => series.rank);
    this.model.messageRate.forEach((series) => this.addCounter(series));
    for (const rank of ranksInOrder(this.model, layout.sort)) {
      const own = this.model.lanesOfRank.get(rank) ?? [];
      const heading = this.add({ label: `Rank ${rank}`, rank, height: HEADING_HEIGHT });
      if (layout.isCollapsed(rank)) {
        heading.merged = own.filter((lane) => lanes[lane].worker);
        own.forEach((lane) => this.ofLane.set(lane, heading));
      } else {
        own.forEach((lane) => this.addLane(lane, workerHeight));
        countersOfRank.get(rank)?.forEach((series) => this.addCounter(series));
      }
      heading.blockHeight = this.height - heading.y;
    }
  }

  /** @param {number} lane @param {number} workerHeight */
  addLane(lane, workerHeight) {
    const { name, rank, depths, talks } = this.model.data.lanes[lane];
    const worker = this.model.data.lanes[lane].worker && this.model.data.report.tasks.count > 0;
    if (!worker && depths === 0 && !talks) return;
    const taskHeight = worker ? workerHeight : 0;
    const height = taskHeight + SPAN_HEIGHT * Math.max(worker ? 0 : 1, Math.min(DEEPEST, depths));
    this.ofLane.set(lane, this.add({ label: name, rank, height, lane, taskHeight }));
  }

  /** A counter's name is too long for the labels, so its track carries it. @param {Series} series */
  addCounter(series) {
    this.add({ label: series.rank < 0 ? "all ranks" : "counter", rank: series.rank, height: COUNTER_HEIGHT, series });
  }

  /** @param {Omit<Row, "y">} fields @returns {Row} */
  add(fields) {
    const row = { ...fields, y: this.height };
    this.all.push(row);
    this.height += row.height + 2;
    return row;
  }

  /** The row that shows a choice, if any does. @param {Choice} choice */
  of({ task, message, span, sample }) {
    if (sample) return this.all.find((row) => row.series === sample.series);
    if (span && stopsRank(span)) return this.all.find((row) => row.blockHeight && row.rank === this.model.data.lanes[span.lane].rank);
    return this.ofLane.get(message ? Math.max(message.fromLane, message.toLane) : ((task ?? span)?.lane ?? -1));
  }

  /** Where arrows meet a lane. @param {number} lane */
  middleOf(lane) {
    const row = this.ofLane.get(lane);
    return row ? row.y + (row.merged ? row.height : row.taskHeight || SPAN_HEIGHT) / 2 : NaN;
  }
}
