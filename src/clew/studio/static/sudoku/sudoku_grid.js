// A Sudoku's cells, and the choice of one by pointer or arrow keys.

import { el, fill } from "../../player/ui/dom.js";
import { clamp } from "../../player/ui/format.js";
import { linksOver } from "./sudoku_links.js";
import { markingsOf } from "./sudoku_markings.js";

const ROLES = ["muted", "first", "second", "alert"];

const shapeOf = ({ side, box, variant }) => `${side} ${box} ${variant?.document}`;

/** The marks in a hint's picture, in all the roles or some. */
export const marksIn = ({ marks }, roles = ROLES) =>
  marks.muted.map((_, cell) => roles.reduce((bits, role) => bits | marks[role][cell], 0));

export const KEPT = ROLES.slice(0, -1);

export class SudokuGrid {
  selected = 0;
  element = el("div.sudoku", { role: "grid", "aria-label": "Sudoku" });
  #cells = [];
  #shape = "";
  #shown = null;
  #links = null;
  #onMove;

  /** `onMove()` is told when another cell is selected. */
  constructor(onMove) {
    this.#onMove = onMove;
  }

  /** `clashes` has a flag for each cell, and `hint` is the server's, or null. */
  show(play, clashes, hint) {
    const { side, symbols, clues, entries } = play;
    const picture = hint?.picture;
    const marks = picture ? marksIn(picture) : play.marks;
    const roleOf = (cell, bit) =>
      ROLES.find((role) => picture && (picture.marks[role][cell] >> bit) & 1) ?? "muted";
    this.#shown = [play, clashes, hint];
    if (this.#shape !== shapeOf(play)) this.#build(play);
    this.#links?.remove();
    this.#links = picture && this.element.appendChild(linksOver(side, picture.links));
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
        "is-hinted": cell === hint?.cell,
        "is-in-pattern": picture?.cells.includes(cell),
        "is-in-line": !picture && (row === ownRow || col === ownCol),
        "is-alike": !picture && digit && digit === digitOf(this.selected),
      };
      for (const [name, isOn] of Object.entries(looks)) node.classList.toggle(name, Boolean(isOn));
      const notes =
        !digit &&
        marks[cell] &&
        el(
          "span.marks",
          null,
          pencilled.map((text, bit) => el(`i.is-${roleOf(cell, bit)}`, null, text)),
        );
      fill(node, digit ? el("span.digit", null, symbols[digit]) : notes || null);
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

  #build(play) {
    const { side, box, variant } = play;
    [this.#shape, this.selected, this.#cells] = [shapeOf(play), 0, []];
    const areaOf = (row, col) =>
      variant?.areas[row * side + col] ?? `${Math.floor(row / box[0])} ${Math.floor(col / box[1])}`;
    const cellAt = (row, col) => {
      const cell = row * side + col;
      const top = row && areaOf(row - 1, col) === areaOf(row, col) ? "" : ".is-box-top";
      const left = col && areaOf(row, col - 1) === areaOf(row, col) ? "" : ".is-box-left";
      const edges = `${top}${left}${variant?.shaded.includes(cell) ? ".is-shaded" : ""}`;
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
    if (variant) this.element.append(markingsOf(side, variant.shapes));
    this.element.classList.toggle("has-notes", Boolean(variant?.shapes.some(({ text }) => text)));
    this.element.style.setProperty("--side", side + 2 * (variant?.margin ?? 0));
    this.element.style.setProperty("--marks", Math.ceil(Math.sqrt(side)));
  }
}
