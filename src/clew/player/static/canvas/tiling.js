// A shaped maze. Its cells are polygons, which lie anywhere among the rows and columns of its board.

import { pixelOf, visibleIn } from "./camera.js";
import { stroke, pathWidth } from "./polyline.js";
import { drawShapes } from "./shapes.js";
import { wallWidth } from "./thin_walls.js";
import { color } from "../ui/theme.js";

const REACH = 1.2; // No part of a cell lies further from its centre.

export class TiledBoard {
  #tiling;
  #walls;
  #marks;
  #pitch; // The numbers in one outline.

  constructor({ tiling, shapes }) {
    this.#tiling = tiling;
    this.#walls = shapes.find(({ kind }) => kind === "wall")?.points ?? [];
    this.#marks = shapes.filter(({ kind }) => kind !== "wall");
    this.count = tiling.centers.length / 2;
    this.#pitch = tiling.outlines.length / this.count;
  }

  centerOf = (cell) => [...this.#tiling.centers.subarray(2 * cell, 2 * cell + 2)];
  positionOf = (cell) => [...this.#tiling.positions.subarray(2 * cell, 2 * cell + 2)];

  /** The cell whose centre is nearest to a point, or -1 if none is near. */
  cellAt([row, col]) {
    const { centers } = this.#tiling;
    let [best, least] = [-1, REACH ** 2];
    for (let cell = 0; cell < this.count; cell++) {
      const miss = (centers[2 * cell] - row) ** 2 + (centers[2 * cell + 1] - col) ** 2;
      if (miss < least) [best, least] = [cell, miss];
    }
    return best;
  }

  /** `tintOf(cell)` gives the name of a colour, or nothing for the floor's. */
  drawCells(context, frame, tintOf = () => null) {
    const { outlines, holes } = this.#tiling;
    const fillAll = (polygons, nameOf) => {
      const isSeen = sightOf(frame, polygons);
      let name = null;
      const flush = (next) => {
        if (name) fill(context, name);
        context.beginPath();
        name = next;
      };
      for (let at = 0, cell = 0; at < polygons.length; at += this.#pitch, cell++) {
        if (!isSeen(at)) continue;
        // Small paths fill much faster than one of every cell that has a colour.
        if (nameOf(cell) !== name || cell % 64 === 0) flush(nameOf(cell));
        trace(context, frame, polygons, at, at + this.#pitch);
        context.closePath();
      }
      flush(null);
    };
    fillAll(holes, () => "dead");
    fillAll(outlines, (cell) => tintOf(cell) ?? "floor");
  }

  /** In a carving, with those that still stand after the event at `index`. */
  drawWalls(context, frame, index = Infinity) {
    const add = (strokes, stands) => {
      const isSeen = sightOf(frame, strokes);
      for (let at = 0; at < strokes.length; at += 4) {
        if (stands(at / 4) && isSeen(at)) trace(context, frame, strokes, at, at + 4);
      }
    };
    const { removed } = this.#tiling;
    context.beginPath();
    add(this.#walls, () => true);
    if (removed) add(removed.strokes, (place) => removed.at[place] > index);
    stroke(context, "thin-wall", Math.min(wallWidth(frame), frame.cell / 3));
  }

  /** Through the centres of these cells. */
  drawTrail(context, frame, cells, role = "path") {
    drawLine(context, frame, Array.from(cells).flatMap(this.centerOf), role);
  }

  drawMarks = (context, frame) => drawShapes(context, frame, this.#marks);
}

export function drawLine(context, frame, points, role = "path") {
  context.beginPath();
  trace(context, frame, points, 0, points.length);
  stroke(context, role, Math.min(pathWidth(frame), frame.cell / 2));
}

/** Tells whether what begins at a place among these points may be in view. */
function sightOf(frame, points) {
  const { top, left, bottom, right } = visibleIn(frame);
  const isBetween = (value, least, most) => value > least - 3 * REACH && value < most + 2 * REACH;
  return (at) => isBetween(points[at], top, bottom) && isBetween(points[at + 1], left, right);
}

function trace(context, frame, points, first, end) {
  for (let at = first; at < end; at += 2) {
    context[at === first ? "moveTo" : "lineTo"](...pixelOf(frame, points[at], points[at + 1]));
  }
}

/** The outline closes the seams that smoothing leaves between neighbours. */
function fill(context, name) {
  context.fillStyle = color(name);
  context.fill();
  stroke(context, name, 1);
}
