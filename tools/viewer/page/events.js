// The timeline's events, by thread and depth.
import { data, firstWhere } from "./data.js";

export const { events } = data.timeline;

/**
 * Each list has events in time order. `waited` has the sum of the waits before each.
 * @typedef {{depths: number[][], waits: number[], waited: number[]}} Track
 */

/** @type {Track[]} */
const tracks = [];

/** @param {number} thread */
export function trackOf(thread) {
  return (tracks[thread] ??= { depths: [], waits: [], waited: [0] });
}

for (let event = 0; event < events.length; event++) {
  const { depths, waits, waited } = trackOf(events.thread[event]);
  while (depths.length <= events.depth[event]) depths.push([]);
  depths[events.depth[event]].push(event);
  if (events.kind[event] > 0) waited.push(waited[waits.push(event) - 1] + events.duration[event]);
}

/** @param {number} event */
export function startOf(event) {
  return events.end[event] - events.duration[event];
}

/**
 * The place in a list of the first event that ends after an instant.
 * @param {number[]} list
 * @param {number} instant
 */
export function firstAfter(list, instant, low = 0) {
  return firstWhere(list.length, (place) => events.end[list[place]] > instant, low);
}

/**
 * Undefined if the list is empty.
 * @param {number[]} list
 * @param {number} instant
 * @returns {number | undefined}
 */
export function nearestPlace(list, instant) {
  const next = firstAfter(list, instant);
  if (!next || next === list.length) return list.length ? Math.max(next - 1, 0) : undefined;
  return startOf(list[next]) - instant <= instant - events.end[list[next - 1]] ? next : next - 1;
}

/**
 * @param {Track} track
 * @param {number} instant
 */
export function waitedUntil({ waits, waited }, instant) {
  const place = firstAfter(waits, instant);
  return waited[place] + (place < waits.length ? Math.max(instant - startOf(waits[place]), 0) : 0);
}

/** @param {number} event */
export function eventLabel(event) {
  const kind = events.kind[event];
  return kind > 0 ? `waiting: ${data.run.waits[kind].kind}` : data.labels[events.fn[event]];
}
