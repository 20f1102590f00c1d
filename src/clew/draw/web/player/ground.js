// The cells beneath a scene's shapes: shades from floor to wall, or a picture.

import { visibleIn } from "./camera.js";
import { Raster } from "./raster.js";
import { blend, color, opaque, pixel, themeVersion } from "./theme.js";

export const WALL_SHADE = 255;
const RULED_CELL = 9; // In CSS pixels. Smaller cells get no lines between them.

export class Ground {
  #scene;
  #dye;
  #raster;
  #ramp = new Int32Array(256);
  #version = 0;

  /** `dye()` gives the function that colours a cell: (cell, its own pixel) => pixel. */
  constructor(scene, dye = () => (cell, plain) => plain) {
    [this.#scene, this.#dye] = [scene, dye];
    this.#raster = new Raster(scene.rows, scene.cols);
    this.#recolor();
  }

  /** After a change to one cell. */
  refresh(cell) {
    const { shades, backdrop } = this.#scene;
    const plain = backdrop
      ? opaque(backdrop[3 * cell], backdrop[3 * cell + 1], backdrop[3 * cell + 2])
      : this.#ramp[shades ? shades[cell] : 0];
    this.#raster.set(cell, this.dyed(cell, plain));
  }

  refreshAll() {
    this.dyed = this.#dye();
    const cells = this.#raster.pixels.length;
    for (let cell = 0; cell < cells; cell++) this.refresh(cell);
  }

  draw(context, frame, { isRuled = false } = {}) {
    if (this.#version !== themeVersion) this.#recolor();
    this.#raster.draw(context, frame);
    if (isRuled && frame.cell >= RULED_CELL * frame.ratio) drawRules(context, frame);
  }

  #recolor() {
    const [cheap, dear] = [pixel("cheap-ground"), pixel("dear-ground")];
    this.#ramp.forEach((_, shade) => (this.#ramp[shade] = blend(cheap, dear, shade)));
    [this.#ramp[0], this.#ramp[WALL_SHADE]] = [pixel("floor"), pixel("wall")];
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
