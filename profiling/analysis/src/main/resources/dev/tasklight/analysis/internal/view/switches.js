// The timeline's switches, as the address holds them. A switch that is not there has its usual value.

/** @import {Model} from "./model.js" */
/** @import {Layout} from "./rows.js" */
import { address } from "./address.js";
import { byId, inputById } from "./dom.js";

const MOST_COUNTERS_PER_RANK_AT_FIRST = 4;
const MOST_RANKS_OPEN_AT_FIRST = 16;

/** @param {string} name @param {boolean} usual */
const isOn = (name, usual) => (address.get(name) ? address.get(name) !== "0" : usual);

/** @param {Model} model */
const showsCounters = ({ data }) => isOn("counters", data.counters.length <= MOST_COUNTERS_PER_RANK_AT_FIRST * data.report.ranks);

/** A collapsed rank shows only tasks, so a run without any begins open. @param {Model} model */
export const collapsesAll = ({ data: { report } }) => isOn("collapsed", report.ranks > MOST_RANKS_OPEN_AT_FIRST && report.tasks.count > 0);

/** The ranks that differ from the rest. */
const toggledRanks = () => new Set(address.get("toggled").split(",").filter(Boolean).map(Number));

/** The change that collapses or expands one rank. @param {number} rank */
export function toggled(rank) {
  const ranks = toggledRanks();
  if (!ranks.delete(rank)) ranks.add(rank);
  return { toggled: [...ranks].join(",") };
}

/** @param {Model} model @returns {Layout} */
export function layoutOf(model) {
  const [all, others, counters] = [collapsesAll(model), toggledRanks(), showsCounters(model)];
  const words = address.get("filter").toLowerCase().split(/\s+/);
  return {
    sort: address.get("sort"),
    isCollapsed: (rank) => all !== others.has(rank),
    showsCounter: ({ name }) => counters && words.every((word) => name.toLowerCase().includes(word)),
  };
}

/** Sets the toolbar, and hides what this run has no use for. @param {Model} model */
export function showSwitches(model) {
  const { counters, report } = model.data;
  const hasItems = model.asksServer || !model.whole.summary;
  /** @type {[string, boolean, boolean][]} */
  const boxes = [
    ["show-messages", isOn("messages", true), hasItems && report.messages.sent > 0],
    ["show-path", isOn("path", true), hasItems && report.tasks.count > 0],
    ["show-counters", showsCounters(model), counters.length > 0],
  ];
  for (const [id, checked, useful] of boxes) {
    inputById(id).checked = checked;
    byId(id).closest("label")?.toggleAttribute("hidden", !useful);
  }
  Object.assign(inputById("filter"), { value: address.get("filter"), hidden: counters.length === 0 });
  Object.assign(inputById("sort"), { value: address.get("sort"), hidden: report.ranks === 1 });
  Object.assign(byId("collapse"), { textContent: collapsesAll(model) ? "Expand" : "Collapse", hidden: report.ranks === 1 });
  byId("sort").lastElementChild?.toggleAttribute("hidden", report.lastActivity.length === 0);
}
