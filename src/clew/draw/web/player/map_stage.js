// A search on a map: the cells tinted by what it has made of them, under the path that it is on.

import { xOf, yOf } from "./camera.js";
import { el } from "./dom.js";
import { BACK, DEDUCE, ENTER, NOTHING, PRUNE, REACH } from "./events.js";
import { Fences } from "./fences.js";
import { drawBorder, Ground } from "./ground.js";
import { drawLayers, keyEntry, layerToggle } from "./layers.js";
import { UNTOUCHED } from "./playhead.js";
import { Senses, stepOf } from "./senses.js";
import { drawShapes, endRadius } from "./shapes.js";
import { blend, color, pixel } from "./theme.js";
import { stroke, Thread } from "./thread.js";
import { Viewport } from "./viewport.js";

const TINTS = {
  map: { [REACH]: "frontier", [ENTER]: "visited", [BACK]: "dead" },
  maze: { [REACH]: "frontier", [ENTER]: "visited", [DEDUCE]: "scouted", [UNTOUCHED]: "fog" },
};
const LABELS = {
  frontier: "Frontier",
  visited: "Visited",
  dead: "Dead end",
  scouted: "Random walk",
};
const DYE = 170; // In 256ths. The terrain shows through.

export class MapStage {
  #reel;
  #tree;
  #playhead;
  #ground;
  #fences;
  #senses;
  #tints;
  #shown = -1;
  #hidden = new Set();
  #path = new Thread();

  constructor(reel, tree, playhead, camera) {
    [this.#reel, this.#tree, this.#playhead] = [reel, tree, playhead];
    const { rows, cols, fences } = reel.board;
    this.#tints = TINTS[reel.look] ?? TINTS.map;
    this.#fences = fences && new Fences(rows, cols, fences);
    if (fences && reel.look === "maze") this.#fences = allStanding(this.#fences);
    this.#senses = reel.look === "robot" ? new Senses(reel, this.#fences) : null;
    this.#ground = new Ground(reel.board, () => this.#dye());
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
    for (let at = first; at <= last; at++) {
      const [cell, parent] = [events.node[at], events.parent[at]];
      if (cell !== NOTHING) this.#ground.refresh(cell);
      if (this.#senses && this.#senses.revealed[at] !== NOTHING) this.#reveal(at);
      if (look === "maze" && events.kind[at] === ENTER && parent !== NOTHING) {
        this.#fences?.set(this.#fences.between(cell, parent), at > index ? 1 : 0);
      }
    }
    if (look === "maze" && wasAtEnd !== this.#isAtEnd) this.#ground.refreshAll();
    this.#path.points = this.#pointsTo(this.#tree.standing[index]);
    this.viewport.draw();
  }

  get #isAtEnd() {
    return this.#shown === this.#reel.events.kind.length - 1 && !this.#reel.truncated;
  }

  get #isFoggy() {
    return this.#senses !== null && !this.#hidden.has("fog");
  }

  #reveal(event) {
    const cell = this.#senses.revealed[event];
    this.#ground.refresh(cell);
    if (this.#fences) this.#senses.mendFences(cell, this.#shown);
  }

  #dye() {
    const { status } = this.#playhead;
    const tints = new Int32Array(UNTOUCHED + 1);
    if (!(this.#reel.look === "maze" && this.#isAtEnd)) {
      for (const [kind, name] of Object.entries(this.#tints)) tints[kind] = pixel(name);
    }
    const [senses, fog, floor] = [this.#isFoggy && this.#senses, pixel("fog"), pixel("floor")];
    return (cell, plain) => {
      if (senses && !senses.knows(cell, this.#shown)) return fog;
      const tint = tints[status[cell]];
      if (tint === 0) return plain;
      return plain === floor ? tint : blend(plain, tint, DYE);
    };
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
    this.head = points.subarray(-2);
    return points;
  }

  #paint(context, frame) {
    const { board, ending, layers, look } = this.#reel;
    const isOver = this.#isAtEnd && (ending.length > 0 || look === "maze");
    const isKnown = ({ points: [row, col] }) =>
      !this.#isFoggy || this.#senses.knows(row * board.cols + col, this.#shown);
    this.#ground.draw(context, frame, { isRuled: !board.fences && !board.backdrop });
    drawBorder(context, frame);
    (this.#isFoggy ? this.#senses.fences : this.#fences)?.draw(context, frame);
    drawLayers(context, frame, layers, this.#hidden, this.#shown);
    if (!this.#hidden.has("path")) {
      if (isOver) drawShapes(context, frame, ending);
      else this.#path.draw(context, frame);
    }
    drawShapes(context, frame, board.shapes.filter(isKnown));
    if (!isOver && this.#shown >= 0) this.#drawEvent(context, frame);
  }

  /** A dot where the search stands, with a ring on what it reached or a cross on what it refused. */
  #drawEvent(context, frame) {
    const { events, words, board, corners } = this.#reel;
    const [kind, node, parent] = ["kind", "node", "parent"].map(
      (name) => events[name][this.#shown],
    );
    const radius = endRadius(frame) * 0.7;
    const circle = (row, col) => {
      context.beginPath();
      context.arc(xOf(frame, col), yOf(frame, row), radius, 0, 2 * Math.PI);
    };
    const placeOf = (cell, by = 0) => [
      Math.floor(cell / board.cols) + by,
      (cell % board.cols) + by,
    ];
    if (this.head.length) {
      circle(...this.head);
      stroke(context, "floor", 3 * frame.ratio);
      context.fillStyle = color("path");
      context.fill();
    }
    if (kind === PRUNE && parent !== NOTHING) {
      const [[row, col], [down, right]] = [
        placeOf(parent),
        stepOf(words[events.move[this.#shown]]),
      ];
      const reach = board.fences ? 0.5 : 1;
      const [x, y] = [xOf(frame, col + right * reach), yOf(frame, row + down * reach)];
      const arm = radius * 0.7;
      context.beginPath();
      for (const slant of [arm, -arm]) {
        context.moveTo(x - arm, y - slant);
        context.lineTo(x + arm, y + slant);
      }
      stroke(context, "floor", 5 * frame.ratio);
      stroke(context, "alert", 2.5 * frame.ratio);
    } else if ((kind === REACH || kind === DEDUCE) && node !== NOTHING) {
      circle(...placeOf(node, corners.includes(events.phrase[this.#shown]) ? -0.5 : 0));
      stroke(context, "plain", 1.5 * frame.ratio);
    }
  }

  #key() {
    const { events, layers } = this.#reel;
    const redraw = () => this.viewport.redraw();
    const refog = () => {
      this.#ground.refreshAll();
      redraw();
    };
    return [
      layers.length ? layerToggle("path", this.#hidden, redraw, "Path") : keyEntry("path", "Path"),
      layers.map(({ name }) => layerToggle(name, this.#hidden, redraw)),
      Object.entries(this.#tints)
        .filter(([kind]) => events.kind.includes(Number(kind)))
        .map(([, name]) => keyEntry(name, LABELS[name])),
      this.#senses && layerToggle("fog", this.#hidden, refog, "Robot’s view"),
    ];
  }
}

/** A maze as it was before it was carved. Its border stays as it is. */
function allStanding({ rows, cols, across, down }) {
  return new Fences(rows, cols, {
    across: across.slice().fill(1, cols, rows * cols),
    down: down.map((stands, at) => ((at % (cols + 1)) % cols === 0 ? stands : 1)),
  });
}
