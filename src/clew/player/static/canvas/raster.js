// An image that is stretched over a board. To draw it costs the same for any number of cells.

import { pixelOf, visibleIn } from "./camera.js";
import { byLine, isByRows, LINE_PITCH, outline, shiftOf } from "./hexes.js";
import { cssOf } from "../ui/theme.js";

export const SMALLEST_HEX = 10; // In CSS pixels. Smaller ones are drawn as bricks.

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
    if (frame.hex && frame.cell >= SMALLEST_HEX * frame.ratio)
      return this.#drawHexes(context, frame);
    this.#flush();
    if (frame.hex) return this.#drawBricks(context, frame);
    const { top, left, bottom, right } = visibleIn(frame);
    const { pitch, edge } = this;
    const size = frame.cell / pitch;
    const [width, height] = [(right - left) * pitch + edge, (bottom - top) * pitch + edge];
    const x = frame.left + left * frame.cell - (edge * size) / 2;
    const y = frame.top + top * frame.cell - (edge * size) / 2;
    smoothFor(context, size);
    const source = [left * pitch, top * pitch, width, height];
    context.drawImage(this.#context.canvas, ...source, x, y, width * size, height * size);
  }

  #drawHexes(context, frame) {
    const { top, left, bottom, right } = visibleIn(frame);
    // Small paths fill much faster than one of every hex that has a colour.
    for (let row = top; row < bottom; row++) {
      for (let col = left; col < right;) {
        const ink = this.pixels[row * this.width + col];
        context.beginPath();
        for (; col < right && this.pixels[row * this.width + col] === ink; col++) {
          if (ink) outline(context, frame.hex, pixelOf(frame, row, col), frame.cell);
        }
        context.fillStyle = cssOf(ink);
        context.fill();
      }
    }
  }

  /** Line by line, for their shifts; or all at once, where those are too small to see. */
  #drawBricks(context, frame) {
    const { hex, cell } = frame;
    const { top, left, bottom, right } = visibleIn(frame);
    const [[first, begin], [stop, end]] = [byLine(hex, top, left), byLine(hex, bottom, right)];
    const lines = cell < 2 ? stop - first : 1;
    const origin = byLine(hex, ...pixelOf(frame, 0, 0).reverse());
    const edge = (line) => Math.round(origin[0] + (line - 0.5) * LINE_PITCH * cell);
    const box = (over, along, thickness, length) =>
      isByRows(hex) ? [along, over, length, thickness] : [over, along, thickness, length];
    smoothFor(context, cell);
    for (let line = first; line < stop; line += lines) {
      const along = origin[1] + (begin + shiftOf(hex, line) - shiftOf(hex, 0) - 0.5) * cell;
      const target = box(edge(line), along, edge(line + lines) - edge(line), (end - begin) * cell);
      context.drawImage(this.#context.canvas, ...box(line, begin, lines, end - begin), ...target);
    }
  }

  #flush() {
    if (this.#lastDirty < 0) return;
    const top = Math.floor(this.#firstDirty / this.width);
    const height = Math.floor(this.#lastDirty / this.width) + 1 - top;
    this.#context.putImageData(this.#image, 0, 0, 0, top, this.width, height);
    [this.#firstDirty, this.#lastDirty] = [this.pixels.length, -1];
  }
}

/** Small pixels of uneven size would make patterns that the map does not have. */
function smoothFor(context, size) {
  context.imageSmoothingEnabled = size < 2;
  context.imageSmoothingQuality = size < 0.5 ? "medium" : "low";
}
