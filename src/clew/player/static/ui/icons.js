// Line icons on a grid of 24, and the buttons that carry them.

import { el, svg } from "./dom.js";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  close: "M6 6l12 12M18 6L6 18",
  crowd:
    "M12 4a3 3 0 100 6 3 3 0 000-6zM6 14a3 3 0 100 6 3 3 0 000-6zM18 14a3 3 0 100 6 3 3 0 000-6z",
  erase: "M9 20l-5-5L14 5l7 7-8 8H9zm0 0h11M8.5 10.5l7 7",
  first: "M6 5v14M18 5l-7 7 7 7",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  forward: "M9 5l7 7-7 7",
  goal: "M6 21V4h12l-3 4 3 4H6",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0112 0c0 3-3 4-3 6z",
  keys: "M3 6h18v12H3zM7 10h0M11 10h0M15 10h0M18 10h0M8 14h8",
  last: "M18 5v14M6 5l7 7-7 7",
  minus: "M5 12h14",
  "next-goal": "M14 19V5h7l-2 3 2 3h-7M4 8l5 5-5 5",
  open: "M3 19V5h6l2 3h10v11z",
  pan: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  play: "M8 5l11 7-11 7z",
  plus: "M5 12h14M12 5v14",
  portal: "M6 14a3 3 0 100 6 3 3 0 000-6zM6 14c0-6 5-8 13-8M16 3l3 3-3 3",
  "previous-goal": "M4 19V5h7L9 8l2 3H4M20 8l-5 5 5 5",
  rally: "M4 4l5 5M9 5v4H5M20 4l-5 5M15 5v4h4M4 20l5-5M9 19v-4H5M20 20l-5-5M15 19v-4h4",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 000 10h3",
  restart: "M5 13a7 7 0 107-8H7M10 2L7 5l3 3",
  save: "M12 4v11M7 11l5 5 5-5M5 20h14",
  start: "M12 4a8 8 0 100 16 8 8 0 000-16zM12 11a1 1 0 100 2 1 1 0 000-2z",
  terrain: "M2 19l7-12 4 7 3-4 6 9z",
  theme: "M20 14A8 8 0 1110 4a7 7 0 0010 10z",
  undo: "M9 5L4 10l5 5M4 10h11a5 5 0 010 10h-3",
  work: "M12 4a8 8 0 100 16 8 8 0 000-16zM12 8v4l3 2",
  wall: "M3 5h18v14H3zM3 12h18M12 5v7M8 12v7M16 12v7",
};

export function icon(name) {
  const picture = { viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg(`svg.icon.icon-${name}`, picture, svg("path", { d: PATHS[name] }));
}

export function iconButton(name, label, onclick) {
  const attributes = { type: "button", "aria-label": label, title: label, onclick };
  return el("button.icon-button", attributes, icon(name));
}
