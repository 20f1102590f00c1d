// The source that the command was given, and the work that has been made of it.

import { el } from "../../player/ui/dom.js";
import { button, row, showDialog } from "./controls.js";
import { ask } from "./server.js";
import { tabStorage } from "../work/store.js";
import { Work } from "../work/work.js";

const stampOf = (source) => (source ? `${source.origin.key} ${source.origin.digest}` : "");

/** Whether this tab has yet to show it. If not, a reload stays where the user is. */
export const isNew = (source) => tabStorage.source !== stampOf(source);

export function noteAsShown(source) {
  tabStorage.source = stampOf(source);
}

/** `again` fetches it anew, for a server that has dropped a trace. */
export async function fetchSource({ origin }) {
  return { ...(await ask("source")), origin, again: () => ask("source") };
}

/** Give a view the work that was made of the source, or else the source. `show()` shows it. */
export async function openSource(source, view, show) {
  const { key, digest } = source.origin;
  const isGame = source.view === "frogs" || source.view === "puzzle"; // Each finds its own work.
  const kept = !isGame && (await Work.latest(source.view, ({ origin }) => origin?.key === key));
  const isCurrent = kept && kept.entry.origin.digest === digest;
  const open = async () => view.open(await fetchSource(source));
  if (isCurrent || kept?.entry?.isEdited) view.resume(kept);
  else await open();
  show();
  if (!isCurrent && kept?.entry?.isEdited) {
    const choice = await askWhich(source.name);
    if (!choice) return; // So it is asked again.
    if (choice === "file") await open();
    else {
      view.work.entry.origin = source.origin;
      view.work.save();
    }
  }
  noteAsShown(source);
}

function askWhich(name) {
  return new Promise((resolve) => {
    const choosing = (choice) => () => {
      resolve(choice);
      dialog.close();
    };
    const dialog = showDialog(
      "The file has changed",
      el("p", null, `${name} has changed since you worked on it here, or is read another way.`),
      el("p.aside", null, "Either way the file is left alone, and Your work keeps your edits."),
      row(button("Keep my edits", choosing("edits")), button("Use the file", choosing("file"))),
    );
    dialog.addEventListener("close", () => resolve(null));
  });
}
