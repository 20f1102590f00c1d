// A search on a map: the cells tinted by what it has made of them, under the path that it is on.

import { el } from "../ui/dom.js";
import { drawEvent } from "../canvas/event_marks.js";
import { BACK, DEDUCE, ENTER, GOAL, NOTHING, REACH } from "../data/events.js";
import { ThinWalls } from "../canvas/thin_walls.js";
import { Fog } from "../canvas/fog.js";
import { drawBorder, Background } from "../canvas/background.js";
import { drawLayers, legendEntry, legendOf, layerToggle } from "../canvas/layers.js";
import { UNTOUCHED } from "../data/playhead.js";
import { drawShapes } from "../canvas/shapes.js";
import { positionOf } from "../canvas/levels.js";
import { Polyline, pathWidth } from "../canvas/polyline.js";
import { Route } from "../canvas/route.js";
import { Viewport } from "../canvas/viewport.js";

const SEARCH_TINTS = { [REACH]: "frontier", [ENTER]: "visited", [BACK]: "dead" };
const CARVING_TINTS = {
  [REACH]: "frontier",
  [ENTER]: "visited",
  [DEDUCE]: "scouted",
  [UNTOUCHED]: "fog",
};
const LABELS = {
  frontier: "Frontier",
  visited: "Visited",
  dead: "Dead end",
  scouted: "Random walk",
};

export const tintsOf = ({ look }) => (look === "carving" ? CARVING_TINTS : SEARCH_TINTS);

/** For the legend: those that a trace leaves. */
export const tintEntries = (trace) =>
  Object.entries(tintsOf(trace))
    .filter(([kind]) => trace.events.kind.includes(Number(kind)))
    .map(([, name]) => legendEntry(name, LABELS[name]));

const isLink = ({ kind }) => kind === "arrow" || kind === "bar";

export class MapPlayback {
  #trace;
  #tree;
  #background;
  #walls;
  #removed = null;
  #fog;
  #head = [];
  #tints;
  #shown = -1;
  #hidden = new Set();
  #path = new Route();
  #unsmoothed = new Polyline(); // The route that a detour is straightening.

