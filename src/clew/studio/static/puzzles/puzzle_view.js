// Any problem, played by choosing among its legal moves.

import { el, fill, isTaken, write } from "../../player/ui/dom.js";
import { SceneView } from "../../player/views/scene_view.js";
import { button, field, group, select, layout } from "../shell/controls.js";
import { Game, OWN } from "./game.js";
import { glance } from "../shell/server.js";
import { Work } from "../work/work.js";

const GLANCE = 700; // Milliseconds between looks at whether the user's files have changed.

// The names of the moves that each arrow key plays.
const ARROWS = {
  ArrowUp: ["up", "north"],
  ArrowRight: ["right", "east"],
  ArrowDown: ["down", "south"],
  ArrowLeft: ["left", "west"],
};

const kindOf = (puzzle) => puzzle.toLowerCase().split(":")[0];

export class PuzzleView {
  #game;
  #kinds;
  #own;
  #stay = null; // Stands for the present one on the screen.
  #clicked = null; // The label of the last move that was.
  #picker;
  #title = el("h2");
  #rule = el("p.aside");
  #scene = new SceneView();
  #legal = el("div.legal", { role: "group", "aria-label": "Legal moves" });
  #spelling = el("input", {
    type: "text",
    spellcheck: "false",
    onchange: ({ target }) => this.#pick(target.value),
  });
  #spellingField = field("As on the command line", this.#spelling);

  /** `builtIn` describes each kind of puzzle, and `own` names the user's, if there is one. */
  constructor(work, { builtIn, own }, origin) {
    this.#own = own && { name: own, origin };
    const theirs = own && { [OWN]: { title: own, rule: "The rules are your own.", example: OWN } };
    this.#kinds = { ...theirs, ...builtIn };
    this.#game = new Game(
      work ?? new Work("puzzle", { puzzle: Object.values(builtIn)[0].example, played: [] }),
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
    this.#picker = select(puzzles, null, (puzzle) => this.#pick(puzzle, kindOf));
    const hint =
      !own && el("p.aside", null, "For your own, run ", el("code", null, "clew studio file.py"));
    this.element = layout({
      title: this.#title,
      status: this.#game.status,
      onWatch: () => this.watch(),
      body: [this.#scene.element, el("footer.legend", null, this.#legal, this.#scene.zoomer)],
      groups: [
        group("Problem", field("Puzzle", this.#picker), this.#rule, this.#spellingField, hint),
        this.#game.groups,
      ],
    });
    this.#scene.show({ label: "…" });
  }

  get work() {
    return this.#game.work;
  }

  open = async ({ puzzle }) => this.resume(await this.#gameOf(puzzle));
  watch = () => this.#game.watch(this.#title.textContent);

  onKey(event) {
    const names = ARROWS[event.key];
    const isPlain = !(event.ctrlKey || event.metaKey || isTaken(event));
    if (!names || !isPlain || !this.#isSteered()) return this.#game.onKey(event);
    event.preventDefault();
    return this.#game.move(({ legal }) => {
      const place = legal.findIndex((move) => names.includes(this.#wordFor(move)));
      return place < 0 ? null : place;
    });
  }

  resume(work) {
    if (work.content.puzzle === OWN) Object.assign(work.entry, this.#own);
    return this.#game.adopt(work);
  }

  /** A game of the user's own puzzle needs that puzzle. One that names no file may be of this. */
  canResume({ part, origin }) {
    return part !== OWN || Boolean(this.#own && (!origin || origin.key === this.#own.origin.key));
  }

  enter() {
    this.#name();
    if (this.#own) this.#followFiles((this.#stay = {}));
    return this.#game.refresh();
  }

  leave() {
    this.#stay = null;
    this.#game.stopShowing();
  }

  async #followFiles(stay) {
    let edition = await glance("puzzle-edition");
    while (this.#stay === stay) {
      const now = (!document.hidden && (await glance("puzzle-edition"))) || edition;
      const isStale = now !== edition && this.#stay === stay && this.#game.puzzle === OWN;
      if (isStale) this.#game.refresh("The rules have been read again.");
      edition = now;
      await new Promise((resolve) => setTimeout(resolve, GLANCE));
    }
  }

  /** The latest game of a puzzle, or the latest begun of any that has the same `key`. */
  #gameOf(puzzle, key = String) {
    const isOwn = puzzle === OWN && this.#own;
    const suits = ({ part, origin, isEdited }) =>
      (part === puzzle || (isEdited && key(part) === key(puzzle))) &&
      (!isOwn || origin?.key === this.#own.origin.key);
    return Game.find("puzzle", puzzle, suits, isOwn);
  }

  async #pick(puzzle, key) {
    try {
      await this.#game.pick(() => this.#gameOf(puzzle, key));
    } finally {
      this.#picker.value = this.#kinds[kindOf(this.#game.puzzle)].example;
    }
  }

  #name() {
    const { puzzle } = this.#game;
    const { title, rule, example } = this.#kinds[kindOf(puzzle)];
    write(this.#title, title);
    write(this.#rule, rule);
    this.#picker.value = example;
    this.#spelling.value = puzzle;
    this.#spellingField.hidden = puzzle === OWN;
  }

  /** Whether the legal moves are directions. If not, the arrows are left to scroll the page. */
  #isSteered() {
    const directions = Object.values(ARROWS).flat();
    return this.#game.position?.legal.some((move) => directions.includes(this.#wordFor(move)));
  }

  #wordFor(move) {
    return (this.#kinds[kindOf(this.#game.puzzle)].moveNames?.[move] ?? move).toLowerCase();
  }

  #nameOf(move) {
    const name = this.#kinds[kindOf(this.#game.puzzle)].moveNames?.[move];
    return name ? `${name} (${move})` : move;
  }

  #show(position) {
    const { legal, hasMore } = position;
    const hadFocus = this.#legal.contains(document.activeElement);
    // A second click may come before the first is answered, or after another move has its place.
    const play = (place, { detail }) => {
      if (detail > 1 && legal[place] !== this.#clicked) return;
      this.#clicked = legal[place];
      const steps = `${position.steps}`;
      return this.#game.move((now) => {
        const found = now.legal[place] === legal[place] ? place : now.legal.indexOf(legal[place]);
        return `${now.steps}` === steps && found >= 0 ? found : null;
      });
    };
    this.#name();
    this.#scene.show(position);
    fill(
      this.#legal,
      el("span", { tabindex: -1 }, legal.length ? "Legal moves" : "No moves"),
      legal.map((label, place) => button(this.#nameOf(label), (event) => play(place, event))),
      hasMore && "and more",
      this.#isSteered() && el("span.aside", null, "or use the arrow keys"),
    );
    if (hadFocus) (this.#legal.children[1] ?? this.#legal.firstChild).focus();
  }
}
