// A variant's cages, lines and dots, as a picture that lies over the cells and under their digits.

import { inkOf } from "../../player/canvas/markings.js";

const SCALE = 100; // Browsers round the size of very small text.

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function drawn({ kind, points, role, text, size }) {
  const at = (place) => [points[place + 1], points[place]].map((each) => (each + 0.5) * SCALE);
  const ink = `var(--${inkOf(role)})`;
  if (kind === "note") {
    const [x, y] = at(0);
    const note = svg("text", { x, y: y + 0.36 * size * SCALE, "font-size": size * SCALE }, text);
    note.style.fill = ink;
    return note;
  }
  let d = "";
  for (let place = 0; place < points.length; place += 4) d += `M${at(place)}L${at(place + 2)}`;
  const path = svg("path", { d, "stroke-width": size * SCALE });
  path.style.stroke = ink;
  return path;
}

export function markingsOf(side, shapes) {
  const viewBox = `0 0 ${side * SCALE} ${side * SCALE}`;
  return svg("svg", { class: "markings", viewBox, "aria-hidden": true }, ...shapes.map(drawn));
}
