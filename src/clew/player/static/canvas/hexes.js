// Where hexes lie, as in `clew.core.layout`. Neighbours' centres are 1 apart, and `hex` names the
// lines that are shifted by half a cell, such as "odd-r". Without it, cells are squares.

export const LINE_PITCH = Math.sqrt(3) / 2;
export const HEX_RADIUS = 1 / Math.sqrt(3);

export const isByRows = (hex) => hex.endsWith("r");

/** From [row, col] to [line, place along it], or back. */
export const byLine = (hex, one, other) => (isByRows(hex) ? [one, other] : [other, one]);

/** From 0 to 0.5. It changes evenly between lines, so that a point can glide. */
export const shiftOf = (hex, line) =>
  Math.abs(Math.abs((line + hex.startsWith("odd")) % 2) - 1) / 2;

/** The height and width of a board. */
export function extentOf(hex, rows, cols) {
  if (!hex) return [rows, cols];
  const [lines, length] = byLine(hex, rows, cols);
  return byLine(hex, (lines - 1) * LINE_PITCH + 2 * HEX_RADIUS, length + 0.5);
}

/** As [y, x], from the board's top left. */
export function centerOf(hex, row, col) {
  if (!hex) return [row + 0.5, col + 0.5];
  const [line, along] = byLine(hex, row, col);
  return byLine(hex, line * LINE_PITCH + HEX_RADIUS, along + shiftOf(hex, line) + 0.5);
}

/** The [row, col] at a place: with fractions on squares, and on hexes that of the nearest. */
export function pointAt(hex, y, x) {
  if (!hex) return [y - 0.5, x - 0.5];
  const [over, along] = byLine(hex, y, x);
  const first = Math.floor((over - HEX_RADIUS) / LINE_PITCH);
  const [one, other] = [first, first + 1].map((line) =>
    byLine(hex, line, Math.floor(along - shiftOf(hex, line))),
  );
  const miss = (cell) => Math.hypot(...centerOf(hex, ...cell).map((at, axis) => at - [y, x][axis]));
  return miss(one) <= miss(other) ? one : other;
}

const cornersFrom = (angle) =>
  Array.from({ length: 6 }, (_, corner) =>
    [Math.cos, Math.sin].map((part) => HEX_RADIUS * part(angle + (corner * Math.PI) / 3)),
  );
const [POINTY, FLAT] = [cornersFrom(Math.PI / 6), cornersFrom(0)];

/** Add a cell's outline to a path. It is centred on [x, y], and `size` from edge to edge. */
export function outline(path, hex, [x, y], size) {
  if (!hex) return path.rect(x - size / 2, y - size / 2, size, size);
  const corners = isByRows(hex) ? POINTY : FLAT;
  path.moveTo(x + corners[5][0] * size, y + corners[5][1] * size);
  for (const [right, down] of corners) path.lineTo(x + right * size, y + down * size);
}
