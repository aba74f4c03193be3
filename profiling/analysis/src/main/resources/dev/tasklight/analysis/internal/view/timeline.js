/** @import {Choice, Message} from "./types.js" */
/** @import {Model} from "./model.js" */
/** @import {Scene} from "./draw.js" */
import { Brush } from "./brush.js";
import { byId, inputById, tooltip } from "./dom.js";
import { drawScene } from "./draw.js";
import { instant, time } from "./format.js";
import { Panel } from "./panel.js";
import { pick } from "./pick.js";
import { GUTTER, Rows, TOP } from "./rows.js";
import { summaryNotice } from "./summary.js";
import { Viewport } from "./viewport.js";

const MOST_COUNTERS_PER_RANK_AT_FIRST = 4;

/** The timeline's state, and what the user can do to it. */
export class Timeline {
  /** @param {Model} model */
  constructor(model) {
    const { fromNs, toNs, report, counters, summary } = model.data;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
    this.scroller = byId("scroller");
    const whole = { beginNs: fromNs, endNs: toNs };
    this.run = report.wallNs > 0 ? { beginNs: report.startNs, endNs: report.startNs + report.wallNs } : whole;
    this.viewport = new Viewport(this.canvas, this.scroller, whole, () => this.redraw());
    this.panel = new Panel(model, (choice) => this.follow(choice));
    /** @type {Scene} */
    this.scene = { model, rows: new Rows(model, false, 0), scrollY: 0, height: 0, showMessages: true, showPath: true, matches: null, choice: {} };
    /** @type {Message[]} */
    this.arrows = [];
    this.framePending = false;
    inputById("show-counters").checked = counters.length <= MOST_COUNTERS_PER_RANK_AT_FIRST * report.ranks;
    for (const [id, unused] of Object.entries({ "show-counters": !counters.length, "show-messages": summary, "show-path": summary })) {
      byId(id).closest("label")?.toggleAttribute("hidden", Boolean(unused));
    }
    byId("summary").hidden = !summary;
    this.listen();
    this.choose({});
  }

  listen() {
    const hit = (/** @type {MouseEvent} */ event) => pick(this.scene, this.arrows, this.viewport.x, event);
    this.canvas.onclick = (event) => this.choose(hit(event));
    this.canvas.onmouseleave = (event) => tooltip(event, "");
    this.canvas.onmousemove = (event) => {
      const { task, message, text } = hit(event);
      this.canvas.style.cursor = task || message ? "pointer" : "default";
      tooltip(event, text);
    };
    this.scroller.onscroll = () => this.redraw();
    byId("zoom-in").onclick = () => this.viewport.scale(2);
    byId("zoom-out").onclick = () => this.viewport.scale(0.5);
    byId("zoom-fit").onclick = () => this.viewport.show(this.run, 0.01);
    byId("show-messages").onchange = byId("show-path").onchange = () => this.redraw();
    byId("show-counters").onchange = () => this.layOut();
    byId("search").oninput = () => this.search();
    addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.layOut()).observe(this.scroller);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const search = inputById("search");
    const typing = event.target === search && event.key !== "Escape";
    if (byId("page-timeline").hidden || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const chosen = this.scene.choice.task ?? this.scene.choice.message;
    /** @type {[string[], () => void][]} */
    const actions = [
      [["w", "+", "="], () => this.viewport.scale(1.5)],
      [["s", "-"], () => this.viewport.scale(1 / 1.5)],
      [["a", "arrowleft"], () => this.viewport.pan(-0.15)],
      [["d", "arrowright"], () => this.viewport.pan(0.15)],
      [["arrowup"], () => this.scroller.scrollBy(0, -60)],
      [["arrowdown"], () => this.scroller.scrollBy(0, 60)],
      [["0"], () => this.viewport.show(this.run, 0.01)],
      [["f"], () => this.viewport.show(chosen ?? this.run, chosen ? 1 : 0.01)],
      [["/"], () => search.focus()],
      [["escape"], () => {
        search.value = "";
        search.blur();
        this.search();
      }],
    ];
    const action = actions.find(([keys]) => keys.includes(event.key.toLowerCase()));
    if (action) event.preventDefault();
    action?.[1]();
  }

  search() {
    const query = inputById("search").value.trim();
    this.scene.matches = query ? new Set(this.scene.model.search(query)) : null;
    this.choose({});
  }

  /** @param {Choice} choice */
  choose(choice) {
    this.scene.choice = choice;
    this.panel.show(choice, this.scene.matches);
    this.redraw();
  }

  /** Chooses something, and moves the view only as far as it takes to see it. @param {Choice} choice */
  follow(choice) {
    const target = choice.task ?? choice.message;
    if (!target) return;
    const { beginNs, endNs } = this.viewport.view;
    const lengthNs = target.endNs - target.beginNs;
    if (lengthNs < (endNs - beginNs) / 200 || lengthNs > endNs - beginNs) {
      this.viewport.show(target, 5);
    } else if (target.beginNs < beginNs || target.endNs > endNs) {
      this.viewport.pan((target.beginNs + target.endNs - beginNs - endNs) / 2 / (endNs - beginNs));
    }
    const y = this.scene.rows.middleOf("lane" in target ? target.lane : Math.max(target.fromLane, target.toLane));
    const room = this.scene.height - TOP;
    if (y < this.scroller.scrollTop || y > this.scroller.scrollTop + room) this.scroller.scrollTop = y - room / 2;
    this.choose(choice);
  }

  layOut() {
    const { clientWidth: width, clientHeight: height } = this.scroller;
    if (width <= GUTTER || height === 0) return;
    const isFirst = this.scene.height === 0;
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    this.scene.height = height;
    this.scene.rows = new Rows(this.scene.model, inputById("show-counters").checked, height - TOP);
    byId("spacer").style.height = `${Math.max(0, this.scene.rows.height + TOP - height)}px`;
    this.viewport.resize(width, this.viewport.view);
    if (isFirst) this.viewport.show(this.run, 0.01);
  }

  redraw() {
    if (this.framePending || this.scene.height === 0) return;
    this.framePending = true;
    requestAnimationFrame(() => {
      this.framePending = false;
      this.drawFrame();
    });
  }

  drawFrame() {
    const { data } = this.scene.model;
    const { beginNs, endNs } = this.viewport.view;
    this.scene.scrollY = this.scroller.scrollTop;
    this.scene.showMessages = inputById("show-messages").checked;
    this.scene.showPath = inputById("show-path").checked;
    this.arrows = drawScene(new Brush(this.canvas, this.viewport.x), this.scene);
    const stepNs = (endNs - beginNs) / 100;
    byId("range").textContent = `${instant(beginNs, stepNs)} to ${instant(endNs, stepNs)} (${time(endNs - beginNs)})`;
    if (data.summary) byId("summary").replaceChildren(...summaryNotice(data, data.summary, beginNs, endNs));
  }
}
