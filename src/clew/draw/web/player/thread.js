// A line through any number of points, given flat: row, col, row, col...

import { visibleIn, xOf, yOf } from "./camera.js";
import { clamp } from "./figures.js";
import { Raster } from "./raster.js";
import { color, pixel, themeVersion } from "./theme.js";

const MOST_STROKED_LEGS = 3000; // With more in view, the cells that they cross are filled instead.

export const threadWidth = ({ cell, ratio }) => clamp(cell * 0.24, 2.5 * ratio, 9 * ratio);

export class Thread {
  #points = [];
  #raster = null;
  #version = 0;

  constructor(points = [], role = "path") {
    [this.points, this.role] = [points, role];
  }

  set points(points) {
    [this.#points, this.#version] = [points, 0];
  }

  draw(context, frame, width = threadWidth(frame)) {
    const legs = this.#legsIn(visibleIn(frame));
    if (!legs) {
      if (this.#version !== themeVersion) this.#rasterize(frame);
      return this.#raster.draw(context, frame);
    }
    const points = this.#points;
    context.beginPath();
    legs.forEach((at, place) => {
      if (legs[place - 1] !== at - 2) {
        context.moveTo(xOf(frame, points[at + 1]), yOf(frame, points[at]));
      }
      context.lineTo(xOf(frame, points[at + 3]), yOf(frame, points[at + 2]));
    });
    stroke(context, this.role, width);
  }

  /** Where in the points each leg begins that may be in view, or null if too many may. */
  #legsIn({ top, left, bottom, right }) {
    const points = this.#points;
    const legs = [];
    const isBeyond = (one, other, least, most) =>
      Math.max(one, other) < least - 1 || Math.min(one, other) > most;
    for (let at = 0; at + 3 < points.length; at += 2) {
      if (isBeyond(points[at], points[at + 2], top, bottom)) continue;
      if (isBeyond(points[at + 1], points[at + 3], left, right)) continue;
      if (legs.push(at) > MOST_STROKED_LEGS) return null;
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
