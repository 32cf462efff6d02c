// A canvas that fills its place, stays sharp, and shows a window of something taller.
import { data } from "./data.js";
import { make, showTip } from "./dom.js";
import { kindOf } from "./selection.js";
import { fitted } from "./units.js";

export const BOX_HEIGHT = 19;
const LETTER_WIDTH = 6.2;
const OWN_SHADES = 4;

/** By function, the name of its colour in the style sheet. */
export const shades = data.names.map((_, fn) =>
  kindOf(fn) === "own" ? `own${fn % OWN_SHADES}` : kindOf(fn),
);

export class Surface {
  canvas = make("canvas");
  spacer = make("div");
  pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d", { alpha: false }));
  width = 0;
  height = 0;
  /** @type {Map<string, string | CanvasPattern>} */
  paints = new Map();
  paintName = "";
  isPending = false;

  /**
   * @param {string} ariaLabel
   * @param {() => number} paint Returns the height of the whole.
   * @param {(x: number, y: number) => string[]} describe
   */
  constructor(ariaLabel, paint, describe) {
    this.paint = paint;
    const properties = { className: "surface", tabIndex: 0, role: "application", ariaLabel };
    this.element = make("div", properties, this.canvas, this.spacer);
    this.element.onscroll = () => this.invalidate();
    this.canvas.onpointermove = (event) =>
      showTip(event.buttons ? [] : describe(event.offsetX, event.offsetY), event.x, event.y);
    this.canvas.onpointerleave = this.element.onblur = () => showTip([]);
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  get top() {
    return this.element.scrollTop;
  }

  invalidate() {
    if (!this.isPending) requestAnimationFrame(() => this.isPending && this.draw());
    this.isPending = true;
  }

  resize() {
    const { clientWidth, clientHeight } = this.element;
    const [width, height] = [clientWidth, clientHeight].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (width !== this.canvas.width || height !== this.canvas.height)
      Object.assign(this.canvas, { width, height });
    Object.assign(this.canvas.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
    [this.width, this.height] = [clientWidth, clientHeight];
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(this.pen, { font: "12px system-ui, sans-serif", textBaseline: "middle" });
  }

  draw() {
    this.isPending = false;
    if (!this.element.isConnected) return;
    this.resize();
    this.paints.clear();
    this.paintName = "";
    this.fill("paper", 0, 0, this.width, this.height);
    this.spacer.style.height = `${Math.max(this.paint() - this.height, 0)}px`;
  }

  /**
   * Scrolls until a row is in sight.
   * @param {number} y
   */
  reveal(y, covered = 0) {
    this.element.scrollTop = Math.min(
      Math.max(this.top, y + 2 * BOX_HEIGHT - this.height),
      y - covered,
    );
  }

  /**
   * @param {string[]} lines
   * @param {number} x
   * @param {number} y
   */
  tipAt(lines, x, y) {
    const { left, top } = this.canvas.getBoundingClientRect();
    showTip(lines, left + x, top + y + BOX_HEIGHT / 2);
  }

  /** @param {string} name */
  colour(name) {
    return getComputedStyle(this.element).getPropertyValue(`--${name}`);
  }

  /** Waiting has stripes, so that it does not depend on colour. */
  makeStripes() {
    const size = 6;
    const pen = /** @type {CanvasRenderingContext2D} */ (
      make("canvas", { width: size, height: size }).getContext("2d")
    );
    pen.fillStyle = this.colour("waiting");
    pen.fillRect(0, 0, size, size);
    pen.fillStyle = this.colour("stripe");
    for (let i = 0; i < size; i++) pen.fillRect(i, size - 1 - i, 1, 1);
    return /** @type {CanvasPattern} */ (this.pen.createPattern(pen.canvas, "repeat"));
  }

  /** @param {string} name */
  use(name) {
    if (name === this.paintName) return;
    const paint =
      this.paints.get(name) ?? (name === "waiting" ? this.makeStripes() : this.colour(name));
    this.paints.set(name, paint);
    this.pen.fillStyle = paint;
    this.paintName = name;
  }

  /**
   * @param {string} paint
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  fill(paint, x, y, width, height = BOX_HEIGHT - 1) {
    this.use(paint);
    this.pen.fillRect(x, y, width, height);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} width
   */
  outline(x, y, width, thickness = 1, height = BOX_HEIGHT - 1) {
    for (const top of [y, y + height - thickness]) this.fill("ink", x, top, width, thickness);
    for (const left of [x, x + width - thickness]) this.fill("ink", left, y, thickness, height);
  }

  /**
   * As much of a text as fits into a box.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} width
   */
  label(text, x, y, width, paint = "ink") {
    const room = Math.floor((width - 8) / LETTER_WIDTH);
    if (room < Math.min(4, text.length)) return;
    this.use(paint);
    this.pen.fillText(fitted(text, room), x + 4, y + BOX_HEIGHT / 2, width - 7);
  }
}
