// Undo and redo.

import { iconButton } from "../../player/ui/icons.js";
import { button } from "../shell/controls.js";

const MOST_CHANGES = 1000;
const MOST_CELLS = 2 ** 25; // In the whole maps that a history holds.

/** A change is kept as a function that swaps what was there for what is, each time it is called. */
export class History {
  #done = [];
  #undone = [];

  add(swap, cells = 0) {
    this.#done.push({ swap, cells });
    this.#undone = [];
    const held = () => this.#done.reduce((sum, { cells }) => sum + cells, 0);
    while (this.#done.length > MOST_CHANGES || held() > MOST_CELLS) this.#done.shift();
  }

  undo() {
    move(this.#done, this.#undone);
  }

  redo() {
    move(this.#undone, this.#done);
  }
}

function move(from, to) {
  if (!from.length) return;
  to.push(from.pop());
  to.at(-1).swap();
}

/** For whatever has `undo()` and `redo()`. */
export const undoButtons = (target) => [
  button("Undo", () => target.undo(), { symbol: "undo" }),
  iconButton("redo", "Redo", () => target.redo()),
];

/** "undo" or "redo", if a key press asks for either. */
export function historyKey({ ctrlKey, metaKey, shiftKey, key }) {
  if (!ctrlKey && !metaKey) return null;
  return { z: shiftKey ? "redo" : "undo", y: ctrlKey && "redo" }[key.toLowerCase()] || null;
}
