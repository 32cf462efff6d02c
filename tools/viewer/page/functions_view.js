/** @import {View} from "./types.js" */
/** @import {Options} from "./controls.js" */
/** @import {TableColumn} from "./table.js" */
import { choosingFunctions, functionColumn, shareColumn } from "./columns.js";
import { chosenOption, metricMenu, searchBox, switches, taskMenu } from "./controls.js";
import { CPU, NONE, WAIT, data, grouped, largestOf, rowsOf } from "./data.js";
import { make, panel } from "./dom.js";
import { drawGraph } from "./graph.js";
import {
  amountOf,
  chooseFunction,
  chosenFlat,
  chosenFunction,
  searchMatches,
} from "./selection.js";
import { choose, chosen } from "./state.js";
import { Table, figureColumn } from "./table.js";
import { countText, counted, percentText, timeText } from "./units.js";

/** @type {Options} */
const LAYOUTS = [
  ["table", "Table"],
  ["graph", "Call graph"],
];
const LEAST_SHOWN_ERROR = 0.05;

/**
 * @param {"self" | "total"} title
 * @returns {TableColumn}
 */
function amountColumn(title) {
  const flat = chosenFlat();
  const errors = flat.rows[`${title}Error`];
  /** @param {number} row */
  function text(row) {
    const error = flat.metric.parts.includes(CPU) ? errors[row] / flat[title](row) : 0;
    const doubt =
      error >= 0.995 ? "est." : error >= LEAST_SHOWN_ERROR ? `±${(100 * error).toFixed(0)}%` : "";
    return make("span", {}, flat.metric.text(flat[title](row)), make("small", "doubt", doubt));
  }
  return { title, key: flat[title], width: 112, text };
}

function flatTable() {
  const { rows, all, self, total, whole, metric } = chosenFlat();
  /** @param {number} row */
  const functionOf = (row) => rows.fn[row];
  const columns = [
    shareColumn("self %", self, whole),
    amountColumn("self"),
    shareColumn("total %", total, whole),
    amountColumn("total"),
    metric.name === "cpu" &&
      data.run.wait > data.run.cpu / 50 &&
      figureColumn("waiting", (row) => rows.total[WAIT][row], timeText),
    figureColumn("calls", (row) => rows.calls[row], countText, 112),
    functionColumn(functionOf),
  ];
  const table = new Table({
    title: "Functions",
    columns,
    sortedBy: chosen("sort"),
    usuallySortedBy: "self",
    onSort: (sort) => choose({ sort }),
    ...choosingFunctions(functionOf, "source"),
  });
  /** @type {?boolean[] | undefined} */
  let searched;
  function update() {
    const matches = searchMatches();
    if (matches === searched) table.update();
    else table.setRows(matches ? all.filter((row) => matches[functionOf(row)]) : all);
    searched = matches;
  }
  return { element: table.element, update };
}

function callGraph() {
  const { arcs, all, self, total, rowOf, whole, metric } = chosenFlat();
  const hottest = self(largestOf(all, self) ?? NONE);
  const byCaller = grouped(rowsOf(arcs), (arc) => arcs.caller[arc]);
  return drawGraph(data.graph, {
    ofNode(fn) {
      const row = rowOf.get(fn);
      if (row === undefined) return { heat: 0, text: "" };
      return {
        heat: self(row) / hottest,
        text: `total ${percentText(total(row), whole)}, self ${percentText(self(row), whole)}`,
      };
    },
    ofEdge(from, to) {
      const arc = byCaller.get(from)?.find((row) => arcs.callee[row] === to);
      if (arc === undefined) return { weight: 0, text: "" };
      const amount = amountOf(metric, arcs.total, arc);
      return {
        weight: amount / whole,
        text:
          metric.text(amount) +
          (arcs.calls[arc] > 0 ? `, ${counted(arcs.calls[arc], "call")}` : ""),
      };
    },
  });
}

/**
 * The functions at one end of the chosen function's arcs. Enter or a double click goes to one.
 * @param {string} title
 * @param {"caller" | "callee"} end
 */
function neighbours(title, end) {
  const { arcs, metric, all } = chosenFlat();
  const byOtherEnd = grouped(
    all.length ? rowsOf(arcs) : [],
    (arc) => arcs[end === "caller" ? "callee" : "caller"][arc],
  );
  const columns = [
    figureColumn("total", (arc) => amountOf(metric, arcs.total, arc), metric.text, 76),
    figureColumn("calls", (arc) => arcs.calls[arc], countText, 100),
    functionColumn((arc) => arcs[end][arc], end),
  ];
  const table = new Table({
    title,
    columns,
    sortedBy: "total",
    onOpen: (arc) => arcs[end][arc] !== NONE && chooseFunction(arcs[end][arc]),
  });
  const hint = make("p", "hint");
  function update() {
    table.cursor = NONE;
    table.setRows(chosenFunction() === NONE ? [] : (byOtherEnd.get(chosenFunction()) ?? []));
    hint.hidden = table.rows.length > 0;
    hint.textContent = chosenFunction() === NONE ? "Choose a function." : "None.";
  }
  return { element: panel(title, table.element, hint), update };
}

/** @type {View} */
export const functionsView = {
  name: "functions",
  title: "Functions",
  madeFrom: ["task", "metric", "layout"],
  show() {
    const main = chosenOption("layout", LAYOUTS) === "graph" ? callGraph() : flatTable();
    const sides = [neighbours("Callers", "caller"), neighbours("Callees", "callee")];
    const aside = make("aside", "wide", ...sides.map(({ element }) => element));
    function update() {
      [main, ...sides].forEach((part) => part.update());
    }
    update();
    const content = make("div", "beside", main.element, aside);
    return {
      controls: [switches("layout", LAYOUTS), taskMenu(), metricMenu(), searchBox()],
      content,
      update,
    };
  },
};
