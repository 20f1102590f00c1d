// Playing a puzzle whose rules are on the server, and the controls that any such game has.

import { el, fill, isTaken, write } from "../player/dom.js";
import { counted, rounded } from "../player/figures.js";
import { HOP_MILLISECONDS } from "../player/pond.js";
import {
  button,
  field,
  group,
  isUndo,
  row,
  say,
  select,
  setOptions,
  statusLine,
} from "./controls.js";
import { clearError } from "./notices.js";
import { ask, queue } from "./server.js";
import { remember } from "./store.js";
import { startWatching } from "./watch.js";

const PAUSE = HOP_MILLISECONDS + 130; // Between the moves of a solution,
const LONGEST_SHOW = 30_000; // unless the whole would then take longer than this.
const MOST_FRAMES = 300; // A longer solution goes several moves at a time.

export class Game {
  /** As the server last told it. */
  position = null;
  status = statusLine();
  #key;
  #view;
  #showing = null;
  #inTurn = queue();
  #moves = el("ol.moves", { "aria-label": "Moves played" });
  #method = select({ dfs: "Depth-first" });
  #showMe = button("Show me", () => this.#toggleShowing());

  /**
   * The `view` has `show(position)`, `nameMoves(played)`, the `methods(choices)` to offer, and an
   * `invitation`.
   */
  constructor(key, { puzzle, played }, view) {
    [this.#key, this.puzzle, this.played, this.#view] = [key, puzzle, played, view];
    const restart = button("Restart", () => this.start(this.puzzle), { symbol: "restart" });
    this.groups = [
      group(
        "Play",
        row(
          button("Undo", () => this.undo(), { symbol: "undo" }),
          restart,
        ),
        row(field("Search from here", this.#method), this.#showMe),
      ),
      group("Moves", this.#moves),
    ];
  }

  /** Saved moves that no longer fit the puzzle are dropped. */
  async resume() {
    try {
      await this.#inTurn(() => this.#goTo(this.played));
    } catch (error) {
      if (!error.isGone) throw error;
      await this.start(this.puzzle);
    }
  }

  start(puzzle) {
    return this.#act(() => this.#goTo([], puzzle));
  }

  undo() {
    return this.move(() => -1);
  }

  /** `choose(position)` gives the place of a legal move, -1 to undo, or null for neither. */
  move(choose) {
    return this.#act(() => {
      const place = choose(this.position);
      if (place !== null)
        return this.#goTo(place < 0 ? this.played.slice(0, -1) : [...this.played, place]);
    });
  }

  stopShowing() {
    this.#showing?.abort();
    this.#showing = null;
    write(this.#showMe, "Show me");
  }

  onKey(event) {
    if (!isTaken(event) && isUndo(event)) return this.undo();
  }

  async watch(title) {
    await this.#act(() => this.position ?? this.#goTo(this.played));
    const { puzzle, played, position } = this;
    const search = (chosen, options) => ask("puzzle-watch", { puzzle, played, ...chosen }, options);
    const from = played.length ? `, from move ${played.length}` : "";
    await startWatching(title + from).offer(position.choices, search, this.#method.value);
  }

  /** Whatever the user does takes over from a solution that is being shown. */
  #act(work) {
    this.stopShowing();
    clearError();
    return this.#inTurn(work);
  }

  async #goTo(played, puzzle = this.puzzle) {
    const position = await ask("puzzle-position", { puzzle, played });
    const methods = this.#view.methods(position.choices);
    const isSame = this.position && puzzle === this.puzzle;
    setOptions(this.#method, methods, isSame ? this.#method.value : null);
    Object.assign(this, { puzzle, played, position });
    remember(this.#key, { puzzle, played });
    this.#view.show(position);
    this.#listMoves();
    const { isGoal, legal, cost } = position;
    const moves = counted(played.length, "move");
    const price = cost === played.length ? "" : `, at cost ${rounded(cost)}`;
    const soFar = `${moves} so far${price}.`;
    if (isGoal) say(this.status, `You have won, in ${moves}${price}.`, "good");
    else if (legal.length) say(this.status, played.length ? soFar : this.#view.invitation);
    else if (played.length) say(this.status, "You are stuck: no move is left. Undo one.", "bad");
    else say(this.status, "This puzzle has no solution, and offers no first move.", "bad");
  }

  #listMoves() {
    const names = this.#view.nameMoves(this.position.played);
    fill(
      this.#moves,
      names.map((name) => el("li", null, name)),
    );
    this.#moves.scrollTop = this.#moves.scrollHeight;
  }

  async #playThrough(places, signal) {
    const stride = Math.ceil(places.length / MOST_FRAMES);
    const pause = Math.min(PAUSE, (LONGEST_SHOW * stride) / places.length);
    for (let done = 0; done < places.length && !signal.aborted; done += stride) {
      if (done) await new Promise((resolve) => setTimeout(resolve, pause));
      const next = places.slice(done, done + stride);
      await this.#inTurn(() => signal.aborted || this.#goTo([...this.played, ...next]));
    }
  }

  async #toggleShowing() {
    if (this.#showing) return this.stopShowing();
    const showing = (this.#showing = new AbortController());
    const { signal } = showing;
    write(this.#showMe, "Stop");
    clearError();
    try {
      const solve = () =>
        ask(
          "puzzle-solve",
          { puzzle: this.puzzle, played: this.played, method: this.#method.value },
          { signal },
        );
      const { status, places, expanded } = await this.#inTurn(solve);
      const effort = `${counted(expanded, "state")} searched`;
      if (status === "stopped")
        say(this.status, `Stopped at a limit, with nothing proved (${effort}).`, "bad");
      if (status === "none") {
        const advice = this.played.length ? " Undo a move and try again." : "";
        say(this.status, `There is no solution from here (${effort}).${advice}`, "bad");
      }
      await this.#playThrough(places, signal);
      if (places.length && !signal.aborted) {
        say(this.status, `Solved in ${counted(this.played.length, "move")} (${effort}).`, "good");
      }
    } finally {
      if (this.#showing === showing) this.stopShowing();
    }
  }
}
