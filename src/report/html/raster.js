// The beam map on a raster. A panel is one field's worth of the frame, from wherever the beam was
// when the frame began: it runs to the bottom, and on from the top.
import { block, clamp, explore, label, makeChart, penOf, wrap } from "./chart.js";
import { make, showTip } from "./dom.js";
import { Kind, describeMoment, otherColour, stolenColour } from "./replay.js";
import { lastUpTo } from "./unpack.js";

/** @import { Pen } from "./chart.js" */
/** @import { Replay } from "./replay.js" */

/**
 * What is shown, in all the panels of a frame.
 * @typedef {object} View
 * @property {Record<string, boolean>} layers
 * @property {number | null} routine the only function to colour, if there is one
 * @property {number | null} moment under the cursor
 * @property {(moment: number | null) => void} pointAt
 * @property {(moment: number) => void} open
 */

// The map is dark in both themes, as a screen is.
export const tube = { back: "#0e1116", blank: "#1b2029", text: "#9aa4b2", mark: "#ffffff" };
const gutter = { left: 38, top: 18, edge: 6 };
const faultColours = { error: "#ff5c5c", warning: "#ffc247", note: "#aab3c0" };

/**
 * The colour of a slice's cycles and its strength, or null if they are left clear.
 * @param {Replay} replay
 * @param {View} view
 * @param {number} slice
 * @returns {[string, number] | null}
 */
function paintOf({ run, slices, colours }, view, slice) {
  const path = run.result.paths[slices.path[slice]];
  const isIdle = slices.kind[slice] === Kind.idle;
  const isMuted = view.routine !== null && view.routine !== path.function;
  if (isIdle || !view.layers.functions) return null;
  const strength = isMuted ? 0.1 : slices.kind[slice] === Kind.deviceWait ? 0.55 : 1;
  return [colours.get(path.function) ?? otherColour, strength];
}

/**
 * A frame gets no panel for a field that it only idles into, or that its work touches by the jitter
 * of its wait.
 * @param {Replay} replay
 */
export function countPanels({ run, map, slices, findings }) {
  const field = run.result.cycles_per_field;
  const busy = slices.end[slices.kind.findLastIndex((kind) => kind !== Kind.idle)] ?? 0;
  const work = busy - run.display.cycles_per_line;
  const last = findings.reduce((latest, { cycle }) => Math.max(latest, (cycle ?? 0) + 1), work);
  return Math.max(Math.ceil(last / field), Math.round(map.cycles / field), 1);
}

export class RasterPanel {
  /** @param {Replay} replay @param {Raster} raster @param {View} view @param {number} pass */
  constructor(replay, raster, view, pass) {
    const { run, map } = replay;
    this.replay = replay;
    this.raster = raster;
    this.view = view;
    this.field = run.result.cycles_per_field;
    this.length = run.display.cycles_per_line;
    this.lines = Math.round(this.field / this.length);
    this.from = pass * this.field;
    this.to = Math.min(this.from + this.field, map.cycles);
    /** Where the frame starts, in cycles from the top left. */
    this.origin = wrap(map.beam - raster.first_line * this.length, this.field);
    this.scale = { x: 1, y: 1 };
    this.picture = this.composePicture();
    /** @type {{ key: string, image: HTMLCanvasElement } | undefined} */
    this.painted = undefined;
    const name = `Beam map, field ${pass + 1}. Arrows move by cycle and line; Enter opens the function.`;
    this.chart = makeChart("beam", name, (...size) => this.draw(...size));
    const aspect = (this.length * raster.cycle_width) / this.lines;
    this.element = make("div", "panel", this.chart.canvas);
    this.element.style.setProperty("--aspect", String(aspect));
    /** @param {number} step */
    const move = (step) => (/** @type {KeyboardEvent} */ event) => {
      const moment = this.holds(view.moment) ? (view.moment ?? 0) : this.from;
      this.describe(this.from + wrap(moment + step * (event.shiftKey ? 8 : 1), this.field));
    };
    const open = () => view.moment === null || view.open(view.moment);
    explore(this.chart, {
      point: (x, y) => this.describe(this.momentAt(x, y)),
      leave: () => view.pointAt(null),
      keys: {
        ArrowLeft: move(-1),
        ArrowRight: move(1),
        ArrowUp: move(-this.length),
        ArrowDown: move(this.length),
        Enter: open,
      },
    });
    this.chart.canvas.ondblclick = open;
  }

  /** @param {number | null} moment */
  holds(moment) {
    return moment !== null && moment >= this.from && moment < this.from + this.field;
  }

  /** The middle of a cycle, on the canvas. @param {number} moment */
  pointOf(moment) {
    const position = wrap(this.origin + moment, this.field);
    return {
      x: gutter.left + ((position % this.length) + 0.5) * this.scale.x,
      y: gutter.top + (Math.floor(position / this.length) + 0.5) * this.scale.y,
    };
  }

