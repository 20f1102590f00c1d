// The player: one search, or two side by side, or a crowd's plan, under one set of controls.

import { Camera } from "./canvas/camera.js";
import { CrowdPane } from "./views/crowd_pane.js";
import { el } from "./ui/dom.js";
import { Pane } from "./views/pane.js";
import { PlaybackControls } from "./ui/playback_controls.js";

export class Player {
  #panes;
  #onError;
  #shown = -1;
  #isShowing = false;

  /** `fetchStates(trace, nodes)` is as `StatePlayback` describes. */
  constructor(traces, { fetchStates, onError = reportError }) {
    const shared = {
      camera: new Camera(),
      seek: (index) => this.controls.seek(index),
      fetchStates,
    };
    this.#panes = traces.map((trace) => new (trace.paths ? CrowdPane : Pane)(trace, shared));
    this.#onError = onError;
    this.controls = new PlaybackControls(
      this.#panes.map((pane) => pane.tree),
      () => this.#catchUp(),
    );
    this.element = el(
      `div.player${traces.length > 1 ? ".is-pair" : ""}`,
      null,
      el(
        "div.panes",
        null,
        this.#panes.map((pane) => pane.element),
      ),
      this.controls.element,
    );
    this.controls.seek(0);
  }

  /** Whatever the controls pass while a state is being fetched is skipped. */
  async #catchUp() {
    if (this.#isShowing) return;
    this.#isShowing = true;
    try {
      while (this.#shown !== this.controls.index) {
        const { index } = this.controls;
        await Promise.all(this.#panes.map((pane) => pane.prepare(index)));
        for (const pane of this.#panes) {
          pane.story.ariaLive = this.controls.isPlaying ? "off" : "polite";
          pane.show(index);
        }
        this.#shown = index;
        this.element.dataset.step = index + 1;
      }
    } catch (error) {
      this.controls.pause();
      this.#onError(error);
    } finally {
      this.#isShowing = false;
    }
  }
}
