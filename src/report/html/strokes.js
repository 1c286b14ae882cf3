// The beam map of a machine with no raster: each stroke in the colour of the function that ran
// while it was drawn.
import { block, clamp, explore, makeChart } from "./chart.js";
import { make, showTip } from "./dom.js";
import { paintOf, tube } from "./raster.js";
import { describeMoment, otherColour } from "./replay.js";
import { lastUpTo } from "./unpack.js";

/** @import { Pen } from "./chart.js" */
/** @import { View } from "./raster.js" */
/** @import { Replay } from "./replay.js" */

const partsOfPixel = 16;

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
    for (const stroke of this.shown) {
      const paint = paintOf(replay, view, lastUpTo(slices.start, strokes.cycle[stroke]));
      [pen.strokeStyle, pen.globalAlpha] = paint ?? [otherColour, 1];
      pen.lineWidth = strokes.lit[stroke] ? 2 : 0.5;
      pen.beginPath();
      for (const { x, y } of [this.along(stroke, 0), this.along(stroke, 1)])
        pen.lineTo(x * this.scale, y * this.scale);
      pen.stroke();
    }
    [pen.strokeStyle, pen.globalAlpha, pen.lineWidth] = [tube.mark, 1, 2];
    const faults = view.layers.findings ? replay.findings.map(({ cycle }) => cycle) : [];
    for (const moment of [...faults, view.moment]) {
      if (moment === null) continue;
      const { x, y } = this.pointOf(moment);
      pen.strokeRect(x - 5, y - 5, 10, 10);
    }
  }
}
