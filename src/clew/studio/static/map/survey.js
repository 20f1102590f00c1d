// Where the unit can go and what it can see, from the start or from where it has walked to.

import { Raster } from "../../player/canvas/raster.js";
import { rounded } from "../../player/ui/format.js";
import { pixel, themeVersion, translucent } from "../../player/ui/theme.js";
import { checkbox, field, number, row } from "../shell/controls.js";
import { coalesced } from "../shell/server.js";

const [RANGE_TINT, VEIL] = [90, 150]; // In 256ths.

export class Survey {
  update = coalesced(() => this.#ask());
  #drawing;
  #sync;
  #view;
  #answer = {}; // The cells in `range` with their `costs`, and those in `sight`.
  #rasters = {};
  #drawnFor = [];
  #showsRange = checkbox(this.update);
  #showsSight = checkbox(this.update);
  #budget;
  #radius = number(10, 0, 2 ** 16, () => this.#turnOn(this.#showsSight));

  /** The `view` has `origin()`, a position or null, and `redraw()`. */
  constructor(drawing, sync, maxCost, view) {
    [this.#drawing, this.#sync, this.#view] = [drawing, sync, view];
    this.#budget = number(6, 0, maxCost, () => this.#turnOn(this.#showsRange));
    this.#budget.step = this.#radius.step = "any";
    this.controls = [
      row(field("Range", this.#showsRange), field("Budget", this.#budget)),
      row(field("Sight", this.#showsSight), field("Radius", this.#radius)),
    ];
  }

  get legend() {
    const { range, sight } = this.#answer;
    return [range && ["range", "In range"], sight && ["fog", "Out of sight"]].filter(Boolean);
  }

  /** After the whole map has been replaced. */
  reload() {
    const { fences, levels, floors } = this.#drawing.map;
    this.controls[1].hidden = Boolean(fences || (levels && !floors));
    [this.#answer, this.#rasters] = [{}, {}];
  }

  describe(cell) {
    const { range, costs, sight } = this.#answer;
    const at = range?.indexOf(cell) ?? -1;
    return [at >= 0 && `${rounded(costs[at])} to reach`, sight?.includes(cell) && "in sight"];
  }

  draw(context, frame) {
    const now = [this.#answer, this.#drawing.level, themeVersion];
    if (now.some((part, place) => part !== this.#drawnFor[place])) {
      this.#plot("sight", 0, translucent(pixel("fog"), VEIL));
      this.#plot("range", translucent(pixel("range"), RANGE_TINT), 0);
      this.#drawnFor = now;
    }
    for (const name of ["sight", "range"]) {
      if (this.#answer[name]) this.#rasters[name].draw(context, frame);
    }
  }

  #plot(name, inside, outside) {
    if (!this.#answer[name]) return;
    const { map, firstCell } = this.#drawing;
    const raster = (this.#rasters[name] ??= new Raster(map.rows, map.cols));
    raster.fill(outside);
    for (const cell of this.#answer[name]) {
      if (this.#drawing.isInView(cell)) raster.set(cell - firstCell, inside);
    }
  }

  #turnOn(box) {
    box.checked = true;
    return this.update();
  }

  async #ask() {
    const { map } = this.#drawing;
    const amount = (box, input) =>
      box.checked && input.checkValidity() ? input.valueAsNumber : null;
    const budget = amount(this.#showsRange, this.#budget);
    const radius = this.controls[1].hidden ? null : amount(this.#showsSight, this.#radius);
    let answer = {};
    try {
      if (budget === null && radius === null) return;
      answer = await this.#sync.ask("map-survey", { start: this.#view.origin(), budget, radius });
    } finally {
      if (map === this.#drawing.map) this.#answer = answer;
      this.#view.redraw();
    }
  }
}
