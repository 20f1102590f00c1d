// The drawing on its canvas, with the route over it, under the pointer and the keys.

import { Camera, xOf, yOf } from "../../player/canvas/camera.js";
import { el, fill, write } from "../../player/ui/dom.js";
import { clamp, rounded } from "../../player/ui/format.js";
import { drawBorder, Background } from "../../player/canvas/background.js";
import { drawLayers, legendOf } from "../../player/canvas/layers.js";
import { drawShapes } from "../../player/canvas/shapes.js";
import { stroke, Polyline } from "../../player/canvas/polyline.js";
import { ARROWS, Viewport } from "../../player/canvas/viewport.js";
import { endStroke, fenceAt, toolStroke } from "./tools.js";
import { WALL } from "./model.js";

const LABEL = "The map. The arrow keys move a cursor, and Space uses the tool there.";

export class MapCanvas {
  key = el("span.key-entries");
  readout = el("span.readout");
  #route = new Polyline();
  #layers = [];
  #hidden = new Set(); // The names of layers.
  #drawing;
  #unit;
  #brush;
  #cursor = null;
  #camera = new Camera();

  /** `brush({ isUsed })` gives the `tool` in hand and the `terrainCost` or null. */
  constructor(drawing, unit, brush) {
    [this.#drawing, this.#unit, this.#brush] = [drawing, unit, brush];
    const paint = (context, frame) => this.#paint(context, frame);
    this.viewport = new Viewport(this.#camera, paint, (point, event) => this.#grab(point, event));
    const { canvas } = this.viewport;
    Object.assign(canvas, { className: "is-drawable", role: "application", ariaLabel: LABEL });
    canvas.addEventListener(
      "keydown",
      (event) => event.defaultPrevented || this.#press(event, true),
    );
    canvas.addEventListener("pointermove", (event) => this.#onHover(this.viewport.pointAt(event)));
    canvas.addEventListener("blur", () => this.viewport.redraw());
    this.reload();
  }

  /** After the whole map has been replaced. */
  reload() {
    const { rows, cols } = this.#drawing.map;
    this.background = new Background(this.#drawing.scene);
    this.showRoute();
    write(this.readout, "");
    if (rows === this.#camera.rows && cols === this.#camera.cols) return;
    [this.#route, this.#cursor] = [new Polyline(), null];
    this.#camera.reset(rows, cols);
  }

  showRoute(points = [], layers = []) {
    [this.#route.points, this.#layers] = [points, layers];
    this.viewport.redraw();
    const names = layers.map(({ name }) => name).join();
    if (this.key.dataset.layers === names) return; // Or a checkbox would lose the focus.
    this.key.dataset.layers = names;
    if (!layers.length) this.#hidden.delete("path");
    fill(
      this.key,
      legendOf("Route", layers, this.#hidden, () => this.viewport.redraw()),
    );
  }

  /** For a key that was pressed elsewhere. Space uses the tool only where a cursor has been put. */
  takeKey(event) {
    if (!ARROWS[event.key] && event.key !== " ") return;
    this.viewport.canvas.focus({ preventScroll: true });
    if (!event.shiftKey) this.#press(event, Boolean(this.#cursor));
  }

  #paint(context, frame) {
    const { map, fences, ends } = this.#drawing;
    this.background.draw(context, frame, { isRuled: !fences && !map.backdrop });
    drawBorder(context, frame);
    fences?.draw(context, frame);
    if (!this.#unit.place) {
      drawLayers(context, frame, this.#layers, this.#hidden);
      if (!this.#hidden.has("path")) this.#route.draw(context, frame);
    }
    this.#unit.drawPlan(context, frame);
    drawShapes(context, frame, ends);
    this.#unit.draw(context, frame);
    if (this.#cursor && document.activeElement === this.viewport.canvas) {
      const side = Math.max(frame.cell * (fences ? 0.6 : 1), 8 * frame.ratio);
      const [x, y] = [xOf(frame, this.#cursor[1]), yOf(frame, this.#cursor[0])];
      context.beginPath();
      context.rect(x - side / 2, y - side / 2, side, side);
      stroke(context, "floor", 5 * frame.ratio);
      stroke(context, "alert", 2 * frame.ratio);
    }
  }

  #strokeAt(point, { shiftKey }) {
    const brush = {
      ...this.#brush({ isUsed: true }),
      addsGoal: shiftKey,
      spared: () => this.#unit.place,
    };
    return toolStroke(this.#drawing, point, this.viewport.frame, brush);
  }

  #grab(point, event) {
    const drawing = this.#drawing;
    if (event.button !== 0) return null;
    this.#cursor = null;
    const move = endStroke(drawing, point, this.viewport.frame) ?? this.#strokeAt(point, event);
    move?.(point);
    return (
      move && {
        move,
        end: ({ isAbandoned }) => (isAbandoned ? drawing.abandon() : drawing.commit()),
      }
    );
  }

  #onHover(point) {
    const isOverEnd = endStroke(this.#drawing, point, this.viewport.frame);
    this.viewport.canvas.style.cursor = isOverEnd || this.#brush().tool === "pan" ? "grab" : "";
    this.readout.ariaLive = "off";
    write(this.readout, this.#describe(point.map(Math.round)));
  }

  /** In a maze the cursor goes by half cells, so that it stops on the walls too. */
  #press(event, mayDraw) {
    const { rows, cols, start, fences } = this.#drawing.map;
    const cursor = this.#cursor ?? start ?? [0, 0];
    if (ARROWS[event.key]) {
      const [down, right] = ARROWS[event.key].map((step) => (fences ? step / 2 : step));
      this.#cursor = [clamp(cursor[0] + down, 0, rows - 1), clamp(cursor[1] + right, 0, cols - 1)];
    } else if (event.key === " " || event.key === "Enter") {
      this.#cursor = cursor;
      if (mayDraw) this.#strokeAt(cursor, event)?.(cursor);
      this.#drawing.commit();
    } else return;
    event.preventDefault();
    this.readout.ariaLive = "polite";
    write(this.readout, this.#describe(this.#cursor));
    this.#keepInView(this.#cursor);
  }

  #keepInView([row, col]) {
    const { frame } = this.viewport;
    const overshoot = (at, length) => clamp(at, frame.cell, length - frame.cell) - at;
    const [right, down] = [
      overshoot(xOf(frame, col), frame.width),
      overshoot(yOf(frame, row), frame.height),
    ];
    this.#camera.panBy(right, down, frame);
  }

  #describe(place) {
    const drawing = this.#drawing;
    if (drawing.cellAt(place) === null) return "";
    const name = `(${place[0] + 0}, ${place[1] + 0})`;
    if (!place.every(Number.isInteger)) {
      return `${name} ${drawing.fences.get(fenceAt(drawing, place)) ? "wall" : "open"}`;
    }
    const cost = drawing.costOf(drawing.cellAt(place));
    if (cost !== WALL) return `${name} costs ${rounded(cost)}`;
    return `${name} ${drawing.isSolid(drawing.cellAt(place)) ? "wall" : "water"}`;
  }
}
