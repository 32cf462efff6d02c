/** @import {Changes, Diff, Showing, View} from "./types.js" */
/** @import {Box} from "./tree.js" */
/** @import {Options} from "./controls.js" */
import { choosingFunctions } from "./columns.js";
import { chosenOption, searchBox, switches } from "./controls.js";
import { NONE, data, grouped, rowsOf, sumOf } from "./data.js";
import { facts, legend, make, nothingHere, panel } from "./dom.js";
import { Flames } from "./flames.js";
import { Table, figureColumn } from "./table.js";
import { makeBox } from "./tree.js";
import { changeText, dateText, timeText } from "./units.js";

/** @type {Options} */
const SIDES = [
  ["new", "Widths of the new run"],
  ["old", "Of the old run"],
];

/**
 * @param {Changes} changes
 * @param {number} row
 * @param {"Self" | "Total"} kind
 */
function comparison(changes, row, kind) {
  const [before, after] = [changes[`old${kind}`][row], changes[`new${kind}`][row]];
  const sign = (kind === "Self" ? changes.selfSign : changes.totalSign)[row];
  return `${timeText(before)} → ${timeText(after)} (${changeText(before, after)}${sign ? "" : ", within the noise"})`;
}

/** @param {Diff} diff */
function changedFlames({ paths, labels, functions, whole }) {
  const widths = chosenOption("side", SIDES) === "new" ? paths.newTotal : paths.oldTotal;
  const byParent = grouped(rowsOf(paths), (row) => paths.parent[row]);
  /**
   * @param {Box} parent
   * @returns {Box[]}
   */
  const findCallees = (parent) =>
    (byParent.get(parent.rows[0]) ?? []).map((row) => {
      const key = paths.key[row];
      return makeBox(
        {
          key,
          fn: functions[key],
          label: labels[key],
          width: widths[row],
          waiting: 0,
          rows: [row],
          parent,
        },
        findCallees,
      );
    });
  const width = sumOf(byParent.get(NONE) ?? [], (row) => widths[row]);
  const root = makeBox(
    { key: NONE, fn: NONE, label: "all", width, waiting: 0, rows: [NONE], parent: null },
    findCallees,
  );
  /** @param {Box} box */
  function paintOf({ rows: [row] }) {
    if (paths.selfSign[row]) return paths.selfSign[row] > 0 ? "slower" : "faster";
    return !paths.totalSign[row]
      ? "placeholder"
      : paths.totalSign[row] > 0
        ? "slower-below"
        : "faster-below";
  }
  /** @param {Box} box */
  const describe = ({ label, rows: [row] }) =>
    row === NONE
      ? [label, comparison(whole, 0, "Total")]
      : [
          label,
          `total ${comparison(paths, row, "Total")}`,
          `self ${comparison(paths, row, "Self")}`,
        ];
  return new Flames(root, "diffzoom", paintOf, describe);
}

/** @param {Diff} diff */
function changedFunctions({ flat, labels, functions }) {
  /** @param {number} row */
  const change = (row) => Math.abs(flat.newSelf[row] - flat.oldSelf[row]);
  /** @param {number} row */
  const paint = (row) =>
    !flat.selfSign[row] ? "placeholder" : flat.selfSign[row] > 0 ? "slower" : "faster";
  const rows = rowsOf(flat)
    .filter(change)
    .sort(
      (a, b) => Math.abs(flat.selfSign[b]) - Math.abs(flat.selfSign[a]) || change(b) - change(a),
    );
  return new Table(
    {
      title: "Changes of self time",
      columns: [
        {
          title: "change",
          width: 84,
          key: change,
          text: (row) => changeText(flat.oldSelf[row], flat.newSelf[row]),
        },
        figureColumn(
          "noise",
          (row) => flat.selfNoise[row],
          (ns) => `±${timeText(ns)}`,
          80,
        ),
        figureColumn("new", (row) => flat.newSelf[row], timeText, 72),
        {
          title: "function",
          text: (row) => make("span", {}, make("i", paint(row)), labels[flat.key[row]]),
          tip: (row) => labels[flat.key[row]],
        },
      ],
      ...choosingFunctions((row) => functions[flat.key[row]]),
    },
    rows,
  );
}

/** @returns {Showing} */
function showDiff() {
  const { diff } = data;
  if (!diff)
    return {
      content: nothingHere(
        "This page has one run. dwell keeps the database of the run before, so that you can compare them:",
        "dwell html --diff dwell.db.old",
      ),
    };
  const [flames, table] = [changedFlames(diff), changedFunctions(diff)];
  const summary = facts([
    ["Old run", `${diff.command}, ${dateText(diff.startedMs)}`],
    ["CPU time", comparison(diff.whole, 0, "Total")],
  ]);
  const key = legend([
    ["slower", "slower"],
    ["slower-below", "in its callees"],
    ["faster", "faster"],
    ["faster-below", "in its callees"],
    ["placeholder", "within the noise"],
  ]);
  return {
    controls: [switches("side", SIDES), searchBox(), key],
    content: make(
      "div",
      "beside",
      flames.element,
      make("aside", "wide", summary, panel(table.options.title, table.element)),
    ),
    update: () => [flames, table].forEach((part) => part.update()),
  };
}

/** @type {View} */
export const diffView = { name: "diff", title: "Difference", madeFrom: ["side"], show: showDiff };
