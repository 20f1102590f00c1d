// The controls that make a new map or maze.

import { button, field, group, number, row, select } from "./controls.js";
import { blankMap } from "./drawing.js";
import { ask } from "./server.js";
import { startWatching } from "./watch.js";

/** `methods` has the title of each way to carve a maze. */
export function mapMaker(drawing, { methods, longestSide }) {
  const [rows, cols] = [number(15, 2, longestSide), number(24, 2, longestSide)];
  const loops = number(0, 0, longestSide ** 2);
  const carver = select(methods);
  const isValid = () => [rows, cols, loops].every((input) => input.reportValidity());

  async function generate(watch) {
    if (!isValid()) return;
    const design = {
      rows: rows.valueAsNumber,
      cols: cols.valueAsNumber,
      loops: loops.valueAsNumber,
    };
    const { map, reel } = await ask("maze-generate", { ...design, method: carver.value, watch });
    drawing.replace({ ...map, name: `A maze by ${methods[carver.value]}` });
    if (reel) startWatching("Carving a maze").play([reel]);
  }

  const blank = () =>
    isValid() && drawing.replace(blankMap(rows.valueAsNumber, cols.valueAsNumber));
  return group(
    "New",
    row(field("Rows", rows), field("Columns", cols)),
    row(field("Maze method", carver), field("Loops", loops)),
    row(
      button("Blank map", blank),
      button("Maze", () => generate(false)),
    ),
    button("Watch a maze being carved", () => generate(true)),
  );
}
