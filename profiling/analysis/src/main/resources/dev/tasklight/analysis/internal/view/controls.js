// What the mouse, the keys and the toolbar do to the timeline.

/** @import {Timeline} from "./timeline.js" */
import { address } from "./address.js";
import { itemOf } from "./choice.js";
import { byId, inputById, tooltip } from "./dom.js";
import { saveImage } from "./image.js";
import { pick } from "./pick.js";
import { stepAcross, stepAlong } from "./steps.js";
import { collapsesAll, toggled } from "./switches.js";

/** @param {Timeline} timeline */
export function listen(timeline) {
  const { canvas, scroller, viewport, scene, model } = timeline;
  const hit = (/** @type {MouseEvent} */ event) => pick(scene, timeline.arrows, viewport.x, event);
  /** @param {import("./address.js").Changes} changes */
  const change = (changes) => address.visit({ ...timeline.range(), ...changes });
  canvas.onclick = (event) => {
    const under = hit(event);
    if (under.heading) change(toggled(under.heading.rank));
    else timeline.choose(under);
  };
  canvas.onmouseleave = (event) => tooltip(event, "");
  canvas.onmousemove = (event) => {
    const under = hit(event);
    canvas.style.cursor = under.heading || itemOf(under) ? "pointer" : "default";
    tooltip(event, under.text);
  };
  scroller.onscroll = () => {
    if (address.tab === "timeline") address.amend({ y: scroller.scrollTop > 0 ? String(Math.round(scroller.scrollTop)) : null });
    timeline.redraw();
  };
  byId("zoom-in").onclick = () => viewport.scale(2);
  byId("zoom-out").onclick = () => viewport.scale(0.5);
  byId("zoom-fit").onclick = () => viewport.show(timeline.run, 0.01);
  byId("save").onclick = () => saveImage(canvas, model.data);
  for (const name of ["messages", "path", "counters"]) {
    const box = inputById(`show-${name}`);
    box.onchange = () => change({ [name]: box.checked ? "1" : "0" });
  }
  byId("sort").onchange = () => change({ sort: inputById("sort").value, y: null });
  byId("collapse").onclick = () => change({ collapsed: collapsesAll(model) ? "0" : "1", toggled: null });
  byId("filter").oninput = () => {
    address.gesture({ ...timeline.range(), filter: inputById("filter").value, counters: "1" });
    timeline.restore();
  };
  byId("search").oninput = () => {
    address.gesture({ ...timeline.range(), q: inputById("search").value, pick: null });
    timeline.restore();
  };
  addEventListener("keydown", (event) => press(timeline, event));
}

/** @param {Timeline} timeline @param {KeyboardEvent} event */
function press(timeline, event) {
  const { viewport, scroller, scene } = timeline;
  const search = byId("search");
  if (byId("page-timeline").hidden || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === search && event.key === "Enter") {
    event.preventDefault();
    byId("panel").querySelector("button")?.focus();
  }
  if (["search", "filter", "sort"].some((id) => event.target === byId(id)) && event.key !== "Escape") return;
  const chosen = itemOf(scene.choice);
  const row = scene.rows.of(scene.choice);
  /** @param {import("./types.js").Choice | undefined} choice */
  const go = (choice) => choice && timeline.follow(choice);
  /** @type {[string[], () => unknown][]} */
  const actions = [
    [["w", "+", "="], () => viewport.scale(1.5)],
    [["s", "-"], () => viewport.scale(1 / 1.5)],
    [["a", "arrowleft"], () => viewport.pan(-0.15)],
    [["d", "arrowright"], () => viewport.pan(0.15)],
    [["arrowup"], () => scroller.scrollBy(0, -60)],
    [["arrowdown"], () => scroller.scrollBy(0, 60)],
    [["0"], () => viewport.show(timeline.run, 0.01)],
    [["f"], () => viewport.show(chosen ?? timeline.run, chosen ? 1 : 0.01)],
    [["j"], () => go(stepAcross(scene, viewport.view, 1))],
    [["k"], () => go(stepAcross(scene, viewport.view, -1))],
    [["n"], () => go(stepAlong(scene, 1))],
    [["p"], () => go(stepAlong(scene, -1))],
    [["c"], () => row && address.visit({ ...timeline.range(), ...toggled(row.rank) })],
    [["/"], () => search.focus()],
    [["escape"], () => {
      timeline.canvas.focus();
      address.visit({ ...timeline.range(), q: null, pick: null });
    }],
  ];
  const action = actions.find(([keys]) => keys.includes(event.key.toLowerCase()));
  if (action) event.preventDefault();
  action?.[1]();
}
