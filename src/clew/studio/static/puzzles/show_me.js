// The button that plays a solution, and the pace at which it does.

import { once, write } from "../../player/ui/dom.js";
import { HOP_MILLISECONDS } from "../../player/views/frogs.js";
import { button } from "../shell/controls.js";

const PAUSE = HOP_MILLISECONDS + 130; // Between the moves of a solution,
const LONGEST_SHOW = 30_000; // unless the whole would then take longer than this.
const MOST_FRAMES = 300; // A longer solution goes several moves at a time.

export class ShowMe {
  element = button(
    "Show me",
    once(() => this.#toggle()),
  );
  #show;
  #showing = null;

  /** `show(signal)` finds a solution and plays it. */
  constructor(show) {
    this.#show = show;
  }

  stop() {
    this.#showing?.abort();
    this.#showing = null;
    write(this.element, "Show me");
  }

  async #toggle() {
    if (this.#showing) return this.stop();
    const showing = (this.#showing = new AbortController());
    write(this.element, "Stop");
    try {
      await this.#show(showing.signal);
    } finally {
      if (this.#showing === showing) this.stop();
    }
  }
}

/** The steps, a list at a time, with a pause between each two. */
export async function* paced(steps) {
  const stride = Math.ceil(steps.length / MOST_FRAMES);
  const pause = Math.min(PAUSE, (LONGEST_SHOW * stride) / steps.length);
  for (let done = 0; done < steps.length; done += stride) {
    if (done) await new Promise((resolve) => setTimeout(resolve, pause));
    yield steps.slice(done, done + stride);
  }
}
