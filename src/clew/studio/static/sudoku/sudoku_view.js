// Sudoku: play a board, with pencil marks, undo, clash marks and hints.

import { el, fill, isTaken, once, write } from "../../player/ui/dom.js";
import { capitalized, counted } from "../../player/ui/format.js";
import { ARROWS } from "../../player/canvas/viewport.js";
import { button, download, group, row, say, statusLine, layout } from "../shell/controls.js";
import { History, historyKey, undoButtons } from "../work/history.js";
import { clearError } from "../shell/notices.js";
import { ask, coalesced } from "../shell/server.js";
import { KEPT, marksIn, SudokuGrid } from "./sudoku_grid.js";
import { partOf, SudokuMaker, workOn } from "./sudoku_maker.js";
import { Typing } from "./sudoku_typing.js";
import { startWatching } from "../watch/watch.js";

const FIRST_CLUES =
  ".....715...5.3..2......5.93.28..9.7..9.....1..1.2..94.98.1......4..6.2...537.....";
const FIRST_BOARD = {
  side: 9,
  box: [3, 3],
  symbols: [...".123456789"],
  clues: Uint8Array.from(FIRST_CLUES, (letter) => Number(letter) || 0),
};
const SOLUTIONS = { 0: "no solution", 1: "one solution", 2: "several solutions" };

export class SudokuView {
  #history = new History();
  #isPencil = false;
  #clashes = null;
  #hinted = null; // The hint that is shown.
  #wasRefused = false; // The last digit, as its cell holds a clue.
  #described = null;
  #check = coalesced(() => this.#askForClashes());
  #describe = coalesced(() => this.#askForLevel());

  #grid = new SudokuGrid(() => this.#onMove());
  #typing = new Typing(this.#grid, (...digit) => this.#write(...digit));
  #maker;
  #choices;
  #facts = el("span.aside");
  #status = statusLine();
  #rules = el("div.rules");
  #keypad = el("div.keypad", { role: "group", "aria-label": "Digits" });
  #hint = el("div.hint", { "aria-live": "polite" });
  #pencil = button("Pencil", () => this.#togglePencil(), { symbol: "pencil" });
  #setClues = button(
    "Edit the clues",
    once(() => this.#toggleClues()),
  );

