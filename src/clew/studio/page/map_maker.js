// The controls that make a new map or maze.

import { button, field, group, number, row, select } from "./controls.js";
import { blankMap } from "./drawing.js";
import { ask } from "./server.js";
import { startWatching } from "./watch.js";

const CARVERS = {
  backtracker: "Backtracker",
  kruskal: "Kruskal",
  prim: "Prim",
  wilson: "Wilson",
  eller: "Eller",
};
const LONGEST_SIDE = 1024;

export function mapMaker(drawing) {
  const [rows, cols] = [number(15, 2, LONGEST_SIDE), number(24, 2, LONGEST_SIDE)];
  const loops = number(0, 0, LONGEST_SIDE ** 2);
  const carver = select(CARVERS);
  const isValid = () => [rows, cols, loops].every((input) => input.reportValidity());

  async function generate(watch) {
    if (!isValid()) return;
    const design = {
      rows: rows.valueAsNumber,
      cols: cols.valueAsNumber,
      loops: loops.valueAsNumber,
    };
    const { map, reel } = await ask("maze-generate", { ...design, method: carver.value, watch });
    drawing.replace({ ...map, name: `A maze by ${CARVERS[carver.value]}` });
    if (reel) startWatching("Carving a maze").play([reel]);
  }

  const blank = () =>
    isValid() && drawing.replace(blankMap(rows.valueAsNumber, cols.valueAsNumber));
  return group(
    "New",
    row(field("Rows", rows), field("Columns", cols)),
    row(field("Maze by", carver), field("Loops", loops)),
    row(
      button("Blank map", blank),
      button("Maze", () => generate(false)),
    ),
    button("Watch a maze being carved", () => generate(true)),
  );
}
