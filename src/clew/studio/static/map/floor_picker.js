// Which floor of a map is in view, and adding one.

import { once } from "../../player/ui/dom.js";
import { button, field, number, row } from "../shell/controls.js";

export class FloorPicker {
  #drawing;
  #input;
  #field;
  #add;

  constructor(drawing) {
    this.#drawing = drawing;
    this.#input = number(0, 0, 0);
    this.#input.addEventListener("input", () => {
      if (this.#input.checkValidity()) drawing.showLevel(this.#input.valueAsNumber);
    });
    this.#field = field("Floor", this.#input);
    this.#add = button(
      "Add a floor",
      once(() => drawing.addLevel()),
    );
    this.element = row(this.#field, this.#add);
  }

  show() {
    const { map, level, canAddLevel } = this.#drawing;
    this.#input.max = (map.levels ?? 1) - 1;
    if (this.#input.valueAsNumber !== level) this.#input.value = level;
    [this.#field.hidden, this.#add.hidden] = [!map.levels, !canAddLevel];
    this.element.hidden = !map.levels && !canAddLevel;
  }

  /** Whether it took the key. */
  onKey(event) {
    const step = { PageUp: 1, PageDown: -1 }[event.key];
    if (!step || !this.#drawing.map.levels || event.ctrlKey || event.metaKey) return false;
    event.preventDefault();
    this.#drawing.showLevel(this.#drawing.level + step);
    return true;
  }
}
