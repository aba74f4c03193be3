// Numbers as text, the same in every locale.

/** @type {[number, string][]} */
const TIME_UNITS = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"], [1, "ns"]];

/** @param {number} ns */
function unitOf(ns) {
  return TIME_UNITS.find(([size]) => Math.abs(ns) >= size) ?? TIME_UNITS[3];
}

/** A duration, to three digits. @param {number} ns */
export function time(ns) {
  const [size, unit] = unitOf(ns);
  return `${d3.format(".3~r")(ns / size)} ${unit}`;
}

/** An instant, with the digits to tell it from one `stepNs` away. @param {number} ns @param {number} stepNs */
export function instant(ns, stepNs) {
  const [size, unit] = unitOf(Math.max(ns, stepNs));
  const digits = Math.ceil(Math.log10(size / Math.max(1, stepNs)) - 1e-9);
  return `${(ns / size).toFixed(Math.max(0, digits))} ${unit}`;
}

/** @param {number} size */
export function bytes(size) {
  return d3.format(Math.abs(size) < 1 ? ".3~f" : ".3~s")(size).replace(/([kMGTP]?)$/, " $1B");
}

export const count = d3.format(",");

/** Such as 1.2M. @param {number} value */
export function amount(value) {
  return d3.format(Math.abs(value) < 1 ? ".3~g" : ".3~s")(value);
}

/** A counter's value in its unit. @param {number} value @param {string} unit */
export function quantity(value, unit) {
  if (unit === "ns") return time(value);
  if (unit === "B" || unit === "bytes") return bytes(value);
  return `${Number.isInteger(value) && Math.abs(value) < 1e6 ? count(value) : amount(value)} ${unit}`.trim();
}

/** One figure of a distribution, or a dash if it is empty. @param {{count: number}} distribution @param {number} ns */
export function timeIfAny(distribution, ns) {
  return distribution.count ? time(ns) : "–";
}

/** Such as "flow wait" for FLOW_WAIT. @param {string} constant */
export function word(constant) {
  return constant.toLowerCase().replaceAll("_", " ");
}

/** @param {number} number @param {string} noun */
export function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} part @param {number} whole */
export function percent(part, whole) {
  return d3.format(".1%")(whole > 0 ? part / whole : 0);
}

/** @param {string} text @param {number} most */
export function shortened(text, most) {
  return text.length > most ? `${text.slice(0, Math.max(0, most - 1))}…` : text;
}
