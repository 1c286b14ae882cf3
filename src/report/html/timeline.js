// The whole run: a stacked bar for each frame, against the budget.
import { Axis, block, clamp, explore, ink, label, makeChart, roundStep } from "./chart.js";
import { describeWork } from "./device.js";
import { card, fill, make, showTip, swatch } from "./dom.js";
import { costKinds, mapOf, measuresOf, worstOf } from "./frames.js";
import { lastUpTo } from "./unpack.js";
import { counted, culpritOf, frameName, grouped, loadShare, secondsOf } from "./words.js";
import { share, unitOf } from "./words.js";

/** @import { Pen } from "./chart.js" */
/** @import { Frames } from "./frames.js" */

// Above the bars are the pins of the mapped frames; below them, drops, findings and the axis.
const plot = { left: 40, top: 26, bottom: 42, highest: 2.5, pinReach: 8 };

/** @param {number} load @param {number} ceiling @param {number} height */
const heightOf = (load, ceiling, height) =>
  height - plot.bottom - (Math.min(load, ceiling) / ceiling) * (height - plot.top - plot.bottom);

/** @param {Run} run */
const ceilingOf = (run) =>
  clamp(
    (Math.max(measuresOf(run.result).percent.max, run.result.device?.percent.max ?? 0) / 100) *
      1.04,
    1.15,
    plot.highest,
  );

/**
 * Calls `draw` for each bar. Where frames share a pixel, it is the costliest that is seen.
 * @param {Frames} frames
 * @param {Axis} axis
 * @param {(frame: number, x: number, width: number, drops: boolean) => void} draw
 */
export function eachBar(frames, axis, draw) {
  const end = lastUpTo(frames.left, axis.from + axis.span) + 1;
  for (let i = Math.max(lastUpTo(frames.left, axis.from), 0); i < end;) {
    const x = Math.floor(axis.x(frames.left[i]));
    const limit = axis.valueAt(x + 1);
    let costliest = i;
    let drops = false;
    do {
      if (frames.load[i] > frames.load[costliest]) costliest = i;
      drops ||= frames.dropped[i] > 0;
    } while (++i < end && frames.left[i] < limit);
    const width = Math.max(Math.floor(axis.x(frames.right[i - 1])) - x, 1);
    draw(costliest, x, width > 4 ? width - 1 : width, drops);
  }
}

class Timeline {
  /** @param {PageData} page @param {Run} run @param {Frames} frames @param {Links} links */
  constructor(page, run, frames, links) {
    this.page = page;
    this.run = run;
    this.frames = frames;
    this.ceiling = ceilingOf(run);
    this.axis = new Axis(run.result.fields, 20, plot.left);
    /** @type {number | null} */
    this.chosen = null;
    /** @type {number | null} */
    this.cursor = null;
    const name = `The cost of every ${unitOf(run.result)}. Arrows move, + and - zoom, Enter opens.`;
    this.chart = makeChart("timeline", name, (...size) => this.draw(...size));
    /** @param {number} step */
    const move = (step) => (/** @type {KeyboardEvent} */ event) => {
      const from = this.cursor ?? run.maps[this.chosen ?? 0].frame ?? 0;
      const frame = clamp(from + step * (event.shiftKey ? 50 : 1), 0, frames.count - 1);
      this.axis.reveal(frames.left[frame]);
      this.describeFrame(frame, this.axis.x(frames.left[frame]), plot.top);
    };
    explore(this.chart, {
      point: (x, y) => this.point(x, y),
      leave: () => this.setCursor(null),
      keys: {
        ArrowLeft: move(-1),
        ArrowRight: move(1),
        Enter: () => this.cursor === null || links.frame(this.cursor),
      },
    });
    this.chart.canvas.onclick = ({ offsetX: x, offsetY: y }) => {
      if (this.axis.wasDragged) return;
      const [finding, map, frame] = [this.findingAt(x, y), this.pinAt(x, y), this.frameAt(x)];
      if (finding >= 0) links.finding(finding);
      else if (map >= 0) links.map(map);
      else if (frame !== null) links.frame(frame);
    };
    this.zoom = this.axis.control(this.chart, () =>
      this.cursor === null ? this.fieldOf(this.chosen ?? 0) : frames.left[this.cursor],
    );
  }

  /** The middle of a map's bar. @param {number} map */
  fieldOf(map) {
    const { frame, field } = this.run.maps[map];
    return frame === null ? field + 0.5 : (this.frames.left[frame] + this.frames.right[frame]) / 2;
  }

