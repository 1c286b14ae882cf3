// A frame's calls in time, on an axis of raster lines, and how they differ from a typical frame's.
import { Axis, block, clamp, explore, ink, label, makeChart, roundStep, wrap } from "./chart.js";
import { button, hideTip, make, meter, scroller, showTip, table } from "./dom.js";
import { Kind, beamAt, colourOfPath } from "./replay.js";
import { lastUpTo } from "./unpack.js";
import { counted, grouped, pathName, share, signed, unitOf } from "./words.js";

/** @import { Pen } from "./chart.js" */
/** @import { View } from "./raster.js" */
/** @import { Replay } from "./replay.js" */
/** @typedef {{ path: number, from: number, to: number, isIdle: boolean }} Call */

const flame = { top: 22, row: 20, deepest: 24 };

/** A row of calls for each depth. @param {Replay} replay */
function stackCalls({ flames, slices, run }) {
  /** @type {Call[][]} */
  const rows = [];
  /** @type {Call[]} */
  const open = [];
  flames.path.forEach((path, i) => {
    const cycle = flames.cycle[i];
    if (path < 0) {
      open[open.length - 1].to = cycle;
      open.pop();
      return;
    }
    const isCall = run.result.paths[path].kind === "call";
    const isIdle = !isCall && slices.kind[lastUpTo(slices.start, cycle)] === Kind.idle;
    const call = { path, from: cycle, to: cycle, isIdle };
    (rows[open.length] ??= []).push(call);
    open.push(call);
  });
  return rows.slice(0, flame.deepest);
}

export class FlameChart {
  /** @param {Replay} replay @param {View} view @param {Links} links */
  constructor(replay, view, links) {
    this.replay = replay;
    this.view = view;
    this.rows = stackCalls(replay);
    this.axis = new Axis(replay.map.cycles, 40, 0);
    this.depth = 0;
    const name =
      "Flame chart. Arrows move from call to call, + and - zoom, Enter opens the function.";
    this.chart = makeChart("flames", name, (...size) => this.draw(...size));
    this.chart.canvas.style.height = `${flame.top + this.rows.length * flame.row + 2}px`;
    const open = () => {
      const call = this.callAt(view.moment ?? 0);
      if (call) links.routine(replay.run.result.paths[call.path].function);
    };
    /** @param {number} across @param {number} down */
    const move = (across, down) => () => {
      const moment = view.moment ?? 0;
      this.depth = clamp(this.depth + down, 0, this.rows.length - 1);
      const row = this.rows[this.depth];
      const at = row.findLastIndex((call) => call.from <= moment);
      const next =
        !across && this.callAt(moment) ? moment : row[clamp(at + across, 0, row.length - 1)].from;
      this.axis.reveal(next);
      this.describe(next);
    };
    explore(this.chart, {
      point: (x, y) => {
        this.depth = Math.floor((y - flame.top) / flame.row);
        this.describe(clamp(Math.floor(this.axis.valueAt(x)), 0, replay.map.cycles - 1));
      },
      leave: () => view.pointAt(null),
      keys: {
        ArrowLeft: move(-1, 0),
        ArrowRight: move(1, 0),
        ArrowUp: move(0, -1),
        ArrowDown: move(0, 1),
        Enter: open,
      },
    });
    this.chart.canvas.ondblclick = open;
    this.zoom = this.axis.control(this.chart, () => view.moment ?? this.axis.from);
  }

  /** @param {number} moment */
  callAt(moment) {
    return this.rows[this.depth]?.find((call) => call.from <= moment && moment < call.to);
  }

  /** @param {number} moment */
  describe(moment) {
    const { replay } = this;
    const call = this.callAt(moment);
    this.view.pointAt(moment);
    if (!call) return hideTip();
    const cycles = call.to - call.from;
    const [first, last] = [call.from, call.to - 1].map((end) => beamAt(replay, end).line);
    showTip(
      this.chart.canvas,
      this.axis.x(moment),
      flame.top + (this.depth + 0.5) * flame.row,
      make("b", "", pathName(replay.run.result, call.path) + (call.isIdle ? " · idle" : "")),
      `${counted(cycles, "cycle")}, ${share(cycles, replay.budget)} of budget`,
      replay.run.display.raster && `lines ${first} to ${last}`,
    );
  }

