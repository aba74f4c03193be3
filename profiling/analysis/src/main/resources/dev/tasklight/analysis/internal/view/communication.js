/** @import {Cell, Data} from "./types.js" */
import { address } from "./address.js";
import { card, drawing, el, facts, link, tableCard, tooltip } from "./dom.js";
import { amount, bytes, count, counted, percent, time, timeIfAny, word } from "./format.js";
import { collectives } from "./measurements.js";

const SIDE = 460;
const MARGIN = 64;
const MOST_PAIRS = 100;

/** @param {HTMLElement} page @param {Data} data */
export function showCommunication(page, data) {
  const { traffic, report } = data;
  const { messages } = report;
  const [map, pairs] = [el("div"), el("div")];
  let shown = "";
  address.watch(() => {
    const measure = address.get("measure") === "count" ? "count" : "bytes";
    if (measure === shown) return;
    shown = measure;
    const other = measure === "bytes" ? link("Show messages", () => address.visit({ measure: "count" })) : link("Show bytes", () => address.visit({ measure: null }));
    if (traffic.cells.length === 0) return map.replaceChildren(el("p.muted", "No work message was sent."));
    map.replaceChildren(el("p", measure === "bytes" ? "Bytes sent. " : "Messages sent. ", other), heatMap(traffic, measure));
    pairs.replaceChildren(tableCard("Busiest pairs", ["", "messages", "sent"], d3.sort(traffic.busiest, (pair) => -pair[measure]).slice(0, MOST_PAIRS),
      (pair) => [`rank ${pair.from} → ${pair.to}`, count(pair.count), bytes(pair.bytes)]));
  });
  page.append(
    el("div.column",
      card("Traffic between ranks", map),
      tableCard("Message sizes", ["up to", "messages"], messages.sizes, (size) => [bytes(size.upToBytes), count(size.count)]),
      tableCard("Control traffic", ["", "messages", "sent"], messages.control, (each) => [word(each.kind), count(each.count), bytes(each.bytes)]),
    ),
    el("div.column",
      messages.sent + messages.received > 0 ? totals(messages) : "",
      tableCard("Traffic by edge", ["", "messages", "sent", "median latency", "99%"], messages.edges, ({ edge, latency, ...sums }) =>
        [edge, count(sums.count), bytes(sums.bytes), timeIfAny(latency, latency.p50Ns), timeIfAny(latency, latency.p99Ns)]),
      collectives(data),
      traffic.cells.length ? pairs : "",
    ),
  );
}

/** @param {Data["report"]["messages"]} messages */
function totals({ sent, received, latency, hidden, ...messages }) {
  return card("Messages", facts([
    ["Sent", count(sent)],
    ["Received", count(received)],
    ["Bytes", bytes(messages.bytes)],
    ...(latency.count ? [["Median latency", time(latency.p50Ns)], ["Hidden by computation", percent(hidden, 1)]] : []),
  ]));
}

/** @param {Data["traffic"]} traffic @param {"bytes" | "count"} measure */
function heatMap({ ranks, group, cells }, measure) {
  const rows = Math.ceil(ranks / group);
  const size = SIDE / rows;
  const spell = measure === "bytes" ? bytes : amount;
  const most = d3.max(cells, (cell) => cell[measure]) || 1;
  // From the colour of an empty cell towards its opposite, so busy cells stand out in either theme.
  const colour = (/** @type {number} */ value) => `color-mix(in srgb, var(--heat) ${18 + (82 * value) / most}%, var(--band))`;
  const place = d3.scaleLinear([0, rows], [0, SIDE]);
  /** @param {number} row */
  const who = (row) => (group === 1 ? `rank ${row}` : `ranks ${row * group}–${Math.min(ranks, (row + 1) * group) - 1}`);
  const { node, svg } = drawing(620, SIDE + 50);
  const grid = svg.append("g").attr("transform", `translate(${MARGIN},44)`);
  grid.append("rect").attr("width", SIDE).attr("height", SIDE).attr("fill", "var(--band)");
  grid.append("g").selectAll("rect").data(cells).join("rect")
    .attr("x", (cell) => place(cell.to)).attr("y", (cell) => place(cell.from))
    .attr("width", size - 1).attr("height", size - 1).style("fill", (cell) => colour(cell[measure]))
    .on("mousemove", (event, /** @type {Cell} */ cell) =>
      tooltip(event, `${who(cell.from)} → ${who(cell.to)}\n${counted(cell.count, "message")}, ${bytes(cell.bytes)}`))
    .on("mouseleave", (event) => tooltip(event, ""));
  grid.append("g").attr("text-anchor", "middle").attr("pointer-events", "none").selectAll("text").data(rows <= 8 ? cells : []).join("text")
    .attr("x", (cell) => place(cell.to + 0.5)).attr("y", (cell) => place(cell.from + 0.5) + 4)
    .style("fill", (cell) => (cell[measure] > 0.5 * most ? "var(--card)" : "var(--ink)")).text((cell) => spell(cell[measure]));

  const ticks = d3.range(0.5, rows, Math.ceil(rows / 16));
  for (const axis of [d3.axisTop(place), d3.axisLeft(place)]) {
    grid.append("g").call(axis.tickValues(ticks).tickSizeOuter(0).tickFormat((row) => String(Math.floor(+row) * group)));
  }
  grid.append("text").attr("x", SIDE / 2).attr("y", -28).attr("text-anchor", "middle").text("to rank");
  grid.append("text").attr("transform", `translate(-42,${SIDE / 2}) rotate(-90)`).attr("text-anchor", "middle").text("from rank");
  const key = grid.append("g").attr("transform", `translate(${SIDE + 16},0)`);
  key.selectAll("rect").data(d3.range(50)).join("rect")
    .attr("y", (step) => 4 * step).attr("width", 12).attr("height", 5).style("fill", (step) => colour(most * (1 - step / 49)));
  key.append("text").attr("x", 17).attr("y", 10).text(spell(most));
  key.append("text").attr("x", 17).attr("y", 200).text("0");
  return node;
}
