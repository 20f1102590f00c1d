// What part of a board is in view. Two canvases that share a camera move together.

import { clamp } from "../ui/format.js";
import { byLine, centerOf, extentOf, LINE_PITCH } from "./hexes.js";
import { panelsOf } from "./levels.js";

const MARGIN = 14; // In CSS pixels, as are the next two.
const LARGEST_FITTED_CELL = 88;
const LARGEST_CELL = 96;
const CRISP_CELL = 8; // From this many device pixels, a cell has a whole number of them.

export class Camera extends EventTarget {
  #board;
  #height; // Of the board, in cells.
  #width;

  constructor() {
    super();
    this.show({ rows: 1, cols: 1 });
  }

  /** A board of the same size and layout as the last stays where it is. */
  show({ rows, cols, layout = null }) {
    const board = {
      rows,
      cols,
      layout,
      hex: layout?.hex,
      panels: panelsOf({ rows, cols, layout }),
    };
    if (JSON.stringify(board) === JSON.stringify(this.#board)) return;
    [this.#board, [this.#height, this.#width]] = [board, extentOf(board.hex, rows, cols)];
    this.reset();
  }

  reset() {
    Object.assign(this, { zoom: 1, x: this.#width / 2, y: this.#height / 2 });
    this.dispatchEvent(new Event("move"));
  }

  /** A *frame* is the board's place on a canvas, in device pixels. */
  frameIn({ width, height, ratio }) {
    const exact = this.#fitted(width, height, ratio) * this.zoom;
    const cell = exact >= CRISP_CELL ? Math.floor(exact) : exact;
    const left = Math.round(width / 2 - this.x * cell);
    const top = Math.round(height / 2 - this.y * cell);
    return { width, height, ratio, cell, left, top, ...this.#board };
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
    this.x = within(this.x - right / cell, this.#width, width);
    this.y = within(this.y - down / cell, this.#height, height);
    this.dispatchEvent(new Event("move"));
  }

  #fitted(width, height, ratio) {
    const room = (length) => Math.max(length - 2 * MARGIN * ratio, 1);
    return Math.min(
      room(width) / this.#width,
      room(height) / this.#height,
      LARGEST_FITTED_CELL * ratio,
    );
  }
}

/** The rows and columns that a frame shows. As in a slice, `bottom` and `right` lie outside. */
export function visibleIn({ width, height, cell, left, top, rows, cols, hex }) {
  const [down, across] = hex ? byLine(hex, cell * LINE_PITCH, cell) : [cell, cell];
  const overlap = hex ? 1 : 0;
  return {
    top: clamp(Math.floor(-top / down) - overlap, 0, rows),
    left: clamp(Math.floor(-left / across) - overlap, 0, cols),
    bottom: clamp(Math.ceil((height - top) / down), 0, rows),
    right: clamp(Math.ceil((width - left) / across), 0, cols),
  };
}

/** As [x, y]. The centre of cell (row, col) is the point (row, col). */
export function pixelOf({ hex, left, top, cell }, row, col) {
  const [y, x] = centerOf(hex, row, col);
  return [left + x * cell, top + y * cell];
}
