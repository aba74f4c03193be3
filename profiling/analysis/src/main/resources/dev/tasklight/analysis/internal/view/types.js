// The data of a page, as the Java records of this package and of the report write it. Times are
// nanoseconds. Templates and lanes are named by index; tasks, messages and spans by id; and what is
// not there by -1.

/**
 * @typedef {object} Data
 * @property {string} command
 * @property {number} fromNs
 * @property {number} toNs
 * @property {boolean} windowed whether the page shows only some of the trace
 * @property {Report} report
 * @property {Record<"findings"|"idleCauses"|"collectives", string[]>} remarks what the text report says under those sections
 * @property {{kind: string, title: string, text: string}[]} notes
 * @property {string[]} idleCauses the report's, in words
 * @property {{ns: number, mostly: boolean}} chainWaits the longest chain's asynchronous waits, and whether they are most of it
 * @property {Record<string, string>} lockTypes the class of each contended lock, as source code spells it
 * @property {{ns: number, longest: Step}[]} pathTotals for each kind of wait on the critical path
 * @property {Template[]} templates by falling total time
 * @property {{path: string[], samples: number}[]} stacks each a template, and then its methods from the outermost
 * @property {Edge[]} edges
 * @property {{ranks: number, group: number, cells: Cell[], busiest: Cell[]}} traffic
 * @property {Lane[]} lanes
 * @property {{name: string, lane: number, timeNs: number}[]} marks
 * @property {number} markCount of all marks, since only the first are listed
 * @property {Series[]} counters
 * @property {?Budget} budget only if `whole` is a summary
 * @property {PartData} whole
 */

/**
 * The records of `report --json`, with their keys in camel case and their constants in capitals.
 * @typedef {object} Report
 * @property {number} ranks
 * @property {number} workers
 * @property {number} startNs
 * @property {number} wallNs
 * @property {Record<string, string>} setup
 * @property {Record<string, string>} metadata
 * @property {string[]} caveats
 * @property {Finding[]} findings
 * @property {Wiring} wiring
 * @property {Record<"count"|"totalNs"|"dependencies", number>} tasks
 * @property {WorkerTime} workerTime
 * @property {{ns: number}[]} idleCauses
 * @property {(TemplateStats & Measured)[]} templates
 * @property {({kind: string} & Record<"template"|"input", ?string> & Record<"count"|"totalNs"|"bytes", number>)[]} runtimeSteps
 * @property {({kind: string, lateRank: ?number} & Record<"count"|"bytes"|"totalNs"|"lateNs"|"idleNs", number>)[]} collectives
 * @property {?Record<"peakHeapBytes"|"peakLiveBytes"|"peakResidentBytes", number>} memory
 * @property {Chain & {routingNs: number}} criticalPath
 * @property {Chain & {parallelism: number, taskCount: number}} span
 * @property {Messages} messages
 * @property {{ratio: number, ranks: (Load & {host: string})[], workers: (Load & {name: string})[]}} balance
 * @property {Record<"pauses"|"totalNs"|"longestNs", number>} gc
 * @property {{duration: Distribution, list: ({graph: string} & Record<"epoch"|"beginNs"|"ns"|"tasks"|"taskNs", number>)[]}} epochs
 * @property {{name: string, duration: Distribution, slowestIteration: number}[]} loops
 * @property {({name: string} & Record<"depth"|"calls"|"inclusiveNs"|"exclusiveNs"|"minRankNs"|"maxRankNs", number>)[]} regions
 * @property {({name: string, unit: string} & Record<"samples"|"notFinite"|"min"|"max"|"last", number>)[]} counters
 * @property {LastActivity[]} lastActivity
 */

/**
 * @typedef {object} Wiring
 * @property {string[]} unusedTemplates
 * @property {string[]} unusedEdges
 * @property {{output: string, count: number}[]} droppedSends
 * @property {{template: string, count: number}[]} rerunKeys
 */

/**
 * @typedef {object} TemplateStats
 * @property {string} label
 * @property {number} count
 * @property {number} totalNs
 * @property {Distribution} duration
 * @property {Distribution} delay
 * @property {TaskRef[]} outliers
 * @property {?{method: string, line: number, samples: number}[]} methods
 * @property {?{lock: string, method: string, line: number, waits: number, totalNs: number}[]} locks
 * @property {Record<string, number>} counters
 */

