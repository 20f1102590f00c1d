// Walls between cells. `across` has the one above each cell, and `down` the one on its left.

import { visibleIn } from "./camera.js";
import { clamp } from "./figures.js";
import { Raster } from "./raster.js";
import { color, pixel, themeVersion } from "./theme.js";

const MOST_STROKED_CELLS = 16_000; // With more in view, a raster is drawn instead.
const RASTER_SIDE = 3072;

export class Fences {
  #raster = null;
  #version = 0;
  #ink = 0;

  constructor(rows, cols, { across, down }) {
    Object.assign(this, { rows, cols, across, down });
  }

  /** A fence is [isDown, row, col]. These are the four round a cell. */
  around(cell) {
    const [row, col] = [Math.floor(cell / this.cols), cell % this.cols];
    return [
      [0, row, col],
      [0, row + 1, col],
      [1, row, col],
      [1, row, col + 1],
    ];
  }

  between(cell, other) {
    const later = Math.max(cell, other);
    const isDown = Math.abs(cell - other) === this.cols ? 0 : 1;
    return [isDown, Math.floor(later / this.cols), later % this.cols];
  }

  get([isDown, row, col]) {
    return isDown ? this.down[row * (this.cols + 1) + col] : this.across[row * this.cols + col];
  }

  set([isDown, row, col], stands) {
    if (isDown) this.down[row * (this.cols + 1) + col] = stands;
    else this.across[row * this.cols + col] = stands;
    if (this.#raster) this.#plot(isDown, row, col, stands ? this.#ink : 0);
  }

  draw(context, frame) {
    const { top, left, bottom, right } = visibleIn(frame);
    if ((bottom - top) * (right - left) > MOST_STROKED_CELLS) {
      if (this.#version !== themeVersion) this.#rasterize();
      return this.#raster.draw(context, frame);
    }
    const width = wallWidth(frame);
    const x = (col) => Math.round(frame.left + col * frame.cell - width / 2);
    const y = (row) => Math.round(frame.top + row * frame.cell - width / 2);
    context.fillStyle = color("fence");
    for (let row = top; row <= bottom; row++) {
      eachRun(
        left,
        right,
        (col) => this.across[row * this.cols + col],
        (first, end) => context.fillRect(x(first), y(row), x(end) - x(first) + width, width),
      );
    }
    for (let col = left; col <= right; col++) {
      eachRun(
        top,
        bottom,
        (row) => this.down[row * (this.cols + 1) + col],
        (first, end) => context.fillRect(x(col), y(first), width, y(end) - y(first) + width),
      );
    }
  }

  #rasterize() {
    const { rows, cols } = this;
    const pitch = clamp(Math.floor(RASTER_SIDE / Math.max(rows, cols)), 2, 4);
    const raster = (this.#raster = new Raster(rows, cols, pitch));
    [this.#ink, this.#version] = [pixel("fence"), themeVersion];
    for (let row = 0; row <= rows; row++) {
      for (let col = 0; col <= cols; col++) {
        raster.set((row * raster.width + col) * pitch, this.#ink);
        if (col < cols && this.across[row * cols + col]) this.#plot(0, row, col, this.#ink);
        if (row < rows && this.down[row * (cols + 1) + col]) this.#plot(1, row, col, this.#ink);
      }
    }
  }

  #plot(isDown, row, col, ink) {
    const { width, pitch } = this.#raster;
    const post = (row * width + col) * pitch;
    for (let step = 1; step < pitch; step++) {
      this.#raster.set(post + step * (isDown ? width : 1), ink);
    }
  }
}

export const wallWidth = ({ cell, ratio }) => Math.round(clamp(cell / 10, 1, 3 * ratio));

function eachRun(from, to, stands, draw) {
  for (let at = from; at < to; at++) {
    const first = at;
    while (at < to && stands(at)) at++;
    if (at > first) draw(first, at);
  }
}