  /** @param {number[]} fields @param {number} x @param {number} reach */
  nearest(fields, x, reach) {
    const distances = fields.map((field) => Math.round(Math.abs(this.axis.x(field) - x) / 2));
    const least = distances.reduce((a, b) => Math.min(a, b), reach / 2);
    return distances.indexOf(least);
  }

  /** @param {number} x @param {number} y */
  pinAt(x, y) {
    const pins = this.run.maps.map((_, i) => this.fieldOf(i));
    const isCrowded = this.axis.span > this.axis.width / 3;
    return y < plot.top || isCrowded ? this.nearest(pins, x, y < plot.top ? plot.pinReach : 2) : -1;
  }

  /** Notes are not marked. */
  get findingFields() {
    const marked = this.run.result.findings.filter((finding) => finding.severity !== "note");
    return marked.map((finding) => finding.field + 0.5);
  }

  /** @param {number} x @param {number} y */
  findingAt(x, y) {
    const isBelow = y > this.chart.canvas.clientHeight - plot.bottom;
    return isBelow ? this.nearest(this.findingFields, x, plot.pinReach) : -1;
  }

  /** @param {number} x */
  frameAt(x) {
    /** @type {number | null} */
    let found = null;
    eachBar(this.frames, this.axis, (frame, left, width) => {
      if (x >= left && x < left + width + 1) found = frame;
    });
    return found;
  }

  /** @param {number | null} frame */
  setCursor(frame) {
    this.cursor = frame;
    this.chart.redraw();
  }

  /** @param {number} x @param {number} y */
  point(x, y) {
    const { result, maps } = this.run;
    const [finding, pin] = [result.findings[this.findingAt(x, y)], maps[this.pinAt(x, y)]];
    const frame = pin ? pin.frame : this.frameAt(x);
    if (!finding && frame !== null) return this.describeFrame(frame, x, y);
    this.setCursor(null);
    const field = pin?.field ?? Math.floor(this.axis.valueAt(x));
    const pause = result.pauses.find((one) => field >= one.field && field < one.field + one.fields);
    const lines = finding
      ? [make("b", "", `${finding.severity}: ${finding.rule}`), finding.what]
      : [
          make("b", "", `Field ${grouped(clamp(field, 0, result.fields - 1))}`),
          pause && `Pause: ${this.page.pauses[pause.reason]}, ${counted(pause.fields, "field")}`,
        ];
    showTip(this.chart.canvas, x, y, ...lines);
  }

  /** @param {number} frame @param {number} x @param {number} y */
  describeFrame(frame, x, y) {
    const { frames, run } = this;
    const { result } = run;
    const [field, budget] = [frames.field[frame], frames.budget[frame]];
    const worst = worstOf(result, frame);
    const section = result.sections.findLast((one) => one.field <= field);
    const time = secondsOf(result, (field * result.cycles) / result.fields);
    const parts = costKinds
      .filter((kind) => frames[kind][frame])
      .map((kind) => `${this.page.times[kind]} ${share(frames[kind][frame], budget)}`);
    this.setCursor(frame);
    showTip(
      this.chart.canvas,
      x,
      y,
      make("b", "", `${frameName(result, frame)} · ${loadShare(frames.cost[frame], budget)}`),
      `field ${grouped(field)}, ${time}${section ? ` · ${section.name}` : ""}`,
      parts.join(" · "),
      ...describeWork(result, frames, frame),
      frames.dropped[frame] > 0 &&
        make("b", "bad", `${counted(frames.dropped[frame], "field")} dropped`),
      frames.unfinished[frame] > 0 && "The run ends in it.",
      worst && `because ${culpritOf(worst, budget)}`,
      mapOf(run, frame) >= 0 && make("span", "dim", "Open it for its beam map."),
    );
  }

  /** @param {Pen} pen @param {number} width @param {number} height */
  draw(pen, width, height) {
    this.axis.width = width;
    const floor = height - plot.bottom;
    for (let load = 0; load <= this.ceiling; load += 0.5) {
      const y = Math.round(heightOf(load, this.ceiling, height));
      block(pen, ink("rule"), plot.left, y, width, 1);
      label(pen, `${load * 100}%`, plot.left - 6, y, ink(load === 1 ? "text" : "dim"), "right");
    }
    pen.beginPath();
    pen.rect(plot.left, 0, width, height);
    pen.clip();
    this.drawPauses(pen, floor);
    this.drawBars(pen, height);
    this.drawSections(pen, floor);
    const budget = Math.round(heightOf(1, this.ceiling, height));
    for (let x = plot.left; x < width; x += 8) block(pen, ink("text"), x, budget, 5, 1);
    this.drawPins(pen, floor);
    this.drawTime(pen, width, height);
  }

