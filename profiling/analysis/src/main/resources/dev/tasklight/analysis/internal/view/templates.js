/** @import {Data, Template} from "./types.js" */
import { card, drawing, el, swatch, table } from "./dom.js";
import { bytes, count, counted, percent, time } from "./format.js";
import { colourOf } from "./palette.js";
import { templateGraph } from "./template-graph.js";

const MOST_HISTOGRAMS = 24;
const MOST_ROWS = 200;

/** @param {HTMLElement} page @param {Data} data */
export function showTemplates(page, data) {
  const ran = data.templates.filter((template) => template.count > 0);
  const rows = data.report.templates.slice(0, MOST_ROWS).map((template) => [
    swatch(colourOf(ran.findIndex(({ name }) => name === template.label)), template.label),
    count(template.count),
    time(template.totalNs),
    percent(template.totalNs, data.report.tasks.totalNs),
    ...[template.duration.p50Ns, template.duration.p99Ns, template.duration.maxNs].map((ns) => (template.duration.count ? time(ns) : "–")),
  ]);
  const edges = d3.sort(data.edges, (edge) => -edge.dependencies).slice(0, MOST_ROWS).map((edge) => [
    `${data.templates[edge.from].name} → ${data.templates[edge.to].name}`,
    count(edge.dependencies),
    count(edge.messages),
    bytes(edge.bytes),
  ]);
  page.append(
    el("div.column",
      card("Templates", table(["", "tasks", "time", "share", "median", "99%", "longest"], rows), more(ran.length, MOST_ROWS)),
      card("Durations", ...histograms(ran.slice(0, MOST_HISTOGRAMS)), more(ran.length, MOST_HISTOGRAMS)),
    ),
    el("div.column",
      card("Graph", ...templateGraph(data)),
      card("Edges", table(["", "values", "messages", "sent"], edges), more(data.edges.length, MOST_ROWS)),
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
