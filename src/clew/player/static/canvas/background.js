// The cells beneath a scene's shapes: shades from floor to wall, or a picture.

import { visibleIn } from "./camera.js";
import { UNTOUCHED } from "../data/playhead.js";
import { Raster } from "./raster.js";
import { blend, color, opaque, pixel, themeVersion } from "../ui/theme.js";

export const WALL_SHADE = 255;
const RULED_CELL = 9; // In CSS pixels. Smaller cells get no lines between them.
const DYE = 170; // In 256ths. The terrain shows through a tint.

export class Background {
  #shades;
  #backdrop;
  #status;
  #tints = {};
  #pixels; // For each status in turn, those of its 256 shades.
  #raster;
  #version = 0;

  /** `status` has a number for each cell, by which it may be tinted. */
  constructor({ rows, cols, shades, backdrop }, status = new Uint8Array(rows * cols)) {
    this.#shades = shades ?? new Uint8Array(rows * cols);
    [this.#backdrop, this.#status] = [backdrop, status];
    this.#raster = new Raster(rows, cols);
    this.#recolor();
  }

  /** The name of a colour, or none, for each status. */
  set tints(names) {
    this.#tints = names;
    this.#recolor();
  }

  /** After a change to some cells. Numbers below 0 are passed over. */
  refresh(cells) {
    for (let at = 0; at < cells.length; at++) {
      if (cells[at] >= 0) this.#raster.set(cells[at], this.#pixelOf(cells[at]));
    }
  }

  refreshAll() {
    const { length } = this.#status;
    for (let cell = 0; cell < length; cell++) this.#raster.set(cell, this.#pixelOf(cell));
  }

  draw(context, frame, { isRuled = false } = {}) {
    if (this.#version !== themeVersion) this.#recolor();
    this.#raster.draw(context, frame);
    if (isRuled && frame.cell >= RULED_CELL * frame.ratio) drawRules(context, frame);
  }

  #pixelOf(cell) {
    const status = this.#status[cell];
    const backdrop = this.#backdrop;
    if (!backdrop) return this.#pixels[256 * status + this.#shades[cell]];
    const plain = opaque(backdrop[3 * cell], backdrop[3 * cell + 1], backdrop[3 * cell + 2]);
    return this.#tints[status] ? blend(plain, this.#pixels[256 * status], DYE) : plain;
  }

  #recolor() {
    const [low, high] = [pixel("low-cost"), pixel("high-cost")];
    const plain = new Int32Array(256).map((_, shade) => blend(low, high, shade));
    [plain[0], plain[WALL_SHADE]] = [pixel("floor"), pixel("wall")];
    this.#pixels = new Int32Array(256 * (UNTOUCHED + 1));
    for (let status = 0; status <= UNTOUCHED; status++) {
      const tint = this.#tints[status] && pixel(this.#tints[status]);
      const tinted = (own, shade) => (shade ? blend(own, tint, DYE) : tint);
      this.#pixels.set(tint ? plain.map(tinted) : plain, 256 * status);
    }
    this.#version = themeVersion;
    this.refreshAll();
  }
}

export function drawBorder(context, { left, top, rows, cols, cell, ratio }) {
  const width = Math.round(ratio);
  Object.assign(context, { strokeStyle: color("border"), lineWidth: width });
  const [across, down] = [Math.round(cols * cell), Math.round(rows * cell)];
  context.strokeRect(left - width / 2, top - width / 2, across + width, down + width);
}

function drawRules(context, frame) {
  const { top, left, bottom, right } = visibleIn(frame);
  const { cell } = frame;
  const [x, y] = [frame.left + left * cell, frame.top + top * cell];
  context.fillStyle = color("rule");
  for (let row = 1; row < bottom - top; row++) {
    context.fillRect(x, y + row * cell, (right - left) * cell, 1);
  }
  for (let col = 1; col < right - left; col++) {
    context.fillRect(x + col * cell, y, 1, (bottom - top) * cell);
  }
}
