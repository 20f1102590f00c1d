// Jumping Frogs. The page knows what a pond looks like, and the server which frog may move.

import { el } from "../player/dom.js";
import { Pond } from "../player/pond.js";
import { field, group, number, row, say, workbench } from "./controls.js";
import { Game } from "./game.js";

const MOST_A_SIDE = 12;
const RULE = "A frog goes only forwards: a step onto the empty pad, or a jump over one frog.";

export class FrogsView {
  #game;
  #pond = new Pond((pad) => this.#pick(pad));
  #sides = [0, 1].map(() => number(3, 0, MOST_A_SIDE, () => this.#resize()));

  constructor(saved = { puzzle: "frogs:3", played: [] }) {
    this.#game = new Game("frogs", saved, {
      invitation:
        "Get the green frogs to the right and the orange to the left. Click one to move it.",
      methods: ({ any: { dfs, bfs } }) => ({ dfs, bfs }),
      show: (position) => this.#show(position),
      nameMoves: (pads) => this.#nameMoves(pads.map(Number)),
    });
    this.element = workbench({
      title: el("h2", null, "Jumping Frogs"),
      status: this.#game.status,
      onWatch: () => this.#game.watch("Jumping Frogs"),
      body: [this.#pond.element, el("footer.key", null, `${RULE} Click the empty pad to undo.`)],
      groups: [
        group("Frogs", row(field("Green", this.#sides[0]), field("Orange", this.#sides[1]))),
        this.#game.groups,
      ],
    });
  }

  open({ puzzle }) {
    Object.assign(this.#game, { puzzle, played: [] });
  }

  enter = () => this.#game.resume();
  leave = () => this.#game.stopShowing();
  onKey = (event) => this.#game.onKey(event);

  #resize() {
    if (!this.#sides.every((input) => input.reportValidity())) return;
    return this.#game.start(`frogs:${this.#sides.map((input) => input.valueAsNumber)}`);
  }

  #show(position) {
    this.#pond.show(position);
    this.#pond.element.classList.toggle("is-won", position.isGoal);
    [..."LR"].forEach(
      (kind, side) => (this.#sides[side].value = position.label.split(kind).length - 1),
    );
  }

  #pick(pad) {
    return this.#game.move(({ label, legal, isGoal }) => {
      if (label[pad] === "_") return -1;
      if (legal.includes(String(pad))) return legal.indexOf(String(pad));
      this.#pond.refuse(pad);
      if (legal.length && !isGoal) say(this.#game.status, `That frog cannot move. ${RULE}`, "bad");
      return null;
    });
  }

  /** A move is the pad that a frog leaves, and so the one on which the next will land. */
  #nameMoves(pads) {
    return pads.map((from, place) => {
      const to = pads[place - 1] ?? this.#sides[0].valueAsNumber;
      return `${from < to ? "Green" : "Orange"} ${Math.abs(to - from) > 1 ? "jumps" : "steps"} from ${from} to ${to}`;
    });
  }
}
