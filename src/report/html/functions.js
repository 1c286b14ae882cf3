// Every function: a table to sort and search, and the chosen one's callers, callees and listing.
import { button, card, fill, make, scroller, table } from "./dom.js";
import { makeListing } from "./listing.js";
import { addressOf, grouped, share, unitOf } from "./words.js";

/** @import { Frames } from "./frames.js" */
/** @import { Replay } from "./replay.js" */

const functionsListed = 300;

/**
 * The calls into or out of a function, with their cost in frames, by the function at the other end.
 * @param {Result} result
 * @param {number} routine
 * @param {boolean} inward
 */
function tallyCalls({ paths }, routine, inward) {
  const totals = Float64Array.from(paths, (path) => path.frame_self);
  for (let i = paths.length - 1; i >= 0; i--) {
    const { parent } = paths[i];
    if (parent !== null) totals[parent] += totals[i];
  }
  /** @param {number} index */
  const otherEnd = (index) => {
    const { parent, kind, function: callee } = paths[index];
    if (parent === null || kind !== "call") return null;
    const [near, far] = inward
      ? [callee, paths[parent].function]
      : [paths[parent].function, callee];
    return near === routine ? far : null;
  };
  /** @type {Map<number, { calls: number, cycles: number }>} */
  const tallies = new Map();
  paths.forEach((path, index) => {
    const other = otherEnd(index);
    if (other === null) return;
    // In a recursion, the outermost call has the cycles of all.
    let above = path.parent;
    while (above !== null && otherEnd(above) !== other) above = paths[above].parent;
    const { calls, cycles } = tallies.get(other) ?? { calls: 0, cycles: 0 };
    tallies.set(other, {
      calls: calls + path.calls,
      cycles: cycles + (above === null ? totals[index] : 0),
    });
  });
  return [...tallies].sort((a, b) => b[1].cycles - a[1].cycles);
}

/** What the machine has counted of it. @param {Run} run @param {number} routine @param {number} frames */
function describeCounts({ result, uses }, routine, frames) {
  const parts = Object.keys(result.counts).flatMap((key, kind) => {
    const total = uses[routine].counts[kind];
    const each = result.functions[routine].counts?.[key]?.cycles_each;
    const mean = `${key.replaceAll("_", " ")} ${(total / frames).toFixed(1)}`;
    return total ? [mean + (each ? `, at ${each.toFixed(1)} cycles each` : "")] : [];
  });
  return parts.length > 0 && make("p", "dim", `A frame, with its calls: ${parts.join(" · ")}`);
}

/** @param {Run} run @param {Frames} frames @param {Links} links */
export function makeFunctionCard(run, frames, links) {
  const { result, uses } = run;
  const { functions } = result;
  const budget = result.pacing.pace * result.cycles_per_field;
  /** @param {number} cycles over the run */
  const mean = (cycles) => share(cycles, budget * frames.count);
  /** @param {number} i */
  const link = (i) => button("link", () => links.routine(i), functions[i].name);
  /** @param {number} i */
  const worstLink = (i) => {
    const element = button(
      "link",
      () => links.frame(uses[i].worst_frame),
      share(functions[i].worst, budget),
    );
    element.title = `in ${unitOf(result)} #${uses[i].worst_frame}`;
    return functions[i].worst ? element : "0%";
  };
  /** @type {{ name: string, key: (i: number) => number | string, cell: (i: number) => Child }[]} */
  const columns = [
    { name: "Function", key: (i) => functions[i].name.toLowerCase(), cell: link },
    { name: "self", key: (i) => -uses[i].frame_self, cell: (i) => mean(uses[i].frame_self) },
    {
      name: "typical",
      key: (i) => -functions[i].typical,
      cell: (i) => share(functions[i].typical, budget),
    },
    { name: "worst", key: (i) => -functions[i].worst, cell: worstLink },
    { name: "calls", key: (i) => -functions[i].calls, cell: (i) => grouped(functions[i].calls) },
  ];
  const order = { column: 1, direction: 1 };
  const list = scroller();
  const search = make("input", {
    type: "search",
    placeholder: "Search",
    ariaLabel: "Search the functions",
  });
  const sorters = columns.map(({ name }, column) => {
    const sort = () => {
      order.direction = order.column === column ? -order.direction : 1;
      order.column = column;
      showList();
      sorters[column].focus();
    };
    return button("link", sort, name);
  });
  const showList = () => {
    const { key } = columns[order.column];
    const found = [...functions.keys()]
      .filter((i) => functions[i].name.toLowerCase().includes(search.value.trim().toLowerCase()))
      .sort((a, b) => order.direction * (Number(key(a) > key(b)) - Number(key(a) < key(b))));
    const rows = found.slice(0, functionsListed).map((i) => columns.map(({ cell }) => cell(i)));
    const element = table(sorters, rows, "cnnnn");
    const rises = order.direction > 0 === !order.column;
    element.querySelectorAll("th")[order.column].ariaSort = rises ? "ascending" : "descending";
    const rest = found.length - rows.length;
    const remark = rest
      ? `and ${grouped(rest)} more; search for them`
      : !found.length && "No function has that name.";
    fill(list, element, remark && make("p", "dim", remark));
  };
  search.oninput = showList;
  showList();

  /** @param {number} routine @param {string} heading @param {boolean} inward */
  const callTable = (routine, heading, inward) => {
    const rows = tallyCalls(result, routine, inward).map(([other, { calls, cycles }]) => [
      link(other),
      grouped(calls),
      mean(cycles),
    ]);
    return rows.length > 0 && scroller(table([heading, "calls", "mean"], rows, "cnn"));
  };
  const detail = make("div", { className: "routine", tabIndex: -1 });
  const meaning =
    "Shares of the usual budget: self is the mean; typical and worst include what it calls.";
  const index = make("div", "index", search, list, make("p", "dim", meaning));
  return {
    element: card("functions", "Functions", make("div", "split", index, detail)),
    detail,
    /** @param {Replay} replay @param {number} routine */
    show(replay, routine) {
      const { name, file, line } = functions[routine];
      const address = addressOf(functions[routine]);
      const place = [address !== name && address, file && `${file}:${line}`]
        .filter(Boolean)
        .join(" · ");
      fill(
        detail,
        make("h3", "", name, " ", make("span", "dim", place)),
        describeCounts(run, routine, frames.count),
        make(
          "div",
          "calls",
          callTable(routine, "Called by", true),
          callTable(routine, "Calls", false),
        ),
        result.zones.some((zone) => zone.function === routine) &&
          make("p", "dim", "This is a zone. The listing is of all the function that holds it."),
        makeListing(replay, routine),
      );
    },
  };
}
