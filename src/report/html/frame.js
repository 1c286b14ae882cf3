// The closer look: a choice of the mapped frames, and the chosen one's beam map and calls.
import { describeWork } from "./device.js";
import { button, card, choose, fill, make, swatch } from "./dom.js";
import { FlameChart, makeDifference } from "./flames.js";
import { countColumns, findingsIn, worstOf } from "./frames.js";
import { RasterPanel, countPanels } from "./raster.js";
import { Kind, otherColour, stolenColour } from "./replay.js";
import { StrokePanel, strokeLayers } from "./strokes.js";
import { lastUpTo } from "./unpack.js";
import { counted, culpritOf, frameName, grouped, loadShare, placeOf } from "./words.js";
import { secondsOf, share, unitOf } from "./words.js";

/** @import { Frames } from "./frames.js" */
/** @import { View } from "./raster.js" */
/** @import { Replay } from "./replay.js" */

const layerNames = {
  picture: "Picture",
  functions: "Functions",
  stolen: "Stolen",
  interrupts: "▸ Interrupts",
  writes: "▪ Video writes",
  findings: "○ Findings",
};

const panelsAtFirst = 6;

/** They stay as they are set from one frame to the next. */
const layers = Object.fromEntries(
  [...Object.keys(layerNames), "moves", "unsafe"].map((name) => [name, true]),
);

/** @param {Run} run @param {Frames} frames @param {number} index @param {Links} links */
function makeChip(run, frames, index, links) {
  const { frame, field } = run.maps[index];
  const reason =
    index === run.typical
      ? "typical"
      : (worstOf(run.result, frame)?.culprit ??
        findingsIn(run, index)[0]?.finding.rule ??
        (frame !== null && frames.dropped[frame] > 0 && "drops"));
  const cost =
    frame !== null &&
    make(
      "b",
      frames.load[frame] > 1 ? "bad" : "",
      loadShare(frames.cost[frame], frames.budget[frame]),
    );
  const name = frame === null ? `field ${field}` : `#${frame}`;
  return button("chip", () => links.map(index), name, " ", cost, " ", make("span", "dim", reason));
}

/** @param {Replay} replay @param {Frames} frames @param {Links} links */
function makeHeadline({ run, map }, frames, links) {
  const { result } = run;
  const { frame } = map;
  const time = secondsOf(result, map.start);
  if (frame === null)
    return [make("h3", "", `Field ${grouped(map.field)}, in a pause`), make("p", "dim", time)];
  const [cost, dropped] = [frames.cost[frame], frames.dropped[frame]];
  const worst = worstOf(result, frame);
  const load = `${loadShare(cost, frames.budget[frame])} of ${result.pacing.found ? "budget" : "a field"}`;
  const facts = [
    `field ${grouped(map.field)}, ${time}`,
    counted(cost, "cycle") +
      (run.display.raster ? `, ${(cost / run.display.cycles_per_line).toFixed(1)} lines` : ""),
    frames.period[frame] > 0 &&
      map.start + map.cycles < result.cycles &&
      `${(result.clock_hz / map.cycles).toFixed(1)} Hz`,
    ...Object.keys(result.counts).map(
      (key, i) => `${key.replaceAll("_", " ")} ${grouped(frames[countColumns[i]][frame])}`,
    ),
    describeWork(result, frames, frame)[0],
    dropped && `${counted(dropped, "field")} dropped`,
    frames.unfinished[frame] && "the run ends in it",
    worst?.hot_spot && `costliest at ${placeOf(worst.hot_spot)}`,
    worst?.stack[1] && `from ${worst.stack[1]}`,
  ];
  const show = () =>
    links.routine(result.functions.findIndex(({ name }) => name === worst?.culprit));
  return [
    make(
      "h3",
      "",
      `${frameName(result, frame)} · `,
      make("span", frames.load[frame] > 1 ? "bad" : "", load),
      worst && " · because ",
      worst && button("link culprit", show, culpritOf(worst, frames.budget[frame])),
    ),
    make("p", "dim", facts.filter(Boolean).join(" · ")),
  ];
}

/** Pointing at a function picks it out on the map.
 * @param {Replay} replay @param {(routine: number | null) => void} pick
 * @param {Links} links */
function makeLegend({ run, ranked, colours, stolen, budget, slices }, pick, links) {
  /** @param {string} colour @param {string} name @param {number} cycles */
  const entry = (colour, name, cycles) => [
    swatch(colour),
    make("span", { className: "name", title: name }, name),
    make("span", "dim", share(cycles, budget)),
  ];
  const entries = ranked.slice(0, colours.size).map(([routine, cycles]) => {
    const parts = entry(
      colours.get(routine) ?? otherColour,
      run.result.functions[routine].name,
      cycles,
    );
    const item = button("", () => links.routine(routine), ...parts);
    item.onpointerenter = item.onfocus = () => pick(routine);
    item.onpointerleave = item.onblur = () => pick(null);
    return item;
  });
  const rest = ranked.slice(colours.size);
  const cycles = rest.reduce((sum, [, cost]) => sum + cost, 0);
  return make(
    "div",
    "legend",
    make("h4", "", "Own time, as a share of the budget"),
    ...entries,
    cycles > 0 && make("div", "", ...entry(otherColour, counted(rest.length, "other"), cycles)),
    stolen > 0 && make("div", "", ...entry(stolenColour, "(stolen)", stolen)),
    slices.kind.includes(Kind.deviceWait) && make("p", "", "A darker shade is a device wait."),
  );
}

