// What the robot knows of a map after each event: the cells that it has stood on or felt for.

import { ENTER, NOTHING, PRUNE } from "./events.js";
import { Fences } from "./fences.js";
import { NEVER } from "./tree.js";

/** The step that a move such as "northeast" names, or [0, 0]. */
export function stepOf(word = "") {
  const along = (less, more) => word.includes(more) - word.includes(less);
  return [along("north", "south"), along("west", "east")];
}

export class Senses {
  #fences;
  #sensedAt;

  constructor({ events, words, board: { rows, cols } }, fences) {
    this.#fences = fences;
    this.#sensedAt = new Int32Array(rows * cols).fill(NEVER);
    /** By event, the cell that it brings to light. */
    this.revealed = new Int32Array(events.kind.length).fill(NOTHING);
    const steps = words.map((word) => stepOf(word));
    const felt = (from, [down, right] = [0, 0]) => {
      const [row, col] = [Math.floor(from / cols) + down, (from % cols) + right];
      if (row < 0 || row >= rows || col < 0 || col >= cols) return NOTHING;
      return fences?.get(fences.between(from, row * cols + col)) ? NOTHING : row * cols + col;
    };
    events.kind.forEach((kind, index) => {
      let cell = kind === ENTER ? events.node[index] : NOTHING;
      if (kind === PRUNE) cell = felt(events.parent[index], steps[events.move[index]]);
      if (this.#sensedAt[cell] !== NEVER) return;
      this.#sensedAt[cell] = index;
      this.revealed[index] = cell;
    });
    /** Those of the cells that it knows. */
    this.fences =
      fences &&
      new Fences(rows, cols, {
        across: new Uint8Array(fences.across.length),
        down: new Uint8Array(fences.down.length),
      });
  }

  knows(cell, index) {
    return this.#sensedAt[cell] <= index;
  }

  /** After a cell has become known, or unknown again. */
  mendFences(cell, index) {
    const { rows, cols } = this.fences;
    const knows = (row, col) =>
      row >= 0 && row < rows && col >= 0 && col < cols && this.knows(row * cols + col, index);
    for (const fence of this.fences.around(cell)) {
      const [isDown, row, col] = fence;
      const isSeen = knows(row, col) || knows(row - 1 + isDown, col - isDown);
      this.fences.set(fence, isSeen ? this.#fences.get(fence) : 0);
    }
  }
}
