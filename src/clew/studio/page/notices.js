// Errors, and the sign that the server is at work. Whatever goes wrong in any handler ends up here.

import { el, fill, write } from "../player/dom.js";
import { capitalized } from "../player/figures.js";
import { iconButton } from "../player/icons.js";
import { button } from "./controls.js";
import { Refusal } from "./refusal.js";

const PATIENCE = 500; // Milliseconds before a wait is mentioned,
const LONG_WAIT = 3000; // and before it is explained.
const SOURCE = /^\S+\.\w+[:, ]/; // Like any file's name, it keeps its case.

const waits = new Set();
const waiting = el("span", { role: "status" });
const cancelAll = () => waits.forEach((wait) => wait.abort());
const busy = el(
  "div.notice",
  { hidden: true },
  el("i.spinner"),
  waiting,
  button("Cancel", cancelAll),
);
const errors = el("div", { role: "alert" });
document.body.append(el("div.notices", null, errors, busy));

/** `work(signal)`, which the user can cancel once it has taken a while. */
export async function whileBusy(work) {
  const wait = new AbortController();
  const say = (text) => () => {
    waits.add(wait);
    busy.hidden = false;
    write(waiting, text);
  };
  const timers = [
    setTimeout(say("Working…"), PATIENCE),
    setTimeout(say("Still working. A method’s first run compiles it for this machine."), LONG_WAIT),
  ];
  try {
    return await work(wait.signal);
  } finally {
    timers.forEach(clearTimeout);
    waits.delete(wait);
    busy.hidden = waits.size === 0;
  }
}

export const clearError = () => fill(errors);

export function showError(error) {
  if (error.name === "AbortError") return;
  const [lead, ...details] = error.message.split("\n");
  const isNamed = error.fileNames?.some((name) => lead.startsWith(name)) || SOURCE.test(lead);
  const message = el(
    "div",
    null,
    el("p", null, isNamed ? lead : capitalized(lead)),
    details.length > 0 && el("pre", null, details.join("\n")),
  );
  const remedy = error.remedy && button(error.remedy.label, error.remedy.run);
  fill(
    errors,
    el("div.notice.is-error", null, message, remedy, iconButton("close", "Dismiss", clearError)),
  );
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal || event.reason.name === "AbortError") event.preventDefault();
  showError(event.reason);
});
