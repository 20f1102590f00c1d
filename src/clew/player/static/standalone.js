// A saved page: the player, on the reels that the page holds.

import { el, guardSpace } from "./dom.js";
import { grouped } from "./figures.js";
import { iconButton } from "./icons.js";
import { unpack } from "./parcel.js";
import { Player } from "./player.js";
import { toggleTheme } from "./theme.js";

async function storedReels() {
  const text = atob(document.getElementById("reels").textContent);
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

const reels = await storedReels();
const player = new Player(reels, { fetchStates });
const logo = el("img.logo", { src: document.querySelector("link[rel=icon]").href, alt: "clew" });
document.body.append(
  el(
    "header.masthead",
    null,
    logo,
    el("h1", null, document.title),
    reels.map(shortfall),
    iconButton("theme", "Switch between light and dark", toggleTheme),
  ),
  el("main", null, player.element),
);
guardSpace();
addEventListener("keydown", (event) => player.transport.onKey(event));
