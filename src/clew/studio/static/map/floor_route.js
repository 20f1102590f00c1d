// A route on the floor that is in view, with a mark wherever it goes to or comes from another.

import { drawShapes } from "../../player/canvas/shapes.js";
import { Route } from "../../player/canvas/route.js";

export class FloorRoute {
  #drawing;
  #route;
  #role;
  #positions = [];
  #marks = [];
  #level = null; // That for which the route and the marks were made.

  constructor(drawing, role = "path") {
    [this.#drawing, this.#role, this.#route] = [drawing, role, new Route(role)];
  }

  /** Flat, with a level before each row and column on a map that has levels. */
  set positions(positions) {
    [this.#positions, this.#level] = [positions, null];
  }

  draw(context, frame, width) {
    if (this.#level !== this.#drawing.level) this.#lay();
    this.#route.draw(context, frame, width);
    drawShapes(context, frame, this.#marks);
  }

  #lay() {
    const { map, level, layout, links } = this.#drawing;
    const positions = this.#positions;
    const points = map.levels ? [] : positions;
    [this.#level, this.#marks] = [level, []];
    for (let at = 0; map.levels && at < positions.length; at += 3) {
      const [own, ...place] = positions.slice(at, at + 3);
      points.push(...(own === level ? place : [NaN, NaN]));
      const other = [positions[at + 3], positions[at - 3]].find((each) => (each ?? own) !== own);
      if (own === level && other !== undefined) {
        this.#marks.push(stairsMark(place, level, other, this.#role));
      }
    }
    this.#route.follow(points, { layout, shapes: links });
  }
}

/** On a cell that is joined to another level. */
export function stairsMark(points, level, other, role) {
  return { kind: "disc", points, role, text: `${other > level ? "↑" : "↓"}${other}` };
}
