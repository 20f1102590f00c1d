// The drawing on its canvas, with the route over it, under the pointer and the keys.

import { Camera, pixelOf } from "../../player/canvas/camera.js";
import { el, fill, write } from "../../player/ui/dom.js";
import { clamp, rounded } from "../../player/ui/format.js";
import { drawBorder, Background } from "../../player/canvas/background.js";
import { outline } from "../../player/canvas/hexes.js";
import { drawLayers, legendEntry, legendOf } from "../../player/canvas/layers.js";
import { drawShapes } from "../../player/canvas/shapes.js";
import { stroke } from "../../player/canvas/polyline.js";
import { unitsLegend } from "../../player/canvas/units.js";
import { ARROWS, Viewport } from "../../player/canvas/viewport.js";
import { endStroke, fenceAt, toolStroke } from "./tools.js";
import { FloorRoute } from "./floor_route.js";
import { WALL } from "./model.js";
import { isSame, linksAt } from "./portals.js";

const LABEL = "The map. The arrow keys move a cursor, and Space uses the tool there.";

export class MapCanvas {
  #routeKey = el("span.key-entries");
  #surveyKey = el("span.key-entries");
  #crowdKey = el("span.key-entries", { hidden: true }, unitsLegend());
  key = [this.#routeKey, this.#crowdKey, this.#surveyKey];
  readout = el("span.readout");
  #route;
  #background;
  #survey;
  #layers = [];
  #hidden = new Set(); // The names of layers.
  #drawing;
  #unit;
  #crowd;
  #brush;
  #cursor = null;
  #camera = new Camera();

  /** `brush({ isUsed })` gives the `tool` in hand, and the `terrainCost` and `portal` or null. */
  constructor(drawing, { unit, crowd, survey }, brush) {
    this.#crowd = crowd;
    [this.#drawing, this.#unit, this.#survey, this.#brush] = [drawing, unit, survey, brush];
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
    this.#route = new FloorRoute(this.#drawing);
    this.showLevel();
    this.showRoute();
    if (this.#cursor?.[0] >= rows || this.#cursor?.[1] >= cols) this.#cursor = null;
    this.#camera.show(this.#drawing.scene);
  }

  showLevel() {
    this.#background = new Background(this.#drawing.scene);
    write(this.readout, "");
    this.viewport.redraw();
  }

  /** After a change to one cell, or without one to any. */
  refresh(cell) {
    if (cell === undefined) this.#background.refreshAll();
    else if (this.#drawing.isInView(cell))
      this.#background.refresh([cell - this.#drawing.firstCell]);
  }

  showCrowd() {
    this.#routeKey.hidden = this.#crowd.size > 0;
    this.#crowdKey.hidden = !this.#crowd.size;
    this.viewport.redraw();
  }

  showSurvey() {
    fill(
      this.#surveyKey,
      this.#survey.legend.map((entry) => legendEntry(...entry)),
    );
    this.viewport.redraw();
  }

  showRoute(positions = [], layers = []) {
    [this.#route.positions, this.#layers] = [positions, layers];
    this.viewport.redraw();
    const names = layers.map(({ name }) => name).join();
    if (this.#routeKey.dataset.layers === names) return; // Or a checkbox would lose the focus.
    this.#routeKey.dataset.layers = names;
    if (!layers.length) this.#hidden.delete("path");
    fill(
      this.#routeKey,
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
    const { map, fences, ends, links, loneEnd } = this.#drawing;
    this.#background.draw(context, frame, { isRuled: !fences && !map.backdrop });
    this.#survey.draw(context, frame);
    this.#crowd.drawGoals(context, frame);
    drawBorder(context, frame);
    fences?.draw(context, frame);
    drawShapes(context, frame, links);
    if (!this.#unit.place && !this.#crowd.size) {
      drawLayers(context, frame, this.#layers, this.#hidden);
      if (!this.#hidden.has("path")) this.#route.draw(context, frame);
    }
    this.#unit.drawPlan(context, frame);
    drawShapes(context, frame, ends);
    this.#crowd.draw(context, frame);
    this.#unit.draw(context, frame);
    this.#frameCell(context, frame, this.#drawing.placeOf(loneEnd), "second");
    if (document.activeElement === this.viewport.canvas) {
      this.#frameCell(context, frame, this.#cursor, "alert");
    }
  }

  #frameCell(context, frame, place, role) {
    if (!place) return;
    const side = Math.max(frame.cell * (this.#drawing.fences ? 0.6 : 1), 8 * frame.ratio);
    context.beginPath();
    outline(context, frame.hex, pixelOf(frame, ...place), side);
    stroke(context, "floor", 5 * frame.ratio);
    stroke(context, role, 2 * frame.ratio);
  }

  #strokeAt(point, { shiftKey }) {
    const brush = {
      ...this.#brush({ isUsed: true }),
      isShifted: shiftKey,
      crowd: this.#crowd,
      spared: () => this.#unit.place,
    };
    return toolStroke(this.#drawing, point, this.viewport.frame, brush);
  }

  #grab(point, event) {
    const drawing = this.#drawing;
    if (event.button !== 0) return null;
    this.#cursor = null;
    const move = this.#endStrokeAt(point) ?? this.#strokeAt(point, event);
    move?.(point);
    this.viewport.redraw();
    const end = ({ isAbandoned }) => (isAbandoned ? drawing.abandon() : this.#finish(move));
    return move && { move, end };
  }

  /** A portal, a unit or a rally point may be put on an end. */
  #endStrokeAt(point) {
    if (["portal", "crowd", "rally"].includes(this.#brush().tool)) return null;
    return endStroke(this.#drawing, point, this.viewport.frame);
  }

  #finish(move) {
    move?.finish?.();
    this.#drawing.commit();
    this.viewport.redraw();
  }

  #onHover(point) {
    const isOverEnd = this.#endStrokeAt(point);
    this.viewport.canvas.style.cursor = isOverEnd || this.#brush().tool === "pan" ? "grab" : "";
    this.readout.ariaLive = "off";
    write(this.readout, this.#describe(point.map(Math.round)));
  }

  /** In a maze the cursor goes by half cells, so that it stops on the walls too. */
  #press(event, mayDraw) {
    const { rows, cols, start, fences } = this.#drawing.map;
    const cursor = this.#cursor ?? start?.slice(-2) ?? [0, 0];
    if (ARROWS[event.key]) {
      const [down, right] = ARROWS[event.key].map((step) => (fences ? step / 2 : step));
      this.#cursor = [clamp(cursor[0] + down, 0, rows - 1), clamp(cursor[1] + right, 0, cols - 1)];
    } else if (event.key === " " || event.key === "Enter") {
      this.#cursor = cursor;
      const move = mayDraw ? this.#strokeAt(cursor, event) : null;
      move?.(cursor);
      this.#finish(move);
    } else return;
    event.preventDefault();
    this.readout.ariaLive = "polite";
    write(this.readout, this.#describe(this.#cursor));
    this.#keepInView(this.#cursor);
  }

  #keepInView([row, col]) {
    const { frame } = this.viewport;
    const overshoot = (at, length) => clamp(at, frame.cell, length - frame.cell) - at;
    const [x, y] = pixelOf(frame, row, col);
    this.#camera.panBy(overshoot(x, frame.width), overshoot(y, frame.height), frame);
  }

  #describe(place) {
    const drawing = this.#drawing;
    const [cell, position] = [drawing.cellAt(place), drawing.positionOf(place)];
    if (cell === null) return "";
    if (!place.every(Number.isInteger)) {
      return `${nameOf(place)} ${drawing.fences.get(fenceAt(drawing, place)) ? "wall" : "open"}`;
    }
    const cost = drawing.costOf(cell);
    const ground =
      cost !== WALL ? `costs ${rounded(cost)}` : drawing.isSolid(cell) ? "wall" : "water";
    const ways = linksAt(drawing.map.links, position)
      .filter(([from]) => isSame(from, position))
      .map(([, to, toll]) =>
        toll === null ? `no way to ${nameOf(to)}` : `to ${nameOf(to)} for ${rounded(toll)}`,
      );
    const facts = [`${nameOf(position)} ${ground}`, ...ways, ...this.#survey.describe(cell)];
    return facts.filter(Boolean).join(" · ");
  }
}

const nameOf = (position) => `(${position.join(", ")})`;
