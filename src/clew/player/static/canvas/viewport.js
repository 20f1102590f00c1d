// A canvas that is sharp at any pixel density, and pans and zooms by wheel, drag, pinch and key.

import { el } from "../ui/dom.js";
import { pointAt } from "./hexes.js";
import { iconButton } from "../ui/icons.js";

const ZOOM_STEP = 1.5;
const PAN_STEP = 60;
export const ARROWS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export class Viewport {
  #paint;
  #pointers = new Map();
  #gesture = null;
  #pending = 0;

  /**
   * `paint(context, frame)` draws everything. `grab(point, event)` may claim a drag, by giving
   * { move(point), end() }; a drag that it leaves alone pans.
   */
  constructor(camera, paint, grab = () => null) {
    this.camera = camera;
    this.#paint = paint;
    this.canvas = el("canvas", {
      tabindex: 0,
      role: "img",
      onrecolor: () => this.redraw(),
      onkeydown: (event) => this.#onKey(event),
      onpointerdown: (event) => this.#onDown(event, grab),
      onpointermove: (event) => this.#onMove(event),
      onlostpointercapture: (event) => this.#onUp(event),
    });
    this.canvas.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    this.zoomer = el(
      "div.zoomer",
      null,
      iconButton("minus", "Zoom out", () => camera.zoomBy(1 / ZOOM_STEP, this.frame)),
      iconButton("fit", "Fit to the window", () => camera.reset()),
      iconButton("plus", "Zoom in", () => camera.zoomBy(ZOOM_STEP, this.frame)),
    );
    this.element = el("div.viewport", null, this.canvas);
    camera.addEventListener("move", () => this.redraw());
    this.#watchSize();
  }

  get frame() {
    const { width, height } = this.canvas;
    return this.camera.frameIn({ width, height, ratio: devicePixelRatio });
  }

  /** At the next frame. */
  redraw() {
    this.#pending ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.#pending);
    this.#pending = 0;
    const context = this.canvas.getContext("2d");
    context.reset();
    this.canvas.classList.toggle("is-zoomed", this.camera.zoom > 1);
    this.#paint(context, this.frame);
  }

  /** Where a pointer is, as [row, col]. The centres of cells are whole numbers. */
  pointAt(event) {
    const { left, top, cell, hex } = this.frame;
    const [x, y] = this.#pixelAt(event);
    return pointAt(hex, (y - top) / cell, (x - left) / cell);
  }

  #watchSize() {
    const observer = new ResizeObserver(([{ contentRect, devicePixelContentBoxSize }]) => {
      if (!contentRect.width) return;
      // The browser's own count of pixels is exact, where it has one that fits the density.
      const side = (length, exact) =>
        Math.abs(exact - length * devicePixelRatio) <= 1
          ? exact
          : Math.round(length * devicePixelRatio);
      this.canvas.width = side(contentRect.width, devicePixelContentBoxSize?.[0].inlineSize);
      this.canvas.height = side(contentRect.height, devicePixelContentBoxSize?.[0].blockSize);
      this.draw();
    });
    const countsPixels = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    observer.observe(this.canvas, countsPixels ? { box: "device-pixel-content-box" } : {});
  }

  #pixelAt({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    const scale = this.canvas.width / box.width;
    return [(clientX - box.left) * scale, (clientY - box.top) * scale];
  }

  #onWheel(event) {
    if (this.zoomer.hidden) return;
    event.preventDefault();
    const notches = event.deltaMode ? event.deltaY / 3 : event.deltaY / (event.ctrlKey ? 30 : 100);
    this.camera.zoomBy(1.25 ** -notches, this.frame, ...this.#pixelAt(event));
  }

  #onDown(event, grab) {
    this.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, this.#pixelAt(event));
    this.#gesture?.end({ isAbandoned: true }); // A second finger makes it a pinch.
    this.#gesture = this.#pointers.size === 1 ? grab(this.pointAt(event), event) : null;
  }

  #onMove(event) {
    if (!this.#pointers.has(event.pointerId)) return;
    const before = span(this.#pointers);
    this.#pointers.set(event.pointerId, this.#pixelAt(event));
    if (this.#gesture) return this.#gesture.move(this.pointAt(event));
    const { x, y, length } = span(this.#pointers);
    if (length && before.length) this.camera.zoomBy(length / before.length, this.frame, x, y);
    this.camera.panBy(x - before.x, y - before.y, this.frame);
  }

  #onUp(event) {
    this.#pointers.delete(event.pointerId);
    this.#gesture?.end({ isAbandoned: false });
    this.#gesture = null;
  }

  #onKey(event) {
    const { camera, frame } = this;
    if (event.ctrlKey || event.metaKey) return;
    if (event.key === "+" || event.key === "=") camera.zoomBy(ZOOM_STEP, frame);
    else if (event.key === "-") camera.zoomBy(1 / ZOOM_STEP, frame);
    else if (event.key === "0") camera.reset();
    else if (event.shiftKey && ARROWS[event.key]) {
      const [down, right] = ARROWS[event.key].map((step) => -step * PAN_STEP * frame.ratio);
      camera.panBy(right, down, frame);
    } else return;
    event.preventDefault();
  }
}

/** The middle of the first two pointers, and the distance between them. */
function span(pointers) {
  const [[x, y], [otherX, otherY] = [x, y]] = pointers.values();
  return { x: (x + otherX) / 2, y: (y + otherY) / 2, length: Math.hypot(x - otherX, y - otherY) };
}
