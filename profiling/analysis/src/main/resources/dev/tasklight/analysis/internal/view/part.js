/** @import {Lane, PartData, Span} from "./types.js" */
/** @import {Columns} from "./columns.js" */
import { within } from "./columns.js";
import { COLOURS, colourIndex, waitIndex } from "./palette.js";

/** Zoomed out, a summary is drawn from bins that each merge this many. */
const COARSE = 16;

/** @param {string} text */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** Whether it is a collection or a pause, which concern a whole rank. @param {Span} span */
export const stopsRank = (span) => span.kind === "GC" || span.kind === "PAUSE";

/** Some of the timeline, or all of it, with the indexes that drawing and following links need. */
export class Part {
  /** @param {PartData} data @param {Lane[]} lanes */
  constructor({ tasks, messages, dependencies, path, spans, summary, limit }, lanes) {
    this.tasks = tasks;
    this.messages = messages;
    this.path = path;
    this.spans = d3.sort(spans, (span) => span.beginNs, (span) => span.endNs);
    this.summary = summary;
    this.limit = limit;
    this.shares = fromBase64(summary?.shares ?? "");
    /** @type {Uint16Array[]} */
    this.coarse = [];
    this.task = d3.index(tasks, (task) => task.id);
    this.message = d3.index(messages, (message) => message.id);
    this.unfinished = tasks.filter((task) => task.ending === "FAILED" || task.ending === "CUT_OFF");
    this.tasksOfLane = d3.group(tasks, (task) => task.lane);
    this.inputs = d3.group(dependencies, (each) => each.consumer);
    this.outputs = d3.group(dependencies, (each) => each.producer);
    this.carried = d3.group(dependencies, (each) => each.message);
    this.stopsOfRank = d3.group(this.spans.filter(stopsRank), (span) => lanes[span.lane].rank);
    this.spansOfLane = d3.group(this.spans.filter((span) => !stopsRank(span)), (span) => span.lane, (span) => span.depth);
  }

  /** Adds what a lane ran. @param {Columns} columns @param {number} lane */
  addLane(columns, lane, weight = 1) {
    if (this.summary) return this.addBins(columns, this.summary.rowOfLane[lane], weight);
    for (const task of within(this.tasksOfLane.get(lane) ?? [], columns.fromNs, columns.toNs)) {
      columns.add(colourIndex(task.template), task.beginNs, task.endNs, weight);
    }
  }

  /** Adds what the critical path did. @param {Columns} columns */
  addPath(columns) {
    if (this.summary) return this.addBins(columns, this.summary.pathRow, 1);
    for (const step of within(this.path, columns.fromNs, columns.toNs)) {
      columns.add(waitIndex(step.kind), step.beginNs, step.endNs, 1);
    }
  }

  /** @param {Columns} columns @param {number} row @param {number} weight */
  addBins(columns, row, weight) {
    if (!this.summary || row < 0) return;
    const { fromNs } = this.summary;
    const merged = columns.stepNs >= COARSE * this.summary.binNs ? COARSE : 1;
    const binNs = merged * this.summary.binNs;
    const shares = this.binsOf(row, this.summary.bins, merged);
    const bins = shares.length / COLOURS;
    const last = Math.min(bins, Math.ceil((columns.toNs - fromNs) / binNs));
    for (let bin = Math.max(0, Math.floor((columns.fromNs - fromNs) / binNs)); bin < last; bin++) {
      const beginNs = fromNs + bin * binNs;
      for (let colour = 0; colour < COLOURS; colour++) {
        const share = shares[bin * COLOURS + colour];
        if (share > 0) columns.add(colour, beginNs, beginNs + binNs, (weight * share) / 255 / merged);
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
}
