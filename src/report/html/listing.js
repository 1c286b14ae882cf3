// A function's source or instructions, with the cycles of each line.
import { button, choose, fill, make, meter, scroller, table } from "./dom.js";
import { addressOf, grouped, inlinedOf, ownLineOf } from "./words.js";

/** @import { Replay } from "./replay.js" */
/** @typedef {{ counts: number[], isWait: boolean }} Tally runs and cycles: here, then in the run */
/** @typedef {Tally & { place: string, text: string }} ListedRow */
/** @typedef {Tally & { instruction: Counted & { label?: string | null } }} Tallied */

/**
 * The function's instructions in order, with the forms of a rewritten one put together.
 * @param {Replay} replay
 * @param {number} routine
 * @param {Counted[] | undefined} whole its counts over the whole run, to use in place of the sample
 */
function tallyInstructions({ run, steps }, routine, whole) {
  const [first, end] = run.extents[routine];
  /** @type {Map<string, Tallied>} */
  const tallies = new Map();
  /** @param {Counted} instruction @param {number} column @param {number} runs @param {number} cycles */
  const add = (instruction, column, runs, cycles) => {
    const key = addressOf(instruction);
    const tally = tallies.get(key) ?? {
      instruction,
      counts: [0, 0, 0, 0],
      isWait: instruction.wait,
    };
    tally.counts[column] += runs;
    tally.counts[column + 1] += cycles;
    tallies.set(key, tally);
  };
  /** @param {Instruction} instruction */
  const isOwn = ({ location }) => location >= first && location < end;
  steps.instruction.forEach((index, step) => {
    if (isOwn(run.instructions[index])) add(run.instructions[index], 0, 1, steps.cycles[step]);
  });
  for (const instruction of whole ?? run.instructions.filter(isOwn))
    add(instruction, 2, instruction.count, instruction.cycles);
  return [...tallies].sort((a, b) => (a[0] < b[0] ? -1 : 1)).map(([, tally]) => tally);
}

/** @param {Tallied[]} tallies @returns {ListedRow[]} */
const instructionRows = (tallies) =>
  tallies.map(({ instruction, ...tally }) => ({
    ...tally,
    place: addressOf(instruction),
    text: [instruction.instruction, instruction.label, inlinedOf(instruction)]
      .filter(Boolean)
      .join("   ; "),
  }));

/** A line ran as often as its most frequent instruction. @param {Tallied[]} own */
const together = (own) => ({
  counts: [0, 1, 2, 3].map((column) =>
    own.reduce(
      (all, { counts }) => (column % 2 ? all + counts[column] : Math.max(all, counts[column])),
      0,
    ),
  ),
  isWait: own.some(({ isWait }) => isWait),
});

/**
 * None unless the source of every instruction is at hand.
 * @param {Run} run
 * @param {Tallied[]} tallies
 * @returns {ListedRow[]}
 */
function sourceRows(run, tallies) {
  const file = tallies[0] && ownLineOf(tallies[0].instruction).file;
  const source = run.sources.find((one) => one.file === file);
  if (!source || tallies.some(({ instruction }) => ownLineOf(instruction).file !== file)) return [];
  const byLine = Map.groupBy(tallies, ({ instruction }) => ownLineOf(instruction).line ?? 0);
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
      ...together(own),
    });
  }
  return rows;
}

/**
 * Each with what is inlined in it, costliest first. How often one was entered is not known.
 * @param {Tallied[]} tallies
 * @returns {ListedRow[]}
 */
function inlinedRows(tallies) {
  const pairs = tallies.flatMap((tally) =>
    [...new Set(tally.instruction.inlined?.map((call) => call.function))].map((name) => ({
      name,
      tally,
    })),
  );
  return [...Map.groupBy(pairs, ({ name }) => name)]
    .map(([text, own]) => {
      const { counts } = together(own.map(({ tally }) => tally));
      return { place: "", text, counts: [0, counts[1], 0, counts[3]], isWait: false };
    })
    .sort((a, b) => b.counts[1] - a.counts[1] || b.counts[3] - a.counts[3]);
}

/**
 * @param {Replay} replay
 * @param {ListedRow[]} rows
 * @param {string} heading
 * @param {string} scope of the second pair of figures
 */
function listingTable({ map }, rows, heading, scope) {
  const here = map.frame === null ? `field ${map.field}` : `#${map.frame}`;
  const headings = ["runs", `cycles in ${here}`, "runs", `in ${scope}`];
  const columns = [0, 1, 2, 3].filter((column) => rows.some(({ counts }) => counts[column]));
  const metered = columns.find((column) => column % 2) ?? 1;
  const hottest = rows.reduce((most, { counts }) => Math.max(most, counts[metered]), 1);
  const cells = rows.map(({ counts, isWait, place, text }) => [
    ...columns.map((column) =>
      counts[column] ? grouped(counts[column]) : isWait && column === 2 && "wait",
    ),
    meter(counts[metered] / hottest),
    make("span", "dim", place),
    text,
  ]);
  const names = [...columns.map((column) => headings[column]), "", "", heading];
  return table(names, cells, `${columns.map((column) => (column % 2 ? "n" : "w")).join("")}mwc`);
}

/** @param {Replay} replay @param {number} routine */
export function makeListing(replay, routine) {
  const { result, sampled_cycles } = replay.run;
  const whole = result.listings.find((listing) => listing.function === routine)?.instructions;
  const tallies = tallyInstructions(replay, routine, whole);
  const isWhole = whole || sampled_cycles === result.cycles;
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
  const inlined = inlinedRows(tallies);
  const forms = [
    ...(source.length
      ? [{ name: "Source", rows: source, heading: ownLineOf(tallies[0].instruction).file ?? "" }]
      : []),
    { name: "Instructions", rows: instructionRows(tallies), heading: "" },
    ...(inlined.length ? [{ name: "Inlined", rows: inlined, heading: "" }] : []),
  ];
  const body = scroller();
  const show = (/** @type {number} */ index) => {
    choose(tabs, index);
    fill(
      body,
      listingTable(
        replay,
        forms[index].rows,
        forms[index].heading,
        isWhole ? "whole run" : "sample",
      ),
    );
  };
  const tabs = forms.map(({ name }, index) => button("chip", () => show(index), name));
  show(0);
  const scope =
    !isWhole && make("p", "dim", `The sample is ${sample}. `, cure, " counts the whole run.");
  return make("div", "listing", make("div", "chips", ...tabs), body, scope);
}