  /** @param {Pen} pen @param {number} floor */
  drawPauses(pen, floor) {
    const [plain, stall, dim] = [ink("pause"), ink("stall"), ink("dim")];
    for (const pause of this.run.result.pauses) {
      const x = Math.max(this.axis.x(pause.field), 0);
      const width = this.axis.x(pause.field + pause.fields) - x;
      if (width <= 0) continue;
      block(pen, pause.reason === "stall" ? stall : plain, x, plot.top, width, floor - plot.top);
      const text = this.page.pauses[pause.reason];
      if (width > text.length * 7) label(pen, text, x + width / 2, floor - 12, dim, "center");
    }
  }

  /** @param {Pen} pen @param {number} height */
  drawBars(pen, height) {
    const { frames } = this;
    const floor = height - plot.bottom;
    const colours = costKinds.map(ink);
    const [bad, device] = [ink("bad"), ink("device")];
    eachBar(frames, this.axis, (frame, x, width, drops) => {
      const wide = frames.load[frame] > 1 ? Math.max(width, 2) : width;
      let [sum, below] = [0, floor];
      costKinds.forEach((kind, i) => {
        sum += frames[kind][frame] / frames.budget[frame];
        const y = heightOf(sum, this.ceiling, height);
        block(pen, colours[i], x, y, wide, below - y);
        below = y;
      });
      if (frames.load[frame] > 1) block(pen, bad, x, below - 2, wide, 3);
      const level = heightOf(frames.busy[frame], this.ceiling, height);
      if (frames.busy[frame]) block(pen, device, x, level - 1, Math.max(width + 1, 2), 3);
      if (drops) block(pen, bad, x, floor + 3, Math.max(width, 2), 6);
    });
    if (this.cursor === null) return;
    const x = this.axis.x(frames.left[this.cursor]);
    const width = Math.max(this.axis.x(frames.right[this.cursor]) - x, 2);
    block(pen, ink("cursor"), x, plot.top, width, floor - plot.top);
  }

  /** @param {Pen} pen @param {number} floor */
  drawSections(pen, floor) {
    for (const section of this.run.result.sections) {
      const start = this.axis.x(section.field);
      const x = Math.max(start, plot.left) + 5;
      block(pen, ink("dim"), start, plot.top, 1, floor - plot.top);
      if (pen.measureText(section.name).width < this.axis.x(section.field + section.fields) - x)
        label(pen, section.name, x, plot.top + 9, ink("text"));
    }
  }

  /** @param {Pen} pen @param {number} floor */
  drawPins(pen, floor) {
    const { maps, result } = this.run;
    for (const map of [...maps.keys(), this.chosen ?? 0]) {
      const x = this.axis.x(this.fieldOf(map));
      const isChosen = map === this.chosen;
      pen.fillStyle = ink(isChosen ? "text" : "faint");
      pen.fill(new Path2D(`M${x - 5} ${plot.top - 11}h10l-5 9z`));
      const { frame } = maps[map];
      if (!isChosen || frame === null || x < plot.left || x > this.axis.width) continue;
      const text = `#${frame} · ${loadShare(this.frames.cost[frame], this.frames.budget[frame])}`;
      label(pen, text, clamp(x, plot.left + 45, this.axis.width - 45), 7, ink("text"), "center");
    }
    const colours = { error: ink("bad"), warning: ink("doubtful") };
    for (const [i, field] of [...this.findingFields.entries()].reverse()) {
      const x = this.axis.x(field);
      const isError = result.findings[i].severity === "error";
      pen.fillStyle = isError ? colours.error : colours.warning;
      pen.fill(new Path2D(`M${x} ${floor + 12}${isError ? "l6 6l-6 6l-6 -6z" : "l6 11h-12z"}`));
    }
  }

  /** @param {Pen} pen @param {number} width @param {number} height */
  drawTime(pen, width, height) {
    const { axis } = this;
    const { cycles, clock_hz, fields } = this.run.result;
    const rate = (fields * clock_hz) / cycles;
    const isLong = axis.span / rate > 900;
    const unit = isLong ? rate * 60 : rate;
    const step = roundStep((axis.span / unit / width) * 80);
    for (
      let tick = Math.ceil(axis.from / unit / step);
      axis.x(tick * step * unit) < width - 20;
      tick++
    ) {
      const text = `${Number((tick * step).toFixed(2))} ${isLong ? "min" : "s"}`;
      label(
        pen,
        text,
        axis.x(tick * step * unit),
        height - 7,
        ink("dim"),
        tick ? "center" : "left",
      );
    }
  }
}

