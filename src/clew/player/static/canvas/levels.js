// The levels of a map side by side, a panel for each. A board's `layout` says where they lie.

import { color } from "../ui/theme.js";
import { centerOf, extentOf } from "./hexes.js";

const [SMALLEST_NAME, LARGEST_NAME] = [7, 14]; // In CSS pixels.

export const hasLevels = (layout) => layout?.shape.length === 3;

/** The map's position for a cell of the board. */
export function positionOf(layout, row, col) {
  if (!hasLevels(layout)) return [row, col];
  const { gap, across, pitch } = layout;
  const level = Math.floor(row / pitch[0]) * across + Math.floor(col / pitch[1]);
  return [level, (row % pitch[0]) - gap, col % pitch[1]];
}

/** The parts of a board that hold cells, each as its `top`, `left`, `rows` and `cols`. */
export function panelsOf({ rows, cols, layout }) {
  if (!hasLevels(layout)) return [{ top: 0, left: 0, rows, cols }];
  const { gap, across, pitch, shape } = layout;
  return Array.from({ length: shape[0] }, (_, level) => ({
    top: Math.floor(level / across) * pitch[0] + gap,
    left: (level % across) * pitch[1],
    rows: shape[1],
    cols: shape[2],
  }));
}

/** A panel's x, y, width and height on the canvas. */
export function boxOf({ hex, cell, left, top }, panel) {
  const [first, own] = [centerOf(hex, 0, 0), centerOf(hex, panel.top, panel.left)];
  const [height, width] = extentOf(hex, panel.rows, panel.cols);
  const [y, x] = own.map((at, axis) => (at - first[axis]) * cell);
  return [left + x, top + y, width * cell, height * cell];
}

export function drawLevelNames(context, frame) {
  const { layout, cell, ratio } = frame;
  if (!hasLevels(layout)) return;
  const size = Math.min(
    0.6 * layout.gap * cell,
    LARGEST_NAME * ratio,
    (layout.pitch[1] * cell) / 5,
  );
  if (size < SMALLEST_NAME * ratio) return;
  const font = `600 ${size}px ${color("font")}`;
  Object.assign(context, { font, fillStyle: color("faint"), textAlign: "left" });
  frame.panels.forEach((panel, level) => {
    const [x, y] = boxOf(frame, panel);
    context.fillText(`Level ${level}`, x, y - size / 2);
  });
}
