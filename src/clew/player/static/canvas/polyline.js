// A line through any number of points, given flat: row, col, row, col... NaN breaks it.

import { visibleIn, pixelOf } from "./camera.js";
import { clamp } from "../ui/format.js";
import { Raster } from "./raster.js";
import { color, pixel, themeVersion } from "../ui/theme.js";

const MOST_STROKED_LEGS = 3000; // With more in view, the cells that they cross are filled instead.

export const pathWidth = ({ cell, ratio }) => clamp(cell * 0.24, 2.5 * ratio, 9 * ratio);

export class Polyline {
  #points = [];
  #raster = null;
  #version = 0;

  constructor(points = [], role = "path") {
    [this.points, this.role] = [points, role];
  }

  set points(points) {
    [this.#points, this.#version] = [points, 0];
  }

  draw(context, frame, width = pathWidth(frame)) {
    const legs = this.#legsIn(visibleIn(frame), width / frame.cell);
    if (!legs) {
      if (this.#version !== themeVersion) this.#rasterize(frame);
      return this.#raster.draw(context, frame);
    }
    const points = this.#points;
    context.beginPath();
    legs.forEach(([from, to], place) => {
      if (legs[place - 1]?.[1] !== from) {
        context.moveTo(...pixelOf(frame, points[from], points[from + 1]));
      }
      context.lineTo(...pixelOf(frame, points[to], points[to + 1]));
    });
    stroke(context, this.role, width);
  }

  /**
   * Where in the points each leg begins and ends that may be in view, or null if too many may.
   * Steps too small to see are joined into legs of up to `grain` cells.
   */
  #legsIn({ top, left, bottom, right }, grain) {
    const points = this.#points;
    const legs = [];
    const isBeyond = (one, other, least, most) =>
      Math.max(one, other) < least - 1 || Math.min(one, other) > most;
    const apart = (from, to) =>
      Math.abs(points[to] - points[from]) + Math.abs(points[to + 1] - points[from + 1]);
    for (let from = 0, to = 2; to < points.length; from = to, to += 2) {
      if (Number.isNaN(apart(from, to))) continue;
      while (to + 2 < points.length && apart(from, to + 2) <= grain) to += 2;
      if (isBeyond(points[from], points[to], top, bottom)) continue;
      if (isBeyond(points[from + 1], points[to + 1], left, right)) continue;
      if (legs.push([from, to]) > MOST_STROKED_LEGS) return null;
    }
    return legs;
  }

  #rasterize({ rows, cols }) {
    const raster = (this.#raster ??= new Raster(rows, cols));
    const [points, ink] = [this.#points, pixel(this.role)];
    raster.fill(0);
    for (let at = 0; at + 3 < points.length; at += 2) {
      const down = points[at + 2] - points[at];
      const across = points[at + 3] - points[at + 1];
      if (Math.abs(down) + Math.abs(across) === 1) {
        // Most legs are one step, and the next leg fills the cell that this one ends on.
        raster.pixels[Math.round(points[at]) * cols + Math.round(points[at + 1])] = ink;
        continue;
      }
      const steps = Math.min(Math.max(Math.abs(down), Math.abs(across), 1), rows + cols);
      for (let step = 0; step <= steps; step++) {
        const row = Math.round(points[at] + (down * step) / steps);
        raster.pixels[row * cols + Math.round(points[at + 1] + (across * step) / steps)] = ink;
      }
    }
    this.#version = themeVersion;
  }
}

export function stroke(context, role, lineWidth, dashes = []) {
  Object.assign(context, {
    strokeStyle: color(role),
    lineWidth,
    lineCap: "round",
    lineJoin: "round",
  });
  context.setLineDash(dashes);
  context.stroke();
  context.setLineDash([]);
}
