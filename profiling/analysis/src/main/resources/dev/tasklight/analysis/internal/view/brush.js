/** @import {Columns} from "./columns.js" */
import { shortened } from "./format.js";
import { COLOURS, theme } from "./palette.js";
import { GUTTER } from "./rows.js";

const LETTER_PX = 6.4;
const scratch = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** The shapes of one frame, with time as their horizontal coordinate. */
export class Brush {
  /** @param {HTMLCanvasElement} canvas @param {d3.ScaleLinear<number, number>} x */
  constructor(canvas, x) {
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.x = x;
    this.fromNs = x.domain()[0];
    this.toNs = x.domain()[1];
    this.right = x.range()[1];
    this.width = this.right - GUTTER;
    this.nsPerPx = (this.toNs - this.fromNs) / this.width;
    this.theme = theme();
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.textBaseline = "middle";
    this.font(400);
  }

  /** @param {number} weight */
  font(weight) {
    this.context.font = `${weight} 11.5px system-ui, "Noto Sans", sans-serif`;
  }

  /** Draws only inside a rectangle that reaches the right edge. @param {number} left @param {number} top @param {number} height @param {() => void} draw */
  clipped(left, top, height, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(left, top, this.right - left, height);
    this.context.clip();
    draw();
    this.context.restore();
  }

  /** @param {string} colour @param {number} left @param {number} top @param {number} width @param {number} height */
  fill(colour, left, top, width, height) {
    this.context.fillStyle = colour;
    this.context.fillRect(left, top, width, height);
  }

  /** @param {string} colour @param {string} text @param {number} left @param {number} middle @param {number} room */
  text(colour, text, left, middle, room) {
    if (room < 3 * LETTER_PX) return;
    this.context.fillStyle = colour;
    this.context.fillText(shortened(text, Math.floor(room / LETTER_PX)), left, middle + 0.5, room);
  }

  /** The left edge and the width of an interval, cut to the view. @param {import("./types.js").Interval} interval */
  extent({ beginNs, endNs }) {
    const left = Math.max(GUTTER - 2, this.x(beginNs));
    return [left, Math.max(1, Math.min(this.right + 2, this.x(endNs)) - left)];
  }

  /**
   * A box with a label if there is room, and a hairline before the next box.
   * @param {import("./types.js").Interval} interval @param {number} top @param {number} height
   * @param {string} colour @param {string} ink @param {(width: number) => string} label
   */
  box(interval, top, height, colour, ink, label) {
    const [left, width] = this.extent(interval);
    this.fill(colour, left, top, width > 3 ? width - 0.7 : width, height);
    // Near the top, since arrows meet a box in its middle.
    if (width > 30) this.text(ink, label(width - 8), left + 4, top + Math.min(11, height / 2), width - 8);
  }

  /** The longer of two labels that fits. @param {number} room @param {string} long @param {string} short */
  static fitting(room, long, short) {
    if (long.length * LETTER_PX <= room || room > 150) return long;
    return short.length * LETTER_PX <= room || room > 60 ? short : "";
  }

  /**
   * Stacks the shares of each column. It writes pixels, which is far quicker than many rectangles.
   * @param {Columns} columns @param {string[]} colours @param {number} top @param {number} height
   */
  stacks({ count, shares }, colours, top, height) {
    const image = new ImageData(count, height);
    const pixels = new Uint32Array(image.data.buffer);
    const inks = new Uint32Array(new Uint8Array(colours.map((each) => d3.rgb(each)).flatMap(({ r, g, b }) => [r, g, b, 255])).buffer);
    for (let column = 0; column < count; column++) {
      for (let colour = 0, level = 0, line = 0; colour < colours.length; colour++) {
        level += shares[column * COLOURS + colour] * height;
        // However little ran, it leaves one pixel.
        const until = level > 0 ? Math.max(1, Math.min(height, Math.round(level))) : 0;
        for (; line < until; line++) pixels[(height - 1 - line) * count + column] = inks[colour];
      }
    }
    if (scratch.canvas.width < count) scratch.canvas.width = count;
    scratch.putImageData(image, 0, 0);
    this.context.imageSmoothingEnabled = false;
    this.context.drawImage(scratch.canvas, 0, 0, count, height, GUTTER, top, this.width, height);
  }

  /** Adds an arrow to the current path. @param {number} fromNs @param {number} fromY @param {number} toNs @param {number} toY */
  arrow(fromNs, fromY, toNs, toY) {
    const [fromX, toX] = [this.x(fromNs), this.x(toNs)];
    const angle = Math.atan2(toY - fromY, toX - fromX);
    this.context.moveTo(fromX, fromY);
    this.context.lineTo(toX, toY);
    for (const side of [-0.45, 0.45]) {
      this.context.moveTo(toX, toY);
      this.context.lineTo(toX - 6 * Math.cos(angle + side), toY - 6 * Math.sin(angle + side));
    }
  }

  /** @param {string} colour @param {number} width @param {number} alpha @param {() => void} trace */
  stroke(colour, width, alpha, trace) {
    this.context.beginPath();
    trace();
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
    this.context.stroke();
    this.context.globalAlpha = 1;
  }
}
