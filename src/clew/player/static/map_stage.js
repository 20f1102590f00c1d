// A search on a map: the cells tinted by what it has made of them, under the path that it is on.

import { el } from "./dom.js";
import { drawEvent } from "./event_marks.js";
import { BACK, DEDUCE, ENTER, GOAL, NOTHING, REACH } from "./events.js";
import { Fences } from "./fences.js";
import { Fog } from "./fog.js";
import { drawBorder, Ground } from "./ground.js";
import { drawLayers, keyEntry, keyOf, layerToggle } from "./layers.js";
import { UNTOUCHED } from "./playhead.js";
import { drawShapes } from "./shapes.js";
import { Thread, threadWidth } from "./thread.js";
import { Viewport } from "./viewport.js";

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

export class MapStage {
  #reel;
  #tree;
  #ground;
  #fences;
  #felled = null;
  #fog;
  #head = [];
  #tints;
  #shown = -1;
  #hidden = new Set();
  #path = new Thread();
  #unpolished = new Thread(); // The route that a detour is straightening.

  constructor(reel, tree, playhead, camera) {
    [this.#reel, this.#tree] = [reel, tree];
    const { rows, cols, fences } = reel.board;
    this.#tints = reel.look === "carving" ? CARVING_TINTS : SEARCH_TINTS;
    this.#fences = fences && new Fences(rows, cols, fences);
    if (fences && reel.look === "carving") {
      this.#fences = allStanding(this.#fences);
      this.#felled = felledBy(reel.events, this.#fences);
    }
    this.#fog = reel.look === "sensing" ? new Fog(reel, this.#fences) : null;
    this.#ground = new Ground(reel.board, playhead.status);
    this.#ground.tints = this.#tints;
    camera.reset(rows, cols);
    this.viewport = new Viewport(camera, (context, frame) => this.#paint(context, frame));
    this.viewport.canvas.setAttribute(
      "aria-label",
      `The search on a map of ${rows} by ${cols} cells`,
    );
    this.element = this.viewport.element;
    this.footer = el("footer.key", null, this.#key(), this.viewport.zoomer);
  }

  /** Nodes are cells, so there is nothing to fetch. */
  prepare() {}

  labelOf(cell) {
    const { cols } = this.#reel.board;
    return `(${Math.floor(cell / cols)}, ${cell % cols})`;
  }

  show(index) {
    const { events, look } = this.#reel;
    const [first, last] = [Math.min(index, this.#shown) + 1, Math.max(index, this.#shown)];
    const wasAtEnd = this.#isAtEnd;
    this.#shown = index;
    this.#ground.refresh(events.node.subarray(first, last + 1));
    this.#fog?.seek(index);
    if (this.#felled) this.#carve(first, last, first > index ? 1 : 0);
    if (look === "carving" && wasAtEnd !== this.#isAtEnd)
      this.#ground.tints = wasAtEnd ? this.#tints : {};
    this.#unpolished.points = this.#pointsTo(this.#unpolishedAt(index));
    this.#path.points = this.#pointsTo(this.#tree.standing[index]);
    this.viewport.draw();
  }

  get #isAtEnd() {
    return this.#shown === this.#reel.events.kind.length - 1 && !this.#reel.truncated;
  }

  #carve(first, last, stands) {
    const [felled, fences] = [this.#felled, this.#fences];
    for (let at = first; at <= last; at++)
      if (felled[at] !== NOTHING) fences.set(felled[at], stands);
  }

  /** Each pass for shortcuts sets out from the start again, just after the route that it is on. */
  #unpolishedAt(index) {
    const [{ events, words, layers }, tree] = [this.#reel, this.#tree];
    if (!layers.some(({ name }) => name === "shortcut")) return NOTHING;
    const began = tree.entered[tree.pathTo(tree.standing[index])[0]];
    const isPass = words[events.move[began + 1]] === "shortcut" && events.kind[index] !== GOAL;
    return isPass ? tree.standing[began - 1] : NOTHING;
  }

  #pointsTo(end) {
    const { events, corners, board } = this.#reel;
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
    const { board, ending, layers, look } = this.#reel;
    const isOver = this.#isAtEnd && (ending.length > 0 || look === "carving");
    const fog = this.#hidden.has("fog") ? null : this.#fog;
    const fencesOnTop = this.#fences?.areStrokedIn(frame);
    this.#ground.draw(context, frame, { isRuled: !board.fences && !board.backdrop });
    if (!fencesOnTop) this.#fences?.draw(context, frame);
    fog?.draw(context, frame);
    drawBorder(context, frame);
    if (fencesOnTop) this.#fences.draw(context, frame, fog?.isKnown);
    drawLayers(context, frame, layers, this.#hidden, this.#shown);
    if (!this.#hidden.has("path")) {
      this.#unpolished.draw(context, frame, threadWidth(frame) / 2);
      if (isOver) drawShapes(context, frame, ending);
      else this.#path.draw(context, frame);
    }
    const known = board.shapes.filter(({ points: [row, col] }) => !fog || fog.isKnown(row, col));
    drawShapes(context, frame, known);
    if (!isOver) drawEvent(context, frame, this.#reel, this.#shown, this.#head);
  }

  #key() {
    const { events, layers } = this.#reel;
    const redraw = () => this.viewport.redraw();
    return [
      keyOf("Path", layers, this.#hidden, redraw),
      Object.entries(this.#tints)
        .filter(([kind]) => events.kind.includes(Number(kind)))
        .map(([, name]) => keyEntry(name, LABELS[name])),
      this.#fog && layerToggle("fog", this.#hidden, redraw, "Robot’s view"),
    ];
  }
}

/** By event, the fence that it takes down. */
function felledBy({ kind, node, parent }, fences) {
  const carves = (at) => kind[at] === ENTER && parent[at] !== NOTHING;
  return node.map((cell, at) => (carves(at) ? fences.between(cell, parent[at]) : NOTHING));
}

/** A maze as it was before it was carved. Its border stays as it is. */
function allStanding({ rows, cols, across, down }) {
  return new Fences(rows, cols, {
    across: across.slice().fill(1, cols, rows * cols),
    down: down.map((stands, at) => ((at % (cols + 1)) % cols === 0 ? stands : 1)),
  });
}
