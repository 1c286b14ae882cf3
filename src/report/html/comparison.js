// Two builds: their figures, the functions that changed, and the findings that came and went.
import { batches, card, make, meter, scroller, table } from "./dom.js";
import { makeFinding } from "./findings.js";
import { makeLines } from "./verdict.js";
import { counted, grouped, share, signed } from "./words.js";

/** @param {number} rise @param {(size: number) => string} format */
const changeCell = (rise, format) =>
  rise !== 0 && make("b", rise > 0 ? "bad" : "good", signed(rise, format));

/** @param {Pair} pair */
function figureTable({ figures, budgets }) {
  const rows = figures.map(({ name, is_cost, sides: [before, after] }) => [
    name,
    ...[before, after].map(
      (figure, i) => grouped(figure) + (is_cost ? ` · ${share(figure, budgets[i])}` : ""),
    ),
    changeCell(after - before, (size) =>
      is_cost && before ? `${((size * 100) / before).toFixed(1)}%` : grouped(size),
    ),
  ]);
  return scroller(table(["Frames", "before", "after", "change"], rows, "tnnn"));
}

/** @param {Pair} pair */
function changeTable({ changes, budgets }) {
  /** @param {Pair["changes"][0]} change */
  const riseOf = ({ sides }) => (sides[1]?.cycles ?? 0) - (sides[0]?.cycles ?? 0);
  const changed = changes.filter((change) => Math.abs(riseOf(change)) >= 0.5);
  if (!changed.length) return make("p", "dim", "No function's cost has changed.");
  const rows = changed.map((change) => [
    make("span", "", change.name, change.caller && make("span", "dim", ` from ${change.caller}`)),
    ...change.sides.map((side) => (side ? grouped(side.cycles) : "–")),
    changeCell(riseOf(change), grouped),
    meter(Math.abs(riseOf(change) / riseOf(changed[0])), riseOf(change) > 0 ? "rise" : "fall"),
    change.sides.map((side, i) => share(side?.worst ?? 0, budgets[i])).join(" → "),
  ]);
  const headings = [
    "Own cycles in a mean frame",
    "before",
    "after",
    "change",
    "",
    "worst, with calls",
  ];
  return scroller(table(headings, rows, "cnnnmn"));
}

/** @param {string} title @param {Finding[]} findings @param {boolean} hasLines */
function findingList(title, findings, hasLines) {
  const shown = findings.filter(({ severity }) => severity !== "note");
  if (!shown.length) return null;
  const list = batches(shown, (finding) => makeFinding(finding, null, hasLines));
  return make("div", "", make("h4", "", `${title}: ${counted(shown.length, "finding")}`), list);
}

/** @param {Pair} pair */
export function makeComparison(pair) {
  const lists = [
    findingList("New", pair.added, pair.has_lines),
    findingList("Gone", pair.gone, pair.has_lines),
  ];
  return make(
    "section",
    "comparison",
    ...makeLines(pair.verdict),
    card(
      "",
      "What changed",
      make("div", "split", figureTable(pair), changeTable(pair)),
      ...lists,
      !lists.some(Boolean) && make("p", "dim", "No error or warning is new or gone."),
    ),
  );
}
