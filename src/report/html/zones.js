// The zones that the program has named, with links to their calls and their worst frames.
import { button, card, scroller, table } from "./dom.js";
import { grouped, share } from "./words.js";

/** @param {Result} result @param {Links} links */
export function makeZoneCard({ zones, pacing, cycles_per_field }, links) {
  const budget = pacing.pace * cycles_per_field;
  const rows = zones.map(({ name, function: routine, entered, typical, worst, worst_frame }) => [
    button("link", () => links.routine(routine), name),
    grouped(entered),
    share(typical, budget),
    worst_frame === null
      ? "0%"
      : button("link", () => links.frame(worst_frame), share(worst, budget)),
  ]);
  const headings = ["Zone", "entered", "typical", "worst"];
  return rows.length > 0 && card("zones", "Zones", scroller(table(headings, rows, "cnnn")));
}
