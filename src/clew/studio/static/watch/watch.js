// The player in the studio, with the choice of aim and methods above it.

import { el, fill, isCalm, once } from "../../player/ui/dom.js";
import { Player } from "../../player/player.js";
import { MethodPicker } from "./method_picker.js";
import { button, download } from "../shell/controls.js";
import { clearError, showError } from "../shell/notices.js";
import { Cancelled, UserError } from "../shell/user_error.js";
import { show } from "../shell/screen.js";
import { ask } from "../shell/server.js";

const DROPPED = "the server has dropped this search";

let isLeaving = false;
addEventListener("popstate", () => (isLeaving = false));

/** By the browser's Back, once: it takes a moment, and a second would leave the studio. */
export function leavePlayer() {
  if (!isLeaving) history.back();
  isLeaving = true;
}

/** Put a player in the place of the present screen. */
export function startWatching(title) {
  const watch = new Watch(title, true);
  if (!history.state?.isWatching) history.pushState({ isWatching: true }, "");
  show(watch);
  return watch;
}

export class Watch {
  #title;
  #player = null;
  #payloads = [];
  #again;
  #renewal = null;
  #stage = el("div.watching");
  #pickers = el("div.pickers");
  #saver = button(
    "Save as HTML",
    once(() => this.#save()),
    { symbol: "save" },
  );
  #searching = new AbortController();

  /** It `canLeave` if it has taken the place of a view. */
  constructor(title, canLeave = false) {
    [this.#title, this.canLeave] = [title, canLeave];
    const heading = el("h2", { tabindex: -1 }, title);
    const bar = el(
      "div.watch-bar",
      null,
      canLeave && button("Back", leavePlayer, { symbol: "back" }),
      heading,
      this.#pickers,
      this.#saver,
    );
    this.element = el(canLeave ? "div.watch.has-back" : "div.watch", null, bar, this.#stage);
    this.enter = () => heading.focus({ preventScroll: true });
  }

  /** `search({ aim, method }, { signal })` promises a payload. */
  async offer(choices, search, method) {
    const run = async () => {
      this.leave();
      const { signal } = (this.#searching = new AbortController());
      const { chosen } = picker;
      const searchAll = async () => {
        const payloads = [];
        for (const each of chosen) payloads.push(await search(each, { signal }));
        return payloads;
      };
      clearError();
      if (this.#player) this.#stage.inert = true;
      else this.#say("Searching…");
      this.#saver.disabled = true;
      try {
        const payloads = await searchAll();
        if (!signal.aborted) this.play(payloads, searchAll);
      } catch (error) {
        if (signal.aborted) return;
        // What was there is not what the controls now say.
        const fate = error instanceof Cancelled ? "was cancelled" : "could not be run";
        const advice = "Run it again, or choose another aim or method.";
        this.#say(`The search ${fate}, so there is nothing to play.`, advice, run);
        if (!(error instanceof Cancelled)) throw error;
      }
    };
    const picker = new MethodPicker(choices, method, run);
    fill(this.#pickers, picker.fields);
    await run();
  }

  /** `again()` promises the payloads anew, for a server that has dropped them. */
  play(payloads, again, { isPaused = isCalm() } = {}) {
    const fetchStates = (payload, nodes) =>
      this.#withRuns(() => ask("run-states", { run: payload.run, nodes }));
    this.#player?.controls.pause();
    [this.#payloads, this.#again] = [payloads, again];
    this.#player = new Player(payloads, { fetchStates, onError: showError });
    fill(this.#stage, this.#player.element);
    this.#stage.inert = this.#saver.disabled = false;
    if (!isPaused) this.#player.controls.play();
  }

  leave() {
    this.#searching.abort();
    this.#player?.controls.pause();
  }

  onKey(event) {
    if (event.key === "Escape" && this.canLeave && !event.target.closest("dialog")) leavePlayer();
    else if (!this.#stage.inert) this.#player?.controls.onKey(event);
  }

  /** In the place of the player. */
  #say(news, advice, retry) {
    [this.#player, this.#payloads, this.#stage.inert] = [null, [], false];
    const remedy = retry && [el("p.aside", null, advice), button("Search again", retry)];
    fill(this.#stage, el("div.card.empty", null, el("p", { role: "status" }, news), remedy));
  }

  /** Make a request that names the runs, and if need be make those again first. */
  async #withRuns(request) {
    try {
      return await request();
    } catch (error) {
      if (!error.isGone) throw error;
    }
    await (this.#renewal ??= this.#renew().finally(() => (this.#renewal = null)));
    return request();
  }

  async #renew() {
    const payloads = this.#payloads;
    const fresh = await this.#again().catch((error) => {
      if (error.constructor !== UserError) throw error;
      throw new UserError(`${DROPPED}, and cannot run it again: ${error.message}`);
    });
    if (payloads.every((payload, place) => isSame(payload, fresh[place]))) {
      return payloads.forEach((payload, place) => (payload.run = fresh[place].run));
    }
    if (payloads === this.#payloads) this.play(fresh, this.#again, { isPaused: true });
    throw new UserError(`${DROPPED}. Run again, it went another way, so the player starts over.`);
  }

  async #save() {
    const request = () =>
      ask("run-page", { runs: this.#payloads.map(({ run }) => run), title: this.#title });
    download("search.html", await this.#withRuns(request));
  }
}

function isSame(one, other) {
  const areEqual = (list, twin) =>
    list.length === twin.length && list.every((item, place) => item === twin[place]);
  const columns = Object.keys(one.events);
  return (
    areEqual(one.words, other.words) &&
    columns.every((name) => areEqual(one.events[name], other.events[name]))
  );
}
