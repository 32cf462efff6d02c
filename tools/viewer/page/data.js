// Unpacks the data that is in the page.
/** @import {Data} from "./types.js" */

/** @param {string} id */
function inflate(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/**
 * @param {{sheetAt: number, length: number, columns: string[], metricColumns: string[]}} sheet
 * @param {Uint8Array} bytes
 * @param {string[]} metrics
 */
function readSheet({ sheetAt, length, columns, metricColumns }, bytes, metrics) {
  function readColumn() {
    const column = new Float64Array(length);
    let at = sheetAt;
    for (let row = 0, value = 0; row < length; row++) {
      const isNegative = bytes[at] & 1;
      let step = (bytes[at] & 127) >> 1;
      for (let scale = 64; bytes[at++] > 127; scale *= 128) step += (bytes[at] & 127) * scale;
      column[row] = value += isNegative ? -step - 1 : step;
    }
    sheetAt = at;
    return column;
  }
  return Object.fromEntries([
    ["length", length],
    ...columns.map((name) => [name, readColumn()]),
    ...metricColumns.map((name) => [name, metrics.map(readColumn)]),
  ]);
}

/** @returns {Promise<Data>} */
async function unpack() {
  const [root, numbers] = await Promise.all([
    inflate("json").json(),
    inflate("numbers").arrayBuffer(),
  ]);
  const bytes = new Uint8Array(numbers);
  /** @param {Record<string, any>} node */
  function readSheets(node) {
    for (const [key, value] of Object.entries(node)) {
      if (value?.sheetAt !== undefined) node[key] = readSheet(value, bytes, root.metrics);
      else if (value instanceof Object) readSheets(value);
    }
  }
  readSheets(root);
  return root;
}

export const data = await unpack();

export const NONE = -1;
export const CPU = 0;
export const WAIT = 1;
export const KINDS = /** @type {const} */ (["own", "library", "region", "placeholder"]);

/** @param {{length: number}} sheet */
export function rowsOf({ length }) {
  return Array.from({ length }, (_, row) => row);
}

/**
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => number} valueOf
 */
export function sumOf(items, valueOf) {
  let sum = 0;
  for (const item of items) sum += valueOf(item);
  return sum;
}

/**
 * The first with the largest value.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} valueOf
 * @returns {T | undefined}
 */
export function largestOf(items, valueOf) {
  return items.reduce((best, item) => (valueOf(item) > valueOf(best) ? item : best), items[0]);
}

/**
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => number} keyOf
 */
export function grouped(items, keyOf) {
  /** @type {Map<number, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/**
 * The first index below `length` that passes, given that all after it do; or else `length`.
 * @param {number} length
 * @param {(index: number) => boolean} passes
 */
export function firstWhere(length, passes, low = 0) {
  while (low < length) {
    const middle = (low + length) >>> 1;
    if (passes(middle)) length = middle;
    else low = middle + 1;
  }
  return low;
}
