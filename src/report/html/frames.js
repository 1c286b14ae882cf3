// Every frame of a run, laid out along its fields.
import { loadWork } from "./device.js";
import { unpackTable } from "./unpack.js";

export const costKinds = /** @type {const} */ (["code", "interrupts", "stolen", "device_wait"]);

/** @typedef {Awaited<ReturnType<typeof loadFrames>>} Frames */

/** A frame's counts, in the order of the result's. */
export const countColumns = /** @type {const} */ (["n0", "n1", "n2", "n3", "n4", "n5"]);

/** @param {Run} run */
export async function loadFrames(run) {
  const rows = await unpackTable(run.rows, [
    ...costKinds,
    "field",
    "pace",
    "dropped",
    "unfinished",
    ...countColumns,
    "period",
  ]);
  const { field, pace } = rows;
  const count = field.length;
  const cost = field.map((_, i) => costKinds.reduce((sum, kind) => sum + rows[kind][i], 0));
  const budget = pace.map((fields, i) => fields * (rows.period[i] || run.result.cycles_per_field));
  // Frames that catch up within one field share it.
  const left = new Float64Array(count);
  for (let first = 0, end = 0; first < count; first = end) {
    while (end < count && field[end] === field[first]) end++;
    for (let i = first; i < end; i++) left[i] = field[i] + (i - first) / (end - first);
  }
  const load = cost.map((cycles, i) => cycles / budget[i]);
  const right = left.map((_, i) => {
    const fields = Math.max(pace[i] + rows.dropped[i], Math.ceil(load[i] * pace[i]));
    return Math.min(field[i] + fields, left[i + 1] ?? run.result.fields);
  });
  const work = await loadWork(run);
  const busy = budget.map((all, i) => work.reduce((sum, { cycles }) => sum + cycles[i], 0) / all);
  return { ...rows, work, busy, count, cost, budget, load, left, right };
}

/** The figures of the frames or, if none were found, of the fields. @param {Result} result */
export const measuresOf = (result) =>
  result.by_field ?? { percent: result.frames.percent, worst: result.worst };

/** @param {Result} result @param {number | null} frame */
export const worstOf = (result, frame) =>
  measuresOf(result).worst.find((worst) => worst.frame === frame && worst.culprit);

/** The index of a frame's map, or -1. @param {Run} run @param {number} frame */
export const mapOf = (run, frame) => run.maps.findIndex((map) => map.frame === frame);

/** The findings that first came in a map. @param {Run} run @param {number} map */
export const findingsIn = (run, map) =>
  run.places.flatMap((place, index) =>
    place.map === map ? [{ index, cycle: place.cycle, finding: run.result.findings[index] }] : [],
  );
