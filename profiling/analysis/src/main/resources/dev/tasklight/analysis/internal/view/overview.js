/** @import {Data, Report} from "./types.js" */
/** @import {Model} from "./model.js" */
import { Columns } from "./columns.js";
import { card, drawing, el, facts, listing, remark, swatch, tableCard } from "./dom.js";
import { lastActivity, notes } from "./failures.js";
import { amount, bytes, count, counted, instant, percent, time } from "./format.js";
import { swatches, templateKey } from "./legend.js";
import { memory } from "./measurements.js";
import { COLOURS, TEMPLATE_COLOURS, WAITS, WORKER_TIME } from "./palette.js";
import { findingLink } from "./places.js";
import { regionCards } from "./regions.js";

/** @param {HTMLElement} page @param {Model} model */
export function showOverview(page, model) {
  const { report } = model.data;
  const setup = card("Set-up", facts([...Object.entries(report.setup), ...Object.entries(report.metadata)]));
  page.append(figures(model.data), ...report.caveats.map((caveat) => el("p.notice.wide", caveat)), notes(model), lastActivity(model));
  if (report.tasks.count === 0) {
    page.append(el("div.column", ...regionCards(model)), el("div.column", report.findings.length ? findings(model) : "", wiring(report), collections(report), memory(report), setup));
    return;
  }
  page.append(
    el("div.column", findings(model), wiring(report), setup),
    el("div.column",
      workerTime(model.data),
      card("Busy workers", activity(model), swatches(templateKey(model.data))),
      criticalPath(model.data),
      span(model.data),
      collections(report),
      memory(report),
    ),
  );
}

/** @param {Data} data */
function workerTime({ report, idleCauses, remarks }) {
  const { totalNs } = report.workerTime;
  const idle = listing(["Idle because", "", ""], report.idleCauses, (cause, i) => [idleCauses[i], time(cause.ns), percent(cause.ns, totalNs)], 5);
  return card("Worker time", ...breakdown(WORKER_TIME.map((part) => ({ ...part, ns: report.workerTime[part.key] }))), idleCauses.length ? idle : "", ...remarks.idleCauses.map(remark));
}

/** @param {Data} data */
function criticalPath({ report, pathTotals, windowed }) {
  const { lengthNs, complete, routingNs, byTemplate } = report.criticalPath;
  const parts = WAITS.map((wait) => ({ ...wait, ns: pathTotals.find((total) => total.longest.kind === wait.kind)?.ns ?? 0 }));
  return card(windowed ? "Critical path of this window" : "Critical path", ...breakdown(parts),
    facts([
      ["Length", time(lengthNs) + (complete ? "" : ", as far as it was recorded")],
      ["Routing", `${time(routingNs)} of the queued time went to routing inputs`],
    ]), shares("Computing in", Object.entries(byTemplate)));
}

/** @param {Data} data */
function span({ report, chainWaits }) {
  const { lengthNs, complete, taskCount, byTemplate } = report.span;
  const parts = Object.entries(byTemplate);
  if (chainWaits.ns > 0) parts.push(["asynchronous waits", chainWaits.ns]);
  return card("Longest chain", el("p.muted", "The chain of dependencies with the most task time, which no number of workers can beat."),
    chainWaits.mostly ? remark("It is mostly in asynchronous waits, which need no worker.") : "",
    facts([["Length", (complete ? "" : "at least ") + time(lengthNs)], ["Tasks", count(taskCount)]]), shares("Its time in", parts));
}

/** @param {string} title @param {[string, number][]} times */
function shares(title, times) {
  const parts = d3.sort(times, ([, ns]) => -ns);
  const totalNs = d3.sum(parts, ([, ns]) => ns);
  return listing([title, "", ""], parts, ([name, ns]) => [name, time(ns), percent(ns, totalNs)], 5);
}

/** @param {Report} report */
function wiring({ wiring: { unusedTemplates, unusedEdges, droppedSends, rerunKeys } }) {
  return tableCard("Wiring", [], [
    ...unusedTemplates.map((name) => [name, "ran no task"]),
    ...unusedEdges.map((name) => [name, "carried nothing"]),
    ...droppedSends.map((each) => [each.output, `${counted(each.count, "send")} led nowhere`]),
    ...rerunKeys.map((each) => [each.template, `${counted(each.count, "task")} repeated a key of their epoch`]),
  ], (row) => row);
}

