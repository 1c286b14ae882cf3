// The page of one run, and the links between its parts.
import { makeDeviceCard } from "./device.js";
import { fill, hideTip } from "./dom.js";
import { makeFindingCard, makeInterruptCard, makeSectionCard } from "./findings.js";
import { makeFrameCard } from "./frame.js";
import { loadFrames, mapOf, worstOf } from "./frames.js";
import { makeFunctionCard } from "./functions.js";
import { loadReplay } from "./replay.js";
import { makeTimeline } from "./timeline.js";
import { makeOutcomeCard, makeVerdict } from "./verdict.js";
import { makeZoneCard } from "./zones.js";

/** @import { Replay } from "./replay.js" */

/**
 * The frame that matters: one that was asked for, that failed a limit, that was late, that has an
 * error, or else the costliest. The first map is of the first or the last of these.
 * @param {Run} run
 */
function openingMap(run) {
  const { frame_details, frames, findings } = run.result;
  const failed = run.outcomes?.find(
    ({ passed, frame, finding }) => !passed && (frame ?? finding) !== null,
  );
  if (failed?.frame != null) return Math.max(mapOf(run, failed.frame), 0);
  if (failed?.finding != null) return run.places[failed.finding].map ?? 0;
  if (frame_details.length || frames.late || findings[0]?.severity !== "error") return 0;
  return run.places[0].map ?? 0;
}

/** @param {PageData} page @param {Run} run @param {Element} into @param {Element} top for its verdict */
export async function showRun(page, run, into, top) {
  const frames = await loadFrames(run);
  const opening = openingMap(run);
  let replay = await loadReplay(run, frames, opening);
  let asked = opening;

  /** @param {Replay} next @param {number | null} moment */
  const showReplay = (next, moment) => {
    replay = next;
    const culprit = worstOf(run.result, next.map.frame)?.culprit;
    const routine = run.result.functions.findIndex(({ name }) => name === culprit);
    hideTip();
    timeline.choose(run.maps.indexOf(next.map));
    functionCard.show(next, routine < 0 ? (next.ranked[0]?.[0] ?? 0) : routine);
    frameCard.show(next, moment);
  };
  /** @param {number} map @param {number | null} moment */
  const openMap = async (map, moment) => {
    asked = map;
    const next = await loadReplay(run, frames, map);
    if (asked !== map) return;
    showReplay(next, moment);
    const { top: edge } = frameCard.element.getBoundingClientRect();
    if (moment === null && (edge < -innerHeight / 2 || edge > innerHeight * 0.8))
      frameCard.element.scrollIntoView();
  };
  /** @type {Links} */
  const links = {
    map: (map) => openMap(map, null),
    frame(frame) {
      if (mapOf(run, frame) >= 0) return links.map(mapOf(run, frame));
      timeline.point(frame);
      timeline.element.scrollIntoView({ block: "nearest" });
    },
    finding(finding) {
      const { map, frame, cycle } = run.places[finding];
      if (map !== null) openMap(map, cycle);
      else if (frame !== null) links.frame(frame);
    },
    routine(routine) {
      functionCard.show(replay, routine);
      functionCard.detail.scrollIntoView({ block: "nearest" });
      functionCard.detail.focus({ preventScroll: true });
    },
  };
  const timeline = makeTimeline(page, run, frames, links);
  const frameCard = makeFrameCard(run, frames, links);
  const functionCard = makeFunctionCard(run, frames, links);
  fill(top, makeVerdict(page, run));
  fill(
    into,
    makeOutcomeCard(run, links),
    timeline.element,
    makeDeviceCard(run),
    frameCard.element,
    makeFindingCard(run, links),
    makeZoneCard(run.result, links),
    functionCard.element,
    makeSectionCard(run.result),
    makeInterruptCard(run.result),
  );
  showReplay(replay, null);
  if (run.result.listings.length) functionCard.show(replay, run.result.listings[0].function);
}
