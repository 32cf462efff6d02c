// Calling contexts as the boxes of a flame graph. A box finds its children when they are wanted.
/** @import {Metric} from "./selection.js" */
import { NONE, WAIT, data, grouped, rowsOf, sumOf } from "./data.js";
import { amountOf, kindOf } from "./selection.js";
import { chosenThreads } from "./tasks.js";

/**
 * @typedef {object} Box
 * @property {number} key Tells it from its siblings.
 * @property {number} fn
 * @property {string} label
 * @property {number} width
 * @property {number} waiting The part of that.
 * @property {number[]} rows What it is made of.
 * @property {?Box} parent
 * @property {() => Box[]} children The widest first.
 */

/**
 * @param {Omit<Box, "children">} fields
 * @param {(box: Box) => Box[]} findChildren
 */
export function makeBox(fields, findChildren) {
  /** @type {Box[] | undefined} */
  let children;
  /** @type {Box} */
  const box = {
    ...fields,
    children: () =>
      (children ??= findChildren(box)
        .filter(({ width }) => width > 0)
        .sort((a, b) => b.width - a.width)),
  };
  return box;
}

const { contexts } = data;
const calleesOf = grouped(rowsOf(contexts), (context) => contexts.parent[context]);
const contextTotals = contexts.self.map((self) => {
  const totals = self.slice();
  for (let context = contexts.length - 1; context >= 0; context--)
    if (contexts.parent[context] !== NONE) totals[contexts.parent[context]] += totals[context];
  return totals;
});

/**
 * @param {Metric} metric
 * @param {Float64Array[]} columns
 * @param {number} fn
 * @param {number[]} rows
 * @param {?Box} parent
 */
function fieldsOf(metric, columns, fn, rows, parent) {
  const width = sumOf(rows, (row) => amountOf(metric, columns, row));
  const waiting = metric.parts.includes(WAIT) ? sumOf(rows, (row) => columns[WAIT][row]) : 0;
  return { key: fn, fn, label: data.labels[fn] ?? "all", width, waiting, rows, parent };
}

/** @param {number[]} rows */
function inChosenThreads(rows) {
  const wanted = new Set(chosenThreads().map(({ thread }) => thread));
  return rows.filter((context) => wanted.has(contexts.thread[context]));
}

/** @param {Metric} metric */
export function mergedTree(metric) {
  /**
   * @param {Box} box
   * @returns {Box[]}
   */
  function findCallees(box) {
    const callees = box.parent ? box.rows.flatMap((row) => calleesOf.get(row) ?? []) : box.rows;
    return Array.from(
      grouped(callees, (row) => contexts.fn[row]),
      ([fn, rows]) => makeBox(fieldsOf(metric, contextTotals, fn, rows, box), findCallees),
    );
  }
  return makeBox(
    fieldsOf(metric, contextTotals, NONE, inChosenThreads(calleesOf.get(NONE) ?? []), null),
    findCallees,
  );
}

/**
 * As in the flat profile, a region's time is that of the function around it.
 * @param {number} context
 */
function hostOf(context) {
  while (
    context !== NONE &&
    contexts.parent[context] !== NONE &&
    kindOf(contexts.fn[context]) === "region"
  )
    context = contexts.parent[context];
  return context;
}

/** @param {Metric} metric */
export function invertedTree(metric) {
  /**
   * @param {Box} box
   * @param {number[]} next For each of its rows, the context that the path goes on with.
   * @returns {Box[]}
   */
  function findCallers(box, next) {
    const places = rowsOf(next).filter((place) => next[place] !== NONE);
    return Array.from(
      grouped(places, (place) => contexts.fn[next[place]]),
      ([fn, own]) =>
        makeBox(
          fieldsOf(
            metric,
            contexts.self,
            fn,
            own.map((place) => box.rows[place]),
            box,
          ),
          (caller) =>
            findCallers(
              caller,
              own.map((place) => hostOf(contexts.parent[next[place]])),
            ),
        ),
    );
  }
  const rows = inChosenThreads(rowsOf(contexts)).filter(
    (row) => amountOf(metric, contexts.self, row) > 0,
  );
  return makeBox(fieldsOf(metric, contexts.self, NONE, rows, null), (root) =>
    findCallers(root, rows.map(hostOf)),
  );
}

/**
 * How much was spent with one of some functions on the stack.
 * @param {Metric} metric
 * @param {boolean[]} matches By function.
 */
export function amountUnder(metric, matches) {
  const isUnder = new Uint8Array(contexts.length);
  return sumOf(inChosenThreads(rowsOf(contexts)), (context) => {
    const parent = contexts.parent[context];
    isUnder[context] = Number(
      matches[contexts.fn[context]] || (parent !== NONE && isUnder[parent]),
    );
    return isUnder[context] * amountOf(metric, contexts.self, context);
  });
}
