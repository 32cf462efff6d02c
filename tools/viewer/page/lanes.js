// A timeline: a lane for each task, which opens into its calls.
/** @import {Task} from "./types.js" */
import { NONE, data, firstWhere, sumOf } from "./data.js";
import { button, make, onKeys } from "./dom.js";
import { eventLabel, events, nearestPlace, startOf, trackOf } from "./events.js";
import { AXIS, GUTTER, INDENT, LANE_HEIGHT, Span, indentOf } from "./lanes_paint.js";
import { chooseFunction } from "./selection.js";
import { choose, chosen } from "./state.js";
import { BOX_HEIGHT, Surface } from "./surface.js";
import { chosenTask, isAlone, processes, taskKey, taskLabel, threads } from "./tasks.js";
import { timeText } from "./units.js";

/** @typedef {{task: Task, y: number, list?: number[]}} Row A lane, or the events of one depth. */

const lastEnd = data.tasks.reduce(
  (end, task) => Math.max(end, task.end),
  events.end.reduce((a, b) => Math.max(a, b), 1),
);
const RUN_START = data.timeline.from;
const RUN_END = Math.max(Math.min(lastEnd, data.timeline.to), RUN_START + 1);
const SHORTEST_SPAN = 20;
const ROWS_THAT_FIT = 36;

/**
 * The task that has the call which made this one.
 * @param {Task} task
 */
export function originOf(task) {
  return task.creator === NONE && isAlone(task) ? processes[task.process] : task;
}

export class Lanes {
  /** @type {Row[]} */
  rows = [];
  cursor = { row: 0, place: NONE };
  bottom = 0;

  /**
   * @param {Task[]} tasks
   * @param {boolean} areFixedOpen
   */
  constructor(tasks, areFixedOpen) {
    this.tasks = tasks;
    this.areFixedOpen = areFixedOpen;
    /** @type {Surface} */
    this.surface = new Surface(
      "Timeline",
      () => this.paint(),
      (x, y) => this.describe(this.pointAt(x, y)),
    );
    this.buttons = make(
      "span",
      "switches",
      button("+", () => this.zoom(0.5), "", "Zoom in (w, or Ctrl and the wheel)"),
      button("−", () => this.zoom(2), "", "Zoom out (s)"),
      button("Whole run", () => this.show(0, Infinity), "", "Esc"),
    );
    this.listenToPointer();
    this.listenToKeys();
    this.update();
  }

  get span() {
    const [from, to] = [Number(chosen("from")), Number(chosen("to"))];
    return from >= RUN_START && to > from && to <= RUN_END
      ? new Span(this.surface, from, to)
      : new Span(this.surface, RUN_START, RUN_END);
  }

  /**
   * @param {number} from
   * @param {number} length
   */
  show(from, length) {
    length = Math.min(Math.max(Math.round(length), SHORTEST_SPAN), RUN_END - RUN_START);
    from = Math.min(Math.max(Math.round(from), RUN_START), RUN_END - length);
    choose(
      length === RUN_END - RUN_START ? { from: "", to: "" } : { from, to: from + length },
      true,
    );
  }

  /** @param {number} factor */
  zoom(factor, around = this.cursorInstant()) {
    const { from, to } = this.span;
    this.show(around - (around - from) * factor, (to - from) * factor);
  }

  /** @param {number} part */
  pan(part) {
    const { from, to } = this.span;
    this.show(from + part * (to - from), to - from);
  }

  openKeys() {
    const rows = sumOf(this.tasks, (task) => 1 + trackOf(task.thread).depths.length);
    const opensAll =
      this.areFixedOpen ||
      chosen("open") === "all" ||
      (!chosen("open") && (rows <= ROWS_THAT_FIT || threads.length < 2));
    return new Set(opensAll ? this.tasks.map(taskKey) : chosen("open").split("."));
  }