/** @param {Report} report */
function collections({ gc }) {
  return gc.pauses ? card("Garbage collection", el("p", `${counted(gc.pauses, "pause")}, ${time(gc.totalNs)} in all, the longest ${time(gc.longestNs)}.`)) : "";
}

/** @param {Data} data */
function figures({ report, chainWaits }) {
  const ofTasks = [
    [count(report.tasks.count), "tasks"],
    [count(report.tasks.dependencies), "dependencies"],
    [percent(report.workerTime.taskNs, report.workerTime.totalNs), "of worker time in tasks"],
    // Behind long waits, that figure would tell only how little the tasks compute.
    ...(chainWaits.mostly ? [] : [[amount(report.span.parallelism), "available parallelism"]]),
  ];
  const ofRegions = [[count(d3.sum(report.regions, (region) => region.calls)), "calls of regions"]];
  const ofMessages = [[count(report.messages.sent), "messages"], [bytes(report.messages.bytes), "sent"]];
  const all = [[time(report.wallNs), "wall time"], ...(report.tasks.count ? ofTasks : ofRegions), ...(report.messages.sent ? ofMessages : [])];
  return el("div.card.wide.figures", ...all.map(([value, name]) => el("div", el("b", value), el("span.muted", name))));
}

/** @param {Model} model */
function findings(model) {
  const items = model.data.report.findings.map((finding) => el("div.finding",
    el("b", `${Math.round(100 * finding.share)}%`, finding.kind === "BACKLOG" ? el("small.muted", " of the heap") : ""),
    el("div", el("p", finding.text), el("p.muted", finding.evidence), el("p", finding.advice), el("p", findingLink(model, finding)))));
  const lead = items.length ? remark("The most important first, each with an estimate of the share of the run that it cost.") : "";
  return card("Findings", lead, ...items, ...model.data.remarks.findings.map(remark));
}

/** @param {{label: string, colour: string, ns: number}[]} all */
function breakdown(all) {
  const parts = all.filter((part) => part.ns > 0);
  const totalNs = d3.sum(parts, (part) => part.ns);
  const pieces = parts.map((part) => {
    const piece = el("div");
    Object.assign(piece.style, { width: `${(100 * part.ns) / totalNs}%`, background: part.colour });
    piece.title = `${part.label}: ${time(part.ns)}`;
    return piece;
  });
  const labels = parts.map((part) => swatch(part.colour, `${part.label} `, el("b", percent(part.ns, totalNs))));
  return [el("div.bar", ...pieces), el("p.legend", ...labels)];
}

/** How many workers were in each template, over the run. @param {Model} model */
function activity(model) {
  const { startNs, wallNs, workers } = model.data.report;
  const columns = new Columns(startNs, startNs + Math.max(1, wallNs), 200);
  model.data.lanes.forEach((_, lane) => model.whole.addLane(columns, lane));
  const { node, svg } = drawing(620, 126);
  const x = d3.scaleLinear([columns.fromNs, columns.toNs], [36, 596]);
  const y = d3.scaleLinear([0, Math.max(1, workers)], [102, 6]);
  const tops = new Array(columns.count).fill(0);
  TEMPLATE_COLOURS.forEach((colour, index) => {
    const layer = tops.map((base, column) => [base, (tops[column] += columns.shares[column * COLOURS + index])]);
    const area = d3.area().x((_, column) => x(columns.fromNs + (column + 0.5) * columns.stepNs)).y0((band) => y(band[0])).y1((band) => y(band[1]));
    svg.append("path").attr("fill", colour).attr("d", area(/** @type {[number, number][]} */ (layer)));
  });
  const stepNs = d3.tickStep(columns.fromNs, columns.toNs, 5);
  svg.append("g").attr("transform", "translate(0,102)").call(d3.axisBottom(x).ticks(5).tickFormat((ns) => instant(+ns, stepNs)));
  svg.append("g").attr("transform", "translate(36,0)").call(d3.axisLeft(y).tickValues(y.domain()).tickFormat((n) => amount(+n)));
  return node;
}
