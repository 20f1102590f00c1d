// Jumping Frogs. The page knows what a pond looks like, and the server which frog may move.

import { el } from "../../player/ui/dom.js";
import { Pond } from "../../player/views/frogs.js";
import { field, group, number, row, say, layout } from "../shell/controls.js";
import { Game } from "./game.js";
import { Work } from "../work/work.js";

const MOST_A_SIDE = 12;
const RULE = "A frog goes only forwards: a step onto the empty pad, or a jump over one frog.";

/** The same for each way to spell a puzzle, such as frogs, frogs:3 and frogs:3,3. */
function sidesOf(puzzle) {
  const [green = 3, orange = green] = (puzzle.match(/\d+/g) ?? []).map(Number);
  return `${green} ${orange}`;
}

const gameOf = (puzzle) =>
  Game.find("frogs", puzzle, ({ part }) => sidesOf(part) === sidesOf(puzzle));

export class FrogsView {
  #game;
  #pond = new Pond((pad) => this.#pick(pad));
  #sides = [0, 1].map(() => number(3, 0, MOST_A_SIDE, () => this.#resize()));
  #pending = null; // The pad of a click that has not been answered.

  constructor(work) {
    this.#game = new Game(work ?? new Work("frogs", { puzzle: "frogs:3", played: [] }), {
      invitation:
        "Get the green frogs to the right and the orange to the left. Click one to move it.",
      methods: ({ any: { dfs, bfs } }) => ({ dfs, bfs }),
      show: (position) => this.#show(position),
      nameMoves: (pads) => this.#nameMoves(pads.map(Number)),
    });
    this.element = layout({
      title: el("h2", null, "Jumping Frogs"),
      status: this.#game.status,
      onWatch: () => this.watch(),
      body: [this.#pond.element, el("footer.legend", null, `${RULE} Click the empty pad to undo.`)],
      groups: [
        group("Frogs", row(field("Green", this.#sides[0]), field("Orange", this.#sides[1]))),
        this.#game.groups,
      ],
    });
  }

  get work() {
    return this.#game.work;
  }

  open = async ({ puzzle }) => this.resume(await gameOf(puzzle));
  resume = (work) => this.#game.adopt(work);
  watch = () => this.#game.watch("Jumping Frogs");
  enter = () => this.#game.refresh();
  leave = () => this.#game.stopShowing();
  onKey = (event) => this.#game.onKey(event);

  #resize() {
    if (!this.#sides.every((input) => input.reportValidity())) return;
    const puzzle = `frogs:${this.#sides.map((input) => input.valueAsNumber)}`;
    return this.#game.pick(() => gameOf(puzzle));
  }

  #show(position) {
    this.#pond.show(position);
    this.#pond.element.classList.toggle("is-won", position.isGoal);
    [..."LR"].forEach(
      (kind, side) => (this.#sides[side].value = position.label.split(kind).length - 1),
    );
  }

  /** A second click on a frog that has yet to leave would land on its empty pad. */
  async #pick(pad) {
    if (this.#pending?.pad === pad) return;
    const click = (this.#pending = { pad });
    try {
      await this.#game.move((position) => this.#placeOf(pad, position));
    } finally {
      if (this.#pending === click) this.#pending = null;
    }
  }

  #placeOf(pad, { label, legal, isGoal }) {
    if (label[pad] === "_") return -1;
    if (legal.includes(String(pad))) return legal.indexOf(String(pad));
    this.#pond.refuse(pad);
    if (legal.length && !isGoal) say(this.#game.status, `That frog cannot move. ${RULE}`, "bad");
    return null;
  }

  /** A move is the pad that a frog leaves, and so the one on which the next will land. */
  #nameMoves(pads) {
    return pads.map((from, place) => {
      const to = pads[place - 1] ?? this.#sides[0].valueAsNumber;
      return `${from < to ? "Green" : "Orange"} ${Math.abs(to - from) > 1 ? "jumps" : "steps"} from ${from} to ${to}`;
    });
  }
}
