// How the program divides itself: regions, loops, epochs and counters.

/** @import {Report} from "./types.js" */
/** @import {Model} from "./model.js" */
import { card, el, tableCard } from "./dom.js";
import { count, percent, quantity, time } from "./format.js";
import { around, timelineLink } from "./places.js";

/** @param {HTMLElement} page @param {Model} model */
export function showRegions(page, model) {
  const { report } = model.data;
  const cards = [...regionCards(model), epochs(report), addedCounters(report), sampledCounters(report)].filter(Boolean);
  if (cards.length === 0) page.append(card("Regions", el("p.muted", "This run has no regions, loops, epochs or counters.")));
  page.append(...cards.map((each) => el("div.wide", each)));
}

/** The region tree and the loops. @param {Model} model */
export function regionCards({ data: { report } }) {
  const byRank = report.ranks > 1;
  /** @param {Report["regions"][number]} region */
  const indented = ({ name, depth }) => {
    const cell = el("div", timelineLink(name, { q: name }));
    cell.style.marginLeft = `${14 * depth}px`;
    return cell;
  };
  return [
    tableCard("Region tree", ["", "calls", "inclusive", "exclusive", ...(byRank ? ["least on a rank", "most"] : [])], report.regions, (region) =>
      [indented(region), count(region.calls), ...[region.inclusiveNs, region.exclusiveNs, ...(byRank ? [region.minRankNs, region.maxRankNs] : [])].map(time)]),
    tableCard("Loops", ["", "iterations", "shortest", "median", "90%", "longest", "slowest"], report.loops, ({ name, duration, slowestIteration }) =>
      [timelineLink(name, { q: name }), count(duration.count), ...[duration.minNs, duration.p50Ns, duration.p90Ns, duration.maxNs].map(time), `#${slowestIteration}`]),
  ];
}

/** @param {Report} report */
function epochs({ epochs: { duration, list }, workers }) {
  return tableCard("Epochs", ["", "began", "took", "tasks", "in tasks"], list, (epoch) => [
    timelineLink(`${epoch.graph}:${epoch.epoch}`, around({ beginNs: epoch.beginNs, endNs: epoch.beginNs + epoch.ns }, 0.05)),
    time(epoch.beginNs), time(epoch.ns), count(epoch.tasks), percent(epoch.taskNs, epoch.ns * workers),
  ], duration.count > 1 ? `${count(duration.count)} in all, of ${time(duration.minNs)} to ${time(duration.maxNs)}; the median is ${time(duration.p50Ns)}.` : "");
}

/** @param {Report} report */
function addedCounters({ counters, templates }) {
  const added = counters.flatMap((counter) => templates.filter((template) => Object.hasOwn(template.counters, counter.name)).map((template) => ({ ...counter, template })));
  return tableCard("Counters of tasks", ["", "total", "per worker"], added, ({ name, unit, template }) => [
    `${name} in ${template.label}`,
    quantity(template.counters[name], unit),
    `${quantity((template.counters[name] * 1e9) / Math.max(1, template.totalNs), unit)}/s`,
  ]);
}

/** @param {Report} report */
function sampledCounters({ counters }) {
  return tableCard("Sampled counters", ["", "samples", "least", "most", "last", "not finite"], counters.filter((counter) => counter.samples + counter.notFinite > 0), ({ name, unit, ...counter }) =>
    [timelineLink(name, { counters: "1", filter: name, collapsed: "0", toggled: null }), count(counter.samples), ...[counter.min, counter.max, counter.last]
      .map((value) => (counter.samples ? quantity(value, unit) : "–")), count(counter.notFinite)]);
}
