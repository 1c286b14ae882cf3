// What heads the page: the verdict, and the runs side by side.
import { Axis, block, ink, makeChart } from "./chart.js";
import { button, card, make, scroller, swatch, table } from "./dom.js";
import { spreadCells } from "./findings.js";
import { loadFrames, measuresOf } from "./frames.js";
import { eachBar } from "./timeline.js";
import { counted, grouped, share } from "./words.js";

/** @param {Line} line */
const makeLine = ({ ink: tone, head, rest }) =>
  make(
    "p",
    `line ${tone}-line`,
    make("strong", tone, head),
    make("span", "", rest.replace(/^ +/, " ")),
  );

/** The first line names what was run. @param {Line[]} lines */
export const makeLines = ([heading, ...lines]) => [
  make("h1", "", heading.head, make("span", "dim", heading.rest)),
  ...lines.map(makeLine),
];

/** @param {PageData} page @param {Run} run */
export function makeVerdict(page, { verdict, waits, result }) {
  const kinds = Object.keys(page.times).filter((kind) => result.time[kind]);
  const bar = kinds.map((kind) => {
    const part = swatch(`var(--${kind})`);
    part.style.flexGrow = String(result.time[kind] / result.cycles);
    return part;
  });
  const split = kinds.map(
    (kind) => `${page.times[kind]} ${share(result.time[kind], result.cycles)}`,
  );
  const pauses = [...Map.groupBy(result.pauses, ({ reason }) => reason)].map(
    ([reason, all]) =>
      `${page.pauses[reason]} ${counted(
        all.reduce((sum, { fields }) => sum + fields, 0),
        "field",
      )}`,
  );
  return make(
    "section",
    { id: "verdict" },
    ...makeLines(verdict),
    make(
      "p",
      "facts dim",
      make("span", "", make("span", "time", ...bar), split.join(" · ")),
      make("span", "", waits),
      result.pacing.pace > 1 && make("span", "", `pace: mostly ${result.pacing.pace}`),
      pauses.length > 0 && make("span", "", `pauses: ${pauses.join(", ")}`),
    ),
  );
}

/** Every run's is on one scale, with the budget at half its height. @param {Run} run */
async function makeTrend(run) {
  const frames = await loadFrames(run);
  const axis = new Axis(run.result.fields, 1, 0);
  return makeChart("trend", "The cost of every frame", (pen, width, height) => {
    const [late, fits] = [ink("bad"), ink("code")];
    axis.width = width;
    eachBar(frames, axis, (frame, x, wide) => {
      const load = frames.load[frame];
      block(pen, load > 1 ? late : fits, x, height, wide, (-load * height) / 2);
    });
    block(pen, ink("faint"), 0, height / 2, width, 1);
  }).canvas;
}

/** @param {Run} run */
export const hasFailed = ({ outcomes, verdict }) =>
  outcomes ? outcomes.some(({ passed }) => !passed) : verdict.some((line) => line.ink === "bad");

/** @param {PageData} page @param {(run: number) => void} open */
export async function makeRunTable(page, open) {
  const choices = page.runs.map((run, index) => {
    const mark = hasFailed(run)
      ? make("b", "bad", "✗ ")
      : run.result.pacing.found
        ? make("b", "good", "✓ ")
        : make("b", "doubtful", "? ");
    return button("chip", () => open(index), mark, run.label);
  });
  const trends = await Promise.all(page.runs.map(makeTrend));
  const rows = page.runs.map(({ result }, index) => [
    choices[index],
    ...[result.frames.count, result.frames.late, result.frames.dropped].map(grouped),
    ...spreadCells(measuresOf(result).percent),
    grouped(result.findings.filter(({ severity }) => severity === "error").length),
    trends[index],
  ]);
  const headings = ["", "frames", "late", "dropped", "typical", "p99", "worst", "errors", ""];
  const title = page.check ? "Scenarios" : page.pairs ? "Builds" : "Models";
  return { element: card("runs", title, scroller(table(headings, rows, "tnnnnnnnm"))), choices };
}

/** @param {Run} run @param {Links} links */
export function makeOutcomeCard({ outcomes, label: name }, links) {
  if (!outcomes) return null;
  const items = outcomes
    .toSorted((a, b) => Number(a.passed) - Number(b.passed))
    .map(({ passed, title, reason, frame, finding }) => {
      const show =
        finding !== null
          ? () => links.finding(finding)
          : frame !== null && (() => links.frame(frame));
      const head = make("b", passed ? "good" : "bad", `${passed ? "✓" : "✗"} ${title}`);
      return make("p", "outcome", head, `: ${reason} `, show && button("link", show, "Show"));
    });
  return card("limits", `Limits of ${name}`, ...items);
}
