// Figures and names, written as the reports write them. One that is not known is blank.

/**
 * @param {number} value
 * @param {string[]} units Each a thousand times the one before.
 */
function scaled(value, units) {
  let unit = 0;
  for (; value >= 999.5 && unit + 1 < units.length; unit++) value /= 1000;
  return `${value.toFixed(value < 9.995 ? 2 : value < 99.95 ? 1 : 0)} ${units[unit]}`;
}

/** @param {number} ns */
export function timeText(ns) {
  /** @param {number} count @param {string} units */
  const sixtieths = (count, [large, small]) =>
    `${Math.floor(count / 60)}${large} ${String(count % 60).padStart(2, "0")}${small}`;
  const seconds = Math.round(ns / 1e9);
  if (seconds >= 3600) return sixtieths(Math.round(ns / 60e9), "hm");
  if (seconds >= 1000) return sixtieths(seconds, "ms");
  return ns > 0 ? scaled(ns, ["ns", "µs", "ms", "s"]) : ns ? "" : "0";
}

const thousands = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** @param {number} count */
export function countText(count) {
  return count < 0 ? "" : thousands.format(count);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${countText(count)} ${count === 1 ? noun : plural}`;
}

/** @param {number} count */
export function eventsText(count) {
  return count >= 999999.5 ? scaled(count / 1e6, ["M", "G", "T", "P"]) : countText(count);
}

/** @param {number} bytes */
export function bytesText(bytes) {
  return bytes >= 999.5 ? scaled(bytes / 1000, ["kB", "MB", "GB", "TB"]) : `${countText(bytes)} B`;
}

/** @param {number} value */
export function realText(value) {
  return value < 0 ? "" : value >= 999.5 ? countText(value) : value.toPrecision(3);
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percentText(part, whole = 100) {
  return part < 0 ? "" : `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;
}

/**
 * @param {number} before
 * @param {number} after
 */
export function changeText(before, after) {
  return (after < before ? "−" : after > before ? "+" : "") + timeText(Math.abs(after - before));
}

/** @param {number} unixMs */
export function dateText(unixMs) {
  return new Date(unixMs).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

/**
 * As much of a name as fits into some letters. Its scopes go first.
 * @param {string} name
 * @param {number} room
 */
export function fitted(name, room) {
  if (name.length > room) name = name.replace(/^(\w+(<…>)?::)+/, "");
  return name.length > room ? `${name.slice(0, room - 1)}…` : name;
}
