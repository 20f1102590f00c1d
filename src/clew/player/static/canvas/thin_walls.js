// Walls between cells. `across` has the one above each cell, and `down` the one on its left.
// A wall is named by the post at its top or left end: twice that post's number, and 1 if it is down.

import { visibleIn } from "./camera.js";
import { clamp } from "../ui/format.js";
import { Raster } from "./raster.js";
import { color, pixel, themeVersion } from "../ui/theme.js";

const MOST_STROKED_CELLS = 16_000; // With more in view, a raster is drawn instead.
const SMALLEST_RESOLVED_CELL = 2; // In device pixels. A smaller one is only shaded by its walls.
const RASTER_SIDE = 3200;
const [HAZE, HAZE_PER_WALL] = [25, 50]; // In 256ths.

export class ThinWalls {
  #rasters = []; // By pitch. Each is made when it is first needed.
  #version = 0;
  #ink = 0;

  constructor(rows, cols, { across, down }) {
    Object.assign(this, { rows, cols, across, down });
  }

  above(row, col) {
    return 2 * (row * (this.cols + 1) + col);
  }

  leftOf(row, col) {
    return this.above(row, col) + 1;
  }

  between(cell, other) {
    const later = Math.max(cell, other);
    const above = 2 * (later + Math.floor(later / this.cols));
    return Math.abs(cell - other) === this.cols ? above : above + 1;
  }

  get(wall) {
    const post = wall >> 1;
    return wall & 1 ? this.down[post] : this.across[post - Math.floor(post / (this.cols + 1))];
  }

  set(wall, stands) {
    const post = wall >> 1;
    const row = Math.floor(post / (this.cols + 1));
    const col = post - row * (this.cols + 1);
    if (wall & 1) this.down[post] = stands;
    else this.across[post - row] = stands;
    for (let pitch = 1; pitch < this.#rasters.length; pitch++) {
      if (this.#rasters[pitch]) this.#plot(this.#rasters[pitch], row, col);
    }
  }

  /** Only then does `draw` heed what is known. */
  areStrokedIn(frame) {
    const { top, left, bottom, right } = visibleIn(frame);
    return (bottom - top) * (right - left) <= MOST_STROKED_CELLS;
  }

  /** A wall is left out unless `isKnown(row, col)` for a cell beside it. */
  draw(context, frame, isKnown = () => true) {
    if (!this.areStrokedIn(frame)) return this.#rasterFor(frame).draw(context, frame);
    const { top, left, bottom, right } = visibleIn(frame);
    const { cols, across, down } = this;
    const width = wallWidth(frame);
    const x = (col) => Math.round(frame.left + col * frame.cell - width / 2);
    const y = (row) => Math.round(frame.top + row * frame.cell - width / 2);
    context.fillStyle = color("thin-wall");
    for (let row = top; row <= bottom; row++) {
      const shows = (col) =>
        across[row * cols + col] && (isKnown(row, col) || isKnown(row - 1, col));
      eachRun(left, right, shows, (first, end) =>
        context.fillRect(x(first), y(row), x(end) - x(first) + width, width),
      );
    }
    for (let col = left; col <= right; col++) {
      const shows = (row) =>
        down[row * (cols + 1) + col] && (isKnown(row, col) || isKnown(row, col - 1));
      eachRun(top, bottom, shows, (first, end) =>
        context.fillRect(x(col), y(first), width, y(end) - y(first) + width),
      );
    }
  }

  #rasterFor({ cell }) {
    const { rows, cols } = this;
    if (this.#version !== themeVersion) {
      [this.#rasters, this.#ink, this.#version] = [[], pixel("thin-wall"), themeVersion];
    }
    const fine = clamp(Math.floor(RASTER_SIDE / Math.max(rows, cols)), 2, 4);
    const pitch = cell < SMALLEST_RESOLVED_CELL ? 1 : fine;
    if (!this.#rasters[pitch]) {
      const raster = (this.#rasters[pitch] = new Raster(rows, cols, pitch));
      for (let row = 0; row <= rows; row++) {
        for (let col = 0; col <= cols; col++) this.#plot(raster, row, col);
      }
    }
    return this.#rasters[pitch];
  }

  /** A post and its two walls. */
  #plot(raster, row, col) {
    const { rows, cols } = this;
    const { width, pitch } = raster;
    const across = col < cols ? this.across[row * cols + col] : 0;
    const down = row < rows ? this.down[row * (cols + 1) + col] : 0;
    const post = (row * width + col) * pitch;
    if (pitch === 1) {
      const opacity = HAZE + HAZE_PER_WALL * (across + down);
      if (row < rows && col < cols) raster.set(post, (opacity << 24) | (this.#ink & 0xffffff));
      return;
    }
    raster.set(post, this.#ink);
    for (let step = 1; step < pitch; step++) {
      if (col < cols) raster.set(post + step, across * this.#ink);
      if (row < rows) raster.set(post + step * width, down * this.#ink);
    }
  }
}

export const wallWidth = ({ cell, ratio }) => Math.round(clamp(cell / 10, 1, 3 * ratio));

function eachRun(from, to, shows, draw) {
  for (let at = from; at < to; at++) {
    const first = at;
    while (at < to && shows(at)) at++;
    if (at > first) draw(first, at);
  }
}
