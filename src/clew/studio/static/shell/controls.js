// The studio's controls, and the frame that its views share.

import { el, fill, once } from "../../player/ui/dom.js";
import { icon, iconButton } from "../../player/ui/icons.js";

export function button(label, onclick, { symbol, isPrimary } = {}) {
  const selector = isPrimary ? "button.primary" : "button";
  return el(selector, { type: "button", onclick }, symbol && icon(symbol), label);
}

/** `options` maps each value to its label. */
export function select(options, value, onchange = () => {}) {
  const node = el("select", { onchange: () => onchange(node.value) });
  return setOptions(node, options, value);
}

/** The first option stands in for a value that is not among them. */
export function setOptions(node, options, value = node.value) {
  const entries = Object.entries(options);
  const isSame = [...node.options].map((each) => each.value).join() === Object.keys(options).join();
  if (!isSame)
    fill(
      node,
      entries.map(([key, label]) => el("option", { value: key }, label)),
    );
  node.value = Object.hasOwn(options, value) ? value : entries[0]?.[0];
  return node;
}

export function number(value, min, max, onchange = () => {}) {
  const node = el("input", { type: "number", required: true, value, min, max });
  node.addEventListener("change", () => node.reportValidity() && onchange(node.valueAsNumber));
  return node;
}

export const checkbox = (onchange) =>
  el("input", { type: "checkbox", onchange: (event) => onchange?.(event.target.checked) });

export function field(label, control) {
  if (control.type === "checkbox") return el("label.check", null, control, label);
  control.ariaLabel = label; // Or a select's options would be part of its name.
  return el("label.field", null, el("span", null, label), control);
}

export const row = (...controls) => el("div.row", null, controls);

export const group = (title, ...controls) =>
  el("section.group", { "aria-label": title }, el("h3", null, title), controls);

/** A stage, with a heading and a line of status, beside a panel of controls. */
export function layout({ title, status, onWatch, body, groups }) {
  const watch = button("Watch the search", once(onWatch), { symbol: "play", isPrimary: true });
  const heading = el("header", null, el("div", null, title, status), watch);
  return el(
    "div.layout",
    null,
    el("section.card.stage", null, heading, body),
    el("aside.card.panel", { "aria-label": "Controls" }, groups),
  );
}

export const statusLine = () => el("p.status", { role: "status" });

/** `tone` is "good", "bad" or nothing. */
export function say(status, text, tone = "") {
  if (status.textContent !== text) status.textContent = text;
  status.dataset.tone = tone;
}

export function showDialog(title, ...content) {
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = el(
    "dialog.card",
    { "aria-label": title, onclose: () => dialog.remove() },
    el("header", null, el("h2", null, title), close),
    el("div.group", null, content),
  );
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector("input, textarea")?.focus();
  return dialog;
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A box for a place in a list, from 1. It is empty while what is shown is not from the list. */
export function placePicker(count, onPick) {
  const node = number("", 1, count, (place) => Number.isNaN(place) || onPick(place - 1));
  return Object.assign(node, { required: false, placeholder: "None" });
}

export function showPlace(picker, place) {
  picker.value = place < 0 ? "" : place + 1;
}
