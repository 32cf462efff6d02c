// The chosen metric, function and search, and the figures that go with them.
/** @import {Column} from "./types.js" */
import { CPU, KINDS, NONE, WAIT, data, rowsOf, sumOf } from "./data.js";
import { choose, chosen, chosenOf } from "./state.js";
import { chosenTask, chosenThreads, taskKey } from "./tasks.js";
import { eventsText, percentText, timeText } from "./units.js";

/** @typedef {{name: string, title: string, parts: number[], text: (amount: number) => string}} Metric */

/** @type {Metric[]} */
export const metrics = [
  { name: "cpu", title: "CPU time", parts: [CPU], text: timeText },
  { name: "both", title: "CPU time and waiting", parts: [CPU, WAIT], text: timeText },
  { name: "wait", title: "waiting", parts: [WAIT], text: timeText },
  ...data.metrics
    .map((name, i) => ({ name, title: name, parts: [i], text: eventsText }))
    .slice(WAIT + 1),
];

export function chosenMetric() {
  const names = metrics.map(({ name }) => name);
  return metrics[names.indexOf(chosenOf("metric", names))];
}

/**
 * @param {Metric} metric
 * @param {Column[]} columns
 * @param {number} row
 */
export function amountOf({ parts }, columns, row) {
  return columns[parts[0]][row] + (parts.length > 1 ? columns[parts[1]][row] : 0);
}

/**
 * @param {Metric} metric
 * @param {number} amount
 * @param {number} whole
 */
export function shareText(metric, amount, whole) {
  return `${metric.text(amount)} (${percentText(amount, whole)})`;
}

/** @type {Map<string, ReturnType<typeof indexFlat>>} */
const indexedFlats = new Map();

/**
 * @param {string} key
 * @param {Metric} metric
 */
function indexFlat(key, metric) {
  const { rows, arcs } = data.flats[key] ?? data.flats.all;
  const all = chosenThreads().length || key === "all" ? rowsOf(rows) : [];
  /** @param {number} row */
  const self = (row) => amountOf(metric, rows.self, row);
  /** @param {number} row */
  const total = (row) => amountOf(metric, rows.total, row);
  const rowOf = new Map(all.map((row) => [rows.fn[row], row]));
  return { rows, arcs, metric, all, self, total, rowOf, whole: sumOf(all, self) };
}

/** The flat profile of the chosen task, in the chosen metric. */
export function chosenFlat() {
  const task = chosenTask();
  const key = task ? taskKey(task) : "all";
  const name = `${key} ${chosenMetric().name}`;
  const flat = indexedFlats.get(name) ?? indexFlat(key, chosenMetric());
  indexedFlats.set(name, flat);
  return flat;
}

export function chosenFunction() {
  const fn = Number(chosen("fn")) - 1;
  return fn in data.names ? fn : NONE;
}

/**
 * The address has the id that the database gives it.
 * @param {number} fn
 * @param {Record<string, string | number>} others
 */
export function chooseFunction(fn, others = {}) {
  choose({ fn: fn === NONE ? "" : fn + 1, file: "", ...others });
}

/** @param {number} fn */
export function kindOf(fn) {
  return KINDS[data.functions.kind[fn]];
}

/** @param {number} fn */
export function placeOf(fn) {
  const { source, line, module } = data.functions;
  const file = data.sources[source[fn]]?.path.split("/").pop();
  return file ? `${file}:${line[fn]}` : (data.modules[module[fn]] ?? "");
}

/** @type {{query: string, matches: ?boolean[]}} */
let lastSearch = { query: "", matches: null };

/** By function, whether its name has the text that is searched for; null with no search. */
export function searchMatches() {
  const query = chosen("search").toLowerCase();
  if (query !== lastSearch.query)
    lastSearch = {
      query,
      matches: query ? data.names.map((name) => name.toLowerCase().includes(query)) : null,
    };
  return lastSearch.matches;
}
