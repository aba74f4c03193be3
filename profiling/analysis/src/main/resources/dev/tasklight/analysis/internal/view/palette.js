// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness, and
// three quiet ones.

const BLUE = "#0072b2";
const ORANGE = "#e69f00";
const GREEN = "#009e73";
const PURPLE = "#cc79a7";
const SKY = "#56b4e9";
const VERMILION = "#d55e00";
const YELLOW = "#f0e442";
const GREY = "#9aa3af";
const SAND = "#e3d9a6";
const SLATE = "#566070";

export const TEMPLATE_COLOURS = [BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, YELLOW, GREY];
export const COLOURS = TEMPLATE_COLOURS.length;

/** Templates after the seventh share the last colour. @param {number} template */
export const colourIndex = (template) => Math.min(template, COLOURS - 1);

/** @param {number} template */
export const colourOf = (template) => TEMPLATE_COLOURS[colourIndex(template)];

/** Black or white, for text on a colour. @param {string} colour */
export const inkOn = (colour) => (d3.lab(colour).l > 58 ? "#11151b" : "#ffffff");

/** What the critical path can be doing, in the order of Java's Wait. */
export const WAITS = [
  { kind: "COMPUTE", label: "computing", colour: SLATE },
  { kind: "QUEUE", label: "queued", colour: SAND },
  { kind: "TRANSFER", label: "in transfer", colour: VERMILION },
  { kind: "SEEDING", label: "seeding", colour: SKY },
  { kind: "FENCE", label: "in a fence", colour: GREEN },
  { kind: "GATE", label: "at a gate", colour: PURPLE },
  { kind: "AWAIT", label: "awaiting a stage", colour: ORANGE },
  { kind: "UNKNOWN", label: "not recorded", colour: GREY },
];

/** @param {string} kind */
export const waitIndex = (kind) => WAITS.findIndex((wait) => wait.kind === kind);

export const WORKER_TIME = /** @type {const} */ ([
  { key: "taskNs", label: "tasks", colour: BLUE },
  { key: "runtimeNs", label: "runtime", colour: ORANGE },
  { key: "commNs", label: "communication", colour: PURPLE },
  { key: "idleNs", label: "idle", colour: GREY },
  { key: "unrecordedNs", label: "unrecorded", colour: SLATE },
]);

/** The style sheet's colours, for the canvas. */
export function theme() {
  const style = getComputedStyle(document.documentElement);
  /** @param {string} name */
  const read = (name) => style.getPropertyValue(`--${name}`);
  return { card: read("card"), ink: read("ink"), muted: read("muted"), line: read("line"), band: read("band"), region: read("region"), alarm: read("alarm") };
}
