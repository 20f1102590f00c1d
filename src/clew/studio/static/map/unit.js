// A unit that walks to the goal, and has its way planned anew before each step.

import { isCalm } from "../../player/ui/dom.js";
import { clamp } from "../../player/ui/format.js";
import { drawDisc } from "../../player/canvas/shapes.js";
import { pathWidth } from "../../player/canvas/polyline.js";
import { FloorRoute } from "./floor_route.js";
import { isSame } from "./portals.js";

const CROSSING = 7000; // Milliseconds to walk the length of a map,
const [QUICKEST, SLOWEST] = [16, 220]; // within these for one step.

export const stepDuration = ({ rows, cols }) =>
  clamp(CROSSING / Math.max(rows, cols), QUICKEST, SLOWEST);

export class Unit {
  /** Its position, or null while there is no unit. */
  place = null;
  #drawing;
  #sync;
  #listener;
  #walk = null;
  #shown = null;
  #plan;
  #trodden;

  /** The `listener` has `moved()`, for each frame, `stepped()` and `told(text, tone)`. */
  constructor(drawing, sync, listener) {
    [this.#drawing, this.#sync, this.#listener] = [drawing, sync, listener];
  }

  /** Ends when it is called back, or with the number of its steps when it arrives. */
  async send() {
    const drawing = this.#drawing;
    const trodden = [...(drawing.map.start ?? [])];
    this.#walk = trodden;
    this.place = this.#shown = drawing.map.start;
    [this.#plan, this.#trodden] = [new FloorRoute(drawing), new FloorRoute(drawing, "muted")];
    const axes = drawing.map.levels ? 3 : 2;
    drawing.showLevel(this.place?.at(-3) ?? drawing.level);
    try {
      while (this.#walk === trodden) {
        const { plan } = await this.#sync.ask("map-step", { start: this.place });
        if (this.#walk !== trodden) return;
        const next = plan ? [...plan.subarray(0, axes)] : this.place;
        if (drawing.isSolid(drawing.cellAt(next))) continue; // Drawn since it asked.
        if (plan) this.#listener.told("The unit is on its way. Draw in front of it.");
        else this.#listener.told("The unit has no way through, and waits for one.", "bad");
        this.#plan.positions = plan ?? [];
        await this.#glideTo(next);
        if (!isSame(next, trodden.slice(-axes))) trodden.push(...next);
        if (this.#walk !== trodden) return;
        this.#trodden.positions = trodden;
        if (plan?.length === axes) return trodden.length / axes - 1;
      }
    } finally {
      if (this.#walk === trodden) this.callBack();
    }
  }

  callBack() {
    this.place = this.#walk = null;
    this.#listener.stepped();
    this.#listener.moved();
  }

  drawPlan(context, frame) {
    if (!this.place) return;
    this.#trodden.draw(context, frame, pathWidth(frame) / 2);
    this.#plan.draw(context, frame, pathWidth(frame) / 2);
  }

  draw(context, frame) {
    const points = this.place && this.#drawing.placeOf(this.#shown);
    if (points) drawDisc(context, frame, { points, role: "path", isUnit: true });
  }

  async #glideTo(next) {
    const duration = stepDuration(this.#drawing.map);
    const [from, began] = [this.place, performance.now()];
    const changesLevel = from.at(-3) !== next.at(-3);
    const leaps = changesLevel || from.some((at, axis) => Math.abs(next[axis] - at) > 1);
    if (changesLevel && this.#drawing.placeOf(from)) this.#drawing.showLevel(next[0]);
    this.place = next;
    this.#listener.stepped();
    for (let share = 0; share < 1 && this.place === next;) {
      await new Promise(requestAnimationFrame);
      share = Math.min((performance.now() - began) / duration, 1);
      this.#shown =
        isCalm() || leaps ? next : from.map((at, axis) => at + (next[axis] - at) * share);
      this.#listener.moved();
    }
  }
}
