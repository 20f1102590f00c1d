// Files, dropped anywhere on the page or picked with the Open button.

import { el } from "../player/dom.js";
import { button, checkbox, field, row, select, showDialog } from "./controls.js";
import { clearError } from "./notices.js";
import { Refusal } from "./refusal.js";
import { ask } from "./server.js";

const SEPARATORS = {
  "": "Tell from the file",
  none: "None",
  ",": "Comma",
  ";": "Semicolon",
  tab: "Tab",
  space: "Space",
};

/** Gives the Open button. `onOpened(opened)` is told what the server made of the files. */
export function acceptFiles(mostBytes, onOpened) {
  async function open(files, options = {}) {
    if (files.reduce((sum, file) => sum + file.size, 0) > mostBytes) {
      const limit = `the page opens up to ${mostBytes >> 20} MB at a time`;
      throw new Refusal(`${limit}; for a larger file, run clew studio FILE`);
    }
    const read = async (file) => ({
      name: file.name,
      data: new Uint8Array(await file.arrayBuffer()),
    });
    const reread = () => askHowToRead(options, (chosen) => open(files, chosen));
    clearError();
    try {
      const opened = await ask("open", { files: await Promise.all(files.map(read)), options });
      await onOpened({ ...opened, reread });
    } catch (error) {
      if (error instanceof Refusal) {
        error.fileNames = files.map(({ name }) => name);
        error.remedy = { label: "How to read it…", run: reread };
      }
      throw error;
    }
  }

  const picker = el("input", { type: "file", multiple: true, hidden: true });
  picker.addEventListener("change", () => {
    const files = [...picker.files];
    picker.value = ""; // So that the same file can be picked again.
    if (files.length) open(files);
  });
  const hover = (isOver) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("is-dropping", isOver);
    if (event.type === "drop") open([...event.dataTransfer.files]);
  };
  addEventListener("dragover", hover(true));
  addEventListener("dragleave", hover(false));
  addEventListener("drop", hover(false));
  return [picker, button("Open", () => picker.click(), { symbol: "open" })];
}

/** The fields are the options of `clew solve` that a reader's message may name. */
function askHowToRead(given, onChosen) {
  const text = () => el("input", { type: "text" });
  const amount = () => el("input", { type: "number", step: "any", min: 0 });
  const controls = {
    wall: text(),
    start_mark: text(),
    goal_mark: text(),
    separator: select(SEPARATORS),
    header: select({ "": "Tell from the file", true: "Yes", false: "No" }),
    threshold: amount(),
    radius: amount(),
    allow_outside: checkbox(),
    allow_unknown: checkbox(),
  };
  for (const [name, value] of Object.entries(given)) {
    controls[name][controls[name].type === "checkbox" ? "checked" : "value"] = value;
  }
  const valueOf = (name, { type, value, checked }) => {
    if (type === "checkbox") return checked || "";
    return (
      value && (type === "number" ? Number(value) : name === "header" ? value === "true" : value)
    );
  };
  const submit = () => {
    const chosen = Object.entries(controls).map(([name, control]) => [
      name,
      valueOf(name, control),
    ]);
    dialog.close();
    return onChosen(Object.fromEntries(chosen.filter(([, value]) => value !== "")));
  };
  const fields = (...names) =>
    row(names.map((name) => field(`--${name.replace("_", "-")}`, controls[name])));
  const dialog = showDialog(
    "How to read the file",
    el(
      "p.aside",
      null,
      "These are the options of clew solve. What is left empty is told from the file.",
    ),
    fields("wall", "start_mark", "goal_mark"),
    fields("separator", "header"),
    fields("threshold", "radius"),
    fields("allow_outside", "allow_unknown"),
    button("Read it again", submit, { isPrimary: true }),
  );
}
