// What the charts share: a sharp canvas that follows its size and the theme, and an axis that can
// be zoomed and panned.
import { button, hideTip, make } from "./dom.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{ canvas: HTMLCanvasElement, redraw: () => void }} Chart */

/** A colour of theme.css. @param {string} name */
export const ink = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @param {number} value @param {number} modulus */
export const wrap = (value, modulus) => ((value % modulus) + modulus) % modulus;

/** The least of 1, 2, 5, 10 and so on that is at least `size`. @param {number} size */
export function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((step) => step * power >= size) ?? 10);
}

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas) => /** @type {Pen} */ (canvas.getContext("2d"));

/**
 * @param {string} className
 * @param {string} label
 * @param {(pen: Pen, width: number, height: number) => void} draw
 * @returns {Chart}
 */
export function makeChart(className, label, draw) {
  const canvas = make("canvas", { className, role: "img", ariaLabel: label });
  const redraw = () => {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width) return;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const pen = penOf(canvas);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${ink("sans")}`;
    pen.textBaseline = "middle";
    draw(pen, width, height);
  };
  new ResizeObserver(redraw).observe(canvas);
  canvas.addEventListener("themechange", redraw);
  return { canvas, redraw };
}

export function redrawCharts() {
  for (const canvas of document.querySelectorAll("canvas"))
    canvas.dispatchEvent(new Event("themechange"));
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {string} colour
 * @param {CanvasTextAlign} align
 */
export function label(pen, text, x, y, colour, align = "left") {
  pen.fillStyle = colour;
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

/** @param {Pen} pen @param {string} colour @param {[number, number, number, number]} box */
export function block(pen, colour, ...box) {
  pen.fillStyle = colour;
  pen.fillRect(...box);
}

/**
 * Lets the pointer and the keyboard explore a chart.
 * @param {Chart} chart
 * @param {{ point: (x: number, y: number) => void, leave: () => void,
 *   keys: Record<string, (event: KeyboardEvent) => void> }} handlers
 */
export function explore({ canvas }, { point, leave, keys }) {
  canvas.tabIndex = 0;
  canvas.role = "application";
  canvas.onpointermove = canvas.onpointerdown = (event) => point(event.offsetX, event.offsetY);
  const end = () => {
    hideTip();
    leave();
  };
  canvas.onblur = end;
  canvas.onpointerleave = (event) => event.pointerType === "touch" || end();
  canvas.addEventListener("keydown", (event) => {
    const act = event.key === "Escape" ? end : keys[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(event);
  });
}

/** The part of an axis that a chart shows. */
export class Axis {
  /** @param {number} total @param {number} least span @param {number} margin on the left */
  constructor(total, least, margin) {
    this.total = total;
    this.least = Math.min(least, total);
    this.margin = margin;
    this.from = 0;
    this.span = total;
    this.width = 1;
    this.wasDragged = false;
    this.onchange = () => {};
  }

  /** @param {number} value */
  x(value) {
    return this.margin + ((value - this.from) / this.span) * (this.width - this.margin);
  }

  /** @param {number} x */
  valueAt(x) {
    return this.from + ((x - this.margin) / (this.width - this.margin)) * this.span;
  }

  /** @param {number} from @param {number} span */
  show(from, span = this.span) {
    this.span = clamp(span, this.least, this.total);
    this.from = clamp(from, 0, this.total - this.span);
    this.onchange();
  }

  /** @param {number} value */
  reveal(value) {
    const isShown = value >= this.from && value <= this.from + this.span;
    this.show(isShown ? this.from : value - this.span / 2);
  }

  /** @param {number} factor @param {number} about the value that stays where it is */
  zoom(factor, about) {
    const span = clamp(this.span / factor, this.least, this.total);
    const fixed = about >= this.from && about <= this.from + this.span;
    this.show(fixed ? about - ((about - this.from) * span) / this.span : this.from, span);
  }

  /**
   * Binds the wheel, dragging and the keys to it, and returns buttons that do the same.
   * @param {Chart} chart
   * @param {() => number} focus the value to zoom about
   */
  control({ canvas, redraw }, focus) {
    this.onchange = redraw;
    let [grabbed, start] = [0, 0];
    canvas.addEventListener("pointerdown", (event) => {
      [grabbed, start, this.wasDragged] = [this.valueAt(event.offsetX), event.offsetX, false];
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      this.wasDragged ||= Math.abs(event.offsetX - start) > 4;
      if (this.wasDragged) this.show(this.from + grabbed - this.valueAt(event.offsetX));
    });
    // The wheel goes on scrolling the page until the chart has been chosen.
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && document.activeElement !== canvas) return;
      event.preventDefault();
      this.show(this.from + (event.deltaX / this.width) * this.span);
      this.zoom(2 ** (-event.deltaY / 240), this.valueAt(event.offsetX));
    };
    const actions = [
      { keys: "-", name: "Zoom out", text: "−", act: () => this.zoom(1 / 3, focus()) },
      { keys: "+=", name: "Zoom in", text: "+", act: () => this.zoom(3, focus()) },
      { keys: "0", name: "Show all", text: "All", act: () => this.show(0, this.total) },
    ];
    canvas.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey)
        actions.find(({ keys }) => keys.includes(event.key))?.act();
    });
    const buttons = actions.map(({ name, text, act }) =>
      Object.assign(button("", act, text), { ariaLabel: name, title: name }),
    );
    return make("span", "zoom", ...buttons);
  }
}
