/** @import {Data} from "./types.js" */
/** @import {Model} from "./model.js" */
import { address } from "./address.js";
import { card, drawing, el } from "./dom.js";
import { counted, percent, shortened } from "./format.js";
import { inkOn } from "./palette.js";

const WIDTH = 1200;
const ROW = 20;
const LETTER_PX = 7;

/** A method, on one path of calls. @typedef {{name: string, depth: number, start: number, samples: number, template: string}} Frame */

/** Merges the stacks' common beginnings. A frame's `start` is the samples to its left. @param {Data["stacks"]} stacks */
function framesOf(stacks) {
  /** @type {Frame[]} */
  const frames = [{ name: "all tasks", depth: 0, start: 0, samples: d3.sum(stacks, (stack) => stack.samples), template: "" }];
  /** @param {Data["stacks"]} group @param {number} depth @param {number} start */
  const add = (group, depth, start) => {
    const byName = d3.groups(group.filter(({ path }) => path.length > depth), ({ path }) => path[depth]);
    for (const [name, own] of d3.sort(byName, ([each]) => each)) {
      const samples = d3.sum(own, (stack) => stack.samples);
      frames.push({ name, depth: depth + 1, start, samples, template: own[0].path[0] });
      add(own, depth + 1, start);
      start += samples;
    }
  };
  add(stacks, 0, 0);
  return frames;
}

/** The stack samples of tasks, rooted at their templates; or nothing if there are none. @param {Model} model */
export function flameGraph(model) {
  if (model.data.stacks.length === 0) return "";
  const frames = framesOf(model.data.stacks);
  const picture = el("div");
  address.watch(() => {
    if (address.tab === "templates") picture.replaceChildren(draw(model, frames, frames[Number(address.get("frame"))] ?? frames[0]));
  });
  return el("div.wide", card("Flame graph", el("p.muted", "A frame is as wide as its samples. Click one to widen it, and the top one to go back."), picture));
}

/** @param {Model} model @param {Frame[]} frames @param {Frame} focus the one that fills the width */
function draw(model, frames, focus) {
  const x = d3.scaleLinear([focus.start, focus.start + focus.samples], [0, WIDTH]).clamp(true);
  const width = (/** @type {Frame} */ frame) => x(frame.start + frame.samples) - x(frame.start);
  const colour = (/** @type {Frame} */ frame) => model.colourOf(frame.template);
  const shown = frames.filter((frame) => width(frame) > 1);
  const { node, svg } = drawing(WIDTH, ROW * (1 + (d3.max(shown, (frame) => frame.depth) ?? 0)));
  const boxes = svg.selectAll("g").data(shown).join("g").attr("class", "frame").attr("cursor", "pointer")
    .attr("transform", (frame) => `translate(${x(frame.start)},${frame.depth * ROW})`)
    .on("click", (_, frame) => address.visit({ frame: String(frames.indexOf(frame)) }));
  boxes.append("title").text((frame) => `${frame.name}: ${counted(frame.samples, "sample")}, ${percent(frame.samples, frames[0].samples)}`);
  boxes.append("rect").attr("width", (frame) => width(frame) - 1).attr("height", ROW - 1).style("fill", (frame) => (frame.depth ? colour(frame) : "var(--line)"));
  boxes.filter((frame) => width(frame) > 4 * LETTER_PX).append("text").attr("x", 4).attr("y", 14)
    .style("fill", (frame) => (frame.depth ? inkOn(colour(frame)) : "var(--ink)"))
    .text((frame) => shortened(frame.name, Math.floor(width(frame) / LETTER_PX) - 1));
  return node;
}
