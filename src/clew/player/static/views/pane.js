// One search: its stage, the sentence, the counts and the tree.

import { el, fill, write } from "../ui/dom.js";
import { BACK, ENTER, GOAL, PRUNE, REACH, sentence } from "../data/events.js";
import { grouped, rounded } from "../ui/format.js";
import { MapPlayback } from "./map.js";
import { Playhead } from "../data/playhead.js";
import { ShapedMazePlayback } from "./shaped_maze.js";
import { StatePlayback } from "./state.js";
import { Tree } from "../tree/tree.js";
import { TreeView } from "../tree/view.js";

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
  #trace;
  #playhead;
  #stage;
  #treeView;
  #kind = el("span.kind");
  #cost = el("span.aside");
  #sentence = el("p.sentence");
  #reason = el("p.reason");
  #counts = Object.keys(COUNTS).map(() => el("dd"));

  constructor(trace, { camera, seek, fetchStates }) {
    this.#trace = trace;
    this.length = trace.events.kind.length;
    this.tree = new Tree(trace);
    this.#playhead = new Playhead(trace);
    const Playback = trace.board?.tiling ? ShapedMazePlayback : MapPlayback;
    this.#stage = trace.board
      ? new Playback(trace, this.tree, this.#playhead, camera)
      : new StatePlayback(trace, this.tree, (nodes) => fetchStates(trace, nodes));
    this.#treeView = new TreeView(trace, this.tree, seek);
    this.story = el("div", { "aria-atomic": "true" }, this.#sentence, this.#reason);
    const cut = trace.truncated && `Only the first ${grouped(this.length)} steps were kept`;
    const verdict = el("span.verdict", null, [trace.verdict, cut].filter(Boolean).join(". "));
    const counts = Object.keys(COUNTS).map((name, place) =>
      el("div", null, el("dt", null, name), this.#counts[place]),
    );
    this.element = el(
      "section.pane",
      { "aria-label": trace.name },
      el(
        "div.card.stage",
        null,
        el("header", null, el("h2", null, trace.name), verdict),
        this.#stage.element,
        this.#stage.footer,
      ),
      el("div.card.story", null, el("header", null, this.#kind, this.#cost), this.story),
      el("dl.card.counts", null, counts),
      this.#treeView.element,
    );
    if (!this.length) write(this.#sentence, "The search ended before it took a step.");
    // A first pass has memory to claim and loops to compile, which would slow the first scrub.
    if (trace.board) for (const index of [this.length, 0, this.length]) this.show(index);
  }

  /** Fetch what `show` will need. */
  async prepare(index) {
    if (this.length) await this.#stage.prepare(Math.min(index, this.length - 1));
  }

  /** A search that is over stays at its last event. */
  show(wanted) {
    const index = Math.min(wanted, this.length - 1);
    if (index === this.#playhead.index) return;
    const { events, reasons } = this.#trace;
    const kind = events.kind[index];
    this.#playhead.seek(index);
    this.#stage.show(index);
    this.#treeView.show(index);
    fill(this.#kind, el(`i.swatch.is-dot.is-${KIND_LOOKS[kind]}`), KIND_NAMES[kind]);
    write(this.#cost, this.#trace.look === "carving" ? "" : `cost ${rounded(events.cost[index])}`);
    const parts = sentence(this.#trace, index, (node) => this.#stage.labelOf(node));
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
