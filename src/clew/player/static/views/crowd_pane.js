// A crowd's plan, tick by tick. `motion_payload.py` makes what it shows.

import { el, isCalm, write } from "../ui/dom.js";
import { grouped } from "../ui/format.js";
import { Background, drawBorder } from "../canvas/background.js";
import { drawShapes } from "../canvas/shapes.js";
import { drawGoals, drawUnits, HOME, UNDER_WAY, unitsLegend } from "../canvas/units.js";
import { Viewport } from "../canvas/viewport.js";

const LONGEST_GLIDE = 300; // Milliseconds.

export class CrowdPane {
  story = el("span.readout");
  #plan;
  #background;
  #viewport;
  #underWay; // By tick.
  #tick = 0;
  #units = [];
  #glide = { began: -Infinity, duration: 0 };

  constructor(plan, { camera }) {
    const { board, ticks, goals, paths } = plan;
    [this.#plan, this.#background] = [plan, new Background(board)];
    this.#viewport = new Viewport(camera, (context, frame) => this.#paint(context, frame));
    this.#viewport.canvas.ariaLabel = "The units on their map";
    camera.show(board);
    const depth = (this.#underWay = new Int32Array(ticks + 1));
    goals.forEach((goal, unit) => {
      for (let tick = 0; tick <= ticks; tick++) {
        if (paths[unit * (ticks + 1) + tick] !== goal) depth[tick] += 1;
      }
    });
    // As the controls take a search's tree: they draw how many are under way behind the scrubber.
    const standing = depth.map((_, tick) => tick);
    this.tree = { standing, depth, deepest: goals.length, goals: [] };
    const heading = [el("h2", null, plan.name), el("span.verdict", null, plan.verdict)];
    this.element = el(
      "section.pane.is-crowd",
      { "aria-label": plan.name },
      el(
        "div.card.stage",
        null,
        el("header", null, heading),
        this.#viewport.element,
        el("footer.legend", null, unitsLegend(), this.story, this.#viewport.zoomer),
      ),
    );
  }

  /** It holds every tick, so there is nothing to fetch. */
  prepare() {}

  show(tick) {
    const { ticks, goals, paths } = this.#plan;
    const before = Math.abs(tick - this.#tick) === 1 && !isCalm() ? this.#tick : tick;
    const now = performance.now();
    this.#glide = { began: now, duration: Math.min(now - this.#glide.began, LONGEST_GLIDE) };
    this.#tick = tick;
    this.#units = Array.from(goals, (goal, number) => {
      const [from, to] = [before, tick].map((each) => paths[number * (ticks + 1) + each]);
      const role = to === goal ? HOME : UNDER_WAY;
      return { from: this.#placeOf(from), to: this.#placeOf(to), role, number };
    });
    const home = `${grouped(goals.length - this.#underWay[tick])} of ${grouped(goals.length)}`;
    write(this.story, `Tick ${grouped(tick)} of ${grouped(ticks)} · ${home} home`);
    this.#viewport.redraw();
  }

  #placeOf(cell) {
    const { cols } = this.#plan.board;
    return [Math.floor(cell / cols), cell % cols];
  }

  #paint(context, frame) {
    const { board, goals } = this.#plan;
    const { began, duration } = this.#glide;
    const share = duration ? Math.min((performance.now() - began) / duration, 1) : 1;
    this.#background.draw(context, frame);
    drawBorder(context, frame);
    drawGoals(
      context,
      frame,
      Array.from(goals, (goal) => this.#placeOf(goal)),
    );
    drawShapes(context, frame, board.shapes);
    drawUnits(context, frame, this.#units, share);
    if (share < 1) this.#viewport.redraw();
  }
}
