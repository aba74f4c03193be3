/** @import {Data, Interval, Series, Task} from "./types.js" */
import { COLOURS, colourIndex, waitIndex } from "./palette.js";

/** @param {string} text */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** Zoomed out, a summary is drawn from bins that each merge this many. */
const COARSE = 16;

const byEnd = d3.bisector((/** @type {Interval} */ item) => item.endNs);
const byBegin = d3.bisector((/** @type {Interval} */ item) => item.beginNs);

/**
 * Those that overlap a time, of intervals that are in order and do not overlap each other.
 * @template {Interval} T
 * @param {T[]} items @param {number} fromNs @param {number} toNs
 */
export function within(items, fromNs, toNs) {
  return items.slice(byEnd.left(items, fromNs), byBegin.right(items, toNs));
}

/** A stretch of time as columns, each with the part of it that each colour fills. */
export class Columns {
  /** @param {number} fromNs @param {number} toNs @param {number} count */
  constructor(fromNs, toNs, count) {
    this.fromNs = fromNs;
    this.toNs = toNs;
    this.count = count;
    this.stepNs = (toNs - fromNs) / count;
    this.shares = new Float32Array(count * COLOURS);
  }

  /** @param {number} colour @param {number} beginNs @param {number} endNs @param {number} weight */
  add(colour, beginNs, endNs, weight) {
    const from = Math.max(0, (beginNs - this.fromNs) / this.stepNs);
    const to = Math.min(this.count, (endNs - this.fromNs) / this.stepNs);
    for (let column = Math.floor(from); column < to; column++) {
      this.shares[column * COLOURS + colour] += weight * (Math.min(to, column + 1) - Math.max(from, column));
    }
  }
}

/** The data, with the indexes that drawing and following links need. */
export class Model {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.shares = fromBase64(data.summary?.shares ?? "");
    /** @type {Uint16Array[]} */
    this.coarse = [];
    this.tasksOfLane = d3.group(data.tasks, (task) => task.lane);
    this.inputs = d3.group(data.dependencies, (each) => data.tasks[each.consumer]);
    this.outputs = d3.group(data.dependencies, (each) => data.tasks[each.producer]);
    this.carried = d3.group(data.dependencies, (each) => data.messages[each.message]);
    const stopsRank = d3.group(data.spans, (span) => span.kind === "GC" || span.kind === "PAUSE");
    this.stopsOfRank = d3.group(stopsRank.get(true) ?? [], (span) => data.lanes[span.lane].rank);
    this.spansOfLane = d3.group(stopsRank.get(false) ?? [], (span) => span.lane, (span) => span.depth);
  }

  /** @param {Task} task */
  name(task) {
    return `${this.data.templates[task.template].name}(${task.key})`;
  }

  /** The tasks whose name and key hold every word. "m=1" does not match m=12. @param {string} query */
  search(query) {
    const words = query.split(/[\s,()]+/).filter(Boolean).map((word) => {
      const literal = word.replace(/[\\^$.*+?[\]{}|]/g, "\\$&");
      return new RegExp(/^\w+=-?\d+$/.test(word) ? `\\b${literal}\\b` : literal, "i");
    });
    return this.data.tasks.filter((task) => words.every((word) => word.test(this.name(task))));
  }

  /** Adds what a lane ran. @param {Columns} columns @param {number} lane */
  addLane(columns, lane) {
    if (this.data.summary) return this.addBins(columns, this.data.summary.rowOfLane[lane]);
    for (const task of within(this.tasksOfLane.get(lane) ?? [], columns.fromNs, columns.toNs)) {
      columns.add(colourIndex(task.template), task.beginNs, task.endNs, 1);
    }
  }

  /** Adds what the critical path did. @param {Columns} columns */
  addPath(columns) {
    if (this.data.summary) return this.addBins(columns, this.data.summary.pathRow);
    for (const step of within(this.data.path, columns.fromNs, columns.toNs)) {
      columns.add(waitIndex(step.kind), step.beginNs, step.endNs, 1);
    }
  }

  /** @param {Columns} columns @param {number} row */
  addBins(columns, row) {
    if (!this.data.summary || row < 0) return;
    const { fromNs } = this.data.summary;
    const merged = columns.stepNs >= COARSE * this.data.summary.binNs ? COARSE : 1;
    const binNs = merged * this.data.summary.binNs;
    const shares = this.binsOf(row, this.data.summary.bins, merged);
    const bins = shares.length / COLOURS;
    const last = Math.min(bins, Math.ceil((columns.toNs - fromNs) / binNs));
    for (let bin = Math.max(0, Math.floor((columns.fromNs - fromNs) / binNs)); bin < last; bin++) {
      const beginNs = fromNs + bin * binNs;
      for (let colour = 0; colour < COLOURS; colour++) {
        const share = shares[bin * COLOURS + colour];
        if (share > 0) columns.add(colour, beginNs, beginNs + binNs, share / 255 / merged);
      }
    }
  }

  /** A row's shares, summed over each `merged` bins. @param {number} row @param {number} bins @param {number} merged */
  binsOf(row, bins, merged) {
    const fine = this.shares.subarray(row * bins * COLOURS, (row + 1) * bins * COLOURS);
    if (merged === 1) return fine;
    if (!this.coarse[row]) {
      const sums = (this.coarse[row] = new Uint16Array(Math.ceil(bins / merged) * COLOURS));
      for (let i = 0; i < fine.length; i++) sums[Math.floor(i / COLOURS / merged) * COLOURS + (i % COLOURS)] += fine[i];
    }
    return this.coarse[row];
  }

  /** What a summary shows in place of arrows. @returns {Series[]} */
  messageRate() {
    const profile = this.data.summary?.profile;
    if (!profile || this.data.report.messages.sent === 0) return [];
    const timesNs = profile.sends.map((_, bin) => this.data.fromNs + bin * profile.binNs);
    const values = profile.sends.map((sends) => (sends * 1e9) / profile.binNs);
    return [{ rank: -1, name: "Messages / s", unit: "", timesNs, values }];
  }
}
