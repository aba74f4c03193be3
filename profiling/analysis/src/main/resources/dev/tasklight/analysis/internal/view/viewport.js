/** @import {Interval} from "./types.js" */
import { GUTTER } from "./rows.js";

const SHORTEST_NS = 20;

/** The times in view, which the mouse and the keys change through d3's zoom. */
export class Viewport {
  /** @param {HTMLCanvasElement} canvas @param {HTMLElement} scroller @param {Interval} whole @param {() => void} changed */
  constructor(canvas, scroller, whole, changed) {
    this.canvas = d3.select(canvas);
    this.unzoomed = d3.scaleLinear([whole.beginNs, whole.endNs], [GUTTER, GUTTER + 1]);
    this.x = this.unzoomed.copy();
    /** @type {d3.ZoomBehavior<HTMLCanvasElement, unknown>} */
    this.zoom = d3.zoom();
    this.zoom
      .scaleExtent([1, Math.max(1, (whole.endNs - whole.beginNs) / SHORTEST_NS)])
      .clickDistance(3)
      // Over the labels, the wheel scrolls.
      .filter((event) => !event.button && !(event.offsetX < GUTTER))
      .on("zoom", ({ transform, sourceEvent }) => {
        this.x = transform.rescaleX(this.unzoomed);
        if (sourceEvent?.type === "mousemove") scroller.scrollTop -= sourceEvent.movementY;
        changed();
      });
    this.canvas.call(this.zoom).on("wheel.pan", (/** @type {WheelEvent} */ event) => {
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(event.deltaX / canvas.clientWidth);
    }, { passive: true });
  }

  /** @returns {Interval} */
  get view() {
    const [beginNs, endNs] = this.x.domain();
    return { beginNs, endNs };
  }

  /** @param {number} width @param {Interval} view */
  resize(width, view) {
    /** @type {[[number, number], [number, number]]} */
    const extent = [[GUTTER, 0], [width, 1]];
    this.unzoomed.range([GUTTER, width]);
    this.zoom.extent(extent).translateExtent(extent);
    this.show(view);
  }

  /** @param {Interval} interval @param {number} margin on each side, as a part of its length */
  show({ beginNs, endNs }, margin = 0) {
    const [left, right] = this.unzoomed.range();
    const [from, to] = [this.unzoomed(beginNs), this.unzoomed(endNs)];
    this.zoom.scaleTo(this.canvas, Math.min((right - left) / ((to - from) * (1 + 2 * margin)), Number.MAX_VALUE));
    this.zoom.translateTo(this.canvas, (from + to) / 2, 0);
  }

  /** @param {number} factor */
  scale(factor) {
    this.zoom.scaleBy(this.canvas, factor);
  }

  /** @param {number} part of the view's length */
  pan(part) {
    const { beginNs, endNs } = this.view;
    const byNs = part * (endNs - beginNs);
    this.show({ beginNs: beginNs + byNs, endNs: endNs + byNs });
  }
}
