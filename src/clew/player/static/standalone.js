// A saved page: the player, on the traces that the page holds.

import { el, guardSpace } from "./ui/dom.js";
import { grouped } from "./ui/format.js";
import { iconButton } from "./ui/icons.js";
import { unpack } from "./data/wire_format.js";
import { Player } from "./player.js";
import { toggleTheme } from "./ui/theme.js";

async function storedTraces() {
  const text = atob(document.getElementById("payloads").textContent);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return unpack(await new Response(inflated).arrayBuffer());
}

function fetchStates({ states: { labels, scenes, shapes } }, nodes) {
  const scene = scenes[nodes[0]];
  return {
    labels: nodes.map((node) => labels[node]),
    scene: scene && { ...scene, shapes: scene.shapes.map((number) => shapes[number]) },
  };
}

function shortfall({ states, nodes }) {
  const pictured = Object.keys(states?.scenes ?? {}).length;
  const text = `This page pictures ${grouped(pictured)} of ${grouped(nodes)} states.`;
  return pictured > 0 && pictured < nodes && el("span.aside", null, text);
}

const traces = await storedTraces();
const player = new Player(traces, { fetchStates });
const logo = el("img.logo", { src: document.querySelector("link[rel=icon]").href, alt: "clew" });
document.body.append(
  el(
    "header.app-header",
    null,
    logo,
    el("h1", null, document.title),
    traces.map(shortfall),
    iconButton("theme", "Switch between light and dark", toggleTheme),
  ),
  el("main", null, player.element),
);
guardSpace();
addEventListener("keydown", (event) => player.controls.onKey(event));
