// The search tree as a picture. A click on a twig, or an arrow key, goes to it.

import { el, fill, svg, write } from "../ui/dom.js";
import { NOTHING } from "../data/events.js";
import { counted, grouped, shortened } from "../ui/format.js";
import { layOut } from "./layout.js";

const LETTER_WIDTH = 6;
const NARROWEST = 60;
const LONGEST_MOVE = 14;

export class TreeView {
  #trace;
  #tree;
  #seek;
  #index = 0;
  #size = null;
  #picture = svg("svg", { "aria-hidden": "true" });
  #range = el("span.aside");

  constructor(trace, tree, seek) {
    [this.#trace, this.#tree, this.#seek] = [trace, tree, seek];
    const frame = el("div.tree", {
      tabindex: 0,
      role: "application",
      "aria-label": "Search tree. The arrow keys go to a parent, a child or a sibling.",
      onkeydown: (event) => this.#onKey(event),
      // While it plays, a twig is replaced before a click on it could end.
      onpointerdown: (event) => this.#goTo(event.target.closest(".twig")?.dataset.twig),
    });
    frame.append(this.#picture);
    const heading = el("header", null, el("h3", null, "Search tree"), this.#range);
    this.element = el("section.card.tree-card", null, heading, frame);
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      this.show(this.#index);
    }).observe(frame);
  }

  show(index) {
    this.#index = index;
    const tree = this.#tree;
    const focus = tree.focusAt(index);
    if (!(this.#size?.width > NARROWEST) || focus === NOTHING) return;
    const { places, pitch, top } = layOut(tree, focus, this.#size.width, this.#size.height);
    const limbs = { future: "", past: "", path: "" };
    places.sort((one, other) => (one.twig === focus) - (other.twig === focus)); // It goes on top.
    const twigs = places.map((place) => {
      const status = tree.statusAt(place.twig, index);
      const isOnPath = place.isOnPath && tree.standing[index] === focus;
      limbs[isOnPath ? "path" : status === "future" ? "future" : "past"] += limbTo(place, top);
      const look = isOnPath && status !== "goal" ? "path" : status;
      return this.#twig(place, look, isOnPath && place.twig === focus, pitch);
    });
    const lines = Object.entries(limbs).map(([look, d]) => svg(`path.limb.is-${look}`, { d }));
    fill(this.#picture, lines, twigs);
    const isWhole = places.length === tree.count;
    write(this.#range, `${isWhole ? "" : `${places.length} of `}${counted(tree.count, "node")}`);
  }

  #twig({ twig, x, y, hasMore }, look, isCurrent, pitch) {
    const { events, words } = this.#trace;
    const move = words[events.move[this.#tree.born[twig]]] ?? "";
    const label = shortened(move, LONGEST_MOVE);
    const length = label.length * LETTER_WIDTH + 14;
    const isLabelled = isCurrent || (look !== "future" && length <= pitch);
    const side = x + length > this.#size.width ? -1 : 1;
    const anchor = side > 0 ? "start" : "end";
    return svg(
      `g.twig.is-${look}${isCurrent ? ".is-current" : ""}`,
      { transform: `translate(${x} ${y})`, "data-twig": twig },
      svg("title", null, `${move || "Start"} (step ${grouped(this.#tree.eventOf(twig) + 1)})`),
      svg("circle.target", { r: isCurrent ? 9 : Math.min(pitch / 2, 10) }),
      hasMore && svg("path.more", { d: "M-3 7h6l-3 4z" }),
      svg("circle.dot", { r: look === "future" ? 2.5 : 4.5 }),
      isLabelled && svg("text", { x: side * (isCurrent ? 12 : 8), "text-anchor": anchor }, label),
    );
  }

  #onKey(event) {
    const tree = this.#tree;
    const twig = this.#twigInFocus();
    if (!event.key.startsWith("Arrow") || twig === NOTHING) return;
    const siblings = tree.childrenOf(tree.parent[twig]);
    const neighbours = {
      ArrowUp: tree.parent[twig],
      ArrowDown: tree.childrenOf(twig)[0],
      ArrowLeft: siblings[siblings.indexOf(twig) - 1],
      ArrowRight: siblings[siblings.indexOf(twig) + 1],
    };
    event.preventDefault();
    this.#goTo(neighbours[event.key]);
  }

  /** A twig that is never entered is in focus at the event that reaches it. */
  #twigInFocus() {
    const tree = this.#tree;
    const twig = tree.focusAt(this.#index);
    return tree.childrenOf(twig).find((child) => tree.born[child] === this.#index) ?? twig;
  }

  #goTo(twig) {
    if (twig >= 0) this.#seek(this.#tree.eventOf(Number(twig)));
  }
}

function limbTo({ x, y, above }, top) {
  if (!above) return top ? `M${x} 0V${y}` : "";
  const middle = (y + above.y) / 2;
  return `M${above.x} ${above.y}C${above.x} ${middle} ${x} ${middle} ${x} ${y}`;
}
