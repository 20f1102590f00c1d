// What hides the cells that the robot has neither stood on nor felt for.

import { ENTER, NOTHING, PRUNE, stepOf } from "../data/events.js";
import { Raster } from "./raster.js";
import { pixel, themeVersion } from "../ui/theme.js";
import { NEVER } from "../tree/tree.js";

export class Fog {
  #rows;
  #cols;
  #sensedAt; // By cell, the event.
  #sensed = []; // The cells, in that order.
  #lifted = 0; // Of those.
  #index = -1;
  #raster;
  #version = 0;

  constructor({ events, words, board: { rows, cols } }, fences) {
    [this.#rows, this.#cols, this.#raster] = [rows, cols, new Raster(rows, cols)];
    this.#sensedAt = new Int32Array(rows * cols).fill(NEVER);
    const steps = words.map((word) => stepOf(word));
    const felt = (from, [down, right] = [0, 0]) => {
      const cell = this.#cellAt(Math.floor(from / cols) + down, (from % cols) + right);
      return cell !== NOTHING && fences?.get(fences.between(from, cell)) ? NOTHING : cell;
    };
    events.kind.forEach((kind, index) => {
      let cell = kind === ENTER ? events.node[index] : NOTHING;
      if (kind === PRUNE) cell = felt(events.parent[index], steps[events.move[index]]);
      if (cell === NOTHING || this.#sensedAt[cell] !== NEVER) return;
      this.#sensedAt[cell] = index;
      this.#sensed.push(cell);
    });
  }

  isKnown = (row, col) => this.#sensedAt[this.#cellAt(row, col)] <= this.#index;

  seek(index) {
    this.#index = index;
  }

  draw(context, frame) {
    const [raster, sensed, sensedAt, fog] = [
      this.#raster,
      this.#sensed,
      this.#sensedAt,
      pixel("fog"),
    ];
    if (this.#version !== themeVersion) {
      raster.fill(fog);
      [this.#lifted, this.#version] = [0, themeVersion];
    }
    let lifted = this.#lifted;
    while (lifted < sensed.length && sensedAt[sensed[lifted]] <= this.#index)
      raster.set(sensed[lifted++], 0);
    while (lifted > 0 && sensedAt[sensed[lifted - 1]] > this.#index)
      raster.set(sensed[--lifted], fog);
    this.#lifted = lifted;
    raster.draw(context, frame);
  }

  #cellAt(row, col) {
    const isInside = row >= 0 && row < this.#rows && col >= 0 && col < this.#cols;
    return isInside ? row * this.#cols + col : NOTHING;
  }
}
