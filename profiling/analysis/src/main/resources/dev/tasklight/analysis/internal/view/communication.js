/** @import {Cell, Data} from "./types.js" */
import { card, drawing, el, link, table, tooltip } from "./dom.js";
import { amount, bytes, count, counted, time } from "./format.js";
import { inkOn } from "./palette.js";

const SIDE = 460;
const MARGIN = 64;

/** @param {HTMLElement} page @param {Data} data */
export function showCommunication(page, { traffic, report }) {
  if (traffic.cells.length === 0) {
    page.append(card("Traffic between ranks", el("p.muted", "No work message was sent.")));
    return;
  }
  const map = el("div");
  /** @param {"bytes" | "count"} measure */
  const show = (measure) => map.replaceChildren(
    el("p", measure === "bytes" ? "Bytes sent. " : "Messages sent. ",
      measure === "bytes" ? link("Show messages", () => show("count")) : link("Show bytes", () => show("bytes"))),
    heatMap(traffic, measure),
  );
  show("bytes");
  const rows = report.messages.edges.slice(0, 50).map(({ edge, count: messages, bytes: size, latency }) =>
    [edge, count(messages), bytes(size), ...[latency.p50Ns, latency.p99Ns].map((ns) => (latency.count ? time(ns) : "–"))]);
  page.append(card("Traffic between ranks", map), card("Traffic by edge", table(["", "messages", "sent", "median latency", "99%"], rows)));
}

/** @param {Data["traffic"]} traffic @param {"bytes" | "count"} measure */
function heatMap({ ranks, group, cells }, measure) {
  const rows = Math.ceil(ranks / group);
  const size = SIDE / rows;
  const spell = measure === "bytes" ? bytes : amount;
  const most = d3.max(cells, (cell) => cell[measure]) || 1;
  const colour = d3.scaleSequential([0, most], (part) => d3.interpolateBlues(0.15 + 0.8 * part));
  const place = d3.scaleLinear([0, rows], [0, SIDE]);
  /** @param {number} row */
  const who = (row) => (group === 1 ? `rank ${row}` : `ranks ${row * group}–${Math.min(ranks, (row + 1) * group) - 1}`);
  const { node, svg } = drawing(620, SIDE + 50);
  const grid = svg.append("g").attr("transform", `translate(${MARGIN},44)`);
  grid.append("rect").attr("width", SIDE).attr("height", SIDE).attr("fill", "var(--band)");
  grid.append("g").selectAll("rect").data(cells).join("rect")
    .attr("x", (cell) => place(cell.to)).attr("y", (cell) => place(cell.from))
    .attr("width", size - 1).attr("height", size - 1).attr("fill", (cell) => colour(cell[measure]))
    .on("mousemove", (event, /** @type {Cell} */ cell) =>
      tooltip(event, `${who(cell.from)} → ${who(cell.to)}\n${counted(cell.count, "message")}, ${bytes(cell.bytes)}`))
    .on("mouseleave", (event) => tooltip(event, ""));
  grid.append("g").attr("text-anchor", "middle").attr("pointer-events", "none").selectAll("text").data(rows <= 8 ? cells : []).join("text")
    .attr("x", (cell) => place(cell.to + 0.5)).attr("y", (cell) => place(cell.from + 0.5) + 4)
    .style("fill", (cell) => inkOn(colour(cell[measure]))).text((cell) => spell(cell[measure]));

  const ticks = d3.range(0.5, rows, Math.ceil(rows / 16));
  for (const axis of [d3.axisTop(place), d3.axisLeft(place)]) {
    grid.append("g").call(axis.tickValues(ticks).tickSizeOuter(0).tickFormat((row) => String(Math.floor(+row) * group)));
  }
  grid.append("text").attr("x", SIDE / 2).attr("y", -28).attr("text-anchor", "middle").text("to rank");
  grid.append("text").attr("transform", `translate(-42,${SIDE / 2}) rotate(-90)`).attr("text-anchor", "middle").text("from rank");
  const key = grid.append("g").attr("transform", `translate(${SIDE + 16},0)`);
  key.selectAll("rect").data(d3.range(50)).join("rect")
    .attr("y", (step) => 4 * step).attr("width", 12).attr("height", 5).attr("fill", (step) => colour(most * (1 - step / 49)));
  key.append("text").attr("x", 17).attr("y", 10).text(spell(most));
  key.append("text").attr("x", 17).attr("y", 200).text("0");
  return node;
}
