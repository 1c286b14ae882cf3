// The page's data, as html.c and html_run.c write it. A `Part` is read with unpack.js. Only the
// type checker reads this file.

/** @typedef {number} Part */
/** @typedef {{ ink: string, head: string, rest: string }} Line */
/** @typedef {{ min: number, median: number, p99: number, max: number }} Spread */

/**
 * @typedef {object} PageData
 * @property {string} title
 * @property {string} version
 * @property {Run[]} runs
 * @property {Line[]} [check]
 * @property {Pair[]} [pairs]
 * @property {Record<string, string>} times the names of the kinds of time, in order
 * @property {Record<string, string>} pauses
 */

/**
 * @typedef {object} Run
 * @property {string} label
 * @property {Line[]} verdict its heading first
 * @property {string} waits
 * @property {Result} result
 * @property {Display} display
 * @property {Part} rows
 * @property {{ key: string, text: string, rows: Part }[]} work the device's, by kind
 * @property {BeamMap[]} maps
 * @property {number | null} typical its map
 * @property {{ frame: number | null, map: number | null, cycle: number | null }[]} places
 * @property {{ frame_self: number, worst_frame: number, counts: number[] }[]} uses each function's
 *   in frames
 * @property {Instruction[]} instructions
 * @property {[number, number][]} extents the locations of each function
 * @property {{ file: string, lines: (string | null)[] }[]} sources
 * @property {number} sampled_cycles
 * @property {Outcome[]} [outcomes]
 */

/**
 * A run of docs/result.schema.json, as far as the page reads it.
 * @typedef {object} Result
 * @property {number} clock_hz
 * @property {number} fields
 * @property {number} cycles
 * @property {number} cycles_per_field
 * @property {string | null} stopped
 * @property {Record<string, number>} time
 * @property {{ found: boolean, pace: number }} pacing
 * @property {{ field: number, fields: number, reason: string }[]} pauses
 * @property {{ count: number, late: number, dropped: number, percent: Spread }} frames
 * @property {Record<string, { total: number }>} counts
 * @property {Worst[]} worst
 * @property {{ name: string, busy: Spread, percent: Spread,
 *   kinds: Record<string, { count: Spread, pixels: Spread, cycles: Spread }> } | null} device
 * @property {{ percent: Spread, worst: Worst[] } | null} by_field
 * @property {Section[]} sections
 * @property {Interrupt[]} interrupts
 * @property {Routine[]} functions
 * @property {Path[]} paths
 * @property {Zone[]} zones
 * @property {Finding[]} findings
 * @property {number} unlisted_findings
 * @property {object[]} frame_details those that --frame names
 * @property {{ function: number, instructions: Counted[] }[]} listings those that --function names
 */

/**
 * @typedef {{ bank: number, address: number, symbol: string | null, file: string | null,
 *   line: number | null, inlined?: Inlining[] }} Where
 * @typedef {{ function: string, file: string | null, line: number | null }} Inlining
 * @typedef {Where & { instruction: string, wait: boolean, count: number, cycles: number }} Counted
 * @typedef {Counted & { location: number, label: string | null }} Instruction
 * @typedef {Where & { name: string, calls: number, typical: number, worst: number,
 *   counts?: Record<string, { cycles_each?: number }> }} Routine
 * @typedef {{ name: string, function: number, entered: number, typical: number, worst: number,
 *   worst_frame: number | null }} Zone
 * @typedef {{ parent: number | null, function: number, kind: string, calls: number,
 *   frame_self: number, name?: string }} Path
 * @typedef {{ frame: number, culprit: string | null, excess: number, usual: boolean,
 *   stack: string[], hot_spot: Where | null }} Worst
 * @typedef {Where & { rule: string, severity: string, count: number, field: number,
 *   beam: { line: number, cycle: number }, what: string, cure: string, instruction: string,
 *   stack: string[], gap?: { measured: number, needed: number, units: string,
 *   price: number } }} Finding
 * @typedef {{ name: string, field: number, fields: number, count: number, late: number,
 *   dropped: number, percent: Spread, worst_frame: number | null }} Section
 * @typedef {{ source: string, handler: string, line: number | null, last_line: number | null,
 *   count: number, latency: Spread, jitter: number, cost: Spread }} Interrupt
 * @typedef {{ passed: boolean, title: string, reason: string, frame: number | null,
 *   finding: number | null }} Outcome
 */

/**
 * @typedef {{ first_line: number, picture_line: number, picture_lines: number,
 *   picture_cycle: number, picture_cycles: number, cycle_width: number }} Raster
 * @typedef {{ cycles_per_line: number, width: number, height: number, raster: Raster | null,
 *   parts: (string | null)[] }} Display
 */

/**
 * Moments count from its start.
 * @typedef {object} BeamMap
 * @property {number | null} frame null for a field in a pause
 * @property {number} field
 * @property {number} start
 * @property {number} cycles
 * @property {number} beam at its start, in cycles from the start of line 0
 * @property {boolean} unsteady
 * @property {{ path: number, calls: number, self: number, cost: number, typical: number }[]} nodes
 * @property {Part} slices
 * @property {Part} flames
 * @property {Part} steps
 * @property {Part} thefts
 * @property {Part} writes
 * @property {Part} strokes
 * @property {{ model: string, strokes: Part }[]} overlays the frame as the other models draw it
 * @property {Record<number, string>} registers
 * @property {{ end: number, pixels: Part }[]} pictures
 */

/**
 * @typedef {object} Pair
 * @property {Line[]} verdict
 * @property {boolean} has_lines whether the machine has a raster
 * @property {number[]} budgets
 * @property {{ name: string, is_cost: boolean, sides: number[] }[]} figures
 * @property {{ name: string, caller: string | null,
 *   sides: ({ cycles: number, worst: number } | null)[] }[]} changes
 * @property {Finding[]} gone
 * @property {Finding[]} added
 * @property {number | null} before its run
 * @property {number | null} after
 */

/**
 * How the parts of a run's page reach each other.
 * @typedef {object} Links
 * @property {(frame: number) => void} frame
 * @property {(map: number) => void} map
 * @property {(finding: number) => void} finding
 * @property {(routine: number) => void} routine
 */

/** @typedef {Node | string | null | undefined | false} Child */
