// Keeping the server's copy of a map in step with the drawing, by sending only what has changed.

import { ask, queue } from "../shell/server.js";

// The fields of a map on which its routes and its file depend.
const SENT =
  "rows cols levels hex wrap floors walls water costs floor fences links diagonal cutCorners " +
  "original legend";

export class MapSync {
  #mapOf;
  #name = null; // By which the server knows its copy.
  #edits = new Map();
  #inTurn = queue();

  constructor(mapOf) {
    this.#mapOf = mapOf;
  }

  edit(cell, cost) {
    this.#edits.set(cell, cost);
  }

  /** The next request takes the whole map. */
  forget() {
    this.#name = null;
  }

  ask(name, fields, options) {
    return this.#inTurn(() => this.#send(name, fields, options));
  }

  async #send(name, fields, options) {
    const map = this.#mapOf();
    const { start, goals } = map;
    const isKnown = this.#name !== null;
    const edits = {
      cells: Int32Array.from(this.#edits.keys()),
      costs: Float64Array.from(this.#edits.values()),
    };
    const news = isKnown
      ? { edits }
      : { map: Object.fromEntries(SENT.split(" ").map((field) => [field, map[field]])) };
    this.#name ??= crypto.randomUUID();
    this.#edits.clear();
    try {
      return await ask(name, { mapId: this.#name, start, goals, ...news, ...fields }, options);
    } catch (error) {
      this.forget();
      if (error.isGone && isKnown) return this.#send(name, fields, options);
      throw error;
    }
  }
}
