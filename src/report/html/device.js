// The device's track: its work in each frame, and over the run.
import { card, scroller, table } from "./dom.js";
import { unpackTable } from "./unpack.js";
import { grouped, share, unitOf } from "./words.js";

/** @import { Frames } from "./frames.js" */

/** A table for each kind of work, with a row for each frame. @param {Run} run */
export async function loadWork(run) {
  const kinds = await Promise.all(
    run.work.map(async ({ text, rows }) => ({
      text,
      ...(await unpackTable(rows, ["count", "pixels", "cycles"])),
    })),
  );
  return kinds.filter(({ cycles }) => cycles.some(Boolean));
}

/** A frame's totals, then a line for each kind. @param {Result} result @param {Frames} frames
 * @param {number} frame */
export function describeWork({ device }, frames, frame) {
  if (!device) return [];
  const budget = frames.budget[frame];
  const busy = frames.work.reduce((sum, { cycles }) => sum + cycles[frame], 0);
  const processor = frames.cost[frame] - frames.device_wait[frame];
  return [
    `${device.name} ${share(busy, budget)} · processor ${share(processor, budget)}`,
    ...frames.work
      .filter(({ cycles }) => cycles[frame])
      .map(
        ({ text, count, pixels, cycles }) =>
          `${text}: ${grouped(count[frame])}, ${grouped(pixels[frame])} pixels, ${share(cycles[frame], budget)}`,
      ),
  ];
}

/** @param {Run} run */
export function makeDeviceCard({ result, work }) {
  const { device } = result;
  if (!device?.busy.max) return false;
  const budget = result.pacing.pace * result.cycles_per_field;
  const rows = work
    .filter(({ key }) => device.kinds[key].cycles.max)
    .map(({ key, text }) => {
      const { count, pixels, cycles } = device.kinds[key];
      const cells = /** @type {const} */ (["median", "max"]).flatMap((which) => [
        grouped(count[which]),
        grouped(pixels[which]),
        share(cycles[which], budget),
      ]);
      return [text, ...cells];
    });
  const headings = ["Kind", "typical count", "pixels", "time", "most", "pixels", "time"];
  const title = `${device.name} work a ${unitOf(result)}`;
  return card("device", title, scroller(table(headings, rows, "tnnnnnn")));
}
