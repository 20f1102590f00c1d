// The controls that bring a new Sudoku: generated, typed, pasted, or another of a file's.

import { el, fill } from "../player/dom.js";
import { capitalized, grouped } from "../player/figures.js";
import { button, field, group, number, row, select, showDialog } from "./controls.js";
import { ask } from "./server.js";

const SIDES = Object.fromEntries([4, 6, 9, 12, 16, 25].map((side) => [side, `${side} × ${side}`]));

export class SudokuMaker {
  #onBoard;
  #file = el("div.group");

  /** `onBoard(board, { isBlank })` is given each. */
  constructor(levels, onBoard) {
    this.#onBoard = onBoard;
    const named = Object.fromEntries(levels.map((level) => [level, capitalized(level)]));
    const [side, level] = [select(SIDES, 9), select(named, "medium")];
    const design = () => ({ side: Number(side.value), level: level.value });
    const generate = async () => onBoard(await ask("sudoku-generate", design()));
    const blank = async () => onBoard(await ask("sudoku-blank", design()), { isBlank: true });
    this.element = group(
      "New board",
      row(field("Size", side), field("Level", level)),
      row(
        button("Generate", generate),
        button("Type", blank),
        button("Paste", () => this.#askForText()),
      ),
      this.#file,
    );
  }

  async read(text) {
    this.#onBoard(await ask("sudoku-read", { text }));
  }

  offer({ name, boards, total, skipped, reread }) {
    const picker = number(1, 1, boards.length, (place) => this.#onBoard(boards[place - 1]));
    const range = total > boards.length ? `the first ${grouped(boards.length)}` : grouped(total);
    fill(
      this.#file,
      total > 1 && field(`Puzzle, of ${range} in ${name}`, picker),
      skipped && el("p.aside", null, skipped),
      reread && button("Read it another way…", reread),
    );
    this.#onBoard(boards[0]);
  }

  #askForText() {
    const text = el("textarea", { rows: 11, spellcheck: "false" });
    const fault = el("p.status", { role: "alert", "data-tone": "bad" });
    const submit = () =>
      this.read(text.value).then(
        () => dialog.close(),
        (error) => fill(fault, error.message),
      );
    const dialog = showDialog(
      "Paste a Sudoku",
      field("A line of 81 cells, or a grid, with . or 0 for a blank", text),
      fault,
      button("Use this board", submit, { isPrimary: true }),
    );
  }
}
