// The beam map of a machine with no raster: each stroke in the colour of the function that ran
// while it was drawn. Moves are dashed, and a stroke that some units would get wrong has a halo.
import { block, clamp, explore, makeChart } from "./chart.js";
import { make, showTip } from "./dom.js";
import { tube } from "./raster.js";
import { colourOfPath, describeMoment, otherColour } from "./replay.js";
import { lastUpTo } from "./unpack.js";

/** @import { Pen } from "./chart.js" */
/** @import { View } from "./raster.js" */
/** @import { Replay, Strokes } from "./replay.js" */

const partsOfPixel = 16;
const unsafeColour = "#ff3b30";
const overlayColours = ["#8bea00", "#ff5cf4"];

/** The ends of each lit stroke of the frame. @param {Strokes} strokes */
const litEnds = ({ cycle, lit, fromX, fromY, toX, toY }) =>
  [...cycle.keys()]
    .filter((i) => cycle[i] >= 0 && lit[i])
    .map((i) => [fromX[i], fromY[i], toX[i], toY[i]]);

/** What can be switched on and off: each one's name, text and colour. @param {Replay} replay */
export function strokeLayers({ strokes, overlays }) {
  const own = String(litEnds(strokes));
  return [
    ["moves", "┄ Moves"],
    ["unsafe", "Unsafe", unsafeColour],
    ...overlays.map(({ model, strokes: other }, i) => [
      model,
      `${model}: ${String(litEnds(other)) === own ? "the same" : "differs"}`,
      overlayColours[i % overlayColours.length],
    ]),
  ];
}

export class StrokePanel {
  /** @param {Replay} replay @param {View} view */
  constructor(replay, view) {
    const { strokes, map, run } = replay;
    this.replay = replay;
    this.view = view;
    this.shown = [...strokes.cycle.keys()].filter(
      (i) => strokes.cycle[i] >= 0 && strokes.cycle[i] < map.cycles,
    );
    this.scale = 1;
    const name = "Beam map. Arrows move from stroke to stroke; Enter opens the function.";
    this.chart = makeChart("beam", name, (...size) => this.draw(...size));
    this.element = make("div", "panel", this.chart.canvas);
    this.element.style.setProperty("--aspect", String(run.display.width / run.display.height));
    /** @param {number} step */
    const move = (step) => () => {
      const at = this.shown.indexOf(lastUpTo(strokes.cycle, view.moment ?? -1));
      const stroke = this.shown[clamp(at + step, 0, this.shown.length - 1)];
      if (stroke !== undefined) this.describe(strokes.cycle[stroke]);
    };
    const open = () => view.moment === null || view.open(view.moment);
    explore(this.chart, {
      point: (x, y) => this.point(x / this.scale, y / this.scale),
      leave: () => view.pointAt(null),
      keys: { ArrowLeft: move(-1), ArrowRight: move(1), Enter: open },
    });
    this.chart.canvas.ondblclick = open;
  }

  holds() {
    return true;
  }

  /** @param {number} stroke @param {number} part of the way along it */
  along(stroke, part) {
    const { fromX, fromY, toX, toY } = this.replay.strokes;
    return {
      x: fromX[stroke] + (toX[stroke] - fromX[stroke]) * part,
      y: fromY[stroke] + (toY[stroke] - fromY[stroke]) * part,
    };
  }

  /** @param {number} moment */
  pointOf(moment) {
    const { cycle, cycles } = this.replay.strokes;
    const stroke = Math.max(lastUpTo(cycle, moment), 0);
    const { x, y } = this.along(
      stroke,
      clamp((moment - cycle[stroke]) / (cycles[stroke] || 1), 0, 1),
    );
    return { x: x * this.scale, y: y * this.scale };
  }

  /** Finds the nearest point of any stroke. @param {number} x @param {number} y */
  point(x, y) {
    const { cycle, cycles } = this.replay.strokes;
    let nearest = { distance: Infinity, moment: 0 };
    for (const stroke of this.shown) {
      const [from, to] = [this.along(stroke, 0), this.along(stroke, 1)];
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const part = clamp(((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
      const distance = Math.hypot(from.x + dx * part - x, from.y + dy * part - y);
      if (distance < nearest.distance)
        nearest = { distance, moment: cycle[stroke] + Math.floor(part * cycles[stroke]) };
    }
    if (this.shown.length) this.describe(nearest.moment);
  }

  /** @param {number} moment */
  describe(moment) {
    const { x, y } = this.pointOf(moment);
    this.view.pointAt(moment);
    showTip(this.chart.canvas, x, y, ...describeMoment(this.replay, moment, 4));
  }

  /** @param {Pen} pen @param {number} width @param {number} height */
  draw(pen, width, height) {
    const { replay, view } = this;
    const { strokes, slices, run } = replay;
    this.scale = Math.min(width / run.display.width, height / run.display.height) / partsOfPixel;
    block(pen, tube.back, 0, 0, width, height);
    /** @param {number[]} ends */
    const line = ([fromX, fromY, toX, toY]) => {
      pen.beginPath();
      pen.moveTo(fromX * this.scale, fromY * this.scale);
      pen.lineTo(toX * this.scale + 0.01, toY * this.scale);
      pen.stroke();
    };
    /** @param {number} i */
    const trace = (i) => {
      pen.setLineDash(strokes.lit[i] ? [] : [3, 5]);
      line([strokes.fromX[i], strokes.fromY[i], strokes.toX[i], strokes.toY[i]]);
    };
    const shown = this.shown.filter((stroke) => strokes.lit[stroke] || view.layers.moves);
    pen.save();
    pen.lineCap = "round";
    [pen.strokeStyle, pen.globalAlpha] = [unsafeColour, 0.45];
    for (const stroke of shown.filter((one) => strokes.unsafe[one] && view.layers.unsafe)) {
      pen.lineWidth = strokes.lit[stroke] ? 5 : 1.5;
      trace(stroke);
    }
    for (const stroke of shown) {
      const slice = lastUpTo(slices.start, strokes.cycle[stroke]);
      const path = slices.path[slice];
      const isPicked = view.routine === null || view.routine === run.result.paths[path].function;
      pen.strokeStyle = view.layers.functions ? colourOfPath(replay, path) : otherColour;
      pen.globalAlpha = isPicked ? 1 : 0.15;
      pen.lineWidth = strokes.lit[stroke] ? 2 : 0.5;
      trace(stroke);
    }
    pen.setLineDash([]);
    [pen.globalAlpha, pen.lineWidth] = [1, 1];
    replay.overlays.forEach(({ model, strokes: other }, i) => {
      pen.strokeStyle = overlayColours[i % overlayColours.length];
      if (view.layers[model]) litEnds(other).forEach(line);
    });
    pen.restore();
    [pen.strokeStyle, pen.globalAlpha, pen.lineWidth] = [tube.mark, 1, 2];
    const faults = view.layers.findings ? replay.findings.map(({ cycle }) => cycle) : [];
    for (const moment of [...faults, view.moment]) {
      if (moment === null) continue;
      const { x, y } = this.pointOf(moment);
      pen.strokeRect(x - 5, y - 5, 10, 10);
    }
  }
}
