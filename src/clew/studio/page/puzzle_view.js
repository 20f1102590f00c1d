// Any problem, played by choosing among its legal moves.

import { el, fill, write } from "../player/dom.js";
import { SceneView } from "../player/scene_view.js";
import { button, field, group, select, workbench } from "./controls.js";
import { Game } from "./game.js";

const OWN = ""; // The puzzle that the command was given.

const kindOf = (puzzle) => puzzle.toLowerCase().split(":")[0];

export class PuzzleView {
  #game;
  #kinds;
  #picker;
  #title = el("h2");
  #rule = el("p.aside");
  #scene = new SceneView();
  #legal = el("div.legal", { role: "group", "aria-label": "Legal moves" });
  #spelling = el("input", {
    type: "text",
    spellcheck: "false",
    onchange: ({ target }) => this.#game.start(target.value),
  });
  #spellingField = field("As on the command line", this.#spelling);

  /** `builtIn` describes each kind of puzzle, and `own` names the user's, if there is one. */
  constructor(saved, { builtIn, own }) {
    const theirs = own && { [OWN]: { title: own, rule: "The rules are your own.", example: OWN } };
    this.#kinds = { ...theirs, ...builtIn };
    const isThere = saved && kindOf(saved.puzzle) in this.#kinds;
    this.#game = new Game(
      "puzzle",
      isThere ? saved : { puzzle: Object.values(builtIn)[0].example, played: [] },
      {
        invitation: "Choose among the legal moves below.",
        // Those of the puzzle's own aim come first.
        methods: (choices) => ({ ...Object.values(choices)[0], ...choices.any }),
        show: (position) => this.#show(position),
        nameMoves: (played) => played.map((move) => this.#nameOf(move)),
      },
    );
    const puzzles = Object.fromEntries(
      Object.values(this.#kinds).map(({ example, title }) => [example, title]),
    );
    this.#picker = select(puzzles, null, (puzzle) => this.#game.start(puzzle));
    const hint =
      !own &&
      el("p.aside", null, "For your own, run ", el("code", null, "clew studio file.py:Name"));
    this.element = workbench({
      title: this.#title,
      status: this.#game.status,
      onWatch: () => this.#game.watch(this.#title.textContent),
      body: [this.#scene.element, el("footer.key", null, this.#legal, this.#scene.zoomer)],
      groups: [
        group("Problem", field("Puzzle", this.#picker), this.#rule, this.#spellingField, hint),
        this.#game.groups,
      ],
    });
    this.#scene.show({ label: "…" });
  }

  open({ puzzle }) {
    Object.assign(this.#game, { puzzle, played: [] });
  }

  enter() {
    this.#name();
    return this.#game.resume();
  }

  leave = () => this.#game.stopShowing();
  onKey = (event) => this.#game.onKey(event);

  #name() {
    const { puzzle } = this.#game;
    const { title, rule, example } = this.#kinds[kindOf(puzzle)];
    write(this.#title, title);
    write(this.#rule, rule);
    this.#picker.value = example;
    this.#spelling.value = puzzle;
    this.#spellingField.hidden = puzzle === OWN;
  }

  #nameOf(move) {
    const name = this.#kinds[kindOf(this.#game.puzzle)].moveNames?.[move];
    return name ? `${name} (${move})` : move;
  }

  #show(position) {
    const { legal, hasMore } = position;
    const hadFocus = this.#legal.contains(document.activeElement);
    // A second click may come before the first is answered, when its move means something else.
    const play = (place) => this.#game.move((now) => (now === position ? place : null));
    this.#name();
    this.#scene.show(position);
    fill(
      this.#legal,
      el("span", { tabindex: -1 }, legal.length ? "Legal moves" : "No moves"),
      legal.map((label, place) => button(this.#nameOf(label), () => play(place))),
      hasMore && "and more",
    );
    if (hadFocus) (this.#legal.children[1] ?? this.#legal.firstChild).focus();
  }
}
