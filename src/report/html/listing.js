// A function's source or instructions, with the cycles of each line.
import { button, choose, fill, make, meter, scroller, table } from "./dom.js";
import { addressOf, frameName, grouped } from "./words.js";

/** @import { Replay } from "./replay.js" */
/** @typedef {{ runs: number, cycles: number, here: number, isWait: boolean }} Tally */
/** @typedef {Tally & { place: string, text: string }} ListedRow */
/** @typedef {Tally & { instruction: Instruction }} Tallied */

/**
 * The function's instructions in order, with the forms of a rewritten one put together.
 * @param {Replay} replay
 * @param {number} routine
 */
function tallyInstructions({ run, steps }, routine) {
  const [first, end] = run.extents[routine];
  const here = new Float64Array(run.instructions.length);
  steps.instruction.forEach((index, step) => (here[index] += steps.cycles[step]));
  /** @type {Map<number, Tallied>} */
  const tallies = new Map();
  run.instructions.forEach((instruction, index) => {
    const { location } = instruction;
    if (location < first || location >= end) return;
    const tally = tallies.get(location) ?? {
      instruction,
      runs: 0,
      cycles: 0,
      here: 0,
      isWait: instruction.wait,
    };
    tally.runs += instruction.count;
    tally.cycles += instruction.cycles;
    tally.here += here[index];
    tallies.set(location, tally);
  });
  return [...tallies].sort((a, b) => a[0] - b[0]).map(([, tally]) => tally);
}

/** @param {Tallied[]} tallies @returns {ListedRow[]} */
const instructionRows = (tallies) =>
  tallies.map(({ instruction, ...tally }) => ({
    ...tally,
    place: addressOf(instruction),
    text: instruction.instruction + (instruction.label ? `   ; ${instruction.label}` : ""),
  }));

/**
 * None unless the source of every instruction is at hand.
 * @param {Run} run
 * @param {Tallied[]} tallies
 * @returns {ListedRow[]}
 */
function sourceRows(run, tallies) {
  const file = tallies[0]?.instruction.file;
  const source = run.sources.find((one) => one.file === file);
  if (!source || tallies.some(({ instruction }) => instruction.file !== file)) return [];
  const byLine = Map.groupBy(tallies, ({ instruction }) => instruction.line ?? 0);
  const rows = [];
  for (
    let line = Math.min(...byLine.keys()), last = Math.max(...byLine.keys());
    line <= last;
    line++
  ) {
    const text = source.lines[line - 1] ?? null;
    const own = byLine.get(line) ?? [];
    if (text === null && source.lines[line - 2] === null) continue;
    rows.push({
      place: text === null ? "" : String(line),
      text: text ?? "⋯",
      runs: Math.max(0, ...own.map(({ runs }) => runs)),
      cycles: own.reduce((sum, { cycles }) => sum + cycles, 0),
      here: own.reduce((sum, { here }) => sum + here, 0),
      isWait: own.some(({ isWait }) => isWait),
    });
  }
  return rows;
}

/** @param {Replay} replay @param {ListedRow[]} rows @param {string} heading */
function listingTable({ run, map }, rows, heading) {
  const ranHere = rows.some(({ here }) => here);
  /** @param {ListedRow} row */
  const heat = (row) => (ranHere ? row.here : row.cycles);
  const hottest = rows.reduce((most, row) => Math.max(most, heat(row)), 1);
  /** @param {number} number */
  const figure = (number) => (number ? grouped(number) : "");
  const cells = rows.map((row) => [
    row.isWait && !row.runs ? "wait" : figure(row.runs),
    figure(row.cycles),
    figure(row.here),
    meter(heat(row) / hottest),
    make("span", "dim", row.place),
    row.text,
  ]);
  const here =
    map.frame === null ? `field ${map.field}` : frameName(run.result, map.frame).toLowerCase();
  return table(["runs", "cycles", `in ${here}`, "", "", heading], cells, "nnnmnc");
}

/** @param {Replay} replay @param {number} routine */
export function makeListing(replay, routine) {
  const { result, sampled_cycles } = replay.run;
  const tallies = tallyInstructions(replay, routine);
  const isWhole = sampled_cycles === result.cycles;
  const cure = make("code", "", `--function ${result.functions[routine].name}`);
  const sample = `${grouped(sampled_cycles / result.cycles_per_field)} fields from across the run`;
  if (!tallies.length)
    return make(
      "p",
      "dim",
      "None of its own instructions ran in a mapped frame, or in the sample. ",
      cure,
      " lists it.",
    );
  const source = sourceRows(replay.run, tallies);
  const forms = [
    ...(source.length
      ? [{ name: "Source", rows: source, heading: tallies[0].instruction.file ?? "" }]
      : []),
    { name: "Instructions", rows: instructionRows(tallies), heading: "" },
  ];
  const body = scroller();
  const show = (/** @type {number} */ index) => {
    choose(tabs, index);
    fill(body, listingTable(replay, forms[index].rows, forms[index].heading));
  };
  const tabs = forms.map(({ name }, index) => button("chip", () => show(index), name));
  show(0);
  const scope = isWhole
    ? make("p", "dim", "Runs and cycles are of the whole run.")
    : make("p", "dim", `Runs and cycles are of a sample: ${sample}. `, cure, " counts them all.");
  return make("div", "listing", make("div", "chips", ...tabs), body, scope);
}
