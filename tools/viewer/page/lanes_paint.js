// Draws the rows of a timeline.
/** @import {Task} from "./types.js" */
/** @import {Surface} from "./surface.js" */
import { NONE } from "./data.js";
import { eventLabel, events, firstAfter, startOf, trackOf, waitedUntil } from "./events.js";
import { chosenFunction, searchMatches } from "./selection.js";
import { BOX_HEIGHT, shades } from "./surface.js";
import { taskLabel } from "./tasks.js";
import { timeText } from "./units.js";

export const GUTTER = 210;
export const AXIS = 24;
export const LANE_HEIGHT = 26;
export const INDENT = 12;

/** @param {Task} task */
export function indentOf(task) {
  return 4 + Math.min(task.depth, 6) * INDENT;
}

/** Events that are narrower than this many pixels are drawn as one. */
const GRAIN = 2;

/** What is in sight of the run's time. */
export class Span {
  /**
   * @param {Surface} surface
   * @param {number} from
   * @param {number} to
   */
  constructor(surface, from, to) {
    this.surface = surface;
    this.from = from;
    this.to = to;
    this.scale = Math.max(surface.width - GUTTER, 1) / (to - from);
  }

  /** @param {number} instant */
  xOf(instant) {
    return (
      GUTTER +
      Math.round((Math.min(Math.max(instant, this.from), this.to) - this.from) * this.scale)
    );
  }

  /** @param {number} x */
  instantAt(x) {
    return this.from + (x - GUTTER) / this.scale;
  }

  /** Far into the run, ticks count from an instant that the gutter shows. */
  paintAxis() {
    const { surface, from, to } = this;
    const least = Math.max(110 / this.scale, 1);
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
    const first = Math.ceil(from / step) * step;
    const origin = to < 1000 * decade ? 0 : first;
    surface.fill("paper", 0, 0, surface.width, AXIS);
    surface.fill("line", 0, AXIS - 1, surface.width, 1);
    if (origin)
      surface.label(
        `from ${(origin / 1e9).toFixed(Math.max(9 - Math.log10(decade), 0))} s`,
        4,
        2,
        GUTTER,
        "faint",
      );
    for (let tick = first; tick < to; tick += step) {
      surface.fill("faint", this.xOf(tick), AXIS - 9, 1, 8);
      surface.label((origin ? "+" : "") + timeText(tick - origin), this.xOf(tick), 2, 100, "faint");
    }
  }

  /**
   * The height of the solid part is the share of the time in which the thread ran.
   * @param {Task} task
   * @param {number} y
   */
  paintRunning(task, y) {
    const [left, right] = [this.xOf(task.start), this.xOf(task.end)];
    const height = LANE_HEIGHT - 8;
    const track = trackOf(task.thread);
    this.surface.fill("waiting", left, y + 4, right - left, height);
    let [since, level] = [left, 0];
    for (
      let x = left, before = waitedUntil(track, this.instantAt(x));
      x < right + GRAIN;
      x += GRAIN
    ) {
      const after = waitedUntil(track, this.instantAt(x + GRAIN));
      const next =
        x < right ? Math.round(height * (1 - ((after - before) * this.scale) / GRAIN)) : NONE;
      if (next !== level) {
        this.surface.fill(
          "running",
          since,
          y + 4 + height - level,
          Math.max(Math.min(x, right) - since, 1),
          level,
        );
        [since, level] = [x, next];
      }
      before = after;
    }
  }

  /**
   * @param {Task} task
   * @param {number} y
   * @param {string} mark Tells whether it is open.
   */
  paintLane(task, y, mark) {
    const { surface } = this;
    const left = this.xOf(task.start);
    const indent = indentOf(task);
    surface.fill("line", 0, y, surface.width, 1);
    surface.label(mark, indent - 4, y + 4, 2 * INDENT, "faint");
    surface.label(taskLabel(task), indent + INDENT, y + 4, GUTTER - indent - INDENT);
    if (task.end < this.from || task.start > this.to) return;
    if (task.thread !== NONE) this.paintRunning(task, y);
    else
      surface.fill(
        "faint",
        left,
        y + LANE_HEIGHT / 2 - 1,
        Math.max(this.xOf(task.end) - left, 1),
        3,
      );
  }

  /**
   * Its work grows with the pixels, and not with the events.
   * @param {number[]} list
   * @param {number} y
   */
  paintEvents(list, y) {
    const { surface } = this;
    const [matches, fn] = [searchMatches(), chosenFunction()];
    let [since, until, pending] = [0, 0, ""];
    for (
      let place = firstAfter(list, this.from);
      place < list.length && startOf(list[place]) < this.to;
    ) {
      const event = list[place];
      const [own, isWait] = [events.fn[event], events.kind[event] > 0];
      const left = Math.max(this.xOf(startOf(event)), until);
      const size = this.xOf(events.end[event]) - left;
      const isChosen = own === fn && !isWait;
      let paint = isWait
        ? "waiting"
        : !matches
          ? shades[own]
          : matches[own]
            ? "match"
            : "placeholder";
      if (isChosen && size <= GRAIN) paint = "ink";
      if (pending && (paint !== pending || left > until || size > GRAIN)) {
        surface.fill(pending, since, y, until - since);
        pending = "";
      }
      if (size > GRAIN) {
        surface.fill(paint, left, y, size - 1);
        surface.label(eventLabel(event), left, y, size);
        if (isChosen) surface.outline(left, y, size - 1);
        [until, place] = [left + size, place + 1];
      } else {
        [since, until, pending] = [pending ? since : left, left + GRAIN, paint];
        place = firstAfter(list, this.instantAt(until), place + 1);
      }
    }
    if (pending) surface.fill(pending, since, y, until - since, BOX_HEIGHT - 1);
  }
}
