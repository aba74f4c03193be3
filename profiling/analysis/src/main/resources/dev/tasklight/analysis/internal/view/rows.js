/** @import {Series} from "./types.js" */
/** @import {Model} from "./model.js" */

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
 * @property {number} [lane]
 * @property {number} [taskHeight] of a lane: the band of tasks, above its spans
 * @property {Series} [series]
 */

/** The rows, from top to bottom. Lanes with nothing to show are left out. */
export class Rows {
  /** @param {Model} model @param {boolean} withCounters @param {number} roomPx */
  constructor(model, withCounters, roomPx) {
    /** @type {Row[]} */
    this.all = [];
    /** @type {Map<number, Row>} */
    this.ofLane = new Map();
    this.height = 0;
    this.arrange(model, withCounters, 0);
    const workers = model.data.lanes.filter((lane) => lane.worker).length;
    const spare = Math.floor((roomPx - this.height) / Math.max(1, workers));
    this.arrange(model, withCounters, Math.max(16, Math.min(80, spare)));
  }

  /** @param {Model} model @param {boolean} withCounters @param {number} workerHeight */
  arrange(model, withCounters, workerHeight) {
    const { lanes, messages, counters } = model.data;
    this.all = [];
    this.height = 0;
    const talkers = new Set(messages.flatMap((message) => [message.fromLane, message.toLane]));
    const countersOfRank = d3.group(withCounters ? counters : [], (series) => series.rank);
    model.messageRate().forEach((series) => this.addCounter(series));
    for (const [rank, own] of d3.group(lanes.keys(), (lane) => lanes[lane].rank)) {
      const heading = this.add({ label: `Rank ${rank}`, rank, height: HEADING_HEIGHT });
      for (const lane of own) {
        const depths = Math.min(DEEPEST, 1 + (d3.max(model.spansOfLane.get(lane)?.keys() ?? []) ?? -1));
        const taskHeight = lanes[lane].worker ? workerHeight : 0;
        if (lanes[lane].worker || depths > 0 || talkers.has(lane)) {
          const height = taskHeight + SPAN_HEIGHT * (lanes[lane].worker ? depths : Math.max(1, depths));
          this.ofLane.set(lane, this.add({ label: lanes[lane].name, rank, height, lane, taskHeight }));
        }
      }
      countersOfRank.get(rank)?.forEach((series) => this.addCounter(series));
      heading.blockHeight = this.height - heading.y;
    }
  }

  /** @param {Series} series */
  addCounter(series) {
    this.add({ label: series.name, rank: series.rank, height: COUNTER_HEIGHT, series });
  }

  /** @param {Omit<Row, "y">} fields @returns {Row} */
  add(fields) {
    const row = { ...fields, y: this.height };
    this.all.push(row);
    this.height += row.height + 2;
    return row;
  }

  /** Where arrows meet a lane. @param {number} lane */
  middleOf(lane) {
    const row = this.ofLane.get(lane);
    return row ? row.y + (row.taskHeight || SPAN_HEIGHT) / 2 : NaN;
  }
}