/** @param {Replay} replay @param {() => void} redraw */
function makeLayers(replay, redraw) {
  const { run } = replay;
  const names = Object.entries(layerNames).filter(
    ([name]) => run.display.raster || name === "functions" || name === "findings",
  );
  const all = [...names, ...(run.display.raster ? [] : strokeLayers(replay))];
  const boxes = all.map(([name, text, colour]) => {
    const box = make("input", { type: "checkbox", checked: layers[name] });
    box.onchange = () => {
      layers[name] = box.checked;
      redraw();
    };
    return make("label", "", box, colour && swatch(colour), text);
  });
  return make("div", "keys", ...boxes);
}

/** @param {Replay} replay @param {Frames} frames @param {Links} links */
function makeCloserLook(replay, frames, links) {
  const { run, map, slices, budget, isLate } = replay;
  const { raster } = run.display;
  /** @type {View} */
  const view = {
    layers,
    routine: null,
    moment: null,
    pointAt(moment) {
      const moments = [view.moment, moment];
      view.moment = moment;
      for (const panel of panels) if (moments.some((one) => panel.holds(one))) panel.chart.redraw();
      flames.chart.redraw();
    },
    open: (moment) =>
      links.routine(run.result.paths[slices.path[lastUpTo(slices.start, moment)]].function),
  };
  const panels = raster
    ? Array.from(
        { length: countPanels(replay) },
        (_, pass) => new RasterPanel(replay, raster, view, pass),
      )
    : [new StrokePanel(replay, view)];
  const flames = new FlameChart(replay, view, links);
  const redraw = () => [...panels, flames].forEach((part) => part.chart.redraw());
  /** @param {number | null} routine */
  const pick = (routine) => {
    view.routine = routine;
    redraw();
  };
  const figures = panels.map((panel, pass) => {
    const isOver = pass * run.result.cycles_per_field >= budget && isLate;
    const caption =
      panels.length > 1 &&
      make(
        "figcaption",
        "",
        `Field ${pass + 1} of ${panels.length}`,
        isOver && make("b", "bad", " · past the budget"),
      );
    return make("figure", { hidden: pass >= panelsAtFirst }, caption, panel.element);
  });
  const unfold = () => {
    for (const figure of figures) figure.hidden = false;
    more.hidden = true;
  };
  const more = button("", unfold, `Show all ${panels.length} fields`);
  more.hidden = panels.length <= panelsAtFirst;
  const isWide =
    raster &&
    run.display.cycles_per_line ** 2 * raster.cycle_width > 2 * run.result.cycles_per_field;
  const columns = panels.length > 4 && !isWide ? 3 : 2;
  const shape =
    panels.length === 1
      ? "single"
      : `by-${columns} ${Math.min(panels.length, panelsAtFirst) % columns ? "" : "full"}`;
  const unsteady =
    "The display stopped or started here, so some lines are only counted on in time.";
  const children = [
    make(
      "div",
      "headline",
      make("div", "", ...makeHeadline(replay, frames, links)),
      makeLayers(replay, redraw),
    ),
    map.unsteady && make("p", "note", unsteady),
    make("div", `stage ${shape}`, ...figures, makeLegend(replay, pick, links)),
    more,
    make(
      "div",
      "keys",
      make("h4", "", raster ? "Calls, by raster line" : "Calls, by cycle"),
      flames.zoom,
    ),
    flames.chart.canvas,
    map.frame !== null && make("h4", "", `Against a typical ${unitOf(run.result)} of its scene`),
    map.frame !== null && makeDifference(replay, links),
  ];
  return { children, panels, unfold };
}

/** @param {Run} run @param {Frames} frames @param {Links} links */
export function makeFrameCard(run, frames, links) {
  const chips = run.maps.map((_, index) => makeChip(run, frames, index, links));
  const body = make("div");
  return {
    element: card("map", "Beam map", make("div", "chips", ...chips), body),
    /** @param {Replay} replay @param {number | null} moment to point at */
    show(replay, moment) {
      const { children, panels, unfold } = makeCloserLook(replay, frames, links);
      choose(chips, run.maps.indexOf(replay.map));
      fill(body, ...children);
      const panel = panels.find((one) => one.holds(moment));
      if (moment === null || !panel) return;
      if (panel.element.parentElement?.hidden) unfold();
      panel.chart.canvas.scrollIntoView({ block: "center" });
      panel.chart.canvas.focus({ preventScroll: true });
      panel.chart.redraw();
      panel.describe(moment);
    },
  };
}
