// The controls that bring a new Sudoku: generated, typed, pasted, or another of a file's.

import { el, fill, once } from "../../player/ui/dom.js";
import { capitalized, grouped } from "../../player/ui/format.js";
import {
  button,
  field,
  group,
  placePicker,
  row,
  select,
  showDialog,
  showPlace,
} from "../shell/controls.js";
import { ask } from "../shell/server.js";
import { Work } from "../work/work.js";

const SIDES = Object.fromEntries([4, 6, 9, 12, 16, 25].map((side) => [side, `${side} × ${side}`]));
const VARIANTS = { "": "Classic", killer: "Killer", x: "X", jigsaw: "Jigsaw", windoku: "Windoku" };

/** A *play* is a board with the player's `entries` and pencil `marks`, a bit for each digit. */
export function workOn(
  { side, box, symbols, clues, entries, marks, variant },
  facts,
  isSettingClues = false,
) {
  const play = {
    ...{ side, box, symbols, isSettingClues },
    ...(variant && { variant }),
    clues: clues.slice(),
    entries: entries?.slice() ?? new Uint8Array(side * side),
    marks: marks?.slice() ?? new Int32Array(side * side),
  };
  return new Work("sudoku", play, { name: "Sudoku", ...facts });
}

/** What tells one puzzle from another. */
export const partOf = ({ box, clues, variant }) => `${box} ${clues}${variant?.document ?? ""}`;

export class SudokuMaker {
  #onWork;
  #opened = null;
  #picker = null;
  #remarks = null;
  #shown = null;
  #file = el("div.group");

  /** `onWork(work)` is given each. */
  constructor(levels, onWork) {
    this.#onWork = onWork;
    const named = Object.fromEntries(levels.map((level) => [level, capitalized(level)]));
    const [side, level] = [select(SIDES, 9), select(named, "medium")];
    const kind = select(VARIANTS, "");
    const design = () => ({ side: Number(side.value), level: level.value, variant: kind.value });
    const generate = async () => onWork(workOn(await ask("sudoku-generate", design())));
    const blank = async () => onWork(workOn(await ask("sudoku-blank", design()), {}, true));
    this.element = group(
      "New board",
      row(field("Size", side), field("Level", level)),
      field("Rules", kind),
      row(
        button("Generate", once(generate)),
        button("Type", once(blank)),
        button("Paste", () => this.#askForText()),
      ),
      this.#file,
    );
  }

  async read(text) {
    this.#onWork(workOn(await ask("sudoku-read", { text })));
  }

  /** List a file's puzzles. */
  offer(opened) {
    const { name, boards, total, skipped, reread } = opened;
    const range = total > boards.length ? `the first ${grouped(boards.length)}` : grouped(total);
    this.#opened = { ...opened, parts: boards.map(partOf) };
    this.#picker = placePicker(boards.length, (place) => this.#pick(place));
    this.#remarks = el(
      "div.group",
      null,
      skipped && el("p.aside", null, skipped),
      reread && button("Read it another way…", reread),
    );
    fill(
      this.#file,
      total > 1 && field(`Puzzle, of ${range} in ${name}`, this.#picker),
      this.#remarks,
    );
    if (this.#shown) this.describe(this.#shown);
  }

  open(opened) {
    this.offer(opened);
    this.#onWork(this.#fresh(0));
  }

  /** Say which of the file's puzzles is being played, if any is. */
  describe(work) {
    this.#shown = work;
    if (!this.#opened) return;
    const { parts } = this.#opened;
    const { part } = work.entry;
    if (parts[this.#picker.value - 1] !== part) showPlace(this.#picker, parts.indexOf(part));
    this.#remarks.hidden = !parts.includes(part);
    this.#file.hidden = this.#remarks.hidden && parts.length === 1;
  }

  #fresh(place) {
    const { name, boards, parts, origin = null } = this.#opened;
    const title = boards.length > 1 ? `${name}, puzzle ${place + 1}` : name;
    return workOn(boards[place], { name: title, origin, part: parts[place] });
  }

  /** A puzzle that has been begun is taken up where it was left. */
  async #pick(place) {
    const fresh = this.#fresh(place);
    const { part, origin } = fresh.entry;
    const isBegun = (entry) =>
      entry.isEdited && entry.part === part && entry.origin?.key === origin?.key;
    this.#onWork((await Work.latest("sudoku", isBegun)) ?? fresh);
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
      field("A line of 81 cells, or a grid, with . or 0 for a blank; or an f-puzzles link", text),
      fault,
      button("Use this board", submit, { isPrimary: true }),
    );
  }
}
