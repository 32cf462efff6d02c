/** @import {Level, Ranking, Showing, View} from "./types.js" */
/** @import {Options} from "./controls.js" */
import { choosingFunctions, functionColumn } from "./columns.js";
import { chosenOption, menu, searchBox } from "./controls.js";
import { NONE, data, largestOf, rowsOf } from "./data.js";
import { facts, legend, make, nothingHere, panel, withPart } from "./dom.js";
import { drawGraph } from "./graph.js";
import { drawMatrix } from "./matrix.js";
import { choose } from "./state.js";
import { Table, figureColumn } from "./table.js";
import { chosenTask, taskKey, taskTitle, threads } from "./tasks.js";
import { bytesText, countText, percentText, timeText } from "./units.js";

/** @type {Options} */
const COSTS = [
  ["compute", "compute time"],
  ["comm", "communication"],
  ["idle", "idle time"],
  ["h", "bytes (h)"],
  ["syncs", "supersteps"],
];
/** @type {Options} */
const MEASURES = [
  ["weighted", "weighted imbalance"],
  ["absolute", "size"],
  ["absolute-imbalance", "absolute imbalance"],
  ["relative-imbalance", "relative imbalance"],
];
const SHARE_PARTS = /** @type {const} */ (["compute", "comm", "idle"]);

/** @param {number} millionths */
const scoreText = (millionths) => (millionths / 1e6).toFixed(3);

/**
 * @param {Level} level
 * @param {Ranking} ranking
 */
function shadedGraph({ graph }, { rows, critical }) {
  const scores = new Map(rowsOf(rows).map((row) => [rows.fn[row], rows.millionths[row]]));
  const highest = rows.millionths.reduce((a, b) => Math.max(a, b), 1);
  return drawGraph(graph, {
    ofNode: (fn) => ({
      heat: (scores.get(fn) ?? 0) / highest,
      text: scores.has(fn) ? `score ${scoreText(scores.get(fn) ?? 0)}` : "",
    }),
    ofEdge: (from, to) =>
      critical.some((fn, i) => fn === from && critical[i + 1] === to)
        ? { weight: 0.8, text: "critical path" }
        : { weight: 0, text: "" },
  });
}

/**
 * @param {Ranking} ranking
 * @param {string} cost
 */
function rankedTable({ rows }, cost) {
  const spread = /** @type {const} */ (["max", "mean", "min"]);
  /** @param {number} row */
  const functionOf = (row) => rows.fn[row];
  const columns = [
    figureColumn("score", (row) => rows.millionths[row], scoreText, 70),
    figureColumn("steps", (row) => rows.syncs[row], countText, 70),
    ...spread.map(
      (name) =>
        cost !== "syncs" &&
        figureColumn(name, (row) => rows[name][row], cost === "h" ? bytesText : timeText, 76),
    ),
    functionColumn(functionOf),
  ];
  return new Table(
    { title: "Ranked functions", columns, ...choosingFunctions(functionOf) },
    rowsOf(rows),
  );
}

/** @param {Level} level */
function causesTable({ causes }) {
  /** @param {number} row */
  const functionOf = (row) => causes.fn[row];
  const columns = [
    figureColumn("extra", (row) => causes.slowest[row] - causes.mean[row], timeText, 76),
    figureColumn("slowest", (row) => causes.slowest[row], timeText, 76),
    figureColumn("mean", (row) => causes.mean[row], timeText, 76),
    functionColumn(functionOf),
  ];
  return new Table(
    { title: "Where the slowest worker lost time", columns, ...choosingFunctions(functionOf) },
    rowsOf(causes),
  );
}

/** @param {Level} level */
function sharesTable({ shares, name }) {
  /** @param {number} row */
  const span = (row) => shares.compute[row] + shares.comm[row] + shares.idle[row];
  const longest = span(largestOf(rowsOf(shares), span) ?? 0);
  /** @param {number} row */
  const worker = (row) => threads[shares.thread[row]];
  /** @param {number} row */
  const bars = (row) =>
    make(
      "span",
      "bars",
      ...SHARE_PARTS.map((part) => withPart(make("i", part), shares[part][row] / longest)),
    );
  return new Table(
    {
      title: "Each worker's share",
      columns: [
        {
          title: "worker",
          width: 84,
          text: (row) =>
            name === "ranks" && worker(row).rank !== NONE
              ? `rank ${worker(row).rank}`
              : taskTitle(worker(row)),
        },
        ...SHARE_PARTS.map((part) => figureColumn(part, (row) => shares[part][row], timeText, 76)),
        shares.h.some(Boolean) && figureColumn("h", (row) => shares.h[row], bytesText, 70),
        figureColumn("last", (row) => shares.last[row], countText, 56),
        { title: "", text: bars },
      ],
      isChosen: (row) => worker(row) === chosenTask(),
      onChoose: (row) => choose({ task: taskKey(worker(row)) }),
      onOpen: () => choose({ view: "flames" }),
    },
    rowsOf(shares),
  );
}

/** @returns {Showing} */
function showImbalance() {
  const matrix = data.matrix && drawMatrix(data.matrix);
  const traffic = matrix && panel("Bytes between ranks", matrix.element);
  if (!data.levels.length) {
    const reason =
      "This run has no supersteps. They end at the barriers and collectives of MPI, OpenMP, BSPlib and pthreads.";
    const advice = nothingHere(
      reason,
      "dwell compile mpicc -O2 prog.c -o prog",
      "dwell run mpirun -n 4 ./prog",
    );
    return {
      content: traffic ? make("div", "sheet", traffic, advice) : advice,
      update: matrix?.update,
    };
  }
  /** @type {Options} */
  const levels = data.levels.map(({ name }) => [name, name]);
  const level =
    data.levels.find(({ name }) => name === chosenOption("among", levels)) ?? data.levels[0];
  const cost = chosenOption("cost", COSTS);
  const measures = MEASURES.filter(([name]) => name in level.rankings[cost]);
  const ranking = level.rankings[cost][chosenOption("by", measures)];
  const graph = shadedGraph(level, ranking);
  const [shares, causes, ranked] = [
    sharesTable(level),
    causesTable(level),
    rankedTable(ranking, cost),
  ];
  const figures = facts(
    [
      ["Load balance", percentText(level.loadBalance)],
      ["Communication efficiency", percentText(level.communication)],
      ["Parallel efficiency", percentText(level.parallel)],
      ["Perfect balance would save", timeText(level.saving)],
      ["Supersteps", countText(level.syncs)],
    ],
    "cards",
  );
  const key = legend([
    ["compute", "compute"],
    ["comm", "communication"],
    ["idle", "idle"],
  ]);
  const content = make(
    "div",
    "sheet",
    figures,
    make(
      "div",
      "column",
      panel("Call graph by score, with the critical path in bold", graph.element),
      panel(ranked.options.title, ranked.element),
    ),
    make(
      "div",
      "column",
      panel(shares.options.title, shares.element, key),
      panel(causes.options.title, causes.element),
      traffic,
    ),
  );
  const controls = [
    menu("Among", "among", levels),
    menu("Cost", "cost", COSTS),
    menu("Rank by", "by", measures),
    searchBox(),
  ];
  return {
    controls,
    content,
    update: () => [graph, shares, causes, ranked, matrix].forEach((part) => part?.update()),
  };
}

/** @type {View} */
export const imbalanceView = {
  name: "imbalance",
  title: "Imbalance",
  madeFrom: ["among", "cost", "by"],
  show: showImbalance,
};
