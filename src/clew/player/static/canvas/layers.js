// The stages of a planner, each a layer of strokes, and the legend that also turns them on and off.

import { pixelOf } from "./camera.js";
import { el } from "../ui/dom.js";
import { stroke, pathWidth } from "./polyline.js";

const MOST_STROKES = 4000; // Of a layer. The latest are kept.

// Widths and dashes are shares of the path's width.
const LOOKS = {
  line: { label: "Line", width: 0.45, dashes: [0.01, 1] },
  trace: { label: "Trace", width: 0.45, dashes: [] },
  shortcut: { label: "Shortcuts", width: 0.45, dashes: [] },
  sight: { label: "Sight", width: 0.2, dashes: [] },
};

export function drawLayers(context, frame, layers, hidden, index = Infinity) {
  const unit = pathWidth(frame);
  for (const { name, at, strokes } of layers.filter(({ name }) => !hidden.has(name))) {
    const end = at.findLastIndex((event) => event <= index) + 1;
    context.beginPath();
    for (let leg = Math.max(end - MOST_STROKES, 0); leg < end; leg++) {
      const [row, col, toRow, toCol] = strokes.subarray(4 * leg, 4 * leg + 4);
      const isJoined = strokes[4 * leg - 2] === row && strokes[4 * leg - 1] === col;
      if (!isJoined) context.moveTo(...pixelOf(frame, row, col));
      context.lineTo(...pixelOf(frame, toRow, toCol));
    }
    const { width, dashes } = LOOKS[name];
    const pattern = dashes.map((share) => share * Math.max(unit, 4 * frame.ratio));
    stroke(context, `layer-${name}`, Math.max(width * unit, frame.ratio), pattern);
  }
}

/** The path, under this label, and the layers. With any of those, each can be hidden. */
export function legendOf(label, layers, hidden, onChange) {
  if (!layers.length) return legendEntry("path", label);
  const toggles = layers.map(({ name }) => layerToggle(name, hidden, onChange, LOOKS[name].label));
  return [layerToggle("path", hidden, onChange, label), toggles];
}

export function legendEntry(look, label) {
  return el("span.legend-entry", null, el(`i.swatch.is-${look}`), label);
}

/** A checkbox that puts its name in the set `hidden` while it is clear. */
export function layerToggle(name, hidden, onChange, label) {
  const box = el("input", {
    type: "checkbox",
    checked: !hidden.has(name),
    onchange: () => {
      if (box.checked) hidden.delete(name);
      else hidden.add(name);
      onChange();
    },
  });
  return el("label.legend-entry.legend-toggle", null, box, el(`i.swatch.is-${name}`), label);
}
