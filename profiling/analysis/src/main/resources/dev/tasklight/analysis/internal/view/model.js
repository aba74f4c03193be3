/** @import {Data, Series, Task} from "./types.js" */
/** @import {Source} from "./source.js" */
import { time } from "./format.js";
import { colourOf } from "./palette.js";
import { Part } from "./part.js";
import { pageSource, ServerSource } from "./source.js";

/** The page's data, and the source of whatever else it may ask for. */
export class Model {
  /** @param {Data} data @param {boolean} served */
  constructor(data, served) {
    this.data = data;
    this.whole = new Part(data.whole, data.lanes);
    /** A run that fits the page needs no server, even if it has one. */
    this.asksServer = served && Boolean(this.whole.summary);
    /** @type {Source} */
    this.source = this.asksServer ? new ServerSource(data, this.whole) : pageSource(this.whole);
    this.tasksByBegin = d3.group(this.whole.tasks, (task) => task.beginNs);
    this.lanesOfRank = d3.group(data.lanes.keys(), (lane) => data.lanes[lane].rank);
    this.messageRate = messageRate(data);
    this.series = [...data.counters, ...this.messageRate];
  }

  /** @param {Task} task */
  name(task) {
    return `${this.data.templates[task.template].name}(${task.key})`;
  }

  /** @param {string} label a template's */
  colourOf(label) {
    return colourOf(this.data.templates.findIndex((template) => template.name === label));
  }
}

/** What a summary shows in place of arrows. @param {Data} data @returns {Series[]} */
function messageRate({ budget, report, fromNs }) {
  if (!budget || report.messages.sent === 0) return [];
  const timesNs = budget.sends.map((_, bin) => fromNs + bin * budget.binNs);
  const values = budget.sends.map((sends) => (sends * 1e9) / budget.binNs);
  return [{ rank: -1, name: `Messages sent, as a mean over ${time(budget.binNs)}`, unit: "a second", thinned: false, timesNs, values }];
}
