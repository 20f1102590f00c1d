// The player in the studio, with the choice of aim and methods above it.

import { el, fill, isCalm } from "../player/dom.js";
import { Player } from "../player/player.js";
import { Chooser } from "./chooser.js";
import { button, download } from "./controls.js";
import { clearError, showError } from "./notices.js";
import { screen, show } from "./screen.js";
import { ask } from "./server.js";

export class Watch {
  #title;
  #player = null;
  #reels = [];
  #back;
  #stage = el("div.watching");
  #choosers = el("div.choosers");
  #searching = new AbortController();

  /** `back` is the screen to return to, if there is one. */
  constructor(title, back) {
    [this.#title, this.#back] = [title, back];
    const heading = el("h2", { tabindex: -1 }, title);
    const bar = el(
      "div.watch-bar",
      null,
      back && button("Back", () => this.#goBack(), { symbol: "back" }),
      heading,
      this.#choosers,
      button("Save as HTML", () => this.#save(), { symbol: "save" }),
    );
    this.element = el(back ? "div.watch.has-back" : "div.watch", null, bar, this.#stage);
    this.enter = () => heading.focus({ preventScroll: true });
  }

  /** `search({ aim, method }, { signal })` promises a reel. */
  async offer(choices, search, method) {
    const run = async () => {
      this.#searching.abort();
      this.#player?.transport.pause();
      const { signal } = (this.#searching = new AbortController());
      const reels = [];
      clearError();
      this.#stage.inert = true;
      try {
        for (const chosen of chooser.chosen) reels.push(await search(chosen, { signal }));
      } catch (error) {
        // What was there is not what the controls now say.
        if (!signal.aborted)
          fill(this.#stage, el("div.card.empty", null, button("Search again", run)));
        throw error;
      } finally {
        if (!signal.aborted) [this.#player, this.#reels, this.#stage.inert] = [null, [], false];
      }
      if (!signal.aborted) this.play(reels);
    };
    const chooser = new Chooser(choices, method, run);
    fill(this.#choosers, chooser.fields);
    await run();
  }

  play(reels, { isPaused = isCalm() } = {}) {
    const fetchStates = ({ run }, nodes) => ask("run-states", { run, nodes });
    this.#reels = reels;
    this.#player = new Player(reels, { fetchStates, onError: showError });
    fill(this.#stage, this.#player.element);
    if (!isPaused) this.#player.transport.play();
  }

  leave() {
    this.#searching.abort();
    this.#player?.transport.pause();
  }

  onKey(event) {
    if (event.key === "Escape" && this.#back && !event.target.closest("dialog")) this.#goBack();
    else this.#player?.transport.onKey(event);
  }

  #goBack() {
    show(this.#back);
    this.#back.element.querySelector("button").focus({ preventScroll: true });
  }

  async #save() {
    if (!this.#reels.length) return;
    const page = await ask("run-page", {
      runs: this.#reels.map(({ run }) => run),
      title: this.#title,
    });
    download("search.html", page);
  }
}

/** Put a player in the place of the present screen. */
export function startWatching(title) {
  const watch = new Watch(title, screen);
  show(watch);
  return watch;
}
