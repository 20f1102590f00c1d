// A search or a carving in a shaped maze.

import { el } from "../ui/dom.js";
import { legendEntry } from "../canvas/layers.js";
import { drawDisc } from "../canvas/shapes.js";
import { drawLine, TiledBoard } from "../canvas/tiling.js";
import { Viewport } from "../canvas/viewport.js";
import { tintEntries, tintsOf } from "./map.js";

export class ShapedMazePlayback {
  #trace;
  #tree;
  #playhead;
  #board;
  #shown = -1;

  constructor(trace, tree, playhead, camera) {
    [this.#trace, this.#tree, this.#playhead] = [trace, tree, playhead];
    this.#board = new TiledBoard(trace.board);
    camera.show(trace.board);
    this.viewport = new Viewport(camera, (context, frame) => this.#paint(context, frame));
    this.viewport.canvas.ariaLabel = `The search in a maze of ${this.#board.count} cells`;
    this.element = this.viewport.element;
    const entries = [legendEntry("path", "Path"), tintEntries(trace)];
    this.footer = el("footer.legend", null, entries, this.viewport.zoomer);
  }

  /** Nodes are cells, so there is nothing to fetch. */
  prepare() {}

  labelOf = (cell) => `(${this.#board.positionOf(cell).join(", ")})`;

  show(index) {
    this.#shown = index;
    this.viewport.draw();
  }

  #paint(context, frame) {
    const [trace, tree, board] = [this.#trace, this.#tree, this.#board];
    const isAtEnd = this.#shown === trace.events.kind.length - 1 && !trace.truncated;
    const isCarved = isAtEnd && trace.look === "carving";
    const tints = isCarved ? {} : tintsOf(trace);
    board.drawCells(context, frame, (cell) => tints[this.#playhead.status[cell]]);
    board.drawWalls(context, frame, this.#shown);
    const isOver = isCarved || (isAtEnd && trace.ending.length > 0);
    const entries = isOver || this.#shown < 0 ? [] : tree.pathTo(tree.standing[this.#shown]);
    const path = Array.from(entries, (entry) => tree.node[entry]);
    if (isOver) for (const { points } of trace.ending) drawLine(context, frame, points);
    board.drawTrail(context, frame, path);
    board.drawMarks(context, frame);
    if (path.length) {
      drawDisc(context, frame, { points: board.centerOf(path.at(-1)), role: "path" }, true);
    }
  }
}
