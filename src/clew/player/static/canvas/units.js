// A crowd on a canvas. A *unit* has the [row, col] that it goes `from` and `to`, and a `role`.

import { pixelOf } from "./camera.js";
import { outline } from "./hexes.js";
import { legendEntry } from "./layers.js";
import { drawDisc } from "./shapes.js";
import { color } from "../ui/theme.js";

export const [UNDER_WAY, HOME, CUT_OFF] = ["second", "first", "alert"];

const NUMBERED_CELL = 14; // In CSS pixels, as is the next.
const SMALLEST_DOT = 3;
const GOAL_TINT = 0.24;

export const unitsLegend = () => [
  legendEntry(`${UNDER_WAY}.is-dot`, "Under way"),
  legendEntry(`${HOME}.is-dot`, "Home"),
  legendEntry("unit-goal", "Goal"),
];

export function drawGoals(context, frame, goals) {
  const side = Math.max(frame.cell, SMALLEST_DOT * frame.ratio);
  context.beginPath();
  for (const goal of goals) outline(context, frame.hex, pixelOf(frame, ...goal), side);
  Object.assign(context, { fillStyle: color(HOME), globalAlpha: GOAL_TINT });
  context.fill();
  context.globalAlpha = 1;
}

/** When they have come a `share` of the way. Each has its `number`, if there is room for it. */
export function drawUnits(context, frame, units, share) {
  const side = Math.max(frame.cell * 0.8, SMALLEST_DOT * frame.ratio);
  for (const { from, to, role, number } of units) {
    const leaps = from.some((at, axis) => Math.abs(to[axis] - at) > 1);
    const points = leaps ? to : from.map((at, axis) => at + (to[axis] - at) * share);
    const [x, y] = pixelOf(frame, ...points);
    if (x < -side || y < -side || x > frame.width + side || y > frame.height + side) continue;
    if (frame.cell >= NUMBERED_CELL * frame.ratio) {
      drawDisc(context, frame, { points, role, text: `${number ?? ""}` });
    } else {
      context.beginPath();
      context.arc(x, y, side / 2, 0, 2 * Math.PI);
      context.fillStyle = color(role);
      context.fill();
    }
  }
}
