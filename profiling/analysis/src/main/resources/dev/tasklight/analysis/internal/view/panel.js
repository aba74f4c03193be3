/** @import {Choice, Dependency, Message, Sample, Span, Task} from "./types.js" */
/** @import {Scene} from "./draw.js" */
/** @import {Model} from "./model.js" */
/** @import {Search} from "./search.js" */
/** @import {Child} from "./dom.js" */
import { endIsCut, sampleAt, took } from "./choice.js";
import { byId, el, facts, link, swatch } from "./dom.js";
import { bytes, count, counted, instant, quantity, time } from "./format.js";
import { legend } from "./legend.js";
import { colourOf } from "./palette.js";
import { stopsRank } from "./part.js";
import { around, timelineLink } from "./places.js";

const MOST_LISTED = 100;

/** @type {Record<string, string>} */
const WAITED_FOR = {
  TASK: "Its last input came",
  FLUSH: "Its last input was flushed",
  MESSAGE: "Its last input came",
  SEED: "Its last input was a seed from the program",
  PULL: "Its last input was pulled, on a request",
  FOLD: "Its reduction was the last input to be complete, with what came",
  AWAIT: "Its last input came when an asynchronous stage completed,",
  RELEASE: "A gate held it back until the release",
  LIMIT: "A limit held it back until it got the place",
};

/** @type {Record<string, string>} */
const ENDINGS = { FAILED: "It failed with an exception.", CUT_OFF: "It never ended: it was still running when its rank's trace stopped." };

/** @type {Record<string, string>} */
const SPAN_NOUNS = { REGION: "region", FENCE: "fence", GC: "collection", PAUSE: "pause" };

/** The side panel: what is chosen, else the search's results, else the legend. */
export class Panel {
  /** @param {Model} model @param {(choice: Choice) => void} follow */
  constructor(model, follow) {
    this.model = model;
    this.follow = follow;
    this.near = model.whole;
  }

  /** @param {Scene} scene */
  show({ choice: { task, message, span, sample }, near, search }) {
    this.near = near;
    const chosen = (task && this.task(task)) ?? (message && this.message(message)) ?? (span && this.span(span)) ?? (sample && this.sample(sample));
    const panel = byId("panel");
    // The link that was followed is about to go, and the next Tab should lead on from here.
    if (panel.contains(document.activeElement)) panel.focus();
    panel.replaceChildren(...(chosen ?? (search ? this.results(search) : legend(this.model))));
    panel.scrollTop = 0;
  }

  /** @param {Search} search */
  results(search) {
    const { part } = search;
    if (!part) return [el("h2", "Searching…")];
    /** @template {Task | Span} T @param {T[]} items */
    const found = (items) => d3.sort(items.filter((item) => search.matches(item)), (item) => item.beginNs - item.endNs);
    const [tasks, spans] = [found(part.tasks), found(part.spans)];
    const counters = this.model.data.counters.filter((series) => search.matchesName(series.name));
    const counts = [
      ...(tasks.length || spans.length + counters.length === 0 ? [counted(tasks.length, "task")] : []),
      ...d3.groups(spans, (span) => span.kind).map(([kind, own]) => counted(own.length, SPAN_NOUNS[kind])),
      ...(counters.length ? [counted(counters.length, "counter")] : []),
    ];
    let scope = part.summary ? `A summary holds only the longest items: ${counted(part.tasks.length, "task")} and ${count(part.spans.length)} others.` : "Longest first.";
    if (part.omitted.results) scope = `The search stopped at the first ${count(Math.max(tasks.length, spans.length))}.`;
    return [
      el("h2", `${counts.join(", ")} found`), el("p.muted", scope),
      list(tasks, (task) => [this.taskLink(task), el("span.muted", ` ${took(task)}`)]),
      list(spans, (span) => [link(span.name, () => this.follow({ span })), el("span.muted", ` ${took(span)}, rank ${this.model.data.lanes[span.lane].rank}`)]),
      list(counters, (series) => {
        const peakNs = series.timesNs[d3.maxIndex(series.values)];
        return [link(series.name, () => this.follow({ sample: sampleAt(series, peakNs) })), el("span.muted", ` rank ${series.rank}`)];
      }),
    ];
  }

  /** @param {Task} task */
  task(task) {
    const links = this.near.summary ? [el("p.muted", "A summary holds no dependencies.")] : [
      ...this.dependencies("Producers", this.near.inputs.get(task.id), "producer"),
      ...this.dependencies("Consumers", this.near.outputs.get(task.id), "consumer"),
    ];
    const where = task.critical ? "on" : "off";
    const critical = this.model.data.windowed ? `${where} the critical path of this window` : task.critical ? "yes" : "no";
    return [
      el("h2", swatch(colourOf(task.template), this.model.name(task))),
      el("p.alarm", ENDINGS[task.ending] ?? ""),
      facts([...times(task), ...waitOf(task), ["On", this.thread(task.lane)], ["Priority", task.priority], ["Critical path", critical]]),
      el("h3", "Why it began then"), this.why(task), ...links,
    ];
  }

