// The file that a map came from, and saving the map as one.

import { el, fill, once } from "../../player/ui/dom.js";
import { grouped } from "../../player/ui/format.js";
import {
  button,
  download,
  field,
  group,
  placePicker,
  select,
  showPlace,
} from "../shell/controls.js";
import { Work } from "../work/work.js";

export class MapFile {
  #drawing;
  #uploads = new WeakMap(); // By work: the ways to read its files again.
  #picker = null;
  #facts = el("div.group");

  constructor(drawing, sync) {
    this.#drawing = drawing;
    const save = once(async () => download("map.json", await sync.ask("map-save")));
    this.element = group("File", this.#facts, button("Save the map", save, { symbol: "save" }));
  }

  open({ map, name, origin = null, reread, reopen, levelNames, levelName }) {
    const work = new Work("map", { ...map, name }, { origin });
    this.#uploads.set(work, { reread, reopen, levelNames, levelName });
    this.#drawing.replace(work);
  }

  /** After the whole map has been replaced. */
  describe() {
    const { legend, queries } = this.#drawing.map;
    const { reread, ...upload } = this.#uploads.get(this.#drawing.work) ?? {};
    this.#facts.hidden = !legend;
    this.#picker = null;
    fill(
      this.#facts,
      legend && el("p.aside", null, `Read as: ${legend}.`),
      queries && this.#queryField(),
      upload.levelNames && levelField(upload),
      reread && button("Read it another way…", reread),
    );
    this.showQuery();
  }

  /** After the ends may have moved. */
  showQuery() {
    if (!this.#picker) return;
    const { queries, start, goals } = this.#drawing.map;
    const isShown = (ends) => `${ends}` === `${[start, goals]}`;
    if (isShown(queries[this.#picker.value - 1])) return; // A file may have the same one twice.
    showPlace(this.#picker, queries.findIndex(isShown));
  }

  #queryField() {
    const { queries, queryCount } = this.#drawing.map;
    this.#picker = placePicker(queries.length, (place) => {
      const [start, goal] = queries[place];
      this.#drawing.change({ start, goals: [goal] });
    });
    const range = `${queryCount > queries.length ? "the first " : ""}${grouped(queries.length)}`;
    return field(`Query, of ${range}`, this.#picker);
  }
}

/** For an LDtk project. */
function levelField({ levelNames, levelName, reopen }) {
  const names = Object.fromEntries(levelNames.map((name) => [name, name]));
  return field(
    "Level",
    select(names, levelName, (level) => reopen({ level })),
  );
}
