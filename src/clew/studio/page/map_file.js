// The file that a map came from, and saving the map as one.

import { el, fill } from "../player/dom.js";
import { button, download, field, group, number } from "./controls.js";

export class MapFile {
  #drawing;
  #opened = null;
  #facts = el("div.group");

  constructor(drawing, sheet) {
    this.#drawing = drawing;
    const save = async () => {
      const { name, text } = await sheet.ask("map-save");
      download(name, text);
    };
    this.element = group("File", this.#facts, button("Save the map", save, { symbol: "save" }));
  }

  open({ map, name, reread }) {
    this.#opened = { name, reread };
    this.#drawing.replace({ ...map, name });
  }

  /** After the whole map has been replaced. */
  describe() {
    const { name, legend, queries } = this.#drawing.map;
    const reread = this.#opened?.name === name && this.#opened.reread; // Not after an undo.
    this.#facts.hidden = !legend;
    fill(
      this.#facts,
      legend && el("p.aside", null, `Read as: ${legend}.`),
      queries && this.#queryPicker(),
      reread && button("Read it another way…", reread),
    );
  }

  #queryPicker() {
    const { queries, start, goals } = this.#drawing.map;
    const shown = queries.findIndex((ends) => `${ends}` === `${[start, goals]}`);
    const pick = (place) => {
      const [start, goal] = queries[place - 1];
      this.#drawing.change({ start, goals: [goal] });
    };
    return field(`Query, of ${queries.length}`, number(shown + 1 || 1, 1, queries.length, pick));
  }
}
