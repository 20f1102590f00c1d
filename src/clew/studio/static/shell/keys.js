// The list of keys.

import { el } from "../../player/ui/dom.js";
import { group, showDialog } from "./controls.js";

const KEYS = {
  Player: [
    ["Space", "Play or pause"],
    ["← →", "Step back or forward"],
    ["PgUp PgDn Home End", "Leap"],
    ["N P", "Next or previous solution"],
    ["[ ]", "Slower or faster"],
    ["Esc", "Leave the player"],
  ],
  "On a map": [
    ["1 … 9", "Pick a tool"],
    ["PgUp PgDn", "Change floor"],
    ["Arrows Space", "Move the cursor, and use the tool"],
    ["Shift+Arrows", "Pan"],
    ["+ - 0", "Zoom in, out or to fit"],
  ],
  Mazes: [
    ["Arrows", "Walk the maze"],
    ["Backspace", "Take a step back"],
  ],
  Sudoku: [
    ["Arrows Digits Delete", "Move, write and rub out"],
    ["Space", "Pen or pencil"],
    ["H ?", "Hint"],
    ["Enter", "Write the hint in"],
  ],
  Puzzles: [["Arrows", "Play a move named up, down, left or right"]],
  "Map, Sudoku and puzzles": [
    ["Ctrl+Z", "Undo"],
    ["Ctrl+Shift+Z", "Redo"],
  ],
};

export function showKeys() {
  const entry = ([keys, meaning]) =>
    el(
      "p.key-row",
      null,
      meaning,
      el(
        "span",
        null,
        keys.split(" ").map((key) => el("kbd", null, key)),
      ),
    );
  showDialog(
    "Keys",
    Object.entries(KEYS).map(([title, rows]) => group(title, rows.map(entry))),
  );
}
