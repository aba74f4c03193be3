/** @import {Choice, Interval, Message} from "./types.js" */
/** @import {Model} from "./model.js" */
/** @import {Scene} from "./draw.js" */
import { address } from "./address.js";
import { Brush } from "./brush.js";
import { itemOf, nameOf, resolve } from "./choice.js";
import { byId, inputById } from "./dom.js";
import { drawScene } from "./draw.js";
import { instant, time } from "./format.js";
import { Panel } from "./panel.js";
import { GUTTER, Rows, TOP } from "./rows.js";
import { Search } from "./search.js";
import { servedNotice, summaryNotice } from "./summary.js";
import { layoutOf, showSwitches, toggled } from "./switches.js";
import { Viewport } from "./viewport.js";

/** The timeline's state. The address holds all of it, and `restore` takes it from there. */
export class Timeline {
  /** @param {Model} model */
  constructor(model) {
    const { fromNs, toNs, report } = model.data;
    this.model = model;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
    this.scroller = byId("scroller");
    const whole = { beginNs: fromNs, endNs: toNs };
    this.run = report.wallNs > 0 ? { beginNs: report.startNs, endNs: report.startNs + report.wallNs } : whole;
    this.viewport = new Viewport(this.canvas, this.scroller, whole, () => this.viewChanged());
    this.panel = new Panel(model, (choice) => this.follow(choice));
    const rows = new Rows(model, layoutOf(model), 0);
    /** @type {Scene} */
    this.scene = { model, part: model.whole, near: model.whole, rows, scrollY: 0, height: 0, showMessages: true, showPath: true, search: null, choice: {} };
    /** @type {Message[]} */
    this.arrows = [];
    this.query = "";
    this.framePending = false;
    /** While true, the view follows the address and is not written back to it. */
    this.restoring = false;
    this.asking = false;
    this.trouble = "";
    byId("summary").hidden = !model.whole.summary;
    byId("summary").classList.toggle("served", model.asksServer);
    address.watch(() => this.restore());
    new ResizeObserver(() => (this.scene.height ? this.layOut() : this.restore())).observe(this.scroller);
  }

  restore() {
    showSwitches(this.model);
    if (!this.layOut()) return;
    const [beginNs, endNs] = ["from", "to"].map((name) => Number.parseFloat(address.get(name)));
    const hasRange = Number.isFinite(beginNs) && Number.isFinite(endNs) && beginNs < endNs;
    this.quietly(() => (hasRange ? this.viewport.show({ beginNs, endNs }) : this.viewport.show(this.run, 0.01)));
    this.scroller.scrollTop = Number(address.get("y"));
    inputById("search").value = address.get("q");
    this.search();
    this.pick(!hasRange);
  }

  /** @param {() => void} move */
  quietly(move) {
    this.restoring = true;
    move();
    this.restoring = false;
  }

  range() {
    const { beginNs, endNs } = this.viewport.view;
    return { from: String(Math.round(beginNs)), to: String(Math.round(endNs)) };
  }

  viewChanged() {
    if (!this.restoring) address.gesture(this.range());
    this.trouble = "";
    this.redraw();
  }

  /** Runs the address's query, unless that is done. */
  async search() {
    const query = address.get("q").trim();
    if (query === this.query) return;
    this.query = query;
    const search = (this.scene.search = query ? new Search(this.model, query) : null);
    this.update();
    if (!search) return;
    try {
      search.part = await this.model.source.search(search.terms);
      if (search === this.scene.search && !itemOf(this.scene.choice)) this.update();
    } catch (error) {
      if (search === this.scene.search) this.complain(error);
    }
  }

  /** @param {Choice} choice */
  choose(choice) {
    address.step({ ...this.range(), pick: nameOf(this.model, choice) });
    return this.pick(false);
  }

  /** Chooses something, and moves the view only as far as it takes to see it. @param {Choice} choice */
  follow(choice) {
    address.step({ ...this.range(), pick: nameOf(this.model, choice) });
    return this.pick(true);
  }

  /** Shows the address's choice. @param {boolean} reveal whether to move the view to it */
  async pick(reveal) {
    const name = address.get("pick");
    byId("panel").setAttribute("aria-busy", "true");
    try {
      const found = await resolve(this.model, name);
      if (name !== address.get("pick")) return;
      Object.assign(this.scene, found);
    } catch (error) {
      return this.complain(error);
    } finally {
      if (name === address.get("pick")) byId("panel").setAttribute("aria-busy", "false");
    }
    const item = itemOf(this.scene.choice);
    if (reveal && item) this.reveal(item);
    this.update();
  }

