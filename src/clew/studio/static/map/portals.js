// A map's `links`, each as [from, to, cost]. A forbidden step has a cost of null.

import { stairsMark } from "./floor_route.js";

export const isSame = (one, other) => `${one}` === `${other}`;

/** With a portal, in place of any link between those cells. */
export function withPortal(links = [], from, to, { cost, isOneWay }) {
  const added = [[from, to, cost], ...(isOneWay ? [] : [[to, from, cost]])];
  const isReplaced = ([a, b]) => added.some(([c, d]) => isSame(a, c) && isSame(b, d));
  return [...links.filter((link) => !isReplaced(link)), ...added];
}

export const linksAt = (links = [], position) =>
  links.filter(([from, to]) => isSame(from, position) || isSame(to, position));

/** Those that touch a level, as the shapes of a scene. */
export function linkShapes(links = [], level) {
  const arrows = { kind: "arrow", role: "second", points: [] };
  const bars = { kind: "bar", role: "alert", points: [] };
  const marks = [];
  for (const [from, to, cost] of links) {
    const [isFromHere, isToHere] = [from, to].map((end) => (end.at(-3) ?? 0) === level);
    const [near, far] = isFromHere ? [from, to] : [to, from];
    if (cost === null) {
      if (isFromHere) bars.points.push(...from.slice(-2), ...(isToHere ? to : from).slice(-2));
    } else if (isFromHere && isToHere) arrows.points.push(...from.slice(-2), ...to.slice(-2));
    else if (isFromHere || isToHere) marks.push(stairsMark(near.slice(1), level, far[0], "second"));
  }
  return [bars, arrows, ...marks].filter(({ points }) => points.length);
}