  /** @param {number} x @param {number} y */
  momentAt(x, y) {
    const cycle = clamp(Math.floor((x - gutter.left) / this.scale.x), 0, this.length - 1);
    const row = clamp(Math.floor((y - gutter.top) / this.scale.y), 0, this.lines - 1);
    return this.from + wrap(row * this.length + cycle - this.origin, this.field);
  }

  /** @param {number} moment */
  describe(moment) {
    const { x, y } = this.pointOf(moment);
    this.view.pointAt(moment);
    showTip(this.chart.canvas, x, y, ...describeMoment(this.replay, moment, 4 / this.scale.x));
  }

  /** Each row comes from the field in which the beam drew it. */
  composePicture() {
    const { raster, replay } = this;
    const { width, height } = replay.run.display;
    const ends = replay.map.pictures.map(({ end }) => end);
    const canvas = make("canvas", { width, height });
    for (let row = 0; row < height; row++) {
      const line = raster.picture_line + Math.floor((row * raster.picture_lines) / height);
      const position = line * this.length + raster.picture_cycle;
      const moment = this.from + wrap(position - replay.map.beam, this.field);
      const picture = replay.pictures[lastUpTo(ends, Math.min(moment, this.to - 1)) + 1];
      if (picture) penOf(canvas).putImageData(picture, 0, 0, 0, row, width, 1);
    }
    return canvas;
  }

  /** The slices that lie in this panel, cut to it.
   * @param {(slice: number, from: number, to: number) => void} visit */
  eachSlice(visit) {
    const { start, end } = this.replay.slices;
    for (let i = lastUpTo(start, this.from); start[i] < this.to; i++)
      visit(i, Math.max(start[i], this.from), Math.min(end[i], this.to));
  }

  /** A pixel for each cycle. */
  paintCycles() {
    const key = JSON.stringify([this.view.layers, this.view.routine]);
    if (this.painted?.key === key) return this.painted.image;
    const cycles = new ImageData(this.length, this.lines);
    /** @param {[string, number] | null} paint @param {number} from @param {number} to */
    const spread = (paint, from, to) => {
      if (!paint) return;
      const rgb = parseInt(paint[0].slice(1), 16);
      const pixel = Uint8Array.of(rgb >> 16, rgb >> 8, rgb, paint[1] * 255);
      for (let at = Math.max(from, this.from); at < Math.min(to, this.to); at++)
        cycles.data.set(pixel, ((this.origin + at) % this.field) * 4);
    };
    this.eachSlice((slice, from, to) => spread(paintOf(this.replay, this.view, slice), from, to));
    const { thefts, slices } = this.replay;
    const first = Math.max(lastUpTo(thefts.start, this.from), 0);
    for (let i = first; this.view.layers.stolen && thefts.start[i] < this.to; i++) {
      const start = thefts.start[i];
      const isFaint =
        slices.kind[lastUpTo(slices.start, start)] === Kind.idle || this.view.routine !== null;
      spread([stolenColour, isFaint ? 0.18 : 0.8], start, start + thefts.cycles[i]);
    }
    const image = make("canvas", { width: this.length, height: this.lines });
    penOf(image).putImageData(cycles, 0, 0);
    this.painted = { key, image };
    return image;
  }

  /** In cycles and lines. What runs past the end of a line comes back on the next.
   * @param {Pen} pen */
  drawPicture(pen) {
    const { picture_line, picture_lines, picture_cycle, picture_cycles, first_line } = this.raster;
    const top = wrap(picture_line - first_line, this.lines);
    for (const turn of [-1, 0, 1]) {
      const left = picture_cycle - turn * this.length;
      pen.drawImage(this.picture, left, top + turn, picture_cycles, picture_lines);
    }
  }

  /** @param {Pen} pen @param {number} width @param {number} height */
  draw(pen, width, height) {
    const { layers } = this.view;
    this.scale.x = (width - gutter.left - gutter.edge) / this.length;
    this.scale.y = (height - gutter.top - gutter.edge) / this.lines;
    block(pen, tube.back, 0, 0, width, height);
    pen.save();
    pen.translate(gutter.left, gutter.top);
    pen.scale(this.scale.x, this.scale.y);
    pen.beginPath();
    pen.rect(0, 0, this.length, this.lines);
    pen.clip();
    pen.imageSmoothingEnabled = this.scale.y * devicePixelRatio < 1;
    block(pen, tube.blank, 0, 0, this.length, this.lines);
    // The colours are full outside the picture, and over it they keep its light and shade.
    const cycles = this.paintCycles();
    pen.drawImage(cycles, 0, 0);
    if (layers.picture) {
      this.drawPicture(pen);
      pen.globalCompositeOperation = "color";
      pen.drawImage(cycles, 0, 0);
      pen.globalCompositeOperation = "source-over";
      pen.globalAlpha = 0.42;
      pen.drawImage(cycles, 0, 0);
    }
    pen.restore();
    this.drawRulers(pen, width);
    if (layers.writes) this.drawWrites(pen);
    if (layers.interrupts) this.drawInterrupts(pen);
    this.drawCursor(pen, width, height);
    if (layers.findings) this.drawFindings(pen, width);
  }

