/** @import {Interval} from "./types.js" */
import { COLOURS } from "./palette.js";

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
