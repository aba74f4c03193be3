/** @import {Template} from "./types.js" */
/** @import {Model} from "./model.js" */
import { card, drawing, el, swatch, tableCard } from "./dom.js";
import { flameGraph } from "./flame-graph.js";
import { bytes, count, counted, percent, time, timeIfAny } from "./format.js";
import { backlog, insideTasks, runtimeSteps, sampled } from "./measurements.js";
import { colourOf } from "./palette.js";
import { taskLink } from "./places.js";
import { templateGraph } from "./template-graph.js";

const MOST_HISTOGRAMS = 24;

/** @param {HTMLElement} page @param {Model} model */
export function showTemplates(page, model) {
  const { data } = model;
  const { templates, tasks } = data.report;
  if (tasks.count === 0) return page.append(card("Templates", el("p.muted", "No task ran.")));
  const ran = data.templates.filter((template) => template.count > 0);
  const outliers = templates.flatMap(({ outliers: own, duration }) => own.map((task) => ({ task, medianNs: Math.max(1, duration.p50Ns) })));
  page.append(
    el("div.wide", tableCard("Templates", ["", "tasks", "time", "share", "median", "90%", "99%", "longest", "median delay"], templates, ({ duration, delay, ...template }) => [
      swatch(model.colourOf(template.label), template.label),
      count(template.count),
      time(template.totalNs),
      percent(template.totalNs, tasks.totalNs),
      ...[duration.p50Ns, duration.p90Ns, duration.p99Ns, duration.maxNs].map((ns) => timeIfAny(duration, ns)),
      timeIfAny(delay, delay.p50Ns),
    ])),
    flameGraph(model),
    el("div.column",
      insideTasks(data.report),
      ...sampled(data),
      card("Durations", ...histograms(ran.slice(0, MOST_HISTOGRAMS)), more(ran.length, MOST_HISTOGRAMS)),
      tableCard("Outliers", ["", "rank", "took", "times the median"], d3.sort(outliers, ({ task }) => -task.durationNs), ({ task, medianNs }) =>
        [taskLink(model, task), String(task.rank), time(task.durationNs), count(Math.round(task.durationNs / medianNs))]),
    ),
    el("div.column",
      card("Graph", ...templateGraph(data)),
      runtimeSteps(data.report),
      backlog(data.report),
      tableCard("Edges", ["", "values", "messages", "sent"], d3.sort(data.edges, (edge) => -edge.dependencies), (edge) =>
        [`${data.templates[edge.from].name} → ${data.templates[edge.to].name}`, data.templates[edge.to].sink ? "–" : count(edge.dependencies),
          count(edge.messages), bytes(edge.bytes)]),
    ),
  );
}

/** @param {number} all @param {number} shown */
function more(all, shown) {
  return all > shown ? el("p.muted", `The ${shown} largest of ${count(all)}.`) : "";
}

/** One for each template, all on one logarithmic axis. @param {Template[]} templates */
function histograms(templates) {
  const buckets = templates.flatMap((template) => template.histogram);
  const extent = [d3.min(buckets, (bucket) => bucket.fromNs) ?? 1, d3.max(buckets, (bucket) => bucket.toNs) ?? 10];
  const x = d3.scaleLog(extent, [24, 596]).nice();
  const [first, last] = x.domain().map((ns) => Math.round(Math.log10(ns)));
  const decades = d3.range(first, last + 1).map((power) => 10 ** power);
  return templates.map((template, place) => {
    const { node, svg } = drawing(620, 72);
    const y = d3.scaleLinear([0, d3.max(template.histogram, (bucket) => bucket.count) ?? 1], [2, 48]);
    svg.selectAll("rect").data(template.histogram).join("rect")
      .attr("x", (bucket) => x(bucket.fromNs))
      .attr("width", (bucket) => Math.max(1, x(bucket.toNs) - x(bucket.fromNs) - 1))
      .attr("y", (bucket) => 50 - y(bucket.count))
      .attr("height", (bucket) => y(bucket.count))
      .attr("fill", colourOf(place))
      .append("title").text((bucket) => `${counted(bucket.count, "task")} of ${time(bucket.fromNs)} to ${time(bucket.toNs)}`);
    svg.append("g").attr("transform", "translate(0,50)").call(d3.axisBottom(x).tickValues(decades).tickFormat((ns) => time(+ns)));
    return el("div", swatch(colourOf(place), template.name), node);
  });
}
