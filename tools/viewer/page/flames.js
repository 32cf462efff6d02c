// Draws a tree of boxes from the top down, with zoom and breadcrumbs.
/** @import {Box} from "./tree.js" */
import { NONE } from "./data.js";
import { button, make, onKeys } from "./dom.js";
import { chooseFunction, chosenFunction, searchMatches } from "./selection.js";
import { choose, chosen } from "./state.js";
import { BOX_HEIGHT, Surface } from "./surface.js";

const NARROWEST_BOX = 2;

/** @param {?Box} box */
function pathTo(box) {
  const path = [];
  for (; box; box = box.parent) path.push(box);
  return path.reverse();
}

export class Flames {
  crumbs = make("nav", { className: "crumbs", ariaLabel: "Zoom" });
  /** @type {{box: Box, x: number, width: number}[][]} By depth, as they were last drawn. */
  placed = [];

  /**
   * @param {Box} root
   * @param {string} zoomName The part of the state that has its zoom.
   * @param {(box: Box) => string} paintOf
   * @param {(box: Box) => string[]} describe
   */
  constructor(root, zoomName, paintOf, describe) {
    this.root = this.focus = this.cursor = root;
    this.zoomName = zoomName;
    this.paintOf = paintOf;
    this.describe = describe;
    /** @type {Surface} */
    this.surface = new Surface(
      "Flame graph",
      () => this.paint(),
      (x, y) => {
        const box = this.boxAt(x, y);
        return box ? describe(box) : [];
      },
    );
    this.element = make("div", "stack", this.crumbs, this.surface.element);
    this.listen();
    this.update();
  }

  listen() {
    const { canvas, element } = this.surface;
    canvas.onclick = ({ offsetX, offsetY }) =>
      this.select(this.boxAt(offsetX, offsetY) ?? this.root);
    canvas.ondblclick = ({ offsetX, offsetY }) =>
      this.zoomTo(this.boxAt(offsetX, offsetY) ?? this.boxAt(offsetX, offsetY - 5) ?? this.focus);
    /** @param {number} step */
    const sibling = (step) => {
      const all = this.cursor.parent?.children() ?? [];
      return all[all.indexOf(this.cursor) + step];
    };
    onKeys(element, {
      ArrowUp: () => this.walkTo(this.cursor.parent),
      ArrowDown: () => this.walkTo(this.cursor.children()[0]),
      ArrowLeft: () => this.walkTo(sibling(-1)),
      ArrowRight: () => this.walkTo(sibling(1)),
      Enter: () => this.zoomTo(this.cursor),
      Backspace: () => this.zoomTo(this.focus.parent ?? this.root),
      Escape: () => this.zoomTo(this.root),
    });
  }

  /** @param {Box} box */
  select(box) {
    this.cursor = box;
    chooseFunction(box.fn);
  }

  /** @param {Box | null | undefined} box */
  walkTo(box) {
    if (!box) return;
    this.select(box);
    const depth = pathTo(box).length - 1;
    const place = () => this.placed[depth]?.find((placed) => placed.box === box);
    if (!place()) this.zoomTo(box);
    this.surface.reveal(depth * BOX_HEIGHT);
    this.surface.draw();
    this.surface.tipAt(this.describe(box), place()?.x ?? 0, depth * BOX_HEIGHT - this.surface.top);
  }

  /** @param {Box} box */
  zoomTo(box) {
    choose({
      [this.zoomName]: pathTo(box)
        .slice(1)
        .map(({ key }) => key + 1)
        .join("."),
    });
  }

  update() {
    const before = this.focus;
    this.focus = this.root;
    for (const id of chosen(this.zoomName).split(".")) {
      const child = this.focus.children().find(({ key }) => key + 1 === Number(id));
      if (!child) break;
      this.focus = child;
    }
    if (!pathTo(this.cursor).includes(this.focus) && this.focus !== before)
      this.cursor = this.focus;
    const crumbs = pathTo(this.focus).map((box) =>
      button(box.label, () => {
        this.zoomTo(box);
        this.surface.element.focus();
      }),
    );
    const hint = "Double-click or Enter zooms in, Esc zooms out, and the arrow keys walk.";
    this.crumbs.replaceChildren(...crumbs, this.focus === this.root ? make("small", {}, hint) : "");
    this.crumbs.scrollLeft = this.crumbs.scrollWidth;
    this.surface.invalidate();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  boxAt(x, y) {
    const row = this.placed[Math.floor((y + this.surface.top) / BOX_HEIGHT)];
    return row?.find((placed) => x >= placed.x && x < placed.x + placed.width)?.box;
  }

  /**
   * @param {{box: Box, x: number, width: number}} placed
   * @param {number} y
   * @param {?boolean[]} matches
   * @param {number} fn The chosen one.
   */
  paintBox({ box, x, width }, y, matches, fn) {
    const isMatch =
      matches &&
      (matches[box.fn] ?? box.label.toLowerCase().includes(chosen("search").toLowerCase()));
    const left = Math.round(x);
    const size = Math.max(Math.round(x + width) - left - 1, 1);
    const waiting = Math.round((size * box.waiting) / box.width);
    this.surface.fill(
      !matches ? this.paintOf(box) : isMatch ? "match" : "placeholder",
      left,
      y,
      size,
    );
    if (waiting && !isMatch) this.surface.fill("waiting", left + size - waiting, y, waiting);
    this.surface.label(box.label, left, y, size);
    if (box.fn === fn && fn !== NONE)
      this.surface.outline(left, y, size, box === this.cursor ? 2 : 1);
  }

  /** Children that are too narrow to tell apart make one thin bar. */
  paint() {
    const { width, height, top } = this.surface;
    const scale = width / this.focus.width;
    this.placed = pathTo(this.focus).map((box) => [{ box, x: 0, width }]);
    const [matches, fn] = [searchMatches(), chosenFunction()];
    for (let depth = 0; depth < this.placed.length; depth++) {
      const y = depth * BOX_HEIGHT - Math.round(top);
      const isSeen = y > -2 * BOX_HEIGHT && y < height;
      if (isSeen) for (const placed of this.placed[depth]) this.paintBox(placed, y, matches, fn);
      if (this.placed[depth + 1]) continue;
      for (let { box, x } of this.placed[depth]) {
        let rest = 0;
        for (const child of box.children()) {
          const size = child.width * scale;
          if (size < NARROWEST_BOX) rest += size;
          else
            (this.placed[depth + 1] ??= []).push({
              box: child,
              x: (x += size) - size,
              width: size,
            });
        }
        if (isSeen && rest >= 1)
          this.surface.fill("crowd", Math.round(x), y + BOX_HEIGHT, Math.floor(rest), 4);
      }
    }
    return (this.placed.length + 1) * BOX_HEIGHT;
  }
}