  /** @param {Pen} pen @param {number} width */
  drawRulers(pen, width) {
    const start = this.pointOf(this.from);
    const lineStep = this.scale.y < 1 ? 64 : 32;
    for (let line = 0; line < this.lines; line += lineStep) {
      const y = gutter.top + (wrap(line - this.raster.first_line, this.lines) + 0.5) * this.scale.y;
      if (Math.abs(y - start.y) > 11)
        label(pen, String(line), gutter.left - 10, y, tube.text, "right");
    }
    const cycleStep = 2 ** Math.ceil(Math.log2(50 / this.scale.x));
    for (let cycle = 0; cycle < this.length - cycleStep / 3; cycle += cycleStep)
      label(pen, String(cycle), gutter.left + cycle * this.scale.x, 9, tube.text);
    const top = start.y - this.scale.y / 2;
    label(pen, "start", gutter.left - 8, top + 1, tube.mark, "right");
    for (let x = gutter.left - 5; x < width - gutter.edge; x += 6)
      block(pen, tube.mark, x, top, 3, 1);
  }

  /** @param {Pen} pen */
  drawWrites(pen) {
    const { cycle } = this.replay.writes;
    const size = clamp(this.scale.y * 1.2, 0.6, 3);
    const points = [
      ...cycle.subarray(lastUpTo(cycle, this.from - 1) + 1, lastUpTo(cycle, this.to - 1) + 1),
    ];
    for (const [colour, side] of /** @type {const} */ ([
      ["#000000b0", size * 1.6],
      [tube.mark, size],
    ]))
      for (const { x, y } of points.map((moment) => this.pointOf(moment)))
        block(pen, colour, x - side / 2, y - side / 2, side, side);
  }

  /** A bar in the margin beside the lines of each handler, and an arrow where it starts.
   * @param {Pen} pen */
  drawInterrupts(pen) {
    const { slices, run } = this.replay;
    /** @param {number} path @returns {number} */
    const rootOf = (path) => {
      const { parent } = run.result.paths[path];
      return parent === null ? path : rootOf(parent);
    };
    pen.lineWidth = 1;
    pen.strokeStyle = "#000";
    this.eachSlice((slice, from, to) => {
      const root = rootOf(slices.path[slice]);
      if (!root) return;
      for (let at = from; at < to + this.length; at += this.length) {
        const { y } = this.pointOf(Math.min(at, to - 1));
        block(pen, tube.mark, gutter.left - 5, y - this.scale.y / 2, 3, this.scale.y + 0.5);
      }
      if (slices.path[slice] !== root || (slice && rootOf(slices.path[slice - 1]) === root)) return;
      const { x, y } = this.pointOf(from);
      const arrow = new Path2D(`M${x} ${y}l-7 -4v8z`);
      pen.fill(arrow);
      pen.stroke(arrow);
    });
  }

  /** @param {Pen} pen @param {number} width */
  drawFindings(pen, width) {
    /** @type {number[]} */
    const labelled = [];
    for (const { cycle, finding } of this.replay.findings) {
      if (cycle === null || !this.holds(cycle)) continue;
      const { x, y } = this.pointOf(cycle);
      const colour = faultColours[/** @type {keyof typeof faultColours} */ (finding.severity)];
      pen.beginPath();
      pen.arc(x, y, 7, 0, 2 * Math.PI);
      for (const [style, thickness] of /** @type {const} */ ([
        ["#000", 5],
        [colour, 2.5],
      ])) {
        [pen.strokeStyle, pen.lineWidth] = [style, thickness];
        pen.stroke();
      }
      if (labelled.some((other) => Math.abs(other - y) < 17)) continue;
      labelled.push(y);
      const length = pen.measureText(finding.rule).width + 10;
      const left = x + 12 + length < width ? x + 12 : x - 12 - length;
      block(pen, colour, left, y - 8, length, 16);
      label(pen, finding.rule, left + 5, y + 1, "#000");
    }
  }

  /** @param {Pen} pen @param {number} width @param {number} height */
  drawCursor(pen, width, height) {
    if (!this.holds(this.view.moment)) return;
    const { x, y } = this.pointOf(this.view.moment ?? 0);
    block(pen, "#ffffffb0", gutter.left, y - 0.5, width - gutter.left - gutter.edge, 1);
    block(pen, "#ffffffb0", x - 0.5, gutter.top, 1, height - gutter.top - gutter.edge);
  }
}
