// What fills the page. A screen has an `element`, and may have `enter`, `leave` and `onKey`.

import { fill, guardSpace } from "../../player/ui/dom.js";
import { clearError } from "./notices.js";

export let screen = null;

export function show(next) {
  if (screen !== next) {
    screen?.leave?.();
    if (screen) clearError();
    screen = next;
    fill(document.querySelector("main"), next.element);
  }
  return next.enter?.();
}

guardSpace();
addEventListener("keydown", (event) => screen?.onKey?.(event));
addEventListener("reconnect", () => screen?.enter?.());
addEventListener("paste", (event) => screen?.onPaste?.(event));
