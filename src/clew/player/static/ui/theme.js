// Light or dark, and the theme's colours for a canvas, which cannot read a style sheet.

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;
let chosen = null;
let colors = new Map();

/** It grows with each change, so whatever holds colours can tell that they are stale. */
export let themeVersion = 0;

export const isDark = () => root.dataset.theme === "dark";

/** "light", "dark", or null to follow the system. */
export function setTheme(theme) {
  chosen = theme;
  root.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
  colors = new Map();
  themeVersion += 1;
  for (const canvas of document.querySelectorAll("canvas")) {
    canvas.dispatchEvent(new Event("recolor"));
  }
}

export const toggleTheme = () => setTheme(isDark() ? "light" : "dark");

/** As `#rrggbb`. */
export function color(name) {
  if (!colors.has(name)) {
    colors.set(name, getComputedStyle(root).getPropertyValue(`--${name}`).trim());
  }
  return colors.get(name);
}

/** As a pixel of an image: red is the low byte. */
export function pixel(name) {
  const rgb = parseInt(color(name).slice(1), 16);
  return opaque(rgb >> 16, (rgb >> 8) & 255, rgb & 255);
}

export const opaque = (red, green, blue) => (255 << 24) | (blue << 16) | (green << 8) | red;

/** A pixel that hides only `share` 256ths of what is beneath it. */
export const translucent = (ink, share) => (share << 24) | (ink & 0xffffff);

export const cssOf = (ink) =>
  `rgb(${ink & 255} ${(ink >> 8) & 255} ${(ink >> 16) & 255} / ${(ink >>> 24) / 255})`;

/** A blend of two pixels, with `share` 256ths of the second. */
export function blend(first, second, share) {
  const rest = 256 - share;
  const redBlue = ((first & 0xff00ff) * rest + (second & 0xff00ff) * share) >>> 8;
  const green = ((first & 0xff00) * rest + (second & 0xff00) * share) >>> 8;
  return (255 << 24) | (redBlue & 0xff00ff) | (green & 0xff00);
}

system.addEventListener("change", () => setTheme(chosen));
setTheme(null);
