// Jumping Frogs as frogs on lily pads. A state is a label such as "LLL_RRR".

import { el, fill, isCalm, once, svg } from "../ui/dom.js";

export const HOP_MILLISECONDS = 420;
const NAMES = { L: "green frog, facing right", R: "orange frog, facing left", _: "empty" };

export class Pond {
  #pads = "";
  #row = el("div.pads", { role: "group", "aria-label": "Lily pads" });
  #onPick;

  /** With `onPick(pad)`, the pads are buttons. */
  constructor(onPick = null) {
    this.#onPick = onPick;
    this.element = el("div.pond", null, reeds(), reeds(), this.#row);
  }

  show({ label: pads }) {
    const before = this.#pads;
    this.#pads = pads;
    if (before.length !== pads.length)
      fill(
        this.#row,
        [...pads].map((_, pad) => this.#pad(pad)),
      );
    const changed = [...pads].map((_, pad) => pad).filter((pad) => before[pad] !== pads[pad]);
    for (const pad of before.length === pads.length ? changed : [...pads].keys()) {
      const seat = this.#row.children[pad];
      seat.setAttribute("aria-label", `Pad ${pad}: ${NAMES[pads[pad]]}`);
      fill(seat.querySelector(".seat"), pads[pad] !== "_" && frog(pads[pad]));
    }
    const [from, to] = [pads.indexOf("_"), before.indexOf("_")];
    if (before.length === pads.length && changed.length === 2 && from !== to) this.#hop(from, to);
  }

  /** The frog on a pad shakes its head. */
  refuse(pad) {
    const shakes = [0, -7, 7, -5, 5, 0].map((turn) => ({ rotate: `${isCalm() ? 0 : turn}deg` }));
    const seat = this.#row.children[pad];
    seat.classList.add("is-refused");
    const shaking = seat.querySelector(".seat").animate(shakes, 450);
    shaking.onfinish = () => seat.classList.remove("is-refused");
  }

  #pad(pad) {
    const parts = [lily(pad), el("span.seat"), el("span.pad-number", null, pad)];
    return this.#onPick
      ? el("button.pad", { type: "button", onclick: once(() => this.#onPick(pad)) }, parts)
      : el("span.pad", { role: "img" }, parts);
  }

  #hop(from, to) {
    if (isCalm()) return;
    const height = 35 + 35 * Math.abs(from - to);
    const arc = Array.from({ length: 13 }, (_, step) => {
      const share = step / 12;
      return {
        translate: `${100 * (from - to) * (1 - share)}% ${-4 * height * share * (1 - share)}%`,
        rotate: `${-16 * Math.sign(to - from) * Math.sin(2 * Math.PI * share)}deg`,
        zIndex: 2,
      };
    });
    this.#row.children[to].querySelector(".seat").animate(arc, HOP_MILLISECONDS);
  }
}

const drawing = (selector, ...parts) =>
  svg(selector, { viewBox: "0 0 100 100", "aria-hidden": "true" }, parts);

function reeds() {
  return drawing(
    "svg.reeds",
    svg("ellipse", { cx: 46, cy: 94, rx: 36, ry: 5 }),
    svg("path.blade", {
      d: "M38 94Q34 58 12 38Q36 52 42 94M50 95Q58 60 84 48Q62 64 54 95M44 95Q43 62 49 42Q47 66 48 95",
    }),
    svg("path.stalk", { d: "M40 93Q38 50 30 8M49 94Q54 54 63 18" }),
    svg("path.tail", { d: "M31.5 16L34 31M61.2 26L58.4 39" }),
  );
}

function lily(pad) {
  const mirror = pad % 2 ? "translate(100) scale(-1 1)" : null;
  return drawing(
    "svg.lily",
    svg("ellipse.ripple", { cx: 50, cy: 82, rx: 49, ry: 16 }),
    svg("path.leaf", { d: "M50 80L78 90A45 13 0 1 0 64 92.4z", transform: mirror }),
    svg("path.vein", { d: "M50 80L14 78M50 80L36 70M50 80L68 70M50 80L88 79M50 80L30 89" }),
  );
}

/** It faces right. The style sheet turns the other kind round. */
function frog(side) {
  return drawing(
    `svg.frog.is-${side === "L" ? "green" : "orange"}`,
    svg("path.limb-far", { d: "M66 62l4 17h9" }),
    svg("circle.skin", { cx: 72, cy: 31, r: 8 }),
    svg("path.skin", {
      d: "M18 72C17 52 36 42 50 36s36-3 37 10c1 9-9 13-16 18C62 76 52 82 36 82c-10 0-18-2-18-10z",
    }),
    svg("path.belly", { d: "M84 52c-3 5-8 8-13 12C63 75 55 80 44 82c6-14 18-26 40-30z" }),
    side === "R" && svg("path.spots", { d: "M35 52h0M45 46h0M46 55h0" }),
    svg("path.haunch", { d: "M20 78c-5-14 12-22 22-15s3 14-4 16h12c4 0 4 5 0 5H27q-6 0-7-6z" }),
    svg("path.limb-near", { d: "M56 62l4 20h9" }),
    svg("circle.skin", { cx: 60, cy: 33, r: 10 }),
    svg("circle.eye", { cx: 61, cy: 32, r: 6.5 }),
    svg("circle.pupil", { cx: 63, cy: 32, r: 3.2 }),
    svg("path.mouth", { d: "M65 48q10 6 20 0" }),
  );
}