  constructor(trace, tree, playhead, camera) {
    [this.#trace, this.#tree] = [trace, tree];
    const { rows, cols, fences, layout } = trace.board;
    this.#tints = tintsOf(trace);
    this.#walls = fences && new ThinWalls(rows, cols, fences);
    if (fences && trace.look === "carving") {
      this.#walls = allStanding(this.#walls);
      this.#removed = removedBy(trace.events, this.#walls);
    }
    this.#fog = trace.look === "sensing" ? new Fog(trace, this.#walls) : null;
    this.#background = new Background(trace.board, playhead.status);
    this.#background.tints = this.#tints;
    camera.show(trace.board);
    this.viewport = new Viewport(camera, (context, frame) => this.#paint(context, frame));
    this.viewport.canvas.setAttribute(
      "aria-label",
      `The search on a map of ${(layout?.shape ?? [rows, cols]).join(" by ")} cells`,
    );
    this.element = this.viewport.element;
    this.footer = el("footer.legend", null, this.#legend(), this.viewport.zoomer);
  }

  /** Nodes are cells, so there is nothing to fetch. */
  prepare() {}

  labelOf(cell) {
    const { cols, layout } = this.#trace.board;
    return `(${positionOf(layout, Math.floor(cell / cols), cell % cols).join(", ")})`;
  }

  show(index) {
    const { events, look } = this.#trace;
    const [first, last] = [Math.min(index, this.#shown) + 1, Math.max(index, this.#shown)];
    const wasAtEnd = this.#isAtEnd;
    this.#shown = index;
    this.#background.refresh(events.node.subarray(first, last + 1));
    this.#fog?.seek(index);
    if (this.#removed) this.#carve(first, last, first > index ? 1 : 0);
    if (look === "carving" && wasAtEnd !== this.#isAtEnd)
      this.#background.tints = wasAtEnd ? this.#tints : {};
    this.#unsmoothed.points = this.#pointsTo(this.#unsmoothedAt(index));
    this.#path.follow(this.#pointsTo(this.#tree.standing[index]), this.#trace.board);
    this.viewport.draw();
  }

  get #isAtEnd() {
    return this.#shown === this.#trace.events.kind.length - 1 && !this.#trace.truncated;
  }

  #carve(first, last, stands) {
    const [removed, fences] = [this.#removed, this.#walls];
    for (let at = first; at <= last; at++)
      if (removed[at] !== NOTHING) fences.set(removed[at], stands);
  }

  /** Each pass for shortcuts sets out from the start again, just after the route that it is on. */
  #unsmoothedAt(index) {
    const [{ events, words, layers }, tree] = [this.#trace, this.#tree];
    if (!layers.some(({ name }) => name === "shortcut")) return NOTHING;
    const began = tree.entered[tree.pathTo(tree.standing[index])[0]];
    const isPass = words[events.move[began + 1]] === "shortcut" && events.kind[index] !== GOAL;
    return isPass ? tree.standing[began - 1] : NOTHING;
  }

  #pointsTo(end) {
    const { events, corners, board } = this.#trace;
    const tree = this.#tree;
    const path = tree.pathTo(end);
    const points = new Float32Array(2 * path.length);
    for (let place = 0; place < path.length; place++) {
      const cell = tree.node[path[place]];
      const isCorner = corners.length && corners.includes(events.phrase[tree.entered[path[place]]]);
      points[2 * place] = Math.floor(cell / board.cols) - (isCorner ? 0.5 : 0);
      points[2 * place + 1] = (cell % board.cols) - (isCorner ? 0.5 : 0);
    }
    this.#head = points.subarray(-2);
    return points;
  }

  #paint(context, frame) {
    const { board, ending, layers, look } = this.#trace;
    const isOver = this.#isAtEnd && (ending.length > 0 || look === "carving");
    const fog = this.#hidden.has("fog") ? null : this.#fog;
    const wallsOnTop = this.#walls?.areStrokedIn(frame);
    this.#background.draw(context, frame, { isRuled: !board.fences && !board.backdrop });
    if (!wallsOnTop) this.#walls?.draw(context, frame);
    fog?.draw(context, frame);
    drawBorder(context, frame);
    if (wallsOnTop) this.#walls.draw(context, frame, fog?.isKnown);
    drawShapes(context, frame, board.shapes.filter(isLink));
    drawLayers(context, frame, layers, this.#hidden, this.#shown);
    if (!this.#hidden.has("path")) {
      this.#unsmoothed.draw(context, frame, pathWidth(frame) / 2);
      if (isOver) drawShapes(context, frame, ending);
      else this.#path.draw(context, frame);
    }
    const isKnown = ({ points: [row, col] }) => !fog || fog.isKnown(row, col);
    drawShapes(
      context,
      frame,
      board.shapes.filter((shape) => !isLink(shape) && isKnown(shape)),
    );
    if (!isOver) drawEvent(context, frame, this.#trace, this.#shown, this.#head);
  }

  #legend() {
    const { layers } = this.#trace;
    const redraw = () => this.viewport.redraw();
    return [
      legendOf("Path", layers, this.#hidden, redraw),
      tintEntries(this.#trace),
      this.#fog && layerToggle("fog", this.#hidden, redraw, "Robot’s view"),
    ];
  }
}

/** By event, the wall that it takes down. */
function removedBy({ kind, node, parent }, fences) {
  const carves = (at) => kind[at] === ENTER && parent[at] !== NOTHING;
  return node.map((cell, at) => (carves(at) ? fences.between(cell, parent[at]) : NOTHING));
}

/** A maze as it was before it was carved. Its border stays as it is. */
function allStanding({ rows, cols, across, down }) {
  return new ThinWalls(rows, cols, {
    across: across.slice().fill(1, cols, rows * cols),
    down: down.map((stands, at) => ((at % (cols + 1)) % cols === 0 ? stands : 1)),
  });
}
