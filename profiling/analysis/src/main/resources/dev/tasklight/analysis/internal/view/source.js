/** @import {Data} from "./types.js" */
import { Part } from "./part.js";

/** A summary is drawn in columns of 3 pixels, so this many bins fill a view. */
const ENOUGH_BINS = 400;
/** The server scans a view of this many full pages' weight in well under a second. */
const MOST_PAGES_TO_SCAN = 10;

/**
 * Where the timeline gets its items. An answer may hold more than was asked for.
 * @typedef {object} Source
 * @property {(fromNs: number, toNs: number) => ?Part} atHand the best part for a view, if it needs no request
 * @property {(fromNs: number, toNs: number) => Part} standIn what to draw until that request is answered
 * @property {(fromNs: number, toNs: number) => Promise<Part>} between
 * @property {(kind: "node" | "span", id: number) => Promise<Part>} around an item, and all that its panel names
 * @property {(patterns: RegExp[]) => Promise<Part>} search
 */

/** What the page itself holds. @param {Part} whole @returns {Source} */
export function pageSource(whole) {
  const all = async () => whole;
  return { atHand: () => whole, standIn: () => whole, between: all, around: all, search: all };
}

/** The server of a trace that is too large for a page. @implements {Source} */
export class ServerSource {
  /** @param {Data} data @param {Part} whole */
  constructor(data, whole) {
    this.data = data;
    this.whole = whole;
    /** Tells the server which searches are this page's, so that it can drop the outdated ones. */
    this.page = crypto.getRandomValues(new Uint32Array(1))[0];
    this.searches = 0;
    this.last = { fromNs: 0, toNs: 0, part: whole };
  }

  /** @param {number} fromNs @param {number} toNs */
  atHand(fromNs, toNs) {
    const { last, whole } = this;
    const lengthNs = toNs - fromNs;
    const covered = last.fromNs <= fromNs && toNs <= last.toNs;
    if (covered && (!last.part.summary || 2 * lengthNs > last.toNs - last.fromNs)) return last.part;
    const isSharp = ENOUGH_BINS * (whole.summary?.binNs ?? 0) <= lengthNs;
    return isSharp && this.pagesBetween(fromNs, toNs) > MOST_PAGES_TO_SCAN ? whole : null;
  }

  /** @param {number} fromNs @param {number} toNs */
  standIn(fromNs, toNs) {
    const overlapNs = Math.min(toNs, this.last.toNs) - Math.max(fromNs, this.last.fromNs);
    return overlapNs > 0.8 * (toNs - fromNs) ? this.last.part : this.whole;
  }

  /** Asks for a margin too, so that a small pan needs no request. @param {number} fromNs @param {number} toNs */
  async between(fromNs, toNs) {
    const marginNs = (toNs - fromNs) / 5;
    const range = [Math.floor(fromNs - marginNs), Math.ceil(toNs + marginNs)];
    this.last = { fromNs: range[0], toNs: range[1], part: await this.ask("between", range) };
    return this.last.part;
  }

  /** @param {"node" | "span"} kind @param {number} id */
  around(kind, id) {
    return this.ask(kind, [id]);
  }

  /** @param {RegExp[]} patterns */
  search(patterns) {
    return this.ask("search", [this.page, ++this.searches, ...patterns.map((pattern) => pattern.source)]);
  }

  /** @param {number} fromNs @param {number} toNs */
  pagesBetween(fromNs, toNs) {
    const { budget } = this.data;
    if (!budget) return 0;
    const [first, last] = [fromNs, toNs].map((ns) => Math.max(0, (ns - this.data.fromNs) / budget.binNs));
    return d3.sum(budget.weights.slice(first, last + 1)) / budget.limit;
  }

  /** @param {string} question @param {(string | number)[]} words */
  async ask(question, words) {
    const response = await fetch(`${question}?${words.map(encodeURIComponent).join("&")}`);
    if (!response.ok) throw new Error(await response.text());
    return new Part(await response.json(), this.data.lanes);
  }
}
