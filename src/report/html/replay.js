// One mapped frame: what ran at each of its cycles, and where the beam was.
import { wrap } from "./chart.js";
import { make } from "./dom.js";
import { findingsIn } from "./frames.js";
import { lastUpTo, unpackPicture, unpackTable } from "./unpack.js";
import { grouped, hex, pathName, placeOf } from "./words.js";

/** @import { Frames } from "./frames.js" */
/** @typedef {Awaited<ReturnType<typeof loadReplay>>} Replay */

export const Kind = { code: 0, interrupts: 1, stolen: 2, deviceWait: 3, idle: 4 };

// Okabe and Ito's colours, which stay apart in colour blindness, and then a tint of each.
const hues = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#2f86c5"];
const tints = ["#b5def5", "#f7d58a", "#8fd9c1", "#ebc5da", "#a9a12a", "#f2a877", "#8f9fe8"];
export const otherColour = "#8a93a0";
export const stolenColour = "#e8eaee";

/**
 * Colours for the costliest functions of a frame. Those of the run keep theirs in every frame.
 * @param {Run} run
 * @param {number[]} ranked the frame's functions
 */
function colourFunctions(run, ranked) {
  const palette = [...hues, ...tints];
  const byCost = [...run.uses.keys()].sort(
    (a, b) => run.uses[b].frame_self - run.uses[a].frame_self,
  );
  const steady = byCost.slice(0, 3);
  const shown = ranked.slice(0, palette.length);
  const free = palette.filter((_, i) => !shown.includes(steady[i]));
  return new Map(shown.map((one) => [one, palette[steady.indexOf(one)] ?? free.shift()]));
}

/** @param {Display} display @param {Part} part */
async function loadPicture({ width, height }, part) {
  const bytes = await unpackPicture(part, width * height);
  const image = new ImageData(width, height);
  image.data.fill(255);
  for (let i = 0; i < bytes.length; i++) image.data[i + Math.floor(i / 3)] = bytes[i];
  return image;
}

/** @typedef {Awaited<ReturnType<typeof loadStrokes>>} Strokes */

/** @param {Part} part */
async function loadStrokes(part) {
  const table = await unpackTable(part, [
    "cycle",
    "cycles",
    "fromX",
    "fromY",
    "toX",
    "toY",
    "flags",
  ]);
  return {
    ...table,
    lit: table.flags.map((bits) => bits & 1),
    unsafe: table.flags.map((bits) => bits & 2),
  };
}

/** @param {Run} run @param {Frames} frames @param {number} index of the map */
export async function loadReplay(run, frames, index) {
  const map = run.maps[index];
  const [slices, flames, steps, thefts, writes, strokes, pictures] = await Promise.all([
    unpackTable(map.slices, ["start", "path", "kind"]),
    unpackTable(map.flames, ["cycle", "path"]),
    unpackTable(map.steps, ["start", "cycles", "instruction"]),
    unpackTable(map.thefts, ["start", "cycles"]),
    unpackTable(map.writes, ["cycle", "address", "value", "part"]),
    loadStrokes(map.strokes),
    Promise.all(map.pictures.map(({ pixels }) => loadPicture(run.display, pixels))),
  ]);
  const overlays = await Promise.all(
    map.overlays.map(async (other) => ({ ...other, strokes: await loadStrokes(other.strokes) })),
  );
  const ends = slices.start.map((_, i) => slices.start[i + 1] ?? map.cycles);
  /** @type {Map<number, number>} each function's own cycles, without those stolen */
  const costs = new Map();
  let stolen = 0;
  slices.path.forEach((path, i) => {
    const cycles = ends[i] - slices.start[i];
    const routine = run.result.paths[path].function;
    if (slices.kind[i] === Kind.stolen) stolen += cycles;
    else if (slices.kind[i] !== Kind.idle) costs.set(routine, (costs.get(routine) ?? 0) + cycles);
  });
  const ranked = [...costs].sort((a, b) => b[1] - a[1]);
  const colours = colourFunctions(
    run,
    ranked.map(([routine]) => routine),
  );
  const findings = findingsIn(run, index);
  const tables = { slices: { ...slices, end: ends }, flames, steps, thefts, writes, strokes };
  const budget = map.frame === null ? run.result.cycles_per_field : frames.budget[map.frame];
  const isLate = map.frame !== null && frames.load[map.frame] > 1;
  return {
    run,
    map,
    budget,
    isLate,
    ...tables,
    overlays,
    pictures,
    ranked,
    stolen,
    colours,
    findings,
  };
}

