// A route on any map: a line, which runs out to an edge that wraps, and an arrow for each leap.

import { hasLevels, positionOf } from "./levels.js";
import { drawArrows } from "./links.js";
import { Polyline } from "./polyline.js";

export class Route {
  #line;
  #arrows;

  constructor(role = "path") {
    [this.#line, this.#arrows] = [new Polyline([], role), { points: [], role }];
  }

  /** `points` are flat, and NaN where the route is out of sight. */
  follow(points, { layout, shapes = [] } = {}) {
    [this.#line.points, this.#arrows.points] = [points, []];
    // On other boards a long leg is a straight one.
    if (layout || shapes.some(({ kind }) => kind === "arrow")) this.#split(points, layout);
  }

  draw(context, frame, width) {
    this.#line.draw(context, frame, width);
    drawArrows(context, frame, this.#arrows);
  }

  #split(points, layout) {
    const line = [...points.slice(0, 2)];
    for (let at = 2; at < points.length; at += 2) {
      const [row, col, toRow, toCol] = [-2, -1, 0, 1].map((offset) => points[at + offset]);
      if (Math.abs(toRow - row) > 1 || Math.abs(toCol - col) > 1) {
        const [down, right] = stepRoundEdge(layout, row, col, toRow, toCol) ?? [0, 0];
        if (!down && !right) this.#arrows.points.push(row, col, toRow, toCol);
        line.push(row + down / 2, col + right / 2, NaN, NaN, toRow - down / 2, toCol - right / 2);
      }
      line.push(toRow, toCol);
    }
    this.#line.points = line;
  }
}

/** The step that leads over an edge from one cell to the other, if there is one. */
function stepRoundEdge(layout, row, col, toRow, toCol) {
  if (!layout?.wrap) return null;
  const [from, to] = [positionOf(layout, row, col), positionOf(layout, toRow, toCol)];
  if (hasLevels(layout) && from[0] !== to[0]) return null;
  const step = [toRow - row, toCol - col].map((length, axis) => {
    const wraps = layout.wrap !== ["cols", "rows"][axis];
    const isAcross = Math.abs(length) > 1 && Math.abs(length) === layout.shape.at(axis - 2) - 1;
    return wraps && isAcross ? -Math.sign(length) : length;
  });
  return step.every((length) => Math.abs(length) <= 1) ? step : null;
}
