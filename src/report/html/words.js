// Figures and places, as the summary writes them.

/** @param {number} number */
export const grouped = (number) => Math.round(number).toLocaleString("en-US");

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

/**
 * To the nearest percent, but never rounded onto 0 or 100.
 * @param {number} part
 * @param {number} whole
 */
export function share(part, whole) {
  const percent = whole ? Math.round((part * 100) / whole) : 0;
  if (percent === 100 && part !== whole) return part > whole ? "101%" : "99%";
  return part && !percent ? "<1%" : `${percent}%`;
}

/** A frame's cost, which is first rounded up to a hundredth of a percent.
 * @param {number} cost @param {number} budget */
export const loadShare = (cost, budget) => share(Math.ceil((cost * 10000) / budget), 10000);

/** @param {number} rise @param {(size: number) => string} format */
export const signed = (rise, format) => (rise < 0 ? "−" : "+") + format(Math.abs(rise));

/** @param {number} number @param {number} digits */
export const hex = (number, digits) => number.toString(16).toUpperCase().padStart(digits, "0");

/** @param {Where} where */
export const addressOf = (where) =>
  where.address > 0xffff ? hex(where.address, 8) : `${hex(where.bank, 2)}:${hex(where.address, 4)}`;

/** Its line in the function that holds it: for inlined code, that of the call. @param {Where} where */
export const ownLineOf = (where) => where.inlined?.at(-1) ?? where;

/** @param {Where} where */
export const inlinedOf = (where) => (where.inlined ?? []).map((call) => call.function).join(" ← ");

/** @param {Where} where */
function sourceOf(where) {
  const { file, line } = ownLineOf(where);
  const inlined = ` in ${inlinedOf(where)}, inlined${file ? ` at ${file}:${line}` : ""}`;
  return `${where.file}:${where.line}${where.inlined ? inlined : ""}`;
}

/** @param {Where} where */
export const placeOf = (where) =>
  (where.symbol ?? addressOf(where)) + (where.file ? ` (${sourceOf(where)})` : "");

/** @param {Result} result @param {number} cycles */
export const secondsOf = (result, cycles) => `${(cycles / result.clock_hz).toFixed(1)} s`;

/** What the run is measured by. @param {Result} result */
export const unitOf = (result) => (result.pacing.found ? "frame" : "field");

/** @param {Result} result @param {number} frame */
export const frameName = (result, frame) => `${result.pacing.found ? "Frame" : "Field"} #${frame}`;

/** @param {Result} result @param {number} index */
export function pathName(result, index) {
  const path = result.paths[index];
  if (path.kind === "call") return result.functions[path.function].name;
  return path.name ?? `(${path.kind})`;
}

/** @param {Worst} worst @param {number} budget its frame's */
export function culpritOf(worst, budget) {
  const excess = share(worst.excess, budget);
  return `${worst.culprit} ${worst.usual ? `${excess}, as usual` : `+${excess}`}`;
}
