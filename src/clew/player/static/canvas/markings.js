// Strokes and notes of a given size, with which a Sudoku's cages, lines and dots are drawn.

import { pixelOf } from "./camera.js";
import { color } from "../ui/theme.js";

/** The theme's name for a role's colour: ink, paper, a faint fill, or the role's own. */
export const inkOf = (role) => ({ wall: "plain", plain: "floor", muted: "marking" })[role] ?? role;

export function drawMarking(context, frame, { kind, points, role, text, size }) {
  const [ink, pixels] = [color(inkOf(role)), size * frame.cell];
  const at = (place) => pixelOf(frame, points[place], points[place + 1]);
  if (kind === "note") {
    const [[x, y], font] = [at(0), `600 ${pixels}px ${color("font")}`];
    Object.assign(context, { font, fillStyle: ink, textAlign: "center" });
    return context.fillText(text, x, y + pixels * 0.36);
  }
  context.beginPath();
  for (let place = 0; place < points.length; place += 4) {
    const [x, y] = at(place + 2);
    context.moveTo(...at(place));
    context.lineTo(x + 0.01, y); // A canvas drops a stroke of no length, which is a dot.
  }
  Object.assign(context, { strokeStyle: ink, lineWidth: Math.max(pixels, 1), lineCap: "round" });
  context.stroke();
}