  constructor(work, { choices, levels }) {
    this.#choices = choices;
    this.#maker = new SudokuMaker(levels, (next) => this.resume(next));
    this.work = work ?? workOn(FIRST_BOARD);
    const erase = button("Erase", (event) => this.#onKeypad(0, event), { symbol: "erase" });
    const hint = button("Hint", () => this.#askForHint(), { symbol: "hint" });
    const save = async () => download("sudoku.json", await ask("sudoku-save", this.#play));
    this.element = layout({
      title: el("h2", null, "Sudoku", this.#facts),
      status: this.#status,
      onWatch: () => this.watch(),
      body: el("div.sudoku-table", null, this.#grid.element),
      groups: [
        group(
          "Play",
          this.#rules,
          this.#keypad,
          row(this.#pencil, erase),
          row(undoButtons(this.#history), hint),
          this.#hint,
          this.#setClues,
          button("Save the Sudoku", once(save), { symbol: "save" }),
        ),
        this.#maker.element,
      ],
    });
  }

  open = (opened) => this.#maker.open(opened);
  offer = (opened) => this.#maker.offer(opened);
  enter = () => this.#changed();

  resume(work) {
    if (work.entry.id && work.entry.id === this.work.entry.id) return;
    clearError();
    this.#do(() => {
      [this.work, work] = [work, this.work];
      this.work.takeUp();
    });
    if (!this.#play.isSettingClues) return;
    this.#grid.select(0);
    this.#grid.focus();
  }

  async watch() {
    const play = this.#play;
    const search = (chosen, options) => ask("sudoku-watch", { ...play, ...chosen }, options);
    await startWatching("Sudoku").offer(this.#choices, search);
  }

  onKey(event) {
    if (isTaken(event)) return;
    const [key, step] = [event.key.toUpperCase(), historyKey(event)];
    if (step) this.#history[step]();
    else if (event.ctrlKey || event.metaKey) return;
    else if (ARROWS[event.key]) this.#grid.moveBy(ARROWS[event.key]);
    else if (key === "ENTER" && this.#hinted?.picture) this.#takeHint();
    else if (this.#typing.press(key, this.#play)) this.#grid.focus();
    else if (key === " ") this.#togglePencil();
    else if (key === "H" || key === "?") this.#askForHint();
    else return;
    event.preventDefault();
  }

  onPaste(event) {
    if (!event.target.closest?.("input, textarea"))
      return this.#maker.read(event.clipboardData.getData("text"));
  }

  get #play() {
    return this.work.content;
  }

  /** After a click, the keys belong to the board again. */
  #onKeypad(digit, { detail }) {
    this.#typing.enter(digit, this.#play);
    if (detail) this.#grid.focus();
  }

  #onMove() {
    this.#typing.interrupt();
    if (this.#wasRefused) this.#check();
    this.#wasRefused = false;
  }

  #write(cell, digit, { amends } = {}) {
    this.#wasRefused = this.#play.clues[cell] && !this.#play.isSettingClues;
    if (this.#wasRefused) {
      const advice = "To change it, choose Edit the clues.";
      return say(this.#status, `That cell holds a clue. ${advice}`, "bad");
    }
    if (amends) this.#history.undo();
    this.#edit(({ clues, entries, marks, isSettingClues }) => {
      if (isSettingClues) [clues[cell], entries[cell], marks[cell]] = [digit, 0, 0];
      else if (digit && this.#isPencil)
        [entries[cell], marks[cell]] = [0, marks[cell] ^ (1 << (digit - 1))];
      else if (digit || entries[cell]) entries[cell] = digit;
      else marks[cell] = 0;
    });
  }

  #toggleClues() {
    this.#edit((play) => (play.isSettingClues = !play.isSettingClues));
    this.#grid.focus();
  }

  #togglePencil() {
    this.#isPencil = !this.#isPencil;
    this.#pencil.ariaPressed = this.#isPencil;
  }

  #edit(change) {
    let other = structuredClone(this.#play);
    change(other);
    this.#do(() => {
      const before = this.#play;
      this.work.save(other);
      other = before;
    });
  }

  #do(swap) {
    const swapAndShow = () => {
      swap();
      this.#typing.interrupt();
      this.#changed();
    };
    this.#history.add(swapAndShow);
    swapAndShow();
  }

  #changed() {
    const { symbols, isSettingClues, variant } = this.#play;
    this.#maker.describe(this.work);
    fill(
      this.#rules,
      (variant?.rules ?? []).map((rule) => el("p", null, rule)),
      variant?.ruleset ? el("p.aside", null, `The setter wrote: ${variant.ruleset}`) : null,
    );
    if (this.#keypad.textContent !== symbols.slice(1).join("")) {
      fill(
        this.#keypad,
        symbols
          .slice(1)
          .map((symbol, place) => button(symbol, (event) => this.#onKeypad(place + 1, event))),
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
    if (this.#described === partOf(play)) return;
    this.#described = null;
    write(this.#facts, "");
    const { count, level, rating } = await ask("sudoku-describe", play);
    this.#described = partOf(play);
    const facts = [level, SOLUTIONS[count], rating && `rated ${rating.toFixed(1)}`];
    write(this.#facts, facts.filter(Boolean).join(", "));
  }

  async #askForHint() {
    const play = this.#play;
    clearError();
    const hint = await ask("sudoku-hint", play);
    if (play !== this.#play) return;
    const { cell, digit, text, picture, isMistake } = (this.#hinted = hint);
    this.#redraw();
    this.#grid.select(cell ?? picture.marks.alert.findIndex(Boolean));
    this.#grid.focus();
    const action = isMistake ? "Pencil it in" : digit ? "Write it in" : "Rub them out";
    const accept = picture && button(action, () => this.#takeHint());
    fill(this.#hint, el("p", null, text), accept);
  }

  #takeHint() {
    const { cell, digit, picture, isMistake } = this.#hinted;
    this.#edit(({ entries, marks }) => {
      if (isMistake) marks[cell] |= 1 << (digit - 1);
      else if (digit) entries[cell] = digit;
      else marks.set(marksIn(picture, KEPT));
    });
    this.#grid.focus();
  }
}
