// The player: one search, or two side by side, under one set of controls.

import { Camera } from "./camera.js";
import { el } from "./dom.js";
import { Pane } from "./pane.js";
import { Transport } from "./transport.js";

export class Player {
  #panes;
  #onError;
  #shown = -1;
  #isShowing = false;

  /** `fetchStates(reel, nodes)` is as `StateStage` describes. */
  constructor(reels, { fetchStates, onError = reportError }) {
    const shared = {
      camera: new Camera(),
      seek: (index) => this.transport.seek(index),
      fetchStates,
    };
    this.#panes = reels.map((reel) => new Pane(reel, shared));
    this.#onError = onError;
    this.transport = new Transport(
      this.#panes.map((pane) => pane.tree),
      () => this.#catchUp(),
    );
    this.element = el(
      `div.player${reels.length > 1 ? ".is-pair" : ""}`,
      null,
      el(
        "div.panes",
        null,
        this.#panes.map((pane) => pane.element),
      ),
      this.transport.element,
    );
    this.transport.seek(0);
  }

  /** Whatever the controls pass while a state is being fetched is skipped. */
  async #catchUp() {
    if (this.#isShowing) return;
    this.#isShowing = true;
    try {
      while (this.#shown !== this.transport.index) {
        const { index } = this.transport;
        await Promise.all(this.#panes.map((pane) => pane.prepare(index)));
        for (const pane of this.#panes) {
          pane.story.ariaLive = this.transport.isPlaying ? "off" : "polite";
          pane.show(index);
        }
        this.#shown = index;
        this.element.dataset.step = index + 1;
      }
    } catch (error) {
      this.transport.pause();
      this.#onError(error);
    } finally {
      this.#isShowing = false;
    }
  }
}