  /** @param {Interval} item the chosen one */
  reveal(item) {
    const { beginNs, endNs } = this.viewport.view;
    const lengthNs = item.endNs - item.beginNs;
    const { sample } = this.scene.choice;
    this.quietly(() => {
      if (!sample && (lengthNs < (endNs - beginNs) / 200 || lengthNs > endNs - beginNs)) {
        this.viewport.show(item, 5);
      } else if (item.beginNs < beginNs || item.endNs > endNs) {
        this.viewport.pan((item.beginNs + item.endNs - beginNs - endNs) / 2 / (endNs - beginNs));
      }
    });
    address.amend(this.range());
    if (sample && !layoutOf(this.model).showsCounter(sample.series) && sample.series.rank >= 0) address.amend({ counters: "1", filter: sample.series.name });
    const rank = sample?.series.rank ?? this.scene.rows.of(this.scene.choice)?.rank ?? -1;
    if (rank >= 0 && layoutOf(this.model).isCollapsed(rank)) address.amend(toggled(rank));
    showSwitches(this.model);
    this.layOut();
    const row = this.scene.rows.of(this.scene.choice);
    const room = this.scene.height - TOP;
    if (row && (row.y < this.scroller.scrollTop || row.y + row.height > this.scroller.scrollTop + room)) this.scroller.scrollTop = row.y - room / 2;
  }

  /** @param {unknown} error from a request */
  complain(error) {
    this.trouble = String(error);
    this.redraw();
  }

  update() {
    this.panel.show(this.scene);
    this.redraw();
  }

  /** Returns false if the timeline is hidden, and so has no size. */
  layOut() {
    const { clientWidth: width, clientHeight: height } = this.scroller;
    if (width <= GUTTER || height === 0) return false;
    this.scene.height = height;
    this.scene.rows = new Rows(this.model, layoutOf(this.model), height - TOP);
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    byId("spacer").style.height = `${Math.max(0, this.scene.rows.height + TOP - height)}px`;
    this.quietly(() => this.viewport.resize(width, this.viewport.view));
    return true;
  }

  redraw() {
    if (this.framePending || this.scene.height === 0) return;
    this.framePending = true;
    requestAnimationFrame(() => {
      this.framePending = false;
      this.drawFrame();
    });
  }

  /** The best part at hand for the view. If a better one can be had, it is asked for, one request at a time. */
  partInView() {
    const { beginNs, endNs } = this.viewport.view;
    const part = this.model.source.atHand(beginNs, endNs);
    if (!part && !this.asking && !this.trouble) {
      this.asking = true;
      this.model.source.between(beginNs, endNs).catch((error) => this.complain(error)).finally(() => {
        this.asking = false;
        this.redraw();
      });
    }
    byId("page-timeline").setAttribute("aria-busy", String(!part && !this.trouble));
    return part ?? this.model.source.standIn(beginNs, endNs);
  }

  drawFrame() {
    const { data, asksServer } = this.model;
    const { beginNs, endNs } = this.viewport.view;
    // Resizing clears a canvas, so it is done only just before drawing.
    const [width, height] = [this.viewport.x.range()[1], this.scene.height].map((px) => Math.floor(px * devicePixelRatio));
    if (width !== this.canvas.width || height !== this.canvas.height) Object.assign(this.canvas, { width, height });
    const part = (this.scene.part = this.partInView());
    this.scene.scrollY = this.scroller.scrollTop;
    this.scene.showMessages = inputById("show-messages").checked;
    this.scene.showPath = inputById("show-path").checked;
    this.arrows = drawScene(new Brush(this.canvas, this.viewport.x), this.scene);
    const stepNs = (endNs - beginNs) / 100;
    byId("range").textContent = `${instant(beginNs, stepNs)} to ${instant(endNs, stepNs)} (${time(endNs - beginNs)})`;
    if (asksServer) byId("summary").replaceChildren(...servedNotice(part, this.asking, this.trouble));
    else if (part.summary && data.budget) byId("summary").replaceChildren(...summaryNotice(data, data.budget, part.summary, beginNs, endNs));
  }
}