/** @param {Replay} replay @param {number} path */
export function colourOfPath({ run, colours }, path) {
  const { kind, function: routine } = run.result.paths[path];
  return kind === "stolen" ? stolenColour : (colours.get(routine) ?? otherColour);
}

/** @param {Replay} replay @param {number} moment */
export function beamAt({ run, map }, moment) {
  const position = wrap(map.beam + moment, run.result.cycles_per_field);
  const length = run.display.cycles_per_line;
  return { line: Math.floor(position / length), cycle: position % length };
}

/**
 * Undefined while the processor is halted, or on its way into a handler.
 * @param {Replay} replay
 * @param {number} moment
 */
function instructionAt({ run, thefts, steps }, moment) {
  const step = lastUpTo(steps.start, moment);
  if (step < 0) return undefined;
  let ran = moment - steps.start[step];
  for (let i = lastUpTo(thefts.start, steps.start[step] - 1) + 1; thefts.start[i] <= moment; i++)
    ran -= Math.min(thefts.cycles[i], moment - thefts.start[i]);
  return ran < steps.cycles[step] ? run.instructions[steps.instruction[step]] : undefined;
}

/** The last write within `reach` cycles of a moment.
 * @param {Replay} replay @param {number} moment @param {number} reach */
function describeWrite({ run, map, writes }, moment, reach) {
  const i = lastUpTo(writes.cycle, moment + reach);
  if (i < 0 || writes.cycle[i] < moment - reach) return null;
  const target = map.registers[writes.address[i]] ?? `$${hex(writes.address[i], 4)}`;
  return `writes $${hex(writes.value[i], 2)} to ${target} (${run.display.parts[writes.part[i]]})`;
}

/**
 * @param {Replay} replay
 * @param {number} moment
 * @param {number} reach how near a write or a finding must be, to be told of
 * @returns {Child[]}
 */
export function describeMoment(replay, moment, reach) {
  const { run, map, slices, thefts } = replay;
  const { line, cycle } = beamAt(replay, moment);
  const where = run.display.raster ? `line ${line}, cycle ${cycle}` : `cycle ${grouped(moment)}`;
  if (moment >= map.cycles) return [where, make("span", "dim", "after its end")];
  const slice = lastUpTo(slices.start, moment);
  const stack = [];
  /** @type {number | null} */
  let path = slices.path[slice];
  const theft = lastUpTo(thefts.start, moment);
  const isStolen = theft >= 0 && moment < thefts.start[theft] + thefts.cycles[theft];
  for (; path !== null; path = run.result.paths[path].parent)
    if (run.result.paths[path].kind === "call") stack.push(pathName(run.result, path));
  const kind = ["", "in an interrupt", "", "device wait", "idle"][slices.kind[slice]];
  const state = !isStolen ? kind : kind === "idle" ? "stolen while idle" : "stolen";
  const instruction = instructionAt(replay, moment);
  const source = run.sources.find(({ file }) => file === instruction?.file);
  const text = source?.lines[(instruction?.line ?? 0) - 1]?.trim();
  const faults = replay.findings.filter(
    (one) => Math.abs((one.cycle ?? Infinity) - moment) <= reach,
  );
  return [
    where + (state ? ` · ${state}` : ""),
    make("b", "", stack[0]),
    stack.length > 1 && make("span", "dim", `from ${stack.slice(1, 4).join(" ← ")}`),
    instruction && make("code", "", instruction.instruction),
    instruction && make("span", "dim", placeOf(instruction)),
    text && make("code", "dim", text),
    describeWrite(replay, moment, reach),
    ...faults.map(({ finding }) => make("span", "bad", `${finding.rule}: ${finding.what}`)),
  ];
}
