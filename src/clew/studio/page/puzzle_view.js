// Any problem, played by choosing among its legal moves.

import { el, fill, write } from "../player/dom.js";
import { SceneView } from "../player/scene_view.js";
import { button, field, group, select, workbench } from "./controls.js";
import { Game } from "./game.js";

const OWN = ""; // The puzzle that the command was given.
const EXAMPLES = {
  "queens:6": "Queens",
  "jugs:3,5,4": "Water jugs",
  "tiles:1,4,2,6,5,8,7,3,0": "Sliding tiles",
  "knight:5": "Knight’s tour",
};

const RULES = {
  frogs: "Swap the two kinds of frog. A move is the pad that a frog leaves, from 0.",
  queens: "Put a queen on each row, so that none attacks another. A move is a column, from 0.",
  jugs: "Measure the amount that is the last number. The jugs are numbered from 0.",
  tiles:
    "Put the tiles in order, with the blank first. The blank goes up (0), left (1), right (2) or down (3).",
  knight: "Visit every square once. A move is a row and a column, from 0.",
};

const kindOf = (puzzle) => puzzle.toLowerCase().split(":")[0];
const exampleLike = (puzzle) =>
  Object.keys(EXAMPLES).find((each) => kindOf(each) === kindOf(puzzle));

export class PuzzleView {
  #game;
  #ownName;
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

  /** `ownName` is that of the user's own puzzle, if the command was given one. */
  constructor(saved, ownName) {
    this.#ownName = ownName;
    const isThere = saved && (saved.puzzle !== OWN || ownName);
    this.#game = new Game(
      "puzzle",
      isThere ? saved : { puzzle: Object.keys(EXAMPLES)[0], played: [] },
      {
        invitation: "Choose among the legal moves below.",
        // Those of the puzzle's own aim come first.
        methods: (choices) => ({ ...Object.values(choices)[0], ...choices.any }),
        show: (position) => this.#show(position),
        nameMoves: (played) => played,
      },
    );
    const puzzles = { ...(ownName && { [OWN]: ownName }), ...EXAMPLES };
    this.#picker = select(puzzles, null, (puzzle) => this.#game.start(puzzle));
    const hint =
      !ownName &&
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
    write(this.#title, puzzle === OWN ? this.#ownName : (EXAMPLES[exampleLike(puzzle)] ?? puzzle));
    this.#picker.value = exampleLike(puzzle) ?? puzzle;
    write(this.#rule, RULES[kindOf(puzzle)] ?? "The rules are your own.");
    this.#spelling.value = puzzle;
    this.#spellingField.hidden = puzzle === OWN;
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
      legal.map((label, place) => button(label, () => play(place))),
      hasMore && "and more",
    );
    if (hadFocus) (this.#legal.children[1] ?? this.#legal.firstChild).focus();
  }
}
