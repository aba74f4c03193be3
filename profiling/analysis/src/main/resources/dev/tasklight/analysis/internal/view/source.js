/** @import {Data} from "./types.js" */
import { Part } from "./part.js";

/**
 * Where the timeline gets its items. An answer may hold more than was asked for.
 * @typedef {object} Source
 * @property {(fromNs: number, toNs: number) => ?Part} atHand the best part for a view, if it needs no request
 * @property {(fromNs: number, toNs: number) => Part} standIn what to draw until that request is answered
 * @property {(fromNs: number, toNs: number) => Promise<Part>} between
 * @property {(kind: "node" | "span", id: number) => Promise<Part>} around an item, and all that its panel names
 * @property {(terms: string[]) => Promise<Part>} search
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
    const { last } = this;
    const covered = last.fromNs <= fromNs && toNs <= last.toNs;
    const isComplete = !last.part.summary && !last.part.omitted.messages;
    return covered && (isComplete || 2 * (toNs - fromNs) > last.toNs - last.fromNs) ? last.part : null;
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

  /** @param {string[]} terms */
  search(terms) {
    return this.ask("search", [this.page, ++this.searches, ...terms]);
  }

  /** @param {string} question @param {(string | number)[]} words */
  async ask(question, words) {
    const response = await fetch(`${question}?${words.map(encodeURIComponent).join("&")}`);
    if (!response.ok) throw new Error(await response.text());
    return new Part(await response.json(), this.data.lanes);
  }
}
