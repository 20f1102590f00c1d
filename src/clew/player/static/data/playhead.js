// What a search has made of each node after some event. It moves either way, an event at a time.

import { BACK, DEDUCE, NOTHING } from "./events.js";

/** A node's status is the kind of the last event that changed it, or this. */
export const UNTOUCHED = 6;

export class Playhead {
  #events;
  #before; // By event, the status that its node had.

  constructor({ events, nodes }) {
    this.#events = events;
    this.#before = new Uint8Array(events.kind.length);
    this.index = -1;
    this.status = new Uint8Array(nodes).fill(UNTOUCHED);
    this.eventsOfKind = new Int32Array(UNTOUCHED);
    this.nodesOfStatus = new Int32Array(UNTOUCHED + 1);
  }

  seek(target) {
    const { kind, node } = this.#events;
    const { status, eventsOfKind, nodesOfStatus } = this;
    const before = this.#before;
    const change = (at, to) => {
      nodesOfStatus[status[at]] -= 1;
      nodesOfStatus[to] += 1;
      status[at] = to;
    };
    for (let index = this.index + 1; index <= target; index++) {
      const at = node[index];
      eventsOfKind[kind[index]] += 1;
      if (at === NOTHING) continue;
      before[index] = status[at];
      const isScouted = kind[index] === DEDUCE && status[at] === UNTOUCHED;
      if (kind[index] <= BACK || isScouted) change(at, kind[index]);
    }
    for (let index = this.index; index > target; index--) {
      eventsOfKind[kind[index]] -= 1;
      if (node[index] !== NOTHING) change(node[index], before[index]);
    }
    this.index = target;
  }
}
