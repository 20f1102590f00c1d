// An image that is stretched over a board. To draw it costs the same for any number of cells.

import { visibleIn } from "./camera.js";

export class Raster {
  #image;
  #context;
  #firstDirty = 0;
  #lastDirty;

  /** A pixel stands for `1 / pitch` of a cell. With a pitch, there is one more for the far edge. */
  constructor(rows, cols, pitch = 1) {
    this.pitch = pitch;
    this.edge = pitch > 1 ? 1 : 0;
    this.#image = new ImageData(cols * pitch + this.edge, rows * pitch + this.edge);
    this.width = this.#image.width;
    this.pixels = new Int32Array(this.#image.data.buffer);
    this.#lastDirty = this.pixels.length - 1;
    this.#context = new OffscreenCanvas(this.width, this.#image.height).getContext("2d");
  }

  set(index, pixel) {
    this.pixels[index] = pixel;
    if (index < this.#firstDirty) this.#firstDirty = index;
    if (index > this.#lastDirty) this.#lastDirty = index;
  }

  fill(pixel) {
    this.pixels.fill(pixel);
    [this.#firstDirty, this.#lastDirty] = [0, this.pixels.length - 1];
  }

  draw(context, frame) {
    this.#flush();
    const { top, left, bottom, right } = visibleIn(frame);
    const { pitch, edge } = this;
    const size = frame.cell / pitch;
    const [width, height] = [(right - left) * pitch + edge, (bottom - top) * pitch + edge];
    const x = frame.left + left * frame.cell - (edge * size) / 2;
    const y = frame.top + top * frame.cell - (edge * size) / 2;
    // Small pixels of uneven size would make patterns that the map does not have.
    context.imageSmoothingEnabled = size < 2;
    context.imageSmoothingQuality = size < 0.5 ? "medium" : "low";
    const source = [left * pitch, top * pitch, width, height];
    context.drawImage(this.#context.canvas, ...source, x, y, width * size, height * size);
  }

  #flush() {
    if (this.#lastDirty < 0) return;
    const top = Math.floor(this.#firstDirty / this.width);
    const height = Math.floor(this.#lastDirty / this.width) + 1 - top;
    this.#context.putImageData(this.#image, 0, 0, 0, top, this.width, height);
    [this.#firstDirty, this.#lastDirty] = [this.pixels.length, -1];
  }
}
