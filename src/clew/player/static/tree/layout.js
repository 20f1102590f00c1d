// Which twigs of a tree of any size to show round the one in focus, and where.

import { NOTHING } from "../data/events.js";
import { clamp } from "../ui/format.js";

const MARGIN = 16;
const [LEAST_ROW, MOST_ROW] = [19, 46];
const [LEAST_COLUMN, MOST_COLUMN] = [13, 76];
const MOST_SIBLINGS = 12;

/** Gives `places`, each { twig, x, y, above, isOnPath, hasMore }, and the `pitch` of the leaves. */
export function layOut(tree, focus, width, height) {
  const rows = clamp(Math.floor((height - 2 * MARGIN) / LEAST_ROW) + 1, 3, tree.deepest + 1);
  const top = topRow(tree.depth[focus], rows, tree.deepest);
  const path = [focus];
  while (tree.depth[path.at(-1)] > top) path.push(tree.parent[path.at(-1)]);
  if (top === 0) path.push(NOTHING); // Above all the roots.
  const room = Math.floor((width - 2 * MARGIN) / LEAST_COLUMN);
  const { shown, leaves } = choose(tree, path, top + rows - 1, room);

  const pitch = Math.min((width - 2 * MARGIN) / leaves, MOST_COLUMN);
  const drop = Math.min((height - 2 * MARGIN) / Math.max(rows - 1, 1), MOST_ROW);
  const places = [];
  let nextLeaf = (width - pitch * (leaves - 1)) / 2 - pitch;
  const place = (twig, above) => {
    const own = { twig, above, isOnPath: path.includes(twig) };
    const children = shown.get(twig) ?? [];
    const below = children.map((child) => place(child, twig === NOTHING ? null : own));
    own.x = below.length ? (below[0].x + below.at(-1).x) / 2 : (nextLeaf += pitch);
    own.y = MARGIN + drop * (tree.depth[twig] - top);
    own.hasMore = children.length < tree.childrenOf(twig).length;
    if (twig !== NOTHING) places.push(own);
    return own;
  };
  place(path.at(-1), null);
  return { places, pitch, top };
}

/** It moves by several rows at a time, so that the picture is mostly still. */
function topRow(depth, rows, deepest) {
  const stride = Math.max(Math.floor(rows / 3), 1);
  const top = Math.floor((depth - Math.floor(rows / 2)) / stride) * stride;
  return clamp(top, 0, deepest + 1 - rows);
}

/** The path; then what is beside it, from the focus up; then whatever else has room. */
function choose(tree, path, bottom, room) {
  const shown = new Map(path.slice(1).map((twig, place) => [twig, [path[place]]]));
  const queue = [...path];
  let leaves = 1;
  for (const twig of queue) {
    const children = tree.childrenOf(twig);
    if (!children.length || tree.depth[twig] === bottom) continue;
    const count = Math.min(children.length, MOST_SIBLINGS, Math.max(room - leaves + 1, 1));
    if (count < children.length && !path.includes(twig)) continue;
    const onPath = shown.get(twig)?.[0];
    const first = clamp(children.indexOf(onPath) - (count >> 1), 0, children.length - count);
    shown.set(twig, [...children.subarray(first, first + count)]);
    queue.push(...shown.get(twig).filter((child) => child !== onPath));
    leaves += count - 1;
  }
  return { shown, leaves };
}
