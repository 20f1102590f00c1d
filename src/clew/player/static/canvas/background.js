// The cells beneath a scene's shapes: shades from floor to wall, or a picture.

import { pixelOf, visibleIn } from "./camera.js";
import { outline } from "./hexes.js";
import { boxOf, drawLevelNames, panelsOf } from "./levels.js";
import { UNTOUCHED } from "../data/playhead.js";
import { Raster, SMALLEST_HEX } from "./raster.js";
import { blend, color, opaque, pixel, themeVersion } from "../ui/theme.js";

export const WALL_SHADE = 255;
const RULED_CELL = 9; // In CSS pixels. Smaller cells get no lines between them.
const DYE = 170; // In 256ths. The terrain shows through a tint.

export class Background {
  #shades;
  #backdrop;
  #status;
  #panels;
  #tints = {};
  #pixels; // For each status in turn, those of its 256 shades.
  #raster;
  #version = 0;

  /** `status` has a number for each cell, by which it may be tinted. */
  constructor({ rows, cols, shades, backdrop, layout }, status = new Uint8Array(rows * cols)) {
    this.#shades = shades ?? new Uint8Array(rows * cols);
    [this.#backdrop, this.#status] = [backdrop, status];
    this.#panels = panelsOf({ rows, cols, layout });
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
    const raster = this.#raster;
    for (const { top, left, rows, cols } of this.#panels) {
      for (let row = top; row < top + rows; row++) {
        const first = row * raster.width + left;
        for (let cell = first; cell < first + cols; cell++) raster.set(cell, this.#pixelOf(cell));
      }
    }
  }

  draw(context, frame, { isRuled = false } = {}) {
    if (this.#version !== themeVersion) this.#recolor();
    this.#raster.draw(context, frame);
    if (frame.cell < (frame.hex ? SMALLEST_HEX : RULED_CELL) * frame.ratio) return;
    for (const part of partsInView(frame)) {
      if (frame.hex) drawHexRules(context, frame, part);
      else if (isRuled) drawRules(context, frame, part);
    }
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

/** Round each level, under its name. Hexes that have outlines need none. */
export function drawBorder(context, frame) {
  const width = Math.round(frame.ratio);
  drawLevelNames(context, frame);
  if (frame.hex && frame.cell >= SMALLEST_HEX * frame.ratio) return;
  Object.assign(context, { strokeStyle: color("border"), lineWidth: width });
  for (const panel of frame.panels) {
    const [x, y, across, down] = boxOf(frame, panel).map(Math.round);
    context.strokeRect(x - width / 2, y - width / 2, across + width, down + width);
  }
}

function partsInView(frame) {
  const view = visibleIn(frame);
  const parts = frame.panels.map(({ top, left, rows, cols }) => ({
    top: Math.max(top, view.top),
    left: Math.max(left, view.left),
    bottom: Math.min(top + rows, view.bottom),
    right: Math.min(left + cols, view.right),
  }));
  return parts.filter(({ top, left, bottom, right }) => top < bottom && left < right);
}

function drawHexRules(context, frame, { top, left, bottom, right }) {
  Object.assign(context, { strokeStyle: color("hex-rule"), lineWidth: 1 });
  for (let row = top; row < bottom; row++) {
    context.beginPath();
    for (let col = left; col < right; col++) {
      outline(context, frame.hex, pixelOf(frame, row, col), frame.cell);
    }
    context.stroke();
  }
}

function drawRules(context, frame, { top, left, bottom, right }) {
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
