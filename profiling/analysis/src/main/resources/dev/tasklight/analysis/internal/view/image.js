/** @import {Data} from "./types.js" */
import { Brush } from "./brush.js";
import { byId, el } from "./dom.js";
import { pathKey, templateKey } from "./legend.js";

const LINE_PX = 20;
const MARGIN_PX = 16;

/** Saves the timeline as a PNG, with its times and its legend below. @param {HTMLCanvasElement} timeline @param {Data} data */
export function saveImage(timeline, data) {
  const [width, top] = [timeline.clientWidth, timeline.clientHeight];
  const keys = Object.entries({ Tasks: templateKey(data), "Critical path": pathKey(data) }).filter(([, key]) => key.length > 0);
  const height = top + (keys.length + 1.5) * LINE_PX;
  const image = Object.assign(document.createElement("canvas"), { width: timeline.width, height: height * devicePixelRatio });
  const brush = new Brush(image, d3.scaleLinear([0, 1], [0, width]));
  brush.fill(brush.theme.card, 0, 0, width, height);
  brush.context.drawImage(timeline, 0, 0, width, top);
  brush.text(brush.theme.ink, `${byId("title").textContent} · ${byId("range").textContent}`, MARGIN_PX, top + 0.75 * LINE_PX, width);
  keys.forEach(([title, key], line) => {
    const middle = top + (line + 1.75) * LINE_PX;
    const pitch = Math.min(150, (width - 2 * MARGIN_PX) / (key.length + 1));
    brush.text(brush.theme.muted, title, MARGIN_PX, middle, pitch);
    key.forEach(({ colour, label }, place) => {
      const left = MARGIN_PX + (place + 1) * pitch;
      brush.fill(colour, left, middle - 5, 10, 10);
      brush.text(brush.theme.ink, label, left + 14, middle, pitch - 20);
    });
  });
  Object.assign(el("a"), { href: image.toDataURL("image/png"), download: "timeline.png" }).click();
}
