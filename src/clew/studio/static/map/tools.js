// What each tool does to a drawing. A *stroke* is the function that a drag's points are given to.

import { clamp } from "../../player/ui/format.js";
import { endRadius } from "../../player/canvas/shapes.js";
import { WALL } from "./model.js";

const NARROWEST_BRUSH = 3; // In CSS pixels, so that a stroke shows at any zoom.
const FENCE_REACH = 0.3; // In cells. A drag takes a fence only this near, and no nearer to a post.

export const TOOLS = {
  wall: "Wall",
  erase: "Erase",
  terrain: "Terrain",
  start: "Start",
  goal: "Goal",
  pan: "Pan",
};

const nearestCell = (point) => point.map((position) => Math.round(position));
const isAt = (end, [row, col]) => end?.[0] === row && end[1] === col;

/** The drag of whichever end lies under a point, if one does. */
export function endStroke(drawing, point, frame) {
  const { start, goals } = drawing.map;
  const reach = Math.max(endRadius(frame) / frame.cell, 0.5);
  const isNear = (end) => end && Math.hypot(end[0] - point[0], end[1] - point[1]) < reach;
  if (isNear(start)) return moving(drawing, "start");
  return goals.some(isNear) ? moving(drawing, "goal", goals.findIndex(isNear)) : null;
}

/** `spared` is a place, beside the ends, on which no wall may be put. */
export function toolStroke(drawing, point, frame, { tool, terrainCost, addsGoal, spared }) {
  const { map } = drawing;
  const cell = drawing.cellAt(nearestCell(point));
  if (tool === "pan" || (cell === null && !map.fences)) return null;
  if (tool === "terrain" && terrainCost === null) return null;
  if (tool === "start" || tool === "goal") {
    if (tool === "goal" && !addsGoal && map.goals.length > 1)
      drawing.set({ goals: map.goals.slice(0, 1) });
    return moving(drawing, tool, addsGoal ? map.goals.length : 0);
  }
  if (tool === "wall" && map.fences)
    return fencing(drawing, 1 - drawing.fences.get(fenceAt(drawing, point)));
  const costs = {
    wall: map.walls[cell] ? map.floor : WALL,
    erase: map.floor,
    terrain: terrainCost,
  };
  const size = Math.max(Math.round((NARROWEST_BRUSH * frame.ratio) / frame.cell), 1);
  const paint = painting(drawing, costs[tool], size, { keepsWalls: tool === "terrain", spared });
  const unfence = tool === "erase" && map.fences ? fencing(drawing, 0) : () => {};
  return (at) => {
    paint(at);
    unfence(at);
  };
}

function moving(drawing, role, which) {
  return (point) => {
    const { rows, cols, start, goals } = drawing.map;
    const [row, col] = nearestCell(point);
    const place = [clamp(row, 0, rows - 1), clamp(col, 0, cols - 1)];
    if (drawing.isSolid(drawing.cellAt(place))) return;
    if (role === "start" && !isAt(start, place)) drawing.set({ start: place });
    if (role === "goal" && !isAt(goals[which], place)) {
      drawing.set({ goals: goals.toSpliced(which, 1, place) });
    }
  };
}

function painting(drawing, cost, size, { keepsWalls, spared }) {
  const dab = (place) => {
    const cell = drawing.cellAt(place);
    const { start, goals } = drawing.map;
    if (cell === null || (keepsWalls && drawing.costOf(cell) === WALL)) return;
    if (cost === WALL && [start, spared(), ...goals].some((end) => isAt(end, place))) return;
    drawing.paint(cell, cost);
  };
  return joined(1, (point) => {
    const [top, left] = nearestCell(point.map((position) => position - (size - 1) / 2));
    for (let row = top; row < top + size; row++) {
      for (let col = left; col < left + size; col++) dab([row, col]);
    }
  });
}

function fencing(drawing, stands) {
  let isFirst = true;
  return joined(0.2, (point) => {
    const [near, far] = point.map(toBorder).sort((one, other) => one - other);
    if (isFirst || (near < FENCE_REACH && far > FENCE_REACH)) {
      drawing.setFence(fenceAt(drawing, point), stands);
    }
    isFirst = false;
  });
}

const toBorder = (position) => 0.5 - Math.abs(position - Math.round(position));

export function fenceAt({ fences }, [row, col]) {
  const { rows, cols } = fences;
  const within = (position, last) => clamp(Math.round(position), 0, last);
  return toBorder(col) < toBorder(row)
    ? fences.leftOf(within(row, rows - 1), within(col + 0.5, cols))
    : fences.above(within(row + 0.5, rows), within(col, cols - 1));
}

/** A stroke that leaves no gaps, however fast the pointer goes. */
function joined(spacing, touch) {
  let last = null;
  return (point) => {
    const [row, col] = last ?? point;
    const [down, across] = [point[0] - row, point[1] - col];
    const steps = Math.ceil(Math.max(Math.abs(down), Math.abs(across)) / spacing) || 1;
    for (let step = 1; step <= steps; step++) {
      touch([row + (down * step) / steps, col + (across * step) / steps]);
    }
    last = point;
  };
}
