// Play, pause, step, scrub and speed, by button and by key.

import { el, fill, isTaken, svg, write } from "./dom.js";
import { clamp, grouped } from "./format.js";
import { icon, iconButton } from "./icons.js";

const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 150, 400, 1000, 4000, 15_000, 50_000]; // Steps a second.
const USUAL_SECONDS = 30; // The first speed plays the whole in about this long.
const PROFILE_COLUMNS = 400;
const LONGEST_FRAME = 100; // In milliseconds. A hidden tab does not skip ahead.

export class PlaybackControls {
  index = 0;
  #last;
  #onChange;
  #frame = 0;
  #play = iconButton("play", "Play", () => this.toggle());
  #position = el("span.position");
  #goals;
  #toGoal = [
    iconButton("previous-goal", "Previous solution", () => this.#seekGoal(-1)),
    iconButton("next-goal", "Next solution", () => this.#seekGoal(1)),
  ];
  #scrubber;
  #speed;

  /** `trees` are those of the searches, whose depths are drawn behind the scrubber. */
  constructor(trees, onChange) {
    const length = Math.max(...trees.map((tree) => tree.standing.length), 1);
    [this.#last, this.#onChange] = [length - 1, onChange];
    this.#goals = Int32Array.from(trees.flatMap((tree) => tree.goals)).sort();
    this.#scrubber = el("input", {
      type: "range",
      min: 1,
      max: length,
      "aria-label": "Step",
      oninput: () => this.seek(this.#scrubber.valueAsNumber - 1),
    });
    const usual = SPEEDS.find((speed) => speed >= Math.max(length / USUAL_SECONDS, 2));
    const options = SPEEDS.map((value) =>
      el(
        "option",
        { value, selected: value === (usual ?? SPEEDS.at(-1)) },
        `${grouped(value)} / s`,
      ),
    );
    this.#speed = el("select", { "aria-label": "Speed, in steps a second" }, options);
    this.#play.classList.add("primary", "play");
    this.element = el(
      "div.card.playback-controls",
      { role: "group", "aria-label": "Playback" },
      el(
        "div.buttons",
        null,
        iconButton("first", "First step", () => this.seek(0)),
        iconButton("back", "Step back", () => this.seek(this.index - 1)),
        this.#play,
        iconButton("forward", "Step forward", () => this.seek(this.index + 1)),
        iconButton("last", "Last step", () => this.seek(this.#last)),
      ),
      this.#goals.length > 0 && el("div.buttons.goals", null, this.#toGoal),
      el("div.scrubber", null, profile(trees, length), this.#scrubber),
      this.#position,
      this.#speed,
    );
    this.#position.style.minWidth = `${2 * grouped(length).length + 2}ch`;
  }

  get isPlaying() {
    return this.#frame !== 0;
  }

  seek(index) {
    this.pause();
    this.#moveTo(index);
  }

  toggle() {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  play() {
    if (this.isPlaying) return;
    if (this.index === this.#last) this.#moveTo(0);
    let [exact, before] = [this.index, null];
    const tick = (now) => {
      exact += (Math.min(now - (before ?? now), LONGEST_FRAME) / 1000) * this.#speed.value;
      before = now;
      this.#frame = requestAnimationFrame(tick);
      if (exact >= this.#last) this.seek(this.#last);
      else if (Math.floor(exact) !== this.index) this.#moveTo(Math.floor(exact));
    };
    this.#frame = requestAnimationFrame(tick);
    this.#label("pause", "Pause");
  }

  pause() {
    if (!this.isPlaying) return;
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#label("play", "Play");
  }

  onKey(event) {
    if (isTaken(event) || event.ctrlKey || event.metaKey) return;
    const leap = Math.max(Math.round(this.#last / 20), 10);
    const faster = (by) => {
      this.#speed.selectedIndex = clamp(this.#speed.selectedIndex + by, 0, SPEEDS.length - 1);
    };
    const actions = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.seek(this.index - 1),
      ArrowRight: () => this.seek(this.index + 1),
      PageUp: () => this.seek(this.index - leap),
      PageDown: () => this.seek(this.index + leap),
      Home: () => this.seek(0),
      End: () => this.seek(this.#last),
      p: () => this.#seekGoal(-1),
      n: () => this.#seekGoal(1),
      "[": () => faster(-1),
      "]": () => faster(1),
    };
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (!Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key]();
  }

  #seekGoal(way) {
    const goal =
      way > 0
        ? this.#goals.find((index) => index > this.index)
        : this.#goals.findLast((index) => index < this.index);
    if (goal !== undefined) this.seek(goal);
  }

  #moveTo(index) {
    this.index = clamp(index, 0, this.#last);
    this.#scrubber.value = this.index + 1;
    this.#scrubber.parentNode.style.setProperty("--done", this.index / (this.#last || 1));
    write(this.#position, `${grouped(this.index + 1)} / ${grouped(this.#last + 1)}`);
    // Not `disabled`, which would take the focus from a button, and the keys with it.
    this.#toGoal[0].ariaDisabled = !(this.#goals[0] < this.index);
    this.#toGoal[1].ariaDisabled = !(this.#goals.at(-1) > this.index);
    this.#onChange();
  }

  #label(name, label) {
    Object.assign(fill(this.#play, icon(name)), { title: label, ariaLabel: label });
  }
}

/** How deep each search is as time goes by. */
function profile(trees, length) {
  const columns = Math.min(length, PROFILE_COLUMNS);
  const deepest = Math.max(...trees.map((tree) => tree.deepest), 1);
  const outlines = trees.map(({ standing, depth }) => {
    const peaks = new Int32Array(Math.ceil((standing.length * columns) / length));
    standing.forEach((twig, index) => {
      const column = Math.floor((index * columns) / length);
      if (twig >= 0 && depth[twig] > peaks[column]) peaks[column] = depth[twig];
    });
    const steps = [...peaks].map((peak) => `V${deepest - peak}h1`).join("");
    return svg("path", { d: `M0 ${deepest}${steps}V${deepest}z` });
  });
  const stretched = { viewBox: `0 0 ${columns} ${deepest}`, preserveAspectRatio: "none" };
  return svg("svg.profile", { ...stretched, "aria-hidden": "true" }, outlines);
}
