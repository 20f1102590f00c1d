// The map that is being edited, with its history. `map_sync.py` lists the fields of a map.

import { ThinWalls } from "../../player/canvas/thin_walls.js";
import { WALL_SHADE } from "../../player/canvas/background.js";
import { History } from "../work/history.js";

export const WALL = Infinity;
const WATER_SHADE = Math.floor(0.75 * WALL_SHADE);
const USUAL_DEAREST = 10; // Times the floor's cost. Until a cell costs more, no shade changes.

export function blankMap(rows, cols) {
  const middle = Math.floor(rows / 2);
  const inset = Math.floor(cols / 8);
  return {
    name: "Your map",
    rows,
    cols,
    walls: new Uint8Array(rows * cols),
    costs: null,
    floor: 1,
    unit: "",
    diagonal: false,
    cutCorners: false,
    start: [middle, inset],
    goals: [[middle, cols - 1 - inset]],
  };
}

/** Something to go round, for a first visit. */
export function sampleMap() {
  const map = blankMap(23, 35);
  // prettier-ignore
  const blocks = [ // Top, left, height and width.
    [5, 8, 1, 6], [5, 13, 12, 1], [16, 8, 1, 6], [0, 19, 8, 1], [11, 19, 12, 1],
    [6, 24, 1, 7], [6, 24, 10, 2], [19, 28, 2, 4], [19, 3, 2, 3], [2, 3, 2, 2],
  ];
  for (const [top, left, height, width] of blocks) {
    for (let row = top; row < top + height; row++) {
      map.walls.fill(1, row * map.cols + left, row * map.cols + left + width);
    }
  }
  return map;
}

/**
 * It tells its `listener` of each change: `replaced()`, `painted(cell, cost)`, `reshaded()`,
 * `rebuilt()` for a fence or a rule, and after any of these or a moved end, `changed()`.
 */
export class Drawing {
  #listener;
  #history = new History();
  #stroke = []; // The parts of the change that is under way, each as the history takes one.
  #range;

  constructor(work, listener) {
    [this.work, this.#listener] = [work, listener];
    this.#adopt(work.content);
  }

  /** As the player has a board, without its ends. */
  get scene() {
    const { rows, cols, backdrop, fences } = this.map;
    return { rows, cols, backdrop, fences, shades: this.shades };
  }

  get ends() {
    const { start, goals } = this.map;
    const disc = (points, role, text) => ({ kind: "disc", points, role, text });
    const discs = goals.map((goal) => disc(goal, "goal", "G"));
    return start ? [...discs, disc(start, "start", "S")] : discs;
  }

  cellAt([row, col]) {
    const { rows, cols } = this.map;
    return row >= 0 && row < rows && col >= 0 && col < cols ? row * cols + col : null;
  }

  costOf(cell) {
    return this.map.walls[cell] ? WALL : (this.map.costs?.[cell] ?? this.map.floor);
  }

  /** Water has a wall's cost, but a unit may be on it. */
  isSolid(cell) {
    return this.costOf(cell) === WALL && !this.map.water?.[cell];
  }

  paint(cell, cost) {
    if (this.costOf(cell) === cost) return;
    // A picture would hide the change.
    if (this.map.backdrop)
      this.#replace(this.work, { ...structuredClone(this.map), backdrop: null });
    this.#do(() => {
      const before = this.costOf(cell);
      this.#write(cell, cost);
      cost = before;
    });
  }

  setFence(fence, stands) {
    if (this.fences.get(fence) === stands) return;
    this.#do(() => {
      this.fences.set(fence, 1 - this.fences.get(fence));
      this.#listener.rebuilt();
    });
  }

  /** Set the `start`, the `goals` or a rule of movement. */
  set(fields) {
    this.#do(() => {
      const before = Object.keys(fields).map((name) => [name, this.map[name]]);
      Object.assign(this.map, fields);
      fields = Object.fromEntries(before);
      if ("diagonal" in fields || "cutCorners" in fields) this.#listener.rebuilt();
      this.#listener.changed();
    });
  }

  /** The same, as a stroke of its own. */
  change(fields) {
    this.set(fields);
    this.commit();
  }

  /** Go on to another piece of work. */
  replace(work) {
    this.commit();
    this.#replace(work, work.content);
    this.#end(() => this.work.takeUp());
  }

  /** End a stroke, which is what one undo takes back. */
  commit() {
    if (this.#stroke.length) this.#end(() => this.work.save(this.map));
  }

  /** Take back the stroke that is under way. */
  abandon() {
    for (const swap of this.#stroke.splice(0).reverse()) swap();
    this.#listener.changed();
  }

  undo() {
    if (this.#stroke.length) this.abandon();
    else this.#history.undo();
  }

  redo() {
    if (!this.#stroke.length) this.#history.redo();
  }

  #do(swap) {
    this.#stroke.push(swap);
    swap();
  }

  #end(keep) {
    const parts = this.#stroke;
    this.#stroke = [];
    this.#history.add(() => {
      for (const swap of parts.reverse()) swap();
      keep();
    }, parts.cells);
    keep();
  }

  #replace(work, map) {
    this.#stroke.cells = this.map.walls.length;
    this.#do(() => {
      const before = [this.work, this.map];
      this.work = work;
      this.#adopt(map);
      [work, map] = before;
      this.#listener.replaced();
    });
  }

  #adopt(map) {
    // Each array gets a buffer of its own, or the whole reply that it came in would be stored.
    const own = (array) =>
      array && array.byteLength < array.buffer.byteLength ? array.slice() : array;
    for (const name of ["walls", "water", "costs", "backdrop"]) map[name] = own(map[name]);
    map.fences &&= { across: own(map.fences.across), down: own(map.fences.down) };
    this.map = map;
    this.fences = map.fences && new ThinWalls(map.rows, map.cols, map.fences);
    this.shades = new Uint8Array(map.walls.length);
    this.#reshade();
  }

  #write(cell, cost) {
    const { map } = this;
    map.walls[cell] = cost === WALL ? 1 : 0;
    if (cost !== WALL && cost !== map.floor) {
      map.costs ??= new Float64Array(map.walls.length).fill(map.floor);
    }
    if (map.costs) map.costs[cell] = cost;
    this.shades[cell] = this.#shadeOf(cell);
    if (cost !== WALL && (cost < this.#range[0] || cost > this.#range[1])) {
      this.#reshade();
      this.#listener.reshaded();
    }
    this.#listener.painted(cell, cost);
    if (map.water?.[cell] && cost === WALL) this.#listener.rebuilt(); // No edit makes water.
  }

  #reshade() {
    const { floor, costs } = this.map;
    let [least, most] = [floor, USUAL_DEAREST * floor];
    for (const cost of costs ?? []) {
      if (cost < least) least = cost;
      if (cost > most && cost !== WALL) most = cost;
    }
    this.#range = [least, most];
    for (let cell = 0; cell < this.shades.length; cell++) {
      this.shades[cell] = this.#shadeOf(cell);
    }
  }

  #shadeOf(cell) {
    const cost = this.costOf(cell);
    if (cost === WALL) return this.isSolid(cell) ? WALL_SHADE : WATER_SHADE;
    const share = (cost - this.#range[0]) / (this.#range[1] - this.#range[0] || 1);
    return Math.ceil(Math.sqrt(share) * (WALL_SHADE - 1));
  }
}
