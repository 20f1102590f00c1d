// Files, dropped anywhere on the page or picked with the Open button.

import { el } from "../../player/ui/dom.js";
import { button } from "./controls.js";
import { clearError } from "./notices.js";
import { askHowToRead } from "./reader_options.js";
import { UserError } from "./user_error.js";
import { ask } from "./server.js";

/** Gives the Open button. `onOpened(opened)` is told what the server made of the files. */
export function acceptFiles(mostBytes, onOpened) {
  async function open(files, options = {}) {
    if (files.reduce((sum, file) => sum + file.size, 0) > mostBytes) {
      const limit = `the page opens up to ${mostBytes >> 20} MB at a time`;
      throw new UserError(`${limit}; for a larger file, run clew studio FILE`);
    }
    const read = async (file) => ({
      name: file.name,
      data: new Uint8Array(await file.arrayBuffer()),
    });
    const reread = () => askHowToRead(options, (chosen) => open(files, chosen));
    const reopen = (changed) => open(files, { ...options, ...changed });
    clearError();
    try {
      const request = { files: await Promise.all(files.map(read)), options };
      const again = () => ask("open", request);
      await onOpened({ ...(await again()), reread, reopen, again });
    } catch (error) {
      if (error instanceof UserError) {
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
