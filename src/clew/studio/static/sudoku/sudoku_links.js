// The links of a hint's chain, as arrows between pencil marks. Lengths are in cells.

import { svg } from "../../player/ui/dom.js";

const MARKS_SPREAD = 0.88; // The share of a cell's side over which its marks lie.
const SEGMENTS = 120;

/** A link is the row and column of each end, and whether it is strong. */
export function linksOver(side, links) {
  const pitch = MARKS_SPREAD / Math.ceil(Math.sqrt(side));
  const frame = { viewBox: `-0.5 -0.5 ${side} ${side}`, "aria-hidden": "true" };
  return svg(
    "svg.links",
    { ...frame, "stroke-width": pitch / 12 },
    links.map((link) => arrow(link, pitch)),
  );
}

/** It bows to its left, so that it misses the marks in line between its ends. */
function arrow([y0, x0, y1, x1, isStrong], pitch) {
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length < pitch / 2) return null;
  const bow = ((length > 1.5 * pitch ? 2.2 : 3.5) * pitch) / length;
  const points = Array.from({ length: SEGMENTS + 1 }, (_, step) => {
    const share = step / SEGMENTS;
    const aside = bow * share * (1 - share);
    return [x0 + share * (x1 - x0) + aside * (y1 - y0), y0 + share * (y1 - y0) - aside * (x1 - x0)];
  }).filter(
    ([x, y]) => Math.min(Math.hypot(x - x0, y - y0), Math.hypot(x - x1, y - y1)) > pitch / 2,
  );
  const [[x, y], [xBefore, yBefore]] = [points.at(-1), points.at(-3)];
  const barb = (turn) => {
    const angle = Math.atan2(yBefore - y, xBefore - x) + turn;
    return [x + (pitch / 3) * Math.cos(angle), y + (pitch / 3) * Math.sin(angle)];
  };
  return svg(
    isStrong ? "g.is-strong" : "g.is-weak",
    null,
    svg("polyline", { points: points.join(" "), "stroke-dasharray": !isStrong && pitch / 4 }),
    svg("polyline", { points: [barb(0.5), [x, y], barb(-0.5)].join(" ") }),
  );
}
