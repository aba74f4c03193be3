/** @import {Lane, PartData, Span} from "./types.js" */
/** @import {Columns} from "./columns.js" */
import { within } from "./columns.js";
import { colourIndex, waitIndex } from "./palette.js";

/** Zoomed out, a summary is drawn from bins that each merge this many. */
const COARSE = 16;
// A summary's tracks, as Java's Summary numbers them. Those from 0 up are depths of spans.
const TASKS = -1;
export const STOPS = -2;
const PATH = -3;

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
  constructor({ tasks, messages, dependencies, path, spans, summary, omitted }, lanes) {
    this.tasks = tasks;
    this.messages = messages;
    this.path = path;
    this.spans = d3.sort(spans, (span) => span.beginNs, (span) => span.endNs);
    this.summary = summary;
    this.omitted = omitted;
    const rows = (summary?.rows ?? []).map((row) => ({ ...row, fine: fromBase64(row.shares), coarse: new Uint16Array() }));
    this.binsOfLane = d3.group(rows, (row) => row.lane, (row) => row.track);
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
    if (this.summary) return this.addBins(columns, lane, TASKS, weight);
    for (const task of within(this.tasksOfLane.get(lane) ?? [], columns.fromNs, columns.toNs)) {
      columns.add(colourIndex(task.template), task.beginNs, task.endNs, weight);
    }
  }

  /** Adds what the critical path did. @param {Columns} columns */
  addPath(columns) {
    if (this.summary) return this.addBins(columns, 0, PATH);
    for (const step of within(this.path, columns.fromNs, columns.toNs)) {
      columns.add(waitIndex(step.kind), step.beginNs, step.endNs, 1);
    }
  }

  /** Adds a summary's bins of one track. @param {Columns} columns @param {number} lane @param {number} track */
  addBins(columns, lane, track, weight = 1) {
    if (!this.summary) return;
    const { fromNs } = this.summary;
    const merged = columns.stepNs >= COARSE * this.summary.binNs ? COARSE : 1;
    const binNs = merged * this.summary.binNs;
    for (const row of this.binsOfLane.get(lane)?.get(track) ?? []) {
      if (merged > 1 && row.coarse.length === 0) row.coarse = coarsened(row.fine);
      const shares = merged > 1 ? row.coarse : row.fine;
      const last = Math.min(shares.length, Math.ceil((columns.toNs - fromNs) / binNs));
      for (let bin = Math.max(0, Math.floor((columns.fromNs - fromNs) / binNs)); bin < last; bin++) {
        const beginNs = fromNs + bin * binNs;
        if (shares[bin] > 0) columns.add(row.colour, beginNs, beginNs + binNs, (weight * shares[bin]) / 255 / merged);
      }
    }
  }
}

/** @param {Uint8Array} shares */
function coarsened(shares) {
  const sums = new Uint16Array(Math.ceil(shares.length / COARSE));
  for (let bin = 0; bin < shares.length; bin++) sums[Math.floor(bin / COARSE)] += shares[bin];
  return sums;
}
