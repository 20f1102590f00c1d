// One state of a problem: its scene, or else its label.

import { Camera } from "../canvas/camera.js";
import { el, write } from "../ui/dom.js";
import { drawBorder, Background } from "../canvas/background.js";
import { drawShapes } from "../canvas/shapes.js";
import { color } from "../ui/theme.js";
import { Viewport } from "../canvas/viewport.js";

const ZOOMABLE_SIDE = 26;
const LONG_LABEL = 60;

export class SceneView {
  #scene = null;
  #background = null;
  #camera = new Camera();
  #viewport = new Viewport(this.#camera, (context, frame) => this.#paint(context, frame));
  #label = el("p.state-label", { hidden: true });

  element = el("div.scene-view", null, this.#viewport.element, this.#label);
  zoomer = this.#viewport.zoomer;

  show({ label, scene }) {
    this.#scene = scene;
    this.#viewport.element.hidden = !scene;
    this.#label.hidden = Boolean(scene);
    this.zoomer.hidden = !scene || Math.max(scene.rows, scene.cols) < ZOOMABLE_SIDE;
    write(this.#label, label);
    this.#label.classList.toggle("is-long", label.length > LONG_LABEL);
    if (!scene) return;
    this.#background = scene.shades || scene.backdrop ? new Background(scene) : null;
    this.#camera.show(scene);
    this.#viewport.canvas.setAttribute("aria-label", `The state ${label}`);
    this.#viewport.draw();
  }

  #paint(context, frame) {
    if (!this.#scene) return;
    context.fillStyle = color("floor");
    if (this.#background) this.#background.draw(context, frame);
    else context.fillRect(frame.left, frame.top, frame.cols * frame.cell, frame.rows * frame.cell);
    drawBorder(context, frame);
    drawShapes(context, frame, this.#scene.shapes);
  }
}