/**
 * @typedef {object} Messages
 * @property {number} sent
 * @property {number} received
 * @property {number} bytes
 * @property {number} hidden
 * @property {Distribution} latency
 * @property {{edge: string, count: number, bytes: number, latency: Distribution}[]} edges
 * @property {{upToBytes: number, count: number}[]} sizes
 * @property {{kind: string, count: number, bytes: number}[]} control
 */

/**
 * @typedef {object} LastActivity
 * @property {number} rank
 * @property {string} state
 * @property {number} endNs
 * @property {boolean} stoppedFirst
 * @property {TaskRef[]} running
 * @property {TaskRef[]} failed
 * @property {string[]} inside
 * @property {?TaskRef} lastFinished
 */

/**
 * @typedef {object} Template
 * @property {string} name
 * @property {number} defined its place in the order of definition
 * @property {boolean} sink whether it only collects values, and so has no tasks
 * @property {number} count
 * @property {{fromNs: number, toNs: number, count: number}[]} histogram
 */

/**
 * @typedef {object} PartData
 * @property {Task[]} tasks by begin
 * @property {Message[]} messages by begin
 * @property {Dependency[]} dependencies
 * @property {Step[]} path
 * @property {Span[]} spans
 * @property {?Summary} summary
 * @property {{results: boolean, messages: boolean, producers: number, consumers: number}} omitted what a server left out
 */

/**
 * @typedef {object} Task
 * @property {number} id
 * @property {number} template
 * @property {string} key
 * @property {number} lane
 * @property {number} beginNs
 * @property {number} endNs
 * @property {number} delayNs from its last input until it began
 * @property {number} awaitNs from the end of an asynchronous body until its stage completed
 * @property {boolean} beginIsCut
 * @property {string} ending
 * @property {string} priority
 * @property {boolean} critical
 * @property {boolean} handedOn whether its own worker made its last input, and did nothing else since
 * @property {string} waitedFor
 * @property {number} readyLane
 * @property {number} cause
 * @property {number} causeMessage
 */

/**
 * @typedef {object} Message
 * @property {number} id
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
 * @property {{lane: number, track: number, colour: number, shares: string}[]} rows in Base64, each bin's share of 255
 */

/** @typedef {{beginNs: number, endNs: number}} Interval */
/** @typedef {Record<"count"|"minNs"|"p50Ns"|"p90Ns"|"p99Ns"|"maxNs", number>} Distribution */
/** @typedef {Record<"totalNs"|"taskNs"|"runtimeNs"|"commNs"|"idleNs"|"unrecordedNs", number>} WorkerTime */
/** @typedef {{rank: number, tasks: number, time: WorkerTime}} Load */
/** @typedef {{lengthNs: number, complete: boolean, byTemplate: Record<string, number>}} Chain */
/** @typedef {{kind: string, share: number, text: string, advice: string, evidence: string, template: ?string}} Finding */
/** @typedef {Record<"cpuNs"|"starvedNs"|"lockNs"|"blockedNs"|"gcNs"|"allocatedBytes"|"peakReady"|"peakWaiting"|"peakBytes", ?number>} Measured */
/** @typedef {{template: string, rank: number, beginNs: number, durationNs: number}} TaskRef */
/** @typedef {{rank: number, name: string, worker: boolean, depths: number, talks: boolean}} Lane */
/** @typedef {{limit: number, binNs: number, weights: number[], sends: number[]}} Budget */
/** @typedef {Record<"from"|"to"|"dependencies"|"messages"|"bytes", number>} Edge */
/** @typedef {Record<"from"|"to"|"count"|"bytes", number>} Cell */
/** @typedef {{producer: number, consumer: number, input: string, message: number}} Dependency */
/** @typedef {Interval & {kind: string, node: number, lane: number}} Step */
/** @typedef {Interval & {id: number, kind: string, name: string, lane: number, depth: number, beginIsCut: boolean, ending: string}} Span */
/** @typedef {{rank: number, name: string, unit: string, thinned: boolean, timesNs: number[], values: number[]}} Series */
/** @typedef {Interval & {series: Series, value: number}} Sample */
/** @typedef {{task?: Task, message?: Message, span?: Span, sample?: Sample}} Choice */

export {};
