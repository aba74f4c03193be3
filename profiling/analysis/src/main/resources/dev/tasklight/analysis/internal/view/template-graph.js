/** @import {Data} from "./types.js" */
import { drawing, el } from "./dom.js";
import { amount, bytes, shortened } from "./format.js";
import { colourOf, inkOn } from "./palette.js";

const MOST_NODES = 14;
const NODE = { width: 104, height: 30 };
/** The least distance between the middles of neighbours: their diagonal, and room for an arrow. */
const PITCH = 150;

/** @typedef {{x: number, y: number}} Point */

/** The templates on a ring, in the order of their definition, since most graphs have cycles. @param {Data} data */
export function templateGraph({ templates, edges }) {
  const linked = new Set(edges.flatMap((edge) => [edge.from, edge.to]));
  const used = d3.range(templates.length).filter((place) => templates[place].count > 0 || linked.has(place));
  const shown = d3.sort(used.slice(0, MOST_NODES), (place) => templates[place].defined);
  const radiusY = shown.length <= 6 ? 145 : PITCH / 2 / Math.sin(Math.PI / shown.length);
  const radiusX = Math.max(235, radiusY);
  const [width, height] = [2 * radiusX + 150, 2 * radiusY + 150];
  const points = new Map(shown.map((place, i) => {
    const angle = (2 * Math.PI * (i - 0.5)) / shown.length;
    return [place, { x: width / 2 + radiusX * Math.sin(angle), y: height / 2 - radiusY * Math.cos(angle) }];
  }));
  const { node, svg } = drawing(width, height);
  svg.append("marker").attr("id", "tip").attr("viewBox", "0 -4 10 8").attr("refX", 9).attr("orient", "auto")
    .attr("markerUnits", "userSpaceOnUse").attr("markerWidth", 12).attr("markerHeight", 10)
    .append("path").attr("d", "M0,-4L10,0L0,4").attr("fill", "var(--muted)");
  const lines = svg.append("g").attr("fill", "none").attr("stroke", "var(--muted)");
  const labels = svg.append("g").attr("text-anchor", "middle").attr("dominant-baseline", "middle");
  const thickness = d3.scaleSqrt([0, d3.max(edges, (edge) => edge.dependencies) || 1], [0.8, 3]);
  for (const edge of edges) {
    const from = points.get(edge.from);
    const to = points.get(edge.to);
    if (!from || !to) continue;
    const { path, label } = from === to ? loop(from, from.y > height / 2 ? 1 : -1) : curve(from, to);
    lines.append("path").attr("d", path).attr("stroke-width", thickness(edge.dependencies)).attr("marker-end", "url(#tip)");
    labels.append("text").attr("class", "halo").attr("x", label.x).attr("y", label.y)
      .text([...(edge.dependencies ? [amount(edge.dependencies)] : []), ...(edge.bytes ? [bytes(edge.bytes)] : [])].join(" · "));
  }
  for (const [place, { x, y }] of points) {
    labels.append("rect").attr("x", x - NODE.width / 2).attr("y", y - NODE.height / 2)
      .attr("width", NODE.width).attr("height", NODE.height).attr("rx", 7).attr("fill", colourOf(place))
      .append("title").text(templates[place].name);
    labels.append("text").attr("x", x).attr("y", y + 1).attr("pointer-events", "none").style("fill", inkOn(colourOf(place)))
      .text(shortened(templates[place].name, 14));
  }
  const cut = used.length > shown.length ? ` The ${shown.length} largest of ${used.length} templates.` : "";
  return [el("p.muted", `Values passed from task to task, and the bytes that crossed ranks.${cut}`), node];
}

/** Where a line from a node's middle leaves its box. @param {Point} node @param {Point} towards */
function rim(node, towards) {
  const dx = towards.x - node.x;
  const dy = towards.y - node.y;
  const scale = Math.min((NODE.width / 2 + 2) / Math.abs(dx), (NODE.height / 2 + 2) / Math.abs(dy));
  return { x: node.x + dx * scale, y: node.y + dy * scale };
}

/** Bends to one side, so that the way back stays apart. @param {Point} from @param {Point} to */
function curve(from, to) {
  const bend = 44 / Math.hypot(to.x - from.x, to.y - from.y);
  const via = { x: (from.x + to.x) / 2 + (to.y - from.y) * bend, y: (from.y + to.y) / 2 - (to.x - from.x) * bend };
  const start = rim(from, via);
  const end = rim(to, via);
  // A third of the way along, where crossing edges do not meet.
  const along = (/** @type {"x" | "y"} */ axis) => (4 * start[axis] + 4 * via[axis] + end[axis]) / 9;
  return { path: `M${start.x},${start.y}Q${via.x},${via.y} ${end.x},${end.y}`, label: { x: along("x"), y: along("y") } };
}

/** @param {Point} node @param {number} outward 1 for down, -1 for up */
function loop({ x, y }, outward) {
  const base = y + (outward * NODE.height) / 2;
  const top = base + outward * 42;
  return { path: `M${x - 14},${base}C${x - 34},${top} ${x + 34},${top} ${x + 14},${base}`, label: { x, y: top } };
}
