// A unit that walks to the goal, and has its way planned anew before each step.

import { isCalm } from "../../player/ui/dom.js";
import { clamp } from "../../player/ui/format.js";
import { drawDisc } from "../../player/canvas/shapes.js";
import { Polyline, pathWidth } from "../../player/canvas/polyline.js";

const CROSSING = 7000; // Milliseconds to walk the length of a map,
const [QUICKEST, SLOWEST] = [16, 220]; // within these for one step.

export class Unit {
  /** Where it stands, or null while there is no unit. */
  place = null;
  #drawing;
  #sync;
  #listener;
  #walk = null;
  #shown = null;
  #plan = new Polyline();
  #trodden = new Polyline([], "muted");

  /** The `listener` has `moved()`, for each frame, and `told(text, tone)`. */
  constructor(drawing, sync, listener) {
    [this.#drawing, this.#sync, this.#listener] = [drawing, sync, listener];
  }

  /** Ends when it is called back, or with the number of its steps when it arrives. */
  async send() {
    const drawing = this.#drawing;
    const trodden = [...(drawing.map.start ?? [])];
    this.#walk = trodden;
    this.place = this.#shown = drawing.map.start;
    [this.#plan, this.#trodden] = [new Polyline(), new Polyline(trodden, "muted")];
    try {
      while (this.#walk === trodden) {
        const { plan } = await this.#sync.ask("map-step", { start: this.place });
        if (this.#walk !== trodden) return;
        const next = plan ? [plan[0], plan[1]] : this.place;
        if (drawing.isSolid(drawing.cellAt(next))) continue; // Drawn since it asked.
        if (plan) this.#listener.told("The unit is on its way. Draw in front of it.");
        else this.#listener.told("The unit has no way through, and waits for one.", "bad");
        this.#plan.points = plan ?? [];
        await this.#glideTo(next);
        if (`${next}` !== `${trodden.slice(-2)}`) trodden.push(...next);
        if (plan?.length === 2 && this.#walk === trodden) return trodden.length / 2 - 1;
      }
    } finally {
      if (this.#walk === trodden) this.callBack();
    }
  }

  callBack() {
    this.place = this.#walk = null;
    this.#listener.moved();
  }

  drawPlan(context, frame) {
    if (!this.place) return;
    this.#trodden.draw(context, frame, pathWidth(frame) / 2);
    this.#plan.draw(context, frame, pathWidth(frame) / 2);
  }

  draw(context, frame) {
    if (this.place) drawDisc(context, frame, { points: this.#shown, role: "path", isUnit: true });
  }

  async #glideTo(next) {
    const { rows, cols } = this.#drawing.map;
    const duration = clamp(CROSSING / Math.max(rows, cols), QUICKEST, SLOWEST);
    const [from, began] = [this.place, performance.now()];
    this.place = next;
    for (let share = 0; share < 1 && this.place === next;) {
      await new Promise(requestAnimationFrame);
      share = Math.min((performance.now() - began) / duration, 1);
      this.#shown = isCalm() ? next : from.map((at, axis) => at + (next[axis] - at) * share);
      this.#listener.moved();
    }
  }
}
