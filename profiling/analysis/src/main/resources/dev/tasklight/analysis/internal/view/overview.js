/** @import {Data, Report} from "./types.js" */
/** @import {Model} from "./model.js" */
import { card, drawing, el, facts, swatch, table } from "./dom.js";
import { amount, bytes, count, instant, percent, shortened, time } from "./format.js";
import { Columns } from "./model.js";
import { COLOURS, TEMPLATE_COLOURS, WAITS, waitIndex, WORKER_TIME } from "./palette.js";

/** @param {HTMLElement} page @param {Model} model */
export function showOverview(page, model) {
  const { report } = model.data;
  const { workerTime } = report;
  const idle = report.idleCauses.slice(0, 5).map((cause, i) => [model.data.idleCauses[i], time(cause.ns), percent(cause.ns, workerTime.totalNs)]);
  const spent = WORKER_TIME.map((part) => ({ ...part, ns: workerTime[part.key] }));
  const { computeNs, queueNs, transferNs, seedingNs, gateNs, awaitNs, lengthNs } = report.criticalPath;
  const notes = model.data.notes.slice(0, 5).map(([title, text]) => `${title}: ${shortened(text, 600)}`);
  const path = Object.entries({ COMPUTE: computeNs, QUEUE: queueNs, TRANSFER: transferNs, SEEDING: seedingNs, GATE: gateNs, AWAIT: awaitNs, UNKNOWN: report.wallNs - lengthNs })
    .map(([kind, ns]) => ({ ...WAITS[waitIndex(kind)], ns }));
  page.append(
    figures(report),
    ...[...report.caveats, ...notes].map((warning) => el("p.notice.wide", warning)),
    el("div.column", findings(report), card("Set-up", facts([...Object.entries(report.setup), ...Object.entries(report.metadata)]))),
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

/** @param {Report} report */
function figures(report) {
  const all = [
    [time(report.wallNs), "wall time"],
    [count(report.tasks.count), "tasks"],
    [percent(report.workerTime.taskNs, report.workerTime.totalNs), "of worker time in tasks"],
    [amount(report.span.parallelism), "available parallelism"],
    [count(report.messages.sent), "messages"],
    [bytes(report.messages.bytes), "sent"],
  ];
  return el("div.card.wide.figures", ...all.map(([value, name]) => el("div", el("b", value), el("span.muted", name))));
}

/** @param {Report} report */
function findings(report) {
  const items = report.findings.map((finding) =>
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
  const { startNs, wallNs, workers } = model.data.report;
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
