// Builds elements. Strings always become text nodes, so a user's names are never parsed as markup.

import { count } from "./format.js";

/** @typedef {Node | string} Child */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @param {string} selector a tag and its classes, such as "div.card.wide"
 * @param {...Child} children
 */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

/** @param {string} title @param {...Child} children */
export function card(title, ...children) {
  return el("div.card", el("h2", title), ...children);
}

/** @param {Child} text */
export function remark(text) {
  return el("p.muted", text);
}

/** @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  const head = el("tr", ...headings.map((heading) => el("th", heading)));
  return el("table", head, ...rows.map((row) => el("tr", ...row.map((cell) => el("td", cell)))));
}

/**
 * A table of the first items, with a link that shows the rest.
 * @template T @param {string[]} headings @param {T[]} items @param {(item: T, place: number) => Child[]} row
 */
export function listing(headings, items, row, first = 20) {
  const box = el("div", table(headings, items.slice(0, first).map(row)));
  const showAll = () => box.replaceChildren(table(headings, items.map(row)));
  if (items.length > first) box.append(link(`Show all ${count(items.length)}`, showAll));
  return box;
}

/**
 * A card with such a table, or nothing if there are no items.
 * @template T @param {string} title @param {string[]} headings @param {T[]} items
 * @param {(item: T, place: number) => Child[]} row @param {...Child} remarks
 */
export function tableCard(title, headings, items, row, ...remarks) {
  return items.length ? card(title, listing(headings, items, row), ...remarks.map(remark)) : "";
}

/** @param {Child[][]} rows each a name and its value */
export function facts(rows) {
  const list = table([], rows);
  list.className = "facts";
  return list;
}

/** @param {string} colour @param {...Child} label */
export function swatch(colour, ...label) {
  const chip = el("i.swatch");
  chip.style.background = colour;
  return el("span", chip, ...label);
}

/** @param {string} label @param {() => void} action */
export function link(label, action) {
  const button = el("button.link", label);
  button.onclick = action;
  return button;
}

/** A drawing that scales with its card. @param {number} width @param {number} height */
export function drawing(width, height) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  return { node, svg: d3.select(node).attr("viewBox", `0 0 ${width} ${height}`) };
}

/** @param {MouseEvent} event @param {string} text hides the tooltip if empty */
export function tooltip(event, text) {
  const tip = byId("tooltip");
  tip.hidden = !text;
  tip.textContent = text;
  if (!text) return;
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
}
