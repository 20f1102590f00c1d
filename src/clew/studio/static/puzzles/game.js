// Playing a puzzle whose rules are on the server, and the controls that any such game has.
//
// A game's content is its `puzzle`, the steps `played` and the `rules` that last checked them, as
// `game.py` describes. It stays whole while changed rules allow only a part of it to be shown.

import { el, fill, isTaken } from "../../player/ui/dom.js";
import { counted, rounded } from "../../player/ui/format.js";
import {
  button,
  field,
  group,
  row,
  say,
  select,
  setOptions,
  statusLine,
} from "../shell/controls.js";
import { historyKey, undoButtons } from "../work/history.js";
import { clearError } from "../shell/notices.js";
import { UserError } from "../shell/user_error.js";
import { ask, queue } from "../shell/server.js";
import { paced, ShowMe } from "./show_me.js";
import { startWatching } from "../watch/watch.js";
import { Work } from "../work/work.js";

export const OWN = ""; // The puzzle that the command was given.

export class Game {
  /** As the server last told it. */
  position = null;
  status = statusLine();
  #view;
  #earlier = []; // The games that this one has followed.
  #undone = []; // Each a function that makes a change again.
  #inTurn = queue();
  #moves = el("ol.moves", { "aria-label": "Moves played" });
  #method = select({ dfs: "Depth-first" });
  #showMe = new ShowMe((signal) => this.#showSolution(signal));

  /**
   * The `view` has `show(position)`, `nameMoves(played)`, the `methods(choices)` to offer, and an
   * `invitation`.
   */
  constructor(work, view) {
    [this.work, this.#view] = [work, view];
    const restart = button("Restart", () => this.#restart(), { symbol: "restart" });
    this.groups = [
      group(
        "Play",
        row(undoButtons(this), restart),
        row(field("Search from here", this.#method), this.#showMe.element),
      ),
      group("Moves", this.#moves),
    ];
  }

  /** The latest game whose entry `suits`, or else a new one of this puzzle. */
  static async find(view, puzzle, suits, facts) {
    return (await Work.latest(view, suits)) ?? new Work(view, { puzzle, played: [] }, facts);
  }

  get puzzle() {
    return this.work.content.puzzle;
  }

  /** Show the game as the rules now have it, after any `news`. */
  refresh(news) {
    return this.#act(() =>
      this.#visit(this.work, news).catch((error) => {
        if (!this.position) say(this.status, "The puzzle has not answered.", "bad");
        if (error instanceof UserError)
          error.remedy = { label: "Try again", run: () => this.refresh() };
        throw error;
      }),
    );
  }

  /** Go on to another game, which the next `refresh` shows. */
  adopt(work) {
    return this.#act(() => {
      if (work.entry.id && work.entry.id === this.work.entry.id) return;
      this.#earlier.push(this.work);
      [this.work, this.position, this.#undone] = [work, null, []];
      work.takeUp();
    });
  }

  /** The same at once, for the game that `find()` promises, if the server knows its puzzle. */
  pick(find) {
    return this.#act(async () => this.#goOnTo(await find()));
  }

  /** Take back a move, or with none left go back to the game before. */
  undo() {
    return this.#act(async () => {
      const { work } = this;
      if (this.position?.steps.length) return this.#takeBack();
      if (!this.#earlier.length) return;
      await this.#visit(this.#earlier.at(-1));
      this.#earlier.pop().takeUp();
      this.#undone.push(() => this.#goOnTo(work));
    });
  }

