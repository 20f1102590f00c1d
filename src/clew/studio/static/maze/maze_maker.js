// The controls that make a new maze of any shape.

import { el, once } from "../../player/ui/dom.js";
import { capitalized } from "../../player/ui/format.js";
import { button, field, group, number, row, select } from "../shell/controls.js";
import { clearError } from "../shell/notices.js";
import { ask } from "../shell/server.js";
import { UserError } from "../shell/user_error.js";
import { startWatching } from "../watch/watch.js";

const SHAPES = { hex: "Hexes", triangle: "Triangles", round: "Round", square: "Squares" };
const OUTLINES = { "": "Whole", word: "A word", picture: "A picture" };
const ENDS = { corners: "At the border", farthest: "Farthest apart" };

/** `onMade(maze)` is given each. `make()` makes one as the controls stand. */
export function mazeMaker({ methods, levels, longestSide, pictureBytes }, onMade) {
  const [rows, cols] = [number(15, 2, longestSide), number(20, 2, longestSide)];
  const [rings, loops] = [number(10, 2, longestSide / 2), number(0, 0, longestSide ** 2)];
  const [shape, outline] = [select(SHAPES, "hex", fit), select(OUTLINES, "", fit)];
  const named = Object.fromEntries(levels.map((level) => [level, capitalized(level)]));
  const [method, level, ends] = [select(methods), select({ "": "Any", ...named }), select(ENDS)];
  const word = el("input", { type: "text", required: true, oninput: fitWord });
  const picture = el("input", { type: "file", accept: "image/*", required: true });
  const parts = {
    size: row(field("Rows", rows), field("Columns", cols)),
    rings: field("Rings", rings),
    word: field("Word", word),
    picture: field("Picture", picture),
  };

  function fit() {
    parts.size.hidden = shape.value === "round";
    parts.rings.hidden = !parts.size.hidden;
    for (const name of ["word", "picture"]) parts[name].hidden = outline.value !== name;
  }

  /** Letters need room to be read. */
  function fitWord() {
    const wanted = (shape.value === "triangle" ? 30 : 20) * word.value.length;
    rows.value = Math.max(rows.valueAsNumber, 24);
    cols.value = Math.min(Math.max(cols.valueAsNumber, wanted), longestSide);
  }

  async function pictureData() {
    const [file] = picture.files;
    if (file.size > pictureBytes)
      throw new UserError(`the page takes a picture of up to ${pictureBytes >> 20} MB`);
    return new Uint8Array(await file.arrayBuffer());
  }

  async function make(watch = false) {
    const inputs = [rows, cols, rings, loops, word, picture];
    if (!inputs.every((input) => input.closest("[hidden]") || input.reportValidity())) return;
    clearError();
    const isRound = shape.value === "round";
    const design = {
      shape: shape.value,
      rows: (isRound ? rings : rows).valueAsNumber,
      cols: isRound ? null : cols.valueAsNumber,
      word: outline.value === "word" ? word.value : null,
      picture: outline.value === "picture" ? await pictureData() : null,
      method: method.value,
      loops: loops.valueAsNumber,
      level: level.value || null,
      ends: ends.value,
      seed: crypto.getRandomValues(new Uint32Array(1))[0], // So that it can be carved again.
      watch,
    };
    const carve = () => ask("shaped-generate", design);
    const { maze, payload } = await carve();
    await onMade(maze);
    if (payload)
      startWatching("Carving a maze").play([payload], async () => [(await carve()).payload]);
  }

  fit();
  const element = group(
    "New maze",
    row(field("Shape", shape), field("Outline", outline)),
    Object.values(parts),
    row(field("Method", method), field("Loops", loops)),
    row(field("Level", level), field("Ends", ends)),
    row(
      button(
        "Make it",
        once(() => make()),
      ),
      button(
        "Watch it carved",
        once(() => make(true)),
      ),
    ),
  );
  return { element, make };
}
