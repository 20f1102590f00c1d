// The studio: its tabs, and which view opens what.

import { el } from "../player/dom.js";
import { iconButton } from "../player/icons.js";
import { isDark, setTheme, toggleTheme } from "../player/theme.js";
import { FrogsView } from "./frogs_view.js";
import { showKeys } from "./keys.js";
import { MapView } from "./map_view.js";
import { acceptFiles } from "./opening.js";
import { PuzzleView } from "./puzzle_view.js";
import { show } from "./screen.js";
import { ask } from "./server.js";
import { recall, remember } from "./store.js";
import { SudokuView } from "./sudoku_view.js";
import { Watch } from "./watch.js";

const TABS = { map: "Maps", frogs: "Frogs", sudoku: "Sudoku", puzzle: "Puzzles", trace: "Trace" };

setTheme((await recall("theme")) ?? null);
const { launch, sourceView, uploadBytes, mazes, sudokus, puzzles } = await ask("setup");
const views = {
  map: new MapView(await recall("map"), await recall("map-method"), mazes),
  frogs: new FrogsView(await recall("frogs")),
  sudoku: new SudokuView(await recall("sudoku"), sudokus),
  puzzle: new PuzzleView(await recall("puzzle"), puzzles),
};

const tabs = Object.entries(TABS).map(([name, label]) => {
  const onclick = (event) => {
    event.preventDefault();
    if (location.hash !== `#${name}`) history.pushState(null, "", `#${name}`);
    return goTo(name);
  };
  return el("a", { href: `#${name}`, onclick }, label);
});

function goTo(wanted) {
  const name = Object.hasOwn(views, wanted) ? wanted : "map";
  history.replaceState(null, "", `#${name}`);
  for (const tab of tabs) {
    tab.hidden = !views[tab.hash.slice(1)];
    tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  }
  return show(views[name]);
}

function take(opened) {
  if (opened.view !== "trace") return views[opened.view].open(opened);
  views.trace = new Watch(opened.name);
  views.trace.play([opened.reel], { isPaused: true });
}

function switchTheme() {
  toggleTheme();
  remember("theme", isDark() ? "dark" : "light");
}

const opener = acceptFiles(uploadBytes, (opened) => {
  take(opened);
  return goTo(opened.view);
});
const tools = el(
  "div.tools",
  null,
  opener,
  iconButton("keys", "Show the keys", showKeys),
  iconButton("theme", "Switch between light and dark", switchTheme),
);
document.querySelector(".masthead").append(el("nav", { "aria-label": "Views" }, tabs), tools);
addEventListener("hashchange", () => goTo(location.hash.slice(1)));

// The command's source is opened once, so that a reload does not undo what has been made of it.
const isNew = sourceView && (await recall("launch")) !== launch;
if (isNew || sourceView === "trace") take(await ask("source"));
remember("launch", launch);
goTo(isNew ? sourceView : location.hash.slice(1) || sourceView);