  /** @param {Pen} pen @param {number} width @param {number} height */
  draw(pen, width, height) {
    const { axis, replay, view } = this;
    const [idle, dim] = [ink("pause"), ink("dim")];
    axis.width = width;
    this.drawRuler(pen, height);
    this.rows.forEach((row, depth) => {
      const y = flame.top + depth * flame.row;
      for (const call of row) {
        const x = Math.max(axis.x(call.from), 0);
        const length = Math.min(axis.x(call.to), width) - x;
        if (length <= 0) continue;
        const routine = replay.run.result.paths[call.path].function;
        pen.globalAlpha = view.routine === null || view.routine === routine ? 1 : 0.25;
        const colour = call.isIdle ? idle : colourOfPath(replay, call.path);
        block(pen, colour, x, y, length > 3 ? length - 1 : Math.max(length, 0.5), flame.row - 1);
        if (length < 30) continue;
        const name = call.isIdle ? "idle" : pathName(replay.run.result, call.path);
        const room = Math.floor((length - 8) / 6.6);
        const text = name.length > room ? `${name.slice(0, room - 1)}…` : name;
        label(pen, text, x + 4, y + flame.row / 2, call.isIdle ? dim : "#0b0d10");
      }
    });
    pen.globalAlpha = 1;
    if (view.moment !== null)
      block(pen, ink("text"), axis.x(view.moment), flame.top - 4, 1, height);
  }

  /** @param {Pen} pen @param {number} height */
  drawRuler(pen, height) {
    const { axis } = this;
    const { run, map, budget, isLate } = this.replay;
    const unit = run.display.raster ? run.display.cycles_per_line : 1;
    const start = run.display.raster ? map.beam : 0;
    const units = run.display.raster ? run.result.cycles_per_field / unit : Infinity;
    const step = Math.max(roundStep((axis.span / unit / axis.width) * 44), 1);
    const end = axis.x(budget);
    for (
      let count = Math.ceil((start + axis.from) / unit);
      count * unit - start < axis.from + axis.span;
      count++
    ) {
      const number = units < Infinity ? wrap(count, units) : count;
      if (number % step || units - number < step * 0.6) continue;
      const x = Math.round(axis.x(count * unit - start));
      const isHidden = isLate && x > end && x <= end + 46;
      block(pen, ink(number ? "rule" : "faint"), x, isHidden ? flame.top : 4, 1, height);
      if (x < axis.width - 26 && (!isLate || x < end - 28 || x > end + 46))
        label(pen, grouped(number), x + 4, 10, ink("dim"));
    }
    if (!isLate) return;
    block(pen, ink("bad"), end, 2, 2, height);
    label(pen, "budget", end + 5, 10, ink("bad"));
  }
}

/**
 * The calls whose cost is furthest from the typical, each under its caller.
 * @param {Replay} replay
 * @param {Links} links
 */
export function makeDifference({ run, map, budget }, links) {
  const { paths } = run.result;
  /** @param {BeamMap["nodes"][0]} node */
  const size = (node) => Math.abs(node.cost - node.typical);
  const sorted = map.nodes.toSorted((a, b) => size(b) - size(a));
  const shown = new Set();
  for (const node of sorted.filter((one) => size(one) * 200 >= budget).slice(0, 10))
    for (let at = /** @type {number | null} */ (node.path); at !== null; at = paths[at].parent)
      shown.add(at);
  if (!shown.size)
    return make(
      "p",
      "dim",
      `No call differs from a typical ${unitOf(run.result)}'s by 0.5% of the budget.`,
    );
  const kept = sorted.filter((node) => shown.has(node.path));
  /** @param {number | null} parent @param {number} depth @returns {Child[][]} */
  const rowsUnder = (parent, depth) =>
    kept
      .filter((node) => paths[node.path].parent === parent)
      .flatMap((node) => {
        const rise = node.cost - node.typical;
        const show = () => links.routine(paths[node.path].function);
        const name = button("link", show, pathName(run.result, node.path));
        name.style.marginLeft = `${depth * 0.8}em`;
        const row = [
          name,
          node.calls ? grouped(node.calls) : "",
          share(node.typical, budget),
          share(node.cost, budget),
          make(
            "b",
            rise > 0 ? "bad" : "good",
            signed(rise, (cycles) => share(cycles, budget)),
          ),
          meter(size(node) / size(sorted[0]), rise > 0 ? "rise" : "fall"),
        ];
        return [row, ...rowsUnder(node.path, depth + 1)];
      });
  const headings = ["Call", "calls", "typical", "here", "change", ""];
  return scroller(table(headings, rowsUnder(null, 0), "cwnnnm"));
}
