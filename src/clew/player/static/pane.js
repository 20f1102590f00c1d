// One search: its stage, the sentence, the counts and the tree.

import { el, fill, write } from "./dom.js";
import { BACK, ENTER, GOAL, PRUNE, REACH, sentence } from "./events.js";
import { grouped, rounded } from "./figures.js";
import { MapStage } from "./map_stage.js";
import { Playhead } from "./playhead.js";
import { StateStage } from "./state_stage.js";
import { Tree } from "./tree.js";
import { TreeView } from "./tree_view.js";

const KIND_NAMES = ["Reach", "Enter", "Back", "Prune", "Deduce", "Goal"];
const KIND_LOOKS = ["frontier", "path", "dead", "alert", "scouted", "goal"];

const COUNTS = {
  Entered: ({ eventsOfKind }) => eventsOfKind[ENTER],
  Frontier: ({ nodesOfStatus }) => nodesOfStatus[REACH],
  Backtracks: ({ eventsOfKind }) => eventsOfKind[BACK],
  Pruned: ({ eventsOfKind }) => eventsOfKind[PRUNE],
  Depth: ({ index }, tree) => tree.depth[tree.standing[index]] ?? 0,
  Goals: ({ eventsOfKind }) => eventsOfKind[GOAL],
};

export class Pane {
  #reel;
  #playhead;
  #stage;
  #treeView;
  #kind = el("span.kind");
  #cost = el("span.aside");
  #sentence = el("p.sentence");
  #reason = el("p.reason");
  #counts = Object.keys(COUNTS).map(() => el("dd"));

  constructor(reel, { camera, seek, fetchStates }) {
    this.#reel = reel;
    this.length = reel.events.kind.length;
    this.tree = new Tree(reel);
    this.#playhead = new Playhead(reel);
    this.#stage = reel.board
      ? new MapStage(reel, this.tree, this.#playhead, camera)
      : new StateStage(reel, this.tree, (nodes) => fetchStates(reel, nodes));
    this.#treeView = new TreeView(reel, this.tree, seek);
    this.story = el("div", { "aria-atomic": "true" }, this.#sentence, this.#reason);
    const cut = reel.truncated && `Only the first ${grouped(this.length)} steps were kept`;
    const verdict = el("span.verdict", null, [reel.verdict, cut].filter(Boolean).join(". "));
    const counts = Object.keys(COUNTS).map((name, place) =>
      el("div", null, el("dt", null, name), this.#counts[place]),
    );
    this.element = el(
      "section.pane",
      { "aria-label": reel.name },
      el(
        "div.card.stage",
        null,
        el("header", null, el("h2", null, reel.name), verdict),
        this.#stage.element,
        this.#stage.footer,
      ),
      el("div.card.story", null, el("header", null, this.#kind, this.#cost), this.story),
      el("dl.card.counts", null, counts),
      this.#treeView.element,
    );
    if (!this.length) write(this.#sentence, "The search ended before it took a step.");
    // A first pass has memory to claim and loops to compile, which would slow the first scrub.
    if (reel.board) for (const index of [this.length, 0, this.length]) this.show(index);
  }

  /** Fetch what `show` will need. */
  async prepare(index) {
    if (this.length) await this.#stage.prepare(Math.min(index, this.length - 1));
  }

  /** A search that is over stays at its last event. */
  show(wanted) {
    const index = Math.min(wanted, this.length - 1);
    if (index === this.#playhead.index) return;
    const { events, reasons } = this.#reel;
    const kind = events.kind[index];
    this.#playhead.seek(index);
    this.#stage.show(index);
    this.#treeView.show(index);
    fill(this.#kind, el(`i.swatch.is-dot.is-${KIND_LOOKS[kind]}`), KIND_NAMES[kind]);
    write(this.#cost, this.#reel.look === "carving" ? "" : `cost ${rounded(events.cost[index])}`);
    const parts = sentence(this.#reel, index, (node) => this.#stage.labelOf(node));
    fill(
      this.#sentence,
      parts.map(({ text, isLabel }) => (isLabel ? el("b", null, text) : text)),
    );
    const isFirst = kind <= ENTER && events.parent[index] < 0;
    write(this.#reason, isFirst ? "" : reasons[kind]);
    Object.values(COUNTS).forEach((count, place) =>
      write(this.#counts[place], grouped(count(this.#playhead, this.tree))),
    );
  }
}
