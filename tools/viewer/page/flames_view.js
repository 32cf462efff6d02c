/** @import {Showing, View} from "./types.js" */
/** @import {Box} from "./tree.js" */
/** @import {Options} from "./controls.js" */
import { chosenOption, metricMenu, searchBox, switches, taskMenu } from "./controls.js";
import { NONE, data, sumOf } from "./data.js";
import { legend, make, nothingHere } from "./dom.js";
import { events } from "./events.js";
import { Flames } from "./flames.js";
import { Lanes } from "./lanes.js";
import { chosenMetric, placeOf, searchMatches, shareText } from "./selection.js";
import { shades } from "./surface.js";
import { chosenThreads } from "./tasks.js";
import { noTimeline, withOmissions } from "./timeline_view.js";
import { amountUnder, invertedTree, mergedTree } from "./tree.js";
import { counted, timeText } from "./units.js";

/** @type {Options} */
const SHAPES = [
  ["merged", "Merged"],
  ["inverted", "Inverted"],
  ["order", "Time order"],
];

/**
 * @param {Box} box
 * @param {number} whole
 * @param {boolean} isInverted
 */
function describeBox(box, whole, isInverted) {
  const metric = chosenMetric();
  const isCall = !isInverted && box.fn !== NONE;
  const calls = sumOf(box.rows, (row) => Math.max(data.contexts.calls[row], 0));
  return [
    data.names[box.fn] ?? box.label,
    `${isCall ? "total" : metric.title} ${shareText(metric, box.width, whole)}`,
    isCall
      ? `self ${shareText(metric, box.width - sumOf(box.children(), ({ width }) => width), whole)}`
      : "",
    box.waiting && metric.parts.length > 1 ? `waiting ${timeText(box.waiting)}` : "",
    isCall && calls ? counted(calls, "call") : "",
    box.fn === NONE ? "" : placeOf(box.fn),
  ];
}

/** @returns {Showing} */
function showInOrder() {
  if (!events.length) return { controls: [], content: noTimeline() };
  const lanes = new Lanes(chosenThreads(), true);
  return {
    controls: [lanes.buttons, searchBox()],
    content: withOmissions(lanes),
    update: () => lanes.update(),
  };
}

/**
 * @param {boolean} isInverted
 * @returns {Showing}
 */
function showMerged(isInverted) {
  const metric = chosenMetric();
  const root = isInverted ? invertedTree(metric) : mergedTree(metric);
  if (!root.width)
    return {
      controls: [metricMenu()],
      content: nothingHere(`There is no ${metric.title} here. Try another metric or task.`),
    };
  const flames = new Flames(
    root,
    "zoom",
    (box) => shades[box.fn] ?? "placeholder",
    (box) => describeBox(box, root.width, isInverted),
  );
  const found = make("output");
  /** @type {?boolean[]} */
  let searched = null;
  function update() {
    const matches = searchMatches();
    if (matches !== searched)
      found.value = matches
        ? `matches ${shareText(metric, amountUnder(metric, matches), root.width)}`
        : "";
    searched = matches;
    flames.update();
  }
  update();
  return { controls: [metricMenu(), searchBox(), found], content: flames.element, update };
}

/** @type {View} */
export const flamesView = {
  name: "flames",
  title: "Flame graph",
  madeFrom: ["task", "metric", "shape"],
  show() {
    const shape = chosenOption("shape", SHAPES);
    const showing = shape === "order" ? showInOrder() : showMerged(shape === "inverted");
    const key = legend([
      ["own", "your code"],
      ["library", "library"],
      ["region", "region"],
      ["waiting", "waiting"],
    ]);
    return {
      ...showing,
      controls: [
        switches("shape", SHAPES, { zoom: "" }),
        taskMenu(),
        ...(showing.controls ?? []),
        key,
      ],
    };
  },
};
