// What part of a board is in view. Two canvases that share a camera move together.

import { clamp } from "../ui/format.js";

const MARGIN = 14; // In CSS pixels, as are the next two.
const LARGEST_FITTED_CELL = 88;
const LARGEST_CELL = 96;
const CRISP_CELL = 8; // From this many device pixels, a cell has a whole number of them.

export class Camera extends EventTarget {
  constructor(rows = 1, cols = 1) {
    super();
    this.reset(rows, cols);
  }

  reset(rows = this.rows, cols = this.cols) {
    Object.assign(this, { rows, cols, zoom: 1, x: cols / 2, y: rows / 2 });
    this.dispatchEvent(new Event("move"));
  }

  /** A *frame* is the board's place on a canvas, in device pixels. */
  frameIn({ width, height, ratio }) {
    const exact = this.#fitted(width, height, ratio) * this.zoom;
    const cell = exact >= CRISP_CELL ? Math.floor(exact) : exact;
    const left = Math.round(width / 2 - this.x * cell);
    const top = Math.round(height / 2 - this.y * cell);
    return { width, height, ratio, cell, left, top, rows: this.rows, cols: this.cols };
  }

  /** The point (x, y) of the canvas stays where it is. */
  zoomBy(factor, frame, x = frame.width / 2, y = frame.height / 2) {
    const fitted = this.#fitted(frame.width, frame.height, frame.ratio);
    this.zoom = clamp(this.zoom * factor, 1, (LARGEST_CELL * frame.ratio) / fitted);
    const after = this.frameIn(frame);
    const growth = after.cell / frame.cell - 1;
    this.panBy(-(x - frame.width / 2) * growth, -(y - frame.height / 2) * growth, after);
  }

  /** An edge of the board comes no further in than the margin. */
  panBy(right, down, { width, height, cell, ratio }) {
    const within = (centre, cells, length) => {
      const reach = Math.min((length / 2 - MARGIN * ratio) / cell, cells / 2);
      return clamp(centre, reach, cells - reach);
    };
    this.x = within(this.x - right / cell, this.cols, width);
    this.y = within(this.y - down / cell, this.rows, height);
    this.dispatchEvent(new Event("move"));
  }

  #fitted(width, height, ratio) {
    const room = (length) => Math.max(length - 2 * MARGIN * ratio, 1);
    return Math.min(room(width) / this.cols, room(height) / this.rows, LARGEST_FITTED_CELL * ratio);
  }
}

/** The rows and columns that a frame shows. As in a slice, `bottom` and `right` lie outside. */
export function visibleIn({ width, height, cell, left, top, rows, cols }) {
  return {
    top: clamp(Math.floor(-top / cell), 0, rows),
    left: clamp(Math.floor(-left / cell), 0, cols),
    bottom: clamp(Math.ceil((height - top) / cell), 0, rows),
    right: clamp(Math.ceil((width - left) / cell), 0, cols),
  };
}

// The centre of cell (row, col) is the point (row, col).
export const xOf = (frame, col) => frame.left + (col + 0.5) * frame.cell;
export const yOf = (frame, row) => frame.top + (row + 0.5) * frame.cell;
