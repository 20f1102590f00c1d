// The marks of links: an arrow from one cell to another, and a bar across a forbidden step.
// The `points` of either are flat: row, col, row, col for each.

import { pixelOf } from "./camera.js";
import { clamp } from "../ui/format.js";
import { stroke } from "./polyline.js";

const BEND = 0.12; // Of an arrow's length. It bends to its left, so that the one back lies apart.
const BARB = 0.5; // In radians.

const linkWidth = ({ cell, ratio }) => clamp(cell / 14, 1.25 * ratio, 3 * ratio);

export function drawArrows(context, frame, { points, role }) {
  const width = linkWidth(frame) * (role === "path" ? 1.6 : 1);
  const head = Math.max(Math.min(0.3 * frame.cell, 14 * frame.ratio), 3 * width);
  context.beginPath();
  for (const [[x, y], [tipX, tipY]] of pairsIn(frame, points)) {
    const [bendX, bendY] = [(x + tipX) / 2 + BEND * (tipY - y), (y + tipY) / 2 - BEND * (tipX - x)];
    const back = Math.atan2(bendY - tipY, bendX - tipX);
    context.moveTo(x + width * 0.7, y);
    context.arc(x, y, width * 0.7, 0, 2 * Math.PI);
    context.moveTo(x, y);
    context.quadraticCurveTo(bendX, bendY, tipX, tipY);
    for (const angle of [back - BARB, back + BARB]) {
      context.moveTo(tipX, tipY);
      context.lineTo(tipX + head * Math.cos(angle), tipY + head * Math.sin(angle));
    }
  }
  stroke(context, role, width);
}

/** Each lies inside the cell that it shuts in; aslant, if the step is to a far side or level. */
export function drawBars(context, frame, { points, role }) {
  context.beginPath();
  for (const [[x, y], [farX, farY]] of pairsIn(frame, points)) {
    const [right, down] = [farX - x, farY - y];
    const gap = Math.hypot(right, down);
    const isBeside = gap > 0 && gap < 1.5 * frame.cell;
    const [share, angle] = isBeside ? [0.42, Math.atan2(down, right) + Math.PI / 2] : [0, -0.8];
    const [armX, armY] = [Math.cos, Math.sin].map((part) => 0.3 * frame.cell * part(angle));
    context.moveTo(x + share * right - armX, y + share * down - armY);
    context.lineTo(x + share * right + armX, y + share * down + armY);
  }
  stroke(context, role, 1.5 * linkWidth(frame));
}

function* pairsIn(frame, points) {
  for (let at = 0; at + 3 < points.length; at += 4) {
    yield [at, at + 2].map((end) => pixelOf(frame, points[end], points[end + 1]));
  }
}