  redo() {
    return this.#act(async () => {
      const rest = this.#undone.slice(0, -1);
      await this.#undone.at(-1)?.();
      this.#undone = rest;
    });
  }

  /** `choose(position)` gives the place of a legal move, -1 to take one back, or null. */
  move(choose) {
    return this.#act(async () => {
      const place = this.position && choose(this.position);
      if (place === null) return;
      const { steps, legalSteps, rules } = this.position;
      if (place < 0) return steps.length && this.#takeBack();
      await this.#play([...steps, legalSteps[place]], rules);
      this.#undone = [];
    });
  }

  stopShowing() {
    this.#showMe.stop();
  }

  onKey(event) {
    const step = !isTaken(event) && historyKey(event);
    if (!step) return;
    event.preventDefault();
    return this[step]();
  }

  async watch(title) {
    await this.refresh();
    if (!this.status.isConnected) return;
    const game = this.#shown;
    const search = (chosen, options) => ask("puzzle-watch", { ...game, ...chosen }, options);
    const from = game.played.length ? `, from move ${game.played.length}` : "";
    await startWatching(title + from).offer(this.position.choices, search, this.#method.value);
  }

  get #shown() {
    return { puzzle: this.puzzle, played: this.position.steps, rules: this.position.rules };
  }

  /** Whatever the user does takes over from a solution that is being shown. */
  #act(work) {
    this.stopShowing();
    clearError();
    return this.#inTurn(work);
  }

  #restart() {
    const fresh = () => this.work.branch({ puzzle: this.puzzle, played: [] });
    return this.pick(() => (this.work.content.played.length ? fresh() : this.work));
  }

  async #goOnTo(work) {
    const before = this.work;
    await this.#visit(work);
    if (work !== before) this.#earlier.push(before);
    this.#undone = [];
    work.takeUp();
  }

  async #takeBack() {
    const { steps, rules } = this.position;
    await this.#play(steps.slice(0, -1), rules);
    this.#undone.push(() => this.#play(steps, rules));
  }

  async #visit(work, news) {
    this.#show(work, await ask("puzzle-position", work.content), news);
  }

  /** Says whether the rules allowed it. */
  async #play(played, rules) {
    const { puzzle } = this;
    const position = await ask("puzzle-position", { puzzle, played, rules });
    if (position.steps.length < played.length) {
      await this.#visit(this.work, "The rules have changed, so that move was not made.");
      return false;
    }
    const content = { puzzle, played: position.steps, rules: position.rules };
    const isCut = this.position.steps.length < this.work.content.played.length;
    const work = isCut ? this.work.branch(content) : this.work;
    work.save(content);
    this.#show(work, position);
    return true;
  }

  #show(work, position, news) {
    const isSame = this.position && work.content.puzzle === this.puzzle;
    const methods = this.#view.methods(position.choices);
    setOptions(this.#method, methods, isSame ? this.#method.value : null);
    Object.assign(this, { work, position });
    this.#view.show(position);
    fill(
      this.#moves,
      this.#view.nameMoves(position.played).map((name) => el("li", null, name)),
    );
    this.#moves.scrollTop = this.#moves.scrollHeight;
    const [kept, made] = [position.steps.length, work.content.played.length];
    const [text, tone] = progressIn(position, this.#view.invitation);
    const cut = `your game is the same for only ${kept} of its ${counted(made, "move")}`;
    if (kept < made) say(this.status, `The rules have changed, and ${cut}. ${text}`, "bad");
    else say(this.status, news ? `${news} ${text}` : text, tone);
  }

  async #showSolution(signal) {
    clearError();
    const { status, expanded, steps, rules } = await this.#inTurn(async () => {
      await this.#visit(this.work);
      return ask("puzzle-solve", { ...this.#shown, method: this.#method.value }, { signal });
    });
    const effort = `${counted(expanded, "state")} searched`;
    if (status === "stopped")
      say(this.status, `Stopped at a limit, with nothing proved (${effort}).`, "bad");
    if (status === "none") {
      const advice = this.position.steps.length ? " Undo a move and try again." : "";
      say(this.status, `There is no solution from here (${effort}).${advice}`, "bad");
    }
    for await (const next of paced(steps)) {
      const play = () => !signal.aborted && this.#play([...this.position.steps, ...next], rules);
      if (!(await this.#inTurn(play))) return;
      this.#undone = [];
    }
    const moves = counted(this.position.steps.length, "move");
    if (steps.length && !signal.aborted)
      say(this.status, `Solved in ${moves} (${effort}).`, "good");
  }
}

/** A sentence, and its tone. */
function progressIn({ isGoal, legal, cost, steps }, invitation) {
  const price = cost === steps.length ? "" : `, at cost ${rounded(cost)}`;
  const moves = counted(steps.length, "move");
  if (isGoal) return [`You have won, in ${moves}${price}.`, "good"];
  if (legal.length) return [steps.length ? `${moves} so far${price}.` : invitation];
  if (steps.length) return ["You are stuck: no move is left. Undo one.", "bad"];
  return ["This puzzle has no solution, and offers no first move.", "bad"];
}
