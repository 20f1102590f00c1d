// The search tree. A *twig* is one visit to a node: a state may be met by several paths.

import { BACK, DEDUCE, ENTER, GOAL, NOTHING, REACH } from "../data/events.js";

export const NEVER = 2 ** 31 - 1;

export class Tree {
  constructor({ events, nodes, words }) {
    const most = events.kind.length;
    const column = (value) => new Int32Array(most).fill(value);
    this.count = 0;
    this.deepest = 0;
    this.node = column(0);
    this.parent = column(0);
    this.depth = column(0);
    // The events at which each twig is born, entered, given up and found to be a goal.
    this.born = column(0);
    this.entered = column(NEVER);
    this.left = column(NEVER);
    this.won = column(NEVER);
    /** By event, the twig that the search then stands on. */
    this.standing = column(0);
    /** The events at which a goal is reached. */
    this.goals = [];
    this.#grow(events, nodes, words);
    this.#listChildren();
  }

  #grow({ kind, node, parent, move }, nodes, words) {
    const lastEntered = new Int32Array(nodes).fill(NOTHING);
    const waiting = new Int32Array(nodes).fill(NOTHING);
    for (let index = 0; index < kind.length; index++) {
      const own = node[index];
      const above = parent[index] === NOTHING ? NOTHING : lastEntered[parent[index]];
      this.standing[index] = above;
      if (kind[index] === REACH || kind[index] === ENTER) {
        let twig = waiting[own];
        if (twig === NOTHING || kind[index] === REACH || this.parent[twig] !== above) {
          if (twig !== NOTHING) this.left[twig] = index; // A better way has taken its place.
          twig = this.#sprout(own, above, index);
        }
        waiting[own] = kind[index] === REACH ? twig : NOTHING;
        if (kind[index] === ENTER) {
          this.entered[twig] = index;
          this.standing[index] = lastEntered[own] = twig;
        }
      } else if (kind[index] === GOAL) {
        this.standing[index] = lastEntered[own];
        this.won[lastEntered[own]] = index;
        this.goals.push(index);
      } else if (kind[index] === BACK) {
        this.left[lastEntered[own]] = index;
      } else if (kind[index] === DEDUCE && words[move[index]] === "trace" && index > 0) {
        this.standing[index] = this.standing[index - 1]; // A detour traces from where it stands.
      }
    }
  }

  #sprout(node, parent, index) {
    const twig = this.count++;
    this.node[twig] = node;
    this.parent[twig] = parent;
    this.born[twig] = index;
    this.depth[twig] = parent === NOTHING ? 0 : this.depth[parent] + 1;
    this.deepest = Math.max(this.deepest, this.depth[twig]);
    return twig;
  }

  /** A counting sort by parent. The roots come first, as the children of NOTHING. */
  #listChildren() {
    const first = (this.firstChild = new Int32Array(this.count + 3));
    for (let twig = 0; twig < this.count; twig++) first[this.parent[twig] + 3] += 1;
    for (let place = 1; place < first.length; place++) first[place] += first[place - 1];
    this.children = new Int32Array(this.count);
    for (let twig = 0; twig < this.count; twig++) {
      this.children[first[this.parent[twig] + 2]++] = twig;
    }
  }

  childrenOf(twig) {
    return this.children.subarray(this.firstChild[twig + 1], this.firstChild[twig + 2]);
  }

  /** The twigs from a root down to this one. */
  pathTo(twig) {
    const path = new Int32Array(twig === NOTHING ? 0 : this.depth[twig] + 1);
    for (let at = twig; at !== NOTHING; at = this.parent[at]) path[this.depth[at]] = at;
    return path;
  }

  /** Where the search stands after an event, or else where it last stood or is about to. */
  focusAt(index) {
    for (let at = index; at >= 0 && at > index - 100; at--) {
      if (this.standing[at] >= 0) return this.standing[at];
    }
    return this.count ? 0 : NOTHING;
  }

  /** The event that shows a twig best. */
  eventOf(twig) {
    return this.entered[twig] === NEVER ? this.born[twig] : this.entered[twig];
  }

  statusAt(twig, index) {
    if (this.born[twig] > index) return "future";
    if (this.won[twig] <= index) return "goal";
    if (this.left[twig] <= index) return "dead";
    return this.entered[twig] <= index ? "visited" : "frontier";
  }
}
