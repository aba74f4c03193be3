/** @import {Choice, Dependency, Message, Task} from "./types.js" */
/** @import {Model} from "./model.js" */
/** @import {Child} from "./dom.js" */
import { byId, el, facts, link, swatch } from "./dom.js";
import { bytes, count, counted, instant, time } from "./format.js";
import { templateLegend } from "./overview.js";
import { colourOf, WAITS } from "./palette.js";

const MOST_LISTED = 100;

/** @type {Record<string, string>} */
const WAITED_FOR = {
  TASK: "Its last input came",
  FLUSH: "Its last input was flushed",
  MESSAGE: "Its last input came in a message",
  SEED: "Its last input was a seed from the program",
  PULL: "Its last input was pulled",
  FOLD: "Its reduction was the last to be complete",
  AWAIT: "It waited for the stage of an asynchronous task to complete",
  RELEASE: "A gate held it back until it was released",
  LIMIT: "A limit held it back until it got the place",
};

/** @type {Record<string, string>} */
const ENDINGS = { FAILED: "It threw an exception.", CLIPPED: "It ran on beyond this window.", CUT_OFF: "Its end was never recorded." };

/** The side panel: the chosen task or message, else the search's results, else the legend. */
export class Panel {
  /** @param {Model} model @param {(choice: Choice) => void} follow */
  constructor(model, follow) {
    this.model = model;
    this.follow = follow;
  }

  /** @param {Choice} choice @param {?Set<Task>} matches */
  show({ task, message }, matches) {
    const content = (task && this.task(task)) ?? (message && this.message(message)) ?? (matches && this.results([...matches])) ?? this.legend();
    byId("panel").replaceChildren(...content);
    byId("panel").scrollTop = 0;
  }

  legend() {
    const { data } = this.model;
    const waits = WAITS.filter((wait) => data.summary || data.path.some((step) => step.kind === wait.kind));
    return [
      el("h2", "Legend"), el("h3", "Tasks"), templateLegend(data),
      el("h3", "Critical path"), el("div.legend", ...waits.map((wait) => swatch(wait.colour, wait.label))),
      el("p.muted", data.summary ? "" : "Its tasks are underlined, and joined by a line."),
      el("h3", "Whole rank"), el("div.legend", swatch("var(--alarm)", "GC pause"), swatch("var(--muted)", "not recording")),
      el("h3", "Controls"),
      facts([["Zoom", "wheel, W S, + −"], ["Pan", "drag, A D, arrows"], ["Fit", "0, or F for the chosen task"], ["Details", "click a task or an arrow"], ["Clear", "Esc"]]),
    ];
  }

  /** @param {Task[]} found */
  results(found) {
    const longest = d3.sort(found, (task) => task.beginNs - task.endNs);
    const scope = this.model.data.summary ? `A summary holds only the ${count(this.model.data.tasks.length)} longest tasks.` : "Longest first.";
    return [el("h2", `${counted(found.length, "task")} found`), el("p.muted", scope),
      list(longest, (task) => [this.taskLink(task), el("span.muted", ` ${time(task.endNs - task.beginNs)}`)])];
  }

  /** @param {Task} task */
  task(task) {
    const { lanes, summary } = this.model.data;
    const stepNs = (task.endNs - task.beginNs) / 100;
    const links = summary ? [el("p.muted", "A summary holds no dependencies.")] : [
      ...this.dependencies("Producers", this.model.inputs.get(task), "producer"),
      ...this.dependencies("Consumers", this.model.outputs.get(task), "consumer"),
    ];
    return [
      el("h2", swatch(colourOf(task.template), this.model.name(task))),
      facts([
        ["Took", time(task.endNs - task.beginNs)],
        ["Began", instant(task.beginNs, stepNs)],
        ["Ended", instant(task.endNs, stepNs)],
        ["On", `rank ${lanes[task.lane].rank}, ${lanes[task.lane].name}`],
        ["Priority", String(task.priority)],
        ["Critical path", task.critical ? "yes" : "no"],
      ]),
      el("p", ENDINGS[task.ending] ?? ""),
      el("h3", "Why it began then"), this.why(task), ...links,
    ];
  }

  /** @param {Task} task */
  why(task) {
    if (!WAITED_FOR[task.waitedFor]) return el("p", "What it waited for is not in this trace or window.");
    const cause = this.model.data.tasks[task.cause];
    const message = this.model.data.messages[task.causeMessage];
    return el("p", WAITED_FOR[task.waitedFor],
      ...(message ? [" of ", this.messageLink(message), cause ? "," : ""] : []),
      ...(cause ? [" from ", this.taskLink(cause)] : []),
      `. It then waited ${time(task.beginNs - task.readyNs)} for a worker.`);
  }

  /** @param {Message} message */
  message(message) {
    const producer = this.model.data.tasks[message.producer];
    const stepNs = (message.endNs - message.beginNs) / 100;
    const [sent, received] = [message.fromLane >= 0, message.toLane >= 0];
    return [
      el("h2", `Message on ${message.edge}`),
      facts([
        ["Ranks", `${message.from} → ${message.to}`],
        ["Size", bytes(message.bytes)],
        ["Sent", sent ? instant(message.beginNs, stepNs) : "not recorded"],
        ["Received", received ? instant(message.endNs, stepNs) : "not recorded"],
        ["Latency", sent && received ? time(message.endNs - message.beginNs) : "–"],
      ]),
      el("h3", "Producer"), producer ? this.taskLink(producer) : el("p", "No task of this trace or window."),
      ...this.dependencies("Consumers", this.model.carried.get(message), "consumer"),
    ];
  }

  /** @param {string} title @param {Dependency[] | undefined} all @param {"producer" | "consumer"} end */
  dependencies(title, all, end) {
    const { tasks, messages } = this.model.data;
    return [el("h3", `${title} (${count(all?.length ?? 0)})`), list(all ?? [], (each) => [
      this.taskLink(tasks[each[end]]),
      el("div.muted", `input ${each.input}`, ...(each.message < 0 ? [] : [", by ", this.messageLink(messages[each.message])])),
    ])];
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

/** @template T @param {T[]} items @param {(item: T) => Child[]} describe */
function list(items, describe) {
  const rest = items.length > MOST_LISTED ? el("li.muted", `and ${count(items.length - MOST_LISTED)} more`) : "";
  return el("ul", ...items.slice(0, MOST_LISTED).map((item) => el("li", ...describe(item))), rest);
}