/** How many frames have each cost, on the timeline's scale.
 * @param {Run} run @param {Frames} frames */
function makeHistogram(run, frames) {
  const ceiling = ceilingOf(run);
  const width = 0.05;
  const bins = new Uint32Array(Math.ceil(ceiling / width));
  frames.load.forEach((load, i) => {
    if (load > 1 || !frames.unfinished[i])
      bins[clamp(Math.ceil(load / width) - 1, 0, bins.length - 1)]++;
  });
  const unit = unitOf(run.result);
  const chart = makeChart("histogram", `How many ${unit}s have each cost`, (pen, wide, height) => {
    const most = Math.max(...bins);
    bins.forEach((count, bin) => {
      const [top, bottom] = [bin + 1, bin].map((edge) => heightOf(edge * width, ceiling, height));
      const length = count && Math.max((count / most) * wide, 3);
      block(
        pen,
        ink(bin * width >= 1 ? "bad" : "faint"),
        0,
        top,
        length,
        Math.max(bottom - top - 1, 1),
      );
    });
    for (let x = 0; x < wide; x += 8)
      block(pen, ink("text"), x, Math.round(heightOf(1, ceiling, height)), 5, 1);
    label(pen, `${unit}s`, 0, height - 7, ink("dim"));
  });
  let chosen = 0;
  /** @param {number} bin */
  const describe = (bin) => {
    chosen = clamp(bin, 0, bins.length - 1);
    const isLast = chosen === bins.length - 1;
    const range = isLast ? `over ${chosen * 5}%` : `${chosen * 5} to ${chosen * 5 + 5}%`;
    const y = heightOf(chosen * width, ceiling, chart.canvas.clientHeight);
    showTip(chart.canvas, 0, y, `${range}: ${counted(bins[chosen], unit)}`);
  };
  explore(chart, {
    point(_, y) {
      const floor = chart.canvas.clientHeight - plot.bottom;
      describe(Math.floor((((floor - y) / (floor - plot.top)) * ceiling) / width));
    },
    leave() {},
    keys: { ArrowUp: () => describe(chosen + 1), ArrowDown: () => describe(chosen - 1) },
  });
  return chart.canvas;
}

/** @param {PageData} page @param {Run} run @param {Frames} frames @param {Links} links */
export function makeTimeline(page, run, frames, links) {
  const timeline = new Timeline(page, run, frames, links);
  const { result } = run;
  const note = make("p", { className: "note", role: "status" });
  /** @param {Child} mark @param {string} text */
  const key = (mark, text) => make("span", "", mark, text);
  /** @param {string} severity @param {string} className @param {string} mark */
  const findingKey = (severity, className, mark) =>
    result.findings.some((finding) => finding.severity === severity) &&
    key(make("b", className, `${mark} `), severity);
  const legend = make(
    "div",
    "keys",
    ...costKinds.map((kind) => key(swatch(`var(--${kind})`), page.times[kind])),
    result.device && key(swatch("var(--device)"), `${result.device.name} busy`),
    result.frames.late + result.frames.dropped > 0 && key(swatch("var(--bad)"), "late, dropped"),
    result.pauses.length > 0 && key(swatch("var(--pause)"), "pause"),
    findingKey("error", "bad", "◆"),
    findingKey("warning", "doubtful", "▲"),
    key(make("b", "faint", "▼ "), "has a beam map"),
    timeline.zoom,
  );
  const charts = make("div", "charts", timeline.chart.canvas, makeHistogram(run, frames));
  return {
    element: card("frames", `Every ${unitOf(result)}`, legend, charts, note),
    /** @param {number} map */
    choose(map) {
      timeline.chosen = map;
      timeline.axis.reveal(timeline.fieldOf(map));
      fill(note);
    },
    /** For a frame that has no map. @param {number} frame */
    point(frame) {
      timeline.cursor = frame;
      timeline.axis.reveal(frames.left[frame]);
      const cost = loadShare(frames.cost[frame], frames.budget[frame]);
      const text = `${frameName(result, frame)} costs ${cost}. For its beam map, run the program with `;
      fill(note, text, make("code", "", `--html FILE --frame ${frame}`), ".");
    },
  };
}
