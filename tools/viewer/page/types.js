// The page's data, as the C files beside this folder pack it. Times are in nanoseconds. An index
// that refers to nothing, and a figure that is not known, are -1.

/** @typedef {Float64Array} Column */

/**
 * @template {string} Plain
 * @template {string} [ByMetric=never]
 * @typedef {{length: number} & Record<Plain, Column> & Record<ByMetric, Column[]>} Sheet
 */

/**
 * @typedef {Record<"command" | "host", string> &
 *   Record<"startedMs" | "wall" | "cpu" | "wait" | "overhead" | "overheadPercent", number> &
 *   Record<"calls" | "peakBytes" | "repetitions", number> &
 *   {processor: ?string, builds: string[], notes: string[], waits: {kind: string, ns: number}[]}} Run
 */

/**
 * A thread, or a process. Its stack is that which made it, with the innermost function first.
 * @typedef {Record<"depth" | "process" | "thread" | "creator" | "rank", number> &
 *   Record<"start" | "end" | "cpu" | "wait" | "exitCode" | "signal", number> &
 *   {name: string, host: ?string, stack: number[]}} Task
 */

/**
 * @typedef {object} Flat
 * @property {Sheet<"fn" | "calls" | "selfError" | "totalError", "self" | "total">} rows
 * @property {Sheet<"caller" | "callee" | "calls", "total">} arcs
 */

/**
 * @typedef {object} Graph
 * @property {number} width
 * @property {number} height
 * @property {Record<"fn" | "x" | "y" | "width" | "height", number>[]} nodes
 * @property {{from: number, to: number, points: number[]}[]} edges Each is a cubic spline.
 */

/**
 * @typedef {object} Ranking
 * @property {Sheet<"fn" | "millionths" | "syncs" | "max" | "mean" | "min">} rows
 * @property {number[]} critical
 */

/**
 * The supersteps of ranks, or of threads. Rankings are by cost, and then by measure.
 * @typedef {Record<"syncs" | "loadBalance" | "communication" | "parallel" | "saving", number> & {
 *   name: string,
 *   shares: Sheet<"thread" | "compute" | "comm" | "idle" | "h" | "last">,
 *   causes: Sheet<"fn" | "slowest" | "mean">,
 *   graph: ?Graph,
 *   rankings: Record<string, Record<string, Ranking>>}} Level
 */

/** @typedef {Record<"ranks" | "block" | "side", number> & {cells: Sheet<"bytes">}} Matrix */

/**
 * @typedef {Record<"fn" | "thread" | "calls" | "elapsed", number> &
 *   Record<"gflops" | "gigabytes" | "intensity" | "percent", number> & {bound: string}} Region
 */

/**
 * A sign is 0 for a change within the noise.
 * @typedef {Sheet<"key" | "parent" | "oldSelf" | "newSelf" | "selfNoise" | "selfSign" |
 *   "oldTotal" | "newTotal" | "totalSign">} Changes
 */

/**
 * Labels and functions are by key.
 * @typedef {Record<"whole" | "flat" | "paths", Changes> &
 *   {command: string, startedMs: number, labels: string[], functions: number[]}} Diff
 */

/**
 * Each comes when it ends. Its kind is 0 for a call, -1 for an estimated one, or that of a wait.
 * @typedef {Sheet<"thread" | "depth" | "end" | "duration" | "fn" | "kind">} Events
 */

/**
 * @typedef {object} Data
 * @property {Run} run
 * @property {string[]} metrics CPU time, waiting, and then the counters.
 * @property {Task[]} tasks Depth first.
 * @property {{events: Events} & Record<"from" | "to" | "calls" | "isPart" | "isThinned", number>} timeline
 * @property {string[]} names By function.
 * @property {string[]} labels The same, but short.
 * @property {string[]} modules
 * @property {Sheet<"kind" | "module" | "source" | "line">} functions
 * @property {Sheet<"parent" | "fn" | "thread" | "calls", "self">} contexts Each after its parent.
 * @property {Record<string, Flat>} flats By the key of a task.
 * @property {?Graph} graph
 * @property {{path: string, remark: ?string, text: ?string}[]} sources
 * @property {Sheet<"source" | "line" | "fn" | "self" | "count">} lines
 * @property {Sheet<"source" | "line" | "taken">} branches
 * @property {Level[]} levels
 * @property {?Matrix} matrix
 * @property {Region[]} regions
 * @property {?string} roofline An SVG document.
 * @property {Diff} [diff]
 */

/**
 * What is on the screen.
 * @typedef {object} Showing
 * @property {Node[]} [controls]
 * @property {Element} content
 * @property {() => void} [update] For changes of the state that do not make it anew.
 */

/**
 * @typedef {object} View
 * @property {string} name
 * @property {string} title
 * @property {string[]} madeFrom The parts of the state.
 * @property {() => Showing} show
 */

export {};
