// Findings, and the run's smaller tables.
import { batches, button, card, make, scroller, table } from "./dom.js";
import { counted, grouped, placeOf, share } from "./words.js";

/** @param {NonNullable<Finding["gap"]>} gap */
const describeGap = ({ measured, needed, units, price }) =>
  `Gap ${measured}, needs ${needed} · units that fail: ${units} · ` +
  `${measured < needed ? "the cure costs" : "to be won:"} up to ${counted(price, "cycle")} a frame`;

/** @param {Finding} finding @param {Child} link @param {boolean} hasLines */
export function makeFinding(finding, link, hasLines) {
  const { beam, gap } = finding;
  const moment = hasLines ? `line ${beam.line}` : `cycle ${grouped(beam.cycle)}`;
  const count = finding.count === 1 ? "once, in" : `${counted(finding.count, "time")}, first in`;
  const callers = finding.stack.length > 1 && ` from ${finding.stack.slice(1).join(" ← ")}`;
  return make(
    "article",
    `finding ${finding.severity}`,
    make(
      "header",
      "",
      make("span", "severity", finding.severity),
      make("b", "", finding.rule),
      make("code", "", placeOf(finding)),
      make("span", "dim", `${count} field ${grouped(finding.field)}, ${moment}`),
      link,
    ),
    make("p", "", `${finding.what} ${finding.cure}`),
    gap && make("p", "", describeGap(gap)),
    make("p", "dim", make("code", "", finding.instruction), callers),
  );
}

/** @param {Run} run @param {Links} links */
export function makeFindingCard({ result, places, display }, links) {
  const { findings, unlisted_findings: unlisted } = result;
  /** @param {number} index */
  const show = (index) => {
    const { map, frame } = places[index];
    const text = map !== null ? "Show on the map" : frame !== null && `Frame #${frame}`;
    const link = text && button("", () => links.finding(index), text);
    return makeFinding(findings[index], link, display.raster !== null);
  };
  const all = [...findings.keys()];
  const notes = all.filter((index) => findings[index].severity === "note");
  return card(
    "findings",
    "Findings",
    notes.length === all.length &&
      make("p", "dim", notes.length ? "No errors or warnings." : "No findings."),
    batches(all.slice(0, all.length - notes.length), show),
    notes.length > 0 &&
      make("details", "", make("summary", "", counted(notes.length, "note")), batches(notes, show)),
    unlisted > 0 &&
      make("p", "dim", `Past the limit, ${counted(unlisted, "fault")} went unlisted.`),
  );
}

/** @param {Spread} percent */
export const spreadCells = ({ median, p99, max }) =>
  [median, p99, max].map((part) => share(part, 100));

/** @param {Result} result */
export function makeSectionCard({ sections }) {
  const headings = [
    "Section",
    "from field",
    "frames",
    "late",
    "dropped",
    "typical",
    "p99",
    "worst",
  ];
  const rows = sections.map(({ name, field, count, late, dropped, percent, worst_frame }) => [
    name,
    ...[field, count, late, dropped].map(grouped),
    ...spreadCells(percent).map((cell) => worst_frame !== null && cell),
  ]);
  return (
    rows.length > 0 && card("sections", "Sections", scroller(table(headings, rows, "tnnnnnnn")))
  );
}

/** @param {Result} result */
export function makeInterruptCard({ interrupts }) {
  const headings = ["Source", "handler", "line", "count", "latency", "jitter", "cost", "worst"];
  const rows = interrupts.map((row) => [
    row.source,
    row.handler,
    row.line === row.last_line ? String(row.line ?? "") : `${row.line}–${row.last_line}`,
    ...[row.count, row.latency.median, row.jitter, row.cost.median, row.cost.max].map(grouped),
  ]);
  return (
    rows.length > 0 &&
    card("interrupts", "Interrupts, in cycles", scroller(table(headings, rows, "tcnnnnnn")))
  );
}
