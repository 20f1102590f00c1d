// The controls that make a new map or maze.

import { once } from "../../player/ui/dom.js";
import { button, field, group, number, row, select } from "../shell/controls.js";
import { blankMap } from "./model.js";
import { ask } from "../shell/server.js";
import { startWatching } from "../watch/watch.js";
import { Work } from "../work/work.js";

const CELLS = { "": "Squares", "odd-r": "Hexes in rows", "odd-q": "Hexes in columns" };

/** `methods` has the title of each way to carve a maze. */
export function mapMaker(drawing, { methods, longestSide }) {
  const [rows, cols] = [number(15, 2, longestSide), number(24, 2, longestSide)];
  const loops = number(0, 0, longestSide ** 2);
  const [carver, cells] = [select(methods), select(CELLS)];
  const isValid = () => [rows, cols, loops].every((input) => input.reportValidity());

  async function generate(watch) {
    if (!isValid()) return;
    const design = {
      rows: rows.valueAsNumber,
      cols: cols.valueAsNumber,
      loops: loops.valueAsNumber,
      method: carver.value,
      seed: crypto.getRandomValues(new Uint32Array(1))[0], // So that it can be carved again.
      watch,
    };
    const carve = () => ask("maze-generate", design);
    const { map, payload } = await carve();
    drawing.replace(new Work("map", { ...map, name: `A maze by ${methods[design.method]}` }));
    if (payload)
      startWatching("Carving a maze").play([payload], async () => [(await carve()).payload]);
  }

  function blank() {
    if (!isValid()) return;
    const map = blankMap(rows.valueAsNumber, cols.valueAsNumber, cells.value || null);
    drawing.replace(new Work("map", map));
  }

  return group(
    "New",
    row(field("Rows", rows), field("Columns", cols)),
    row(field("Cells", cells), button("Blank map", once(blank))),
    row(field("Maze method", carver), field("Loops", loops)),
    button("Maze", () => generate(false)),
    button(
      "Watch a maze being carved",
      once(() => generate(true)),
    ),
  );
}