  /** @param {Task} task */
  toggle(task) {
    const keys = this.openKeys();
    if (!keys.delete(taskKey(task))) keys.add(taskKey(task));
    if (!this.areFixedOpen)
      choose({ open: [...keys].filter((key) => key && key !== "none").join(".") || "none" });
  }

  update() {
    const open = this.openKeys();
    this.rows = [];
    this.bottom = AXIS;
    for (const task of this.tasks) {
      this.rows.push({ task, y: this.bottom });
      this.bottom += LANE_HEIGHT;
      for (const list of open.has(taskKey(task)) ? trackOf(task.thread).depths : []) {
        this.rows.push({ task, y: this.bottom, list });
        this.bottom += BOX_HEIGHT;
      }
    }
    if (!this.rows[this.cursor.row]?.list)
      this.cursor = { row: Math.min(this.cursor.row, this.rows.length - 1), place: NONE };
    this.surface.invalidate();
  }

  /** @param {{row: number, place: number}} point */
  eventOf({ row, place }) {
    return this.rows[row]?.list?.[place];
  }

  /** In the middle of what is in sight of it. */
  cursorInstant() {
    const { from, to } = this.span;
    const event = this.eventOf(this.cursor);
    const [start, end] =
      event === undefined
        ? [from, to]
        : [Math.max(startOf(event), from), Math.min(events.end[event], to)];
    return start <= end ? (start + end) / 2 : (from + to) / 2;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  pointAt(x, y) {
    const down = y + this.surface.top;
    const row =
      y < AXIS || down >= this.bottom
        ? NONE
        : firstWhere(this.rows.length, (i) => this.rows[i].y > down) - 1;
    const { span } = this;
    const point = {
      row,
      place: nearestPlace(this.rows[row]?.list ?? [], span.instantAt(x)) ?? NONE,
    };
    const event = this.eventOf(point);
    const isHit =
      event !== undefined &&
      x >= Math.max(span.xOf(startOf(event)) - 2, GUTTER) &&
      x <= span.xOf(events.end[event]) + 2;
    return isHit ? point : { row, place: NONE };
  }

  /** @param {{row: number, place: number}} point */
  describe(point) {
    const [row, event] = [this.rows[point.row], this.eventOf(point)];
    if (event === undefined)
      return row && !row.list
        ? [
            taskLabel(row.task),
            `CPU time ${timeText(row.task.cpu)}, waiting ${timeText(row.task.wait)}`,
          ]
        : [];
    const kind = events.kind[event];
    return [
      kind > 0
        ? `${eventLabel(event)}, in ${data.labels[events.fn[event]]}`
        : data.names[events.fn[event]],
      `${kind < 0 ? "about " : ""}${timeText(events.duration[event])}, from ${(startOf(event) / 1e6).toFixed(6)} ms`,
      taskLabel(row.task),
    ];
  }

  /** @param {{row: number, place: number}} point */
  select(point) {
    const [row, event] = [this.rows[point.row], this.eventOf(point)];
    if (!row) return;
    this.cursor = point;
    if (event !== undefined) chooseFunction(events.fn[event]);
    else if (row.list) chooseFunction(NONE);
    else if (!this.areFixedOpen) choose({ task: taskKey(row.task) });
  }

  /** Zooms to the cursor's call, or opens or closes its lane. */
  enter() {
    const [row, event] = [this.rows[this.cursor.row], this.eventOf(this.cursor)];
    if (event !== undefined)
      this.show(startOf(event) - events.duration[event] / 20, events.duration[event] * 1.1);
    else if (!row.list) this.toggle(row.task);
  }

  /**
   * @param {number} down
   * @param {number} right
   */
  walk(down, right) {
    const row = this.cursor.row + down;
    const list = this.rows[row]?.list;
    const place = down
      ? (nearestPlace(list ?? [], this.cursorInstant()) ?? NONE)
      : this.cursor.place + right;
    if (!list && right) return this.pan(right / 4);
    if (!this.rows[row] || (right && !list?.[place] && list?.[place] !== 0)) return;
    this.select({ row, place });
    const event = this.eventOf(this.cursor);
    const { from, to } = this.span;
    if (event !== undefined && (events.end[event] <= from || startOf(event) >= to))
      this.show(startOf(event) - (to - from) / 2, to - from);
    this.surface.reveal(this.rows[row].y, AXIS);
    this.surface.tipAt(
      this.describe(this.cursor),
      event === undefined ? GUTTER : this.span.xOf(startOf(event)),
      this.rows[row].y - this.surface.top,
    );
  }

  listenToKeys() {
    onKeys(this.surface.element, {
      ArrowUp: () => this.walk(-1, 0),
      ArrowDown: () => this.walk(1, 0),
      ArrowLeft: () => this.walk(0, -1),
      ArrowRight: () => this.walk(0, 1),
      Enter: () => this.enter(),
      Escape: () => this.show(0, Infinity),
      Backspace: () => this.zoom(2),
      w: () => this.zoom(0.5),
      s: () => this.zoom(2),
      a: () => this.pan(-0.25),
      d: () => this.pan(0.25),
    });
  }

  listenToPointer() {
    const { canvas } = this.surface;
    let dragged = 0;
    /** @param {number} pixels */
    const panBy = (pixels) => this.pan(pixels / (this.surface.width - GUTTER));
    canvas.onpointerdown = ({ pointerId }) => {
      canvas.setPointerCapture(pointerId);
      dragged = 0;
    };
    canvas.addEventListener("pointermove", ({ buttons, movementX }) => {
      if (buttons && (dragged += Math.abs(movementX)) > 3) panBy(-movementX);
    });
    canvas.onclick = ({ offsetX, offsetY, detail }) => {
      const point = this.pointAt(offsetX, offsetY);
      if (dragged > 3 || point.row === NONE) return;
      const { task, list } = this.rows[point.row];
      if (!list && offsetX < indentOf(task) + INDENT) return this.toggle(task);
      if (detail < 2) this.select(point);
      else if (detail === 2) this.enter();
    };
    canvas.onwheel = (event) => {
      const { ctrlKey, metaKey, deltaX, deltaY, offsetX } = event;
      if (ctrlKey || metaKey)
        this.zoom(
          1.01 ** Math.min(Math.max(deltaY, -40), 40),
          this.span.instantAt(Math.max(offsetX, GUTTER)),
        );
      else if (Math.abs(deltaX) > Math.abs(deltaY)) panBy(deltaX);
      else return;
      event.preventDefault();
    };
  }

  /**
   * A line from the lane that made the chosen task, where it did so.
   * @param {Span} span
   * @param {Row} lane
   */
  paintOrigin(span, lane) {
    const { creator, start } = originOf(lane.task);
    const maker =
      creator === NONE ? undefined : this.rows.find(({ task }) => task.thread === creator);
    if (!maker || start < span.from || start > span.to) return;
    const [x, y] = [span.xOf(start), maker.y + LANE_HEIGHT / 2 - this.surface.top];
    this.surface.fill("ink", x, y, 1, lane.y - maker.y);
    this.surface.fill("ink", x - 2, y - 2, 5, 5);
  }

  paint() {
    const { surface, span, rows } = this;
    const top = Math.round(surface.top);
    const lane = this.areFixedOpen ? undefined : rows.find(({ task }) => task === chosenTask());
    if (lane) surface.fill("chosen", 0, lane.y - top, surface.width, LANE_HEIGHT);
    for (
      let i = firstWhere(rows.length, (at) => rows[at].y > top - LANE_HEIGHT);
      rows[i]?.y < top + surface.height;
      i++
    ) {
      const { task, y, list } = rows[i];
      const opens = !this.areFixedOpen && trackOf(task.thread).depths.length;
      if (list) span.paintEvents(list, y - top);
      else span.paintLane(task, y - top, !opens ? "" : rows[i + 1]?.list ? "▾" : "▸");
    }
    if (lane) this.paintOrigin(span, lane);
    span.paintAxis();
    return this.bottom + BOX_HEIGHT;
  }
}
