// The data of a page, as the Java records of this package write it. Times are nanoseconds.
// Tasks, messages, templates and lanes name each other by index, and by -1 what is not there.

/**
 * @typedef {object} Data
 * @property {string} command
 * @property {number} fromNs
 * @property {number} toNs
 * @property {Report} report
 * @property {string[][]} notes each a title and a text
 * @property {string[]} idleCauses the report's, in words
 * @property {Template[]} templates by falling total time
 * @property {Edge[]} edges
 * @property {{ranks: number, group: number, cells: Cell[]}} traffic
 * @property {{rank: number, name: string, worker: boolean}[]} lanes
 * @property {Task[]} tasks by begin
 * @property {Message[]} messages by begin
 * @property {Dependency[]} dependencies
 * @property {Step[]} path
 * @property {Span[]} spans by begin
 * @property {{name: string, lane: number, timeNs: number}[]} marks
 * @property {Series[]} counters
 * @property {Summary} [summary]
 */

/**
 * @typedef {object} Report
 * @property {number} ranks
 * @property {number} workers
 * @property {number} startNs
 * @property {number} wallNs
 * @property {Record<string, string>} setup
 * @property {Record<string, string>} metadata
 * @property {string[]} caveats
 * @property {{share: number, text: string, advice: string}[]} findings
 * @property {{count: number, totalNs: number}} tasks
 * @property {Record<"totalNs"|"taskNs"|"runtimeNs"|"commNs"|"idleNs"|"unrecordedNs", number>} workerTime
 * @property {{ns: number}[]} idleCauses
 * @property {{label: string, count: number, totalNs: number, duration: Distribution}[]} templates
 * @property {Record<"lengthNs"|"computeNs"|"queueNs"|"transferNs"|"seedingNs"|"gateNs"|"awaitNs", number>} criticalPath
 * @property {{parallelism: number}} span
 * @property {{sent: number, bytes: number, edges: {edge: string, count: number, bytes: number, latency: Distribution}[]}} messages
 */

/**
 * @typedef {object} Template
 * @property {string} name
 * @property {number} defined its place in the order of definition
 * @property {number} count
 * @property {{fromNs: number, toNs: number, count: number}[]} histogram
 */

/**
 * @typedef {object} Task
 * @property {number} template
 * @property {string} key
 * @property {number} lane
 * @property {number} beginNs
 * @property {number} endNs
 * @property {number} readyNs
 * @property {number} priority
 * @property {string} ending
 * @property {boolean} critical
 * @property {string} waitedFor
 * @property {number} cause
 * @property {number} causeMessage
 */

/**
 * @typedef {object} Message
 * @property {string} edge
 * @property {number} from
 * @property {number} to
 * @property {number} fromLane
 * @property {number} toLane
 * @property {number} beginNs
 * @property {number} endNs
 * @property {number} bytes
 * @property {number} producer
 */

/**
 * @typedef {object} Summary
 * @property {number} fromNs
 * @property {number} binNs
 * @property {number} bins
 * @property {number[]} rowOfLane
 * @property {number} pathRow
 * @property {string} shares
 * @property {{limit: number, binNs: number, weights: number[], sends: number[]}} profile
 */

/** @typedef {{beginNs: number, endNs: number}} Interval */
/** @typedef {Record<"count"|"p50Ns"|"p99Ns"|"maxNs", number>} Distribution */
/** @typedef {Record<"from"|"to"|"dependencies"|"messages"|"bytes", number>} Edge */
/** @typedef {Record<"from"|"to"|"count"|"bytes", number>} Cell */
/** @typedef {{producer: number, consumer: number, input: string, message: number}} Dependency */
/** @typedef {Interval & {kind: string, task: number, message: number}} Step */
/** @typedef {Interval & {kind: string, name: string, lane: number, depth: number}} Span */
/** @typedef {{rank: number, name: string, unit: string, timesNs: number[], values: number[]}} Series */
/** @typedef {{task?: Task, message?: Message}} Choice */

export {};
