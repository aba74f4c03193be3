/** @import {Data} from "./types.js" */
/** @import {Model} from "./model.js" */
import { el, facts, swatch } from "./dom.js";
import { count } from "./format.js";
import { COLOURS, TEMPLATE_COLOURS, WAITS } from "./palette.js";

/** @typedef {{colour: string, label: string}[]} Key */

const CONTROLS = [
  ["Zoom", "wheel, W S, + −"],
  ["Pan", "drag, A D, arrows"],
  ["Fit", "0, or F for the choice"],
  ["Choose", "click; or J K for a row, N P within it"],
  ["Collapse", "click a rank, or C"],
  ["Clear", "Esc"],
];

/** @param {Data} data @returns {Key} */
export function templateKey({ templates }) {
  const ran = templates.filter((template) => template.count > 0);
  const others = ran.length > COLOURS ? `${ran.length - COLOURS + 1} others` : "";
  return ran.slice(0, COLOURS).map((template, i) => ({ colour: TEMPLATE_COLOURS[i], label: (i === COLOURS - 1 && others) || template.name }));
}

/** @param {Data} data @returns {Key} */
export function pathKey({ pathTotals }) {
  return WAITS.filter((wait) => pathTotals.some((total) => total.longest.kind === wait.kind));
}

/** @param {Key} key */
export function swatches(key) {
  return el("div.legend", ...key.map(({ colour, label }) => swatch(colour, label)));
}

/** @param {Model} model */
export function legend({ data, whole, asksServer }) {
  const ofTasks = [
    el("h3", "Tasks"), swatches(templateKey(data)),
    el("p.muted", whole.unfinished.length ? "One that failed or never ended is outlined and tagged." : ""),
    el("h3", data.windowed ? "Critical path of this window" : "Critical path"), swatches(pathKey(data)),
    el("p.muted", whole.summary && !asksServer ? "" : "Its tasks are underlined, and joined by a line."),
  ];
  return [
    el("h2", "Legend"), ...(data.report.tasks.count ? ofTasks : []),
    el("h3", "On a thread"), swatches([{ colour: "var(--region)", label: "region" }, { colour: "var(--line)", label: "fence" }]),
    el("h3", "Whole rank"), swatches([{ colour: "var(--alarm)", label: "GC pause" }, { colour: "var(--muted)", label: "not recording" }]),
    el("p.muted", data.markCount > data.marks.length ? `Only the first ${count(data.marks.length)} of ${count(data.markCount)} marks are shown.` : ""),
    el("h3", "Controls"), facts(CONTROLS),
  ];
}
