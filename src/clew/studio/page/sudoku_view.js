// Sudoku: play a board, with pencil marks, undo, clash marks and hints.

import { el, fill, isTaken, write } from "../player/dom.js";
import { capitalized, counted } from "../player/figures.js";
import { ARROWS } from "../player/viewport.js";
import { button, group, isUndo, row, say, statusLine, workbench } from "./controls.js";
import { clearError } from "./notices.js";
import { ask, coalesced } from "./server.js";
import { remember } from "./store.js";
import { SudokuGrid } from "./sudoku_grid.js";
import { SudokuMaker } from "./sudoku_maker.js";
import { startWatching } from "./watch.js";

const FIRST_CLUES =
  ".....715...5.3..2......5.93.28..9.7..9.....1..1.2..94.98.1......4..6.2...537.....";
const FIRST_BOARD = {
  side: 9,
  box: [3, 3],
  symbols: [...".123456789"],
  clues: Uint8Array.from(FIRST_CLUES, (letter) => Number(letter) || 0),
};
const SOLUTIONS = { 0: "no solution", 1: "one solution", 2: "several solutions" };
const SECOND_KEY = 800; // Milliseconds, within which 1 and then 2 make 12.

/** A *play* is a board with the player's `entries` and pencil `marks`, a bit for each digit. */
function playOf({ side, box, symbols, clues }, isSettingClues = false) {
  const [entries, marks] = [new Uint8Array(side * side), new Int32Array(side * side)];
  return { side, box, symbols, clues: clues.slice(), entries, marks, isSettingClues };
}

export class SudokuView {
  #play;
  #history = [];
  #isPencil = false;
  #clashes = null;
  #hinted = null;
  #typed = null;
  #described = null;
  #check = coalesced(() => this.#askForClashes());
  #describe = coalesced(() => this.#askForLevel());

