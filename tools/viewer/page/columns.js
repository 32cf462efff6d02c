// What tables of functions share.
/** @import {TableColumn} from "./table.js" */
import { NONE, data } from "./data.js";
import { make } from "./dom.js";
import { chooseFunction, chosenFunction, kindOf, placeOf } from "./selection.js";
import { percentText } from "./units.js";

/**
 * @param {(row: number) => number} functionOf
 * @returns {TableColumn}
 */
export function functionColumn(functionOf, title = "function") {
  /** @param {number} fn */
  const named = (fn) =>
    make("span", {}, make("i", kindOf(fn)), data.labels[fn], make("small", {}, placeOf(fn)));
  return {
    title,
    text: (row) => (functionOf(row) === NONE ? "(the start of a thread)" : named(functionOf(row))),
    key: (row) => data.labels[functionOf(row)] ?? "",
    tip: (row) => data.names[functionOf(row)] ?? "",
  };
}

/**
 * @param {string} title
 * @param {(row: number) => number} key
 * @param {number} whole
 * @returns {TableColumn}
 */
export function shareColumn(title, key, whole) {
  return {
    title,
    key,
    width: 76,
    text: (row) => percentText(key(row), whole),
    part: (row) => key(row) / whole,
  };
}

/**
 * The options of a table in which a row stands for a function.
 * @param {(row: number) => number} functionOf
 */
export function choosingFunctions(functionOf, view = "functions") {
  let last = NONE;
  return {
    /** @param {number} row */
    isChosen: (row) =>
      functionOf(row) === chosenFunction() && (functionOf(row) !== NONE || row === last),
    /** @param {number} row */
    onChoose: (row) => chooseFunction(functionOf((last = row))),
    /** @param {number} row */
    onOpen: (row) => chooseFunction(functionOf(row), { view }),
  };
}
