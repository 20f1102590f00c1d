// A search among a problem's states: the one that it stands on, and the moves that led there.

import { el, fill } from "../ui/dom.js";
import { NOTHING } from "../data/events.js";
import { grouped, shortened } from "../ui/format.js";
import { Pond } from "./frogs.js";
import { SceneView } from "./scene_view.js";

const MOVES_SHOWN = 12;

export class StatePlayback {
  #trace;
  #tree;
  #fetch;
  #view;
  #labels = new Map();
  #state = null;
  #trail = el("ol.trail", { "aria-label": "The current path" });

  /** `fetch(nodes)` gives, or promises, the `labels` of some nodes and the `scene` of the first. */
  constructor(trace, tree, fetch) {
    [this.#trace, this.#tree, this.#fetch] = [trace, tree, fetch];
    this.#view = trace.skin === "pond" ? new Pond() : new SceneView();
    this.element = this.#view.element;
    this.footer = el("footer.legend", null, this.#trail, this.#view.zoomer);
  }

  async prepare(index) {
    const { node, parent } = this.#trace.events;
    const focus = this.#tree.node[this.#tree.focusAt(index)] ?? NOTHING;
    const nodes = [focus, node[index], parent[index]].filter((each) => each !== NOTHING);
    if (!nodes.length) return;
    const { labels, scene } = await this.#fetch(nodes);
    this.#labels = new Map(nodes.map((each, place) => [each, labels[place]]));
    this.#state = { label: labels[0], scene };
  }

  labelOf(node) {
    return this.#labels.get(node);
  }

  show(index) {
    if (this.#state) this.#view.show(this.#state);
    const { events, words } = this.#trace;
    const tree = this.#tree;
    const path = tree.pathTo(tree.standing[index]).subarray(1);
    const moves = [...path.subarray(-MOVES_SHOWN)].map((twig) => events.move[tree.entered[twig]]);
    const earlier = path.length - moves.length;
    fill(
      this.#trail,
      el("li.aside", null, earlier ? `${grouped(earlier)} more` : "Start"),
      moves.map((move) => el("li", null, shortened(words[move] ?? "", 24))),
    );
    this.#trail.scrollLeft = this.#trail.scrollWidth;
  }
}
