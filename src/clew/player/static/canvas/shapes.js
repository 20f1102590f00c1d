// The shapes of a `clew.Scene` on a canvas. A role is the name of a colour of the theme.

import { pixelOf } from "./camera.js";
import { outline } from "./hexes.js";
import { drawArrows, drawBars } from "./links.js";
import { drawMarking } from "./markings.js";
import { wallWidth } from "./thin_walls.js";
import { color } from "../ui/theme.js";
import { stroke, Polyline, pathWidth } from "./polyline.js";

const SMALLEST_END = 6; // The radius, in CSS pixels, that keeps a start or a goal in sight.
const SMALLEST_TEXT = 5;
const CELL_TINT = 0.24;

const isEnd = (role) => role === "start" || role === "goal";
const layerOf = ({ kind, size }) => (size ? "marking" : kind); // Strokes and notes keep their order.
const polylines = new WeakMap();

/** From the bottom up. Faint walls go beneath firm ones. */
const PAINTERS = [
  ["cell", drawCell],
  ["wall", (context, frame, shape) => shape.role === "muted" && drawWalls(context, frame, shape)],
  ["wall", (context, frame, shape) => shape.role !== "muted" && drawWalls(context, frame, shape)],
  ["marking", drawMarking],
  ["bar", drawBars],
  ["arrow", drawArrows],
  ["line", drawLine],
  ["disc", drawDisc],
  ["label", drawLabel],
];

export function drawShapes(context, frame, shapes) {
  const has = (wanted) => shapes.some(({ kind, role }) => kind === wanted && !isEnd(role));
  const hasBeads = has("line") && has("disc"); // The discs then leave room for the lines.
  for (const [kind, paint] of PAINTERS) {
    for (const shape of shapes) if (layerOf(shape) === kind) paint(context, frame, shape, hasBeads);
  }
}

export function endRadius({ cell, ratio }) {
  return Math.max(cell * 0.4, SMALLEST_END * ratio);
}

export function drawDisc(context, frame, { points: [row, col], role, text, isUnit }, isVertex) {
  const radius = isUnit || isEnd(role) ? endRadius(frame) : frame.cell * (isVertex ? 0.3 : 0.4);
  const [x, y] = pixelOf(frame, row, col);
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  stroke(context, role === "plain" ? "plain" : "floor", Math.min(3 * frame.ratio, radius / 3));
  context.fillStyle = color(role === "plain" ? "floor" : role);
  context.fill();
  const ink = { plain: "plain", muted: "plain", second: "on-second" }[role] ?? "on-color";
  drawText(context, frame, text, [x, y], { size: radius * 1.15, room: radius * 1.6, ink });
}

function drawCell(context, frame, { points: [row, col], role }) {
  const corner = (offset) => pixelOf(frame, row + offset, col + offset).map(Math.round);
  const [[x, y], [right, bottom]] = [corner(-0.5), corner(0.5)];
  context.beginPath();
  if (frame.hex) outline(context, frame.hex, pixelOf(frame, row, col), frame.cell);
  else context.rect(x, y, right - x, bottom - y);
  context.fillStyle = color(role === "plain" ? "low-cost" : role);
  context.globalAlpha = role === "plain" || role === "wall" ? 1 : CELL_TINT;
  context.fill();
  context.globalAlpha = 1;
}

function drawWalls(context, frame, { points, role }) {
  const width = role === "muted" ? Math.floor(frame.ratio) || 1 : wallWidth(frame);
  const snapped = (position) => Math.round(position - width / 2) + width / 2;
  const corner = (at) => pixelOf(frame, points[at], points[at + 1]).map(snapped);
  context.beginPath();
  for (let at = 0; at < points.length; at += 4) {
    context.moveTo(...corner(at));
    context.lineTo(...corner(at + 2));
  }
  const strokeStyle = color({ wall: "thin-wall", muted: "border" }[role] ?? role);
  Object.assign(context, { strokeStyle, lineWidth: width, lineCap: "square" });
  context.stroke();
}

function drawLine(context, frame, shape, hasBeads) {
  if (!polylines.has(shape)) polylines.set(shape, new Polyline(shape.points, shape.role));
  const isThin = hasBeads || shape.role === "muted";
  polylines.get(shape).draw(context, frame, pathWidth(frame) / (isThin ? 3 : 1));
}

function drawLabel(context, frame, { points: [row, col], role, text }) {
  const look = { size: frame.cell * 0.52, room: frame.cell * 0.86, ink: role };
  if (role === "first") look.weight = 400;
  drawText(context, frame, text, pixelOf(frame, row, col), look);
}

/** Centred, and shrunk to fit its room. */
function drawText(context, { ratio }, text, [x, y], { size, room, ink, weight = 600 }) {
  if (!text || size < SMALLEST_TEXT * ratio) return;
  const setSize = (pixels) => (context.font = `${weight} ${pixels}px ${color("font")}`);
  setSize(size);
  const fitted = Math.min(size, (size * room) / context.measureText(text).width);
  if (fitted < size) setSize(fitted);
  Object.assign(context, { fillStyle: color(ink), textAlign: "center" });
  context.fillText(text, x, y + fitted * 0.36);
}
