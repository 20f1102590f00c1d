// A Sudoku's cells, and the choice of one by pointer or arrow keys.

import { el, fill } from "../../player/ui/dom.js";
import { clamp } from "../../player/ui/format.js";

export class SudokuGrid {
  selected = 0;
  element = el("div.sudoku", { role: "grid", "aria-label": "Sudoku" });
  #cells = [];
  #shape = "";
  #shown = null;
  #onMove;

  /** `onMove()` is told when another cell is selected. */
  constructor(onMove) {
    this.#onMove = onMove;
  }

  /** `clashes` has a flag for each cell, and `hinted` is a cell or null. */
  show(play, clashes, hinted) {
    const { side, box, symbols, clues, entries, marks } = play;
    this.#shown = [play, clashes, hinted];
    if (this.#shape !== `${side} ${box}`) this.#build(side, box);
    const digitOf = (cell) => clues[cell] || entries[cell];
    const [ownRow, ownCol] = [Math.floor(this.selected / side), this.selected % side];
    this.#cells.forEach((node, cell) => {
      const [row, col, digit] = [Math.floor(cell / side), cell % side, digitOf(cell)];
      const pencilled = symbols
        .slice(1)
        .map((symbol, bit) => ((marks[cell] >> bit) & 1 ? symbol : ""));
      const looks = {
        "is-clue": clues[cell],
        "is-clash": clashes?.[cell],
        "is-hinted": cell === hinted,
        "is-in-line": row === ownRow || col === ownCol,
        "is-alike": digit && digit === digitOf(this.selected),
      };
      for (const [name, isOn] of Object.entries(looks)) node.classList.toggle(name, Boolean(isOn));
      const notes =
        !digit &&
        marks[cell] &&
        el(
          "span.marks",
          null,
          pencilled.map((text) => el("i", null, text)),
        );
      fill(node, digit ? symbols[digit] : notes || null);
      const content = digit ? `${symbols[digit]}${clues[cell] ? ", a clue" : ""}` : "empty";
      const remarks = [
        notes && `pencilled ${pencilled.filter(Boolean).join(" ")}`,
        clashes?.[cell] && "clashes",
      ];
      node.ariaLabel = [`Row ${row + 1}, column ${col + 1}: ${content}`, ...remarks]
        .filter(Boolean)
        .join(", ");
      node.ariaSelected = cell === this.selected;
      node.tabIndex = cell === this.selected ? 0 : -1;
    });
  }

  select(cell) {
    const hasFocus = this.element.contains(document.activeElement);
    if (cell !== this.selected) this.#onMove();
    this.selected = cell;
    this.show(...this.#shown);
    if (hasFocus && document.activeElement !== this.#cells[cell]) this.focus();
  }

  focus() {
    this.#cells[this.selected].focus();
  }

  moveBy([down, right]) {
    const { side } = this.#shown[0];
    const row = clamp(Math.floor(this.selected / side) + down, 0, side - 1);
    this.select(row * side + clamp((this.selected % side) + right, 0, side - 1));
    this.focus();
  }

  #build(side, [height, width]) {
    [this.#shape, this.selected, this.#cells] = [`${side} ${[height, width]}`, 0, []];
    const cellAt = (row, col) => {
      const cell = row * side + col;
      const edges = `${row % height ? "" : ".is-box-top"}${col % width ? "" : ".is-box-left"}`;
      this.#cells[cell] = el(`div${edges}`, { role: "gridcell", onfocus: () => this.select(cell) });
      return this.#cells[cell];
    };
    const each = (make) => Array.from({ length: side }, (_, place) => make(place));
    fill(
      this.element,
      each((row) =>
        el(
          "div",
          { role: "row" },
          each((col) => cellAt(row, col)),
        ),
      ),
    );
    this.element.style.setProperty("--side", side);
    this.element.style.setProperty("--marks", Math.ceil(Math.sqrt(side)));
  }
}
