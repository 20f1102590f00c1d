// Errors, and the sign that the server is at work. Whatever goes wrong in any handler ends up here.

import { el, fill, write } from "../../player/ui/dom.js";
import { capitalized } from "../../player/ui/format.js";
import { iconButton } from "../../player/ui/icons.js";
import { button } from "./controls.js";
import { Cancelled, UserError } from "./user_error.js";

const PATIENCE = 500; // Milliseconds before a wait is mentioned, and between looks at its cause.
const LONG_WAIT = 3000;
const SOURCE = /^\S+\.\w+[:, ]/; // Like any file's name, it keeps its case.
const WAITS = [
  "Working…",
  "Still working…",
  "Compiling for this machine, as a method does on its first run…",
];

const waits = new Map(); // With the place in WAITS of each one's words.
const waiting = el("span", { role: "status" });
const cancelAll = () => [...waits.keys()].forEach((wait) => wait.abort(new Cancelled()));
const busy = el(
  "div.notice",
  { hidden: true },
  el("i.spinner"),
  waiting,
  button("Cancel", cancelAll),
);
const errors = el("div", { role: "alert" });
const notices = el("div.notices", null, errors, busy);
document.body.append(notices);

let shown = null; // The error in the banner.
let outdated = null; // The same, once the user has gone on to something else.

function showWaits() {
  busy.hidden = waits.size === 0;
  write(waiting, WAITS[Math.max(...waits.values())] ?? "");
}

/** `work(signal)`, which the user can cancel once it has taken a while. */
export async function whileBusy(work, isCompiling) {
  const [wait, began] = [new AbortController(), performance.now()];
  const look = async () => {
    waits.set(wait, waits.get(wait) ?? 0);
    showWaits();
    const cause = (await isCompiling()) ? 2 : Number(performance.now() - began > LONG_WAIT);
    if (!waits.has(wait)) return;
    waits.set(wait, cause);
    showWaits();
    timer = setTimeout(look, PATIENCE);
  };
  let timer = setTimeout(look, PATIENCE);
  try {
    return await work(wait.signal);
  } finally {
    clearTimeout(timer);
    waits.delete(wait);
    showWaits();
  }
}

export function clearError() {
  shown = null;
  fill(errors);
}

/** Says whether the banner was about a server that did not answer. */
export function clearUnreachable() {
  const isShown = Boolean(shown?.isUnreachable);
  if (isShown) clearError();
  return isShown;
}

/**
 * For a request that is about to be made, the function to call if it goes well. That takes down an
 * error which the user has since acted on, or which only said that the server did not answer.
 */
export function onSuccess() {
  const past = outdated;
  return () => (shown === past ? clearError() : clearUnreachable());
}

for (const type of ["pointerdown", "keydown", "change", "paste"]) {
  addEventListener(type, ({ target }) => notices.contains(target) || (outdated = shown), true);
}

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
  const look = error instanceof Cancelled ? "div.notice" : "div.notice.is-error";
  shown = error;
  fill(errors, el(look, null, message, remedy, iconButton("close", "Dismiss", clearError)));
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof UserError || event.reason.name === "AbortError")
    event.preventDefault();
  showError(event.reason);
});