  #grid = new SudokuGrid();
  #maker;
  #choices;
  #facts = el("span.aside");
  #status = statusLine();
  #keypad = el("div.keypad", { role: "group", "aria-label": "Digits" });
  #hint = el("div.hint", { "aria-live": "polite" });
  #pencil = button("Pencil", () => this.#togglePencil(), { symbol: "pencil" });
  #setClues = button("Edit the clues", () =>
    this.#edit((play) => (play.isSettingClues = !play.isSettingClues)),
  );

  constructor(saved, { choices, levels }) {
    this.#choices = choices;
    this.#maker = new SudokuMaker(levels, (board, { isBlank } = {}) => this.#begin(board, isBlank));
    this.#play = saved ?? playOf(FIRST_BOARD);
    const erase = button("Erase", () => this.#enterDigit(0), { symbol: "erase" });
    const undo = button("Undo", () => this.#undo(), { symbol: "undo" });
    const hint = button("Hint", () => this.#askForHint(), { symbol: "hint" });
    this.element = workbench({
      title: el("h2", null, "Sudoku", this.#facts),
      status: this.#status,
      onWatch: () => this.#watch(),
      body: el("div.sudoku-table", null, this.#grid.element),
      groups: [
        group(
          "Play",
          this.#keypad,
          row(this.#pencil, erase),
          row(undo, hint),
          this.#hint,
          this.#setClues,
        ),
        this.#maker.element,
      ],
    });
  }

  open(opened) {
    this.#maker.offer(opened);
  }

  enter() {
    this.#changed();
  }

  onKey(event) {
    if (isTaken(event)) return;
    if (isUndo(event)) this.#undo();
    else if (event.ctrlKey || event.metaKey) return;
    else if (ARROWS[event.key]) this.#grid.moveBy(ARROWS[event.key]);
    else if (event.key === " ") this.#togglePencil();
    else if (!this.#type(event.key.toUpperCase())) return;
    event.preventDefault();
  }

  onPaste(event) {
    if (!event.target.closest?.("input, textarea"))
      return this.#maker.read(event.clipboardData.getData("text"));
  }

  #begin(board, isBlank) {
    clearError();
    this.#edit((play) => Object.assign(play, playOf(board, isBlank)));
    if (!isBlank) return;
    this.#grid.select(0);
    this.#grid.focus();
  }

  /** Says whether the key meant anything. */
  #type(key) {
    const { symbols, side, isSettingClues } = this.#play;
    const before = this.#typed;
    const cell = this.#grid.selected;
    const isSecond =
      before?.play === this.#play && before.cell === cell && Date.now() < before.until;
    let digit = symbols.indexOf(key);
    if (isSecond && symbols.includes(before.key + key)) {
      digit = symbols.indexOf(before.key + key);
      if (before.wasEdit) this.#play = this.#history.pop();
    } else if (digit < 0 && ["0", "DELETE", "BACKSPACE"].includes(key)) digit = 0;
    if (digit < 0) return false;
    const play = this.#play;
    this.#enterDigit(digit);
    this.#typed = {
      key,
      cell,
      play: this.#play,
      wasEdit: play !== this.#play,
      until: Date.now() + SECOND_KEY,
    };
    // Clues can be typed straight through, unless a digit may yet get a second key.
    const movesOn =
      isSettingClues && key.length === 1 && symbols.every(({ length }) => length === 1);
    if (movesOn) this.#grid.select(Math.min(cell + 1, side * side - 1));
    return true;
  }

  #enterDigit(digit) {
    const cell = this.#grid.selected;
    if (this.#play.clues[cell] && !this.#play.isSettingClues) {
      return say(
        this.#status,
        "That cell holds a clue. To change it, choose Edit the clues.",
        "bad",
      );
    }
    this.#edit(({ clues, entries, marks, isSettingClues }) => {
      if (isSettingClues) [clues[cell], entries[cell], marks[cell]] = [digit, 0, 0];
      else if (digit && this.#isPencil)
        [entries[cell], marks[cell]] = [0, marks[cell] ^ (1 << (digit - 1))];
      else if (digit || entries[cell]) entries[cell] = digit;
      else marks[cell] = 0;
    });
  }

  #togglePencil() {
    this.#isPencil = !this.#isPencil;
    this.#pencil.ariaPressed = this.#isPencil;
  }

  #edit(change) {
    this.#history.push(this.#play);
    change((this.#play = structuredClone(this.#play)));
    this.#changed();
  }

  #undo() {
    this.#play = this.#history.pop() ?? this.#play;
    this.#changed();
  }

  #changed() {
    const { symbols, isSettingClues } = this.#play;
    remember("sudoku", this.#play);
    if (this.#keypad.textContent !== symbols.slice(1).join("")) {
      fill(
        this.#keypad,
        symbols.slice(1).map((symbol, place) => button(symbol, () => this.#enterDigit(place + 1))),
      );
      this.#clashes = null;
    }
    write(this.#setClues, isSettingClues ? "Done with the clues" : "Edit the clues");
    this.#setClues.classList.toggle("primary", isSettingClues);
    Object.assign(this.#pencil, { disabled: isSettingClues, ariaPressed: this.#isPencil });
    this.#hinted = null;
    fill(this.#hint);
    this.#redraw();
    this.#check();
    this.#describe();
  }

  #redraw() {
    this.#grid.show(this.#play, this.#clashes, this.#hinted);
  }

  async #askForClashes() {
    const play = this.#play;
    const { clashes, clash, isSolved } = await ask("sudoku-check", play);
    if (play !== this.#play) return;
    this.#clashes = clashes;
    this.#redraw();
    const empty = play.clues.filter((clue, cell) => !clue && !play.entries[cell]).length;
    if (clash) say(this.#status, `${capitalized(clash)}.`, "bad");
    else if (isSolved) say(this.#status, "Solved. Well done.", "good");
    else if (play.isSettingClues) say(this.#status, "Type the clues, with 0 or . for a blank.");
    else say(this.#status, `${counted(empty, "cell")} to fill.`);
  }

  async #askForLevel() {
    const play = this.#play;
    if (this.#described === `${play.box} ${play.clues}`) return;
    write(this.#facts, "");
    const { count, level } = await ask("sudoku-describe", play);
    this.#described = `${play.box} ${play.clues}`;
    write(this.#facts, [level, SOLUTIONS[count]].filter(Boolean).join(", "));
  }

  async #askForHint() {
    const play = this.#play;
    clearError();
    const { cell, digit, text } = await ask("sudoku-hint", play);
    if (play !== this.#play) return;
    this.#hinted = cell;
    this.#redraw();
    this.#grid.select(cell);
    const accept = () => {
      this.#edit(({ entries }) => (entries[cell] = digit));
      this.#grid.focus();
    };
    fill(this.#hint, el("p", null, text), digit && button("Write it in", accept));
  }

  async #watch() {
    const play = this.#play;
    const search = (chosen, options) => ask("sudoku-watch", { ...play, ...chosen }, options);
    await startWatching("Sudoku").offer(this.#choices, search);
  }
}
