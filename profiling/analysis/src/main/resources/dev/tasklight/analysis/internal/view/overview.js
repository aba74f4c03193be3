/** @import {Data, Overview} from "./types.js" */
/** @import {Model} from "./model.js" */
import { card, drawing, el, facts, swatch, table } from "./dom.js";
import { amount, bytes, count, instant, percent, time } from "./format.js";
import { Columns } from "./model.js";
import { COLOURS, TEMPLATE_COLOURS, WAITS, waitIndex, WORKER_TIME } from "./palette.js";

/** @param {HTMLElement} page @param {Model} model */
export function showOverview(page, model) {
  const { overview } = model.data;
  const { workerTime } = overview;
  const idle = overview.idle.slice(0, 5).map((cause) => [cause.name, time(cause.ns), percent(cause.ns, workerTime.totalNs)]);
  const spent = WORKER_TIME.map((part) => ({ ...part, ns: workerTime[part.key] }));
  const path = overview.path.map((part) => ({ ...WAITS[waitIndex(part.name)], ns: part.ns }));
  page.append(
    figures(overview),
    ...overview.warnings.map((warning) => el("p.notice.wide", warning)),
    el("div.column", findings(overview), card("Set-up", facts([...Object.entries(overview.setup), ...Object.entries(overview.metadata)]))),
    el("div.column",
      card("Worker time", ...breakdown(spent), idle.length ? table(["Idle because", "", ""], idle) : ""),
      card("Busy workers", activity(model), templateLegend(model.data)),
      card("Critical path", ...breakdown(path)),
    ),
  );
}

/** @param {Data} data */
export function templateLegend({ templates }) {
  const ran = templates.filter((template) => template.count > 0);
  const others = ran.length > COLOURS ? `${ran.length - COLOURS + 1} others` : "";
  return el("div.legend", ...ran.slice(0, COLOURS).map((template, i) => swatch(TEMPLATE_COLOURS[i], (i === COLOURS - 1 && others) || template.name)));
}

/** @param {Overview} overview */
function figures(overview) {
  const all = [
    [time(overview.wallNs), "wall time"],
    [count(overview.tasks.count), "tasks"],
    [percent(overview.workerTime.taskNs, overview.workerTime.totalNs), "of worker time in tasks"],
    [amount(overview.parallelism), "available parallelism"],
    [count(overview.messages), "messages"],
    [bytes(overview.bytes), "sent"],
  ];
  return el("div.card.wide.figures", ...all.map(([value, name]) => el("div", el("b", value), el("span.muted", name))));
}

/** @param {Overview} overview */
function findings(overview) {
  const items = overview.findings.map((finding) =>
    el("div.finding", el("b", `${Math.round(100 * finding.share)}%`), el("div", el("p", finding.text), el("p.muted", finding.advice))));
  const lead = items.length ? "Largest first, each with an estimate of the share of the run that it cost." : "Nothing stands out.";
  return card("Findings", el("p.muted", lead), ...items);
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
  const { startNs, wallNs, workers } = model.data.overview;
  const columns = new Columns(startNs, startNs + Math.max(1, wallNs), 200);
  model.data.lanes.forEach((_, lane) => model.addLane(columns, lane));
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