  /** @param {Task} task */
  why(task) {
    if (!WAITED_FOR[task.waitedFor]) return el("p", "What it waited for is not in this trace or window.");
    const cause = this.near.task.get(task.cause);
    const message = this.near.message.get(task.causeMessage);
    const readyNs = task.beginNs - task.delayNs;
    const place = { ...around({ beginNs: readyNs, endNs: Math.max(task.endNs, readyNs + 100) }, 0.5), pick: `task:${task.id}` };
    return el("p", WAITED_FOR[task.waitedFor],
      ...(message ? [" in a message of ", this.messageLink(message), cause ? "," : ""] : []),
      ...(cause ? [" from ", this.taskLink(cause)] : []),
      message || cause ? ", " : " ", timelineLink(`at ${instant(readyNs, Math.max(task.delayNs, task.endNs - task.beginNs) / 100)}`, place),
      task.waitedFor === "SEED" || task.waitedFor === "RELEASE" ? ` on ${this.thread(task.readyLane)}` : "",
      task.handedOn ? `. Its own worker routed that input, and began it ${time(task.delayNs)} later.` : `. It then waited ${time(task.delayNs)} for a worker.`);
  }

  /** @param {Span} span */
  span(span) {
    const on = stopsRank(span) ? `rank ${this.model.data.lanes[span.lane].rank}` : this.thread(span.lane);
    return [el("h2", span.name), el("p.alarm", ENDINGS[span.ending] ?? ""), facts([["Is", `a ${SPAN_NOUNS[span.kind]}`], ...times(span), ["On", on]])];
  }

  /** @param {Sample} sample */
  sample({ series, value, beginNs, endNs }) {
    const [least = 0, most = 0] = d3.extent(series.values);
    return [
      el("h2", series.name),
      facts([
        ["Value", quantity(value, series.unit)],
        ["At", instant(beginNs, (endNs - beginNs) / 100)],
        ["On", series.rank < 0 ? "all ranks" : `rank ${series.rank}`],
        ["Range", `${quantity(least, series.unit)} to ${quantity(most, series.unit)}`],
      ]),
      el("p.muted", series.thinned ? "This track is thinned: a value is the peak of the samples until the next." : ""),
    ];
  }

  /** @param {number} lane */
  thread(lane) {
    const { rank, name } = this.model.data.lanes[lane];
    return `rank ${rank}, ${name}`;
  }

  /** @param {Message} message */
  message(message) {
    const producer = this.near.task.get(message.producer);
    const stepNs = (message.endNs - message.beginNs) / 100;
    const absent = this.model.data.windowed ? "not in this window" : "not recorded";
    const [sent, received] = [message.fromLane >= 0, message.toLane >= 0];
    return [
      el("h2", `Message on ${message.edge}`),
      facts([
        ["Ranks", `${message.from} → ${message.to}`],
        ["Size", bytes(message.bytes)],
        ["Sent", sent ? instant(message.beginNs, stepNs) : absent],
        ["Received", received ? instant(message.endNs, stepNs) : absent],
        ["Latency", sent && received ? time(message.endNs - message.beginNs) : "–"],
      ]),
      el("h3", "Producer"), producer ? this.taskLink(producer) : el("p", "No task of this trace or window."),
      // Only dependencies between two tasks are known, so a seed's consumers cannot be counted.
      ...(producer ? this.dependencies("Consumers", this.near.carried.get(message.id), "consumer") : []),
    ];
  }

  /** @param {string} title @param {Dependency[] | undefined} all @param {"producer" | "consumer"} end */
  dependencies(title, all, end) {
    const size = (all?.length ?? 0) + this.near.omitted[`${end}s`];
    return [el("h3", `${title} (${count(size)})`), list(all ?? [], (each) => {
      const [task, message] = [this.near.task.get(each[end]), this.near.message.get(each.message)];
      return [task ? this.taskLink(task) : "", el("div.muted", `input ${each.input}`, ...(message ? [", by ", this.messageLink(message)] : []))];
    }, size)];
  }

  /** @param {Task} task */
  taskLink(task) {
    return link(this.model.name(task), () => this.follow({ task }));
  }

  /** @param {Message} message */
  messageLink(message) {
    return link(`${bytes(message.bytes)}, rank ${message.from} → ${message.to}`, () => this.follow({ message }));
  }
}

/** A window, a pause or a crash may have cut either end, and then the time is only a bound. @param {Task | Span} item */
function times(item) {
  const stepNs = (item.endNs - item.beginNs) / 100;
  return [
    ["Took", took(item)],
    ["Began", (item.beginIsCut ? "cut: at or before " : "") + instant(item.beginNs, stepNs)],
    ["Ended", (endIsCut(item) ? "cut: not before " : "") + instant(item.endNs, stepNs)],
  ];
}

/** An asynchronous task goes on after its body, on no worker. @param {Task} task */
function waitOf({ endNs, awaitNs }) {
  return awaitNs < 0 ? [] : [["Awaited", `its stage for ${time(awaitNs)}, on no worker`], ["Completed", instant(endNs + awaitNs, awaitNs / 100)]];
}

/** @template T @param {T[]} items @param {(item: T) => Child[]} describe @param {number} size with those that are not at hand */
function list(items, describe, size = items.length) {
  const rest = size > MOST_LISTED ? el("li.muted", `and ${count(size - MOST_LISTED)} more`) : "";
  return el("ul", ...items.slice(0, MOST_LISTED).map((item) => el("li", ...describe(item))), rest);
}
