// The present event on a map: a dot where the search stands, with a ring on the cell that it has
// reached or a cross on the step that it has turned down.

import { pixelOf } from "./camera.js";
import { DEDUCE, NOTHING, PRUNE, REACH, stepOf } from "../data/events.js";
import { endRadius } from "./shapes.js";
import { color } from "../ui/theme.js";
import { stroke } from "./polyline.js";

/** `head` is the last point of the path, or empty. */
export function drawEvent(context, frame, { events, words, board, corners }, index, head) {
  const [kind, node, parent] = [events.kind[index], events.node[index], events.parent[index]];
  const radius = endRadius(frame) * 0.7;
  const beside = (cell, down, right) =>
    pixelOf(frame, Math.floor(cell / board.cols) + down, (cell % board.cols) + right);
  if (head.length) {
    circle(context, pixelOf(frame, head[0], head[1]), radius);
    stroke(context, "floor", 3 * frame.ratio);
    context.fillStyle = color("path");
    context.fill();
  }
  if (kind === PRUNE && parent !== NOTHING) {
    const step = stepOf(words[events.move[index]]).map((part) => (board.fences ? part / 2 : part));
    const isNamed = step.some(Boolean) || node === NOTHING;
    cross(context, isNamed ? beside(parent, ...step) : beside(node, 0, 0), radius * 0.7);
    stroke(context, "floor", 5 * frame.ratio);
    stroke(context, "alert", 2.5 * frame.ratio);
  } else if ((kind === REACH || kind === DEDUCE) && node !== NOTHING) {
    const shift = corners.includes(events.phrase[index]) ? -0.5 : 0;
    circle(context, beside(node, shift, shift), radius);
    stroke(context, "plain", 1.5 * frame.ratio);
  }
}

function circle(context, [x, y], radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

function cross(context, [x, y], arm) {
  context.beginPath();
  for (const slant of [arm, -arm]) {
    context.moveTo(x - arm, y - slant);
    context.lineTo(x + arm, y + slant);
  }
}
