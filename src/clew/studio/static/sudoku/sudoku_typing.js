// What the keys that are typed on a Sudoku write, and where.

const SECOND_KEY = 800; // Milliseconds, within which 1 and then 2 make an entry of 12.
const BLANKS = ["0", ".", " "];

export class Typing {
  #grid;
  #write;
  #last = null; // The latest key, while the selection is where that left it.

  /** `write(cell, digit, { amends })` is told whether a digit replaces the last key's. */
  constructor(grid, write) {
    [this.#grid, this.#write] = [grid, write];
  }

  /** After anything else that the user does. */
  interrupt() {
    this.#last = null;
  }

  /** Says whether the key, in capitals, meant anything. */
  press(key, play) {
    const last = this.#last;
    const isSoon = last && (play.isSettingClues || Date.now() < last.until);
    const joined = isSoon && last.isOpen ? play.symbols.indexOf(last.key + key) : -1;
    if (joined > 0) this.#write(this.#grid.selected, joined, { amends: true });
    if (joined > 0 && play.isSettingClues) this.#moveOn(play);
    else if (joined > 0) this.#last = null;
    return joined > 0 || (play.isSettingClues ? this.#clue(key, play) : this.#entry(key, play));
  }

  /** From the keypad. */
  enter(digit, play) {
    this.#last = null;
    this.#write(this.#grid.selected, digit);
    if (play.isSettingClues && digit) this.#moveOn(play);
  }

  #entry(key, { symbols }) {
    const digit = symbols.indexOf(key);
    if (digit < 0 && !["0", "DELETE", "BACKSPACE"].includes(key)) return false;
    this.#write(this.#grid.selected, Math.max(digit, 0));
    this.#last = { key, isOpen: true, until: Date.now() + SECOND_KEY };
    return true;
  }

  /** As in a text field. A number that a second key may yet lengthen waits for that key. */
  #clue(key, play) {
    const { symbols, side } = play;
    const [last, digit] = [this.#last, symbols.indexOf(key)];
    const cell = this.#grid.selected;
    if (key === "DELETE" || key === "BACKSPACE") {
      const isBehind = key === "BACKSPACE" && !last?.isOpen && !last?.isAtEnd;
      // A clue that the user has picked out is as selected text is.
      const target = isBehind && (last || !play.clues[cell]) ? Math.max(cell - 1, 0) : cell;
      this.#grid.select(target);
      this.#write(target, 0);
      this.#last = {};
    } else if (key === "ENTER") {
      const isThere = cell % side === 0 && last?.hasMoved;
      const next = isThere ? cell : cell - (cell % side) + side;
      if (next < side * side) this.#grid.select(next);
      this.#last = {};
    } else if (key === " " && symbols.some(({ length }) => length > 1)) {
      if (last?.isOpen) this.#moveOn(play); // Between such numbers it is only a separator.
    } else if (digit >= 0 || BLANKS.includes(key)) {
      if (last?.isOpen) this.#moveOn(play);
      if (this.#last?.isAtEnd) return true;
      this.#write(this.#grid.selected, Math.max(digit, 0));
      const isOpen = symbols.some((symbol) => symbol !== key && symbol.startsWith(key));
      if (isOpen) this.#last = { key, isOpen };
      else this.#moveOn(play);
    } else return false;
    return true;
  }

  #moveOn({ side }) {
    const isAtEnd = this.#grid.selected === side * side - 1;
    if (!isAtEnd) this.#grid.select(this.#grid.selected + 1);
    this.#last = { isAtEnd, hasMoved: !isAtEnd };
  }
}
