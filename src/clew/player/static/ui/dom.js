// Making elements. Text always goes in as text, so no label or file name can become markup.

const SVG = "http://www.w3.org/2000/svg";

/** `el("p.note", { title, onclick }, "text")`. A false or absent attribute or child is left out. */
export function el(selector, attributes, ...children) {
  return build((tag) => document.createElement(tag), selector, attributes, children);
}

export function svg(selector, attributes, ...children) {
  return build((tag) => document.createElementNS(SVG, tag), selector, attributes, children);
}

function build(create, selector, attributes, children) {
  const [tag, ...classes] = selector.split(".");
  const node = create(tag);
  if (classes.length) node.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if ((value ?? false) !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** A screen reader would repeat a live region whose text is set again. */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// A control keeps the focus long after it was used, when Space means something else.
let hasTabbed = false;

const isStraySpace = ({ key, target }) =>
  key === " " &&
  !hasTabbed &&
  target.matches?.("button, select, input[type=checkbox]") &&
  !target.closest("dialog");

/** From now on, Space works a control only if the user has just come to it by Tab. */
export function guardSpace() {
  const guard = (event) => isStraySpace(event) && event.preventDefault();
  const note = ({ key }) => {
    if (key !== " " && key !== "Shift") hasTabbed = key === "Tab";
  };
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, note, true);
  for (const type of ["keydown", "keyup"]) addEventListener(type, guard, true);
}

/** Whether a key press belongs to the control that has the focus, or to the browser. */
export function isTaken(event) {
  const { target, key } = event;
  if (isStraySpace(event)) return false;
  if (event.defaultPrevented || event.altKey || target.closest("dialog")) return true;
  if (target.matches("input[type=checkbox], input[type=radio], button, summary, a")) {
    if (key === " ") return !target.matches("a");
    return key === "Enter" || (target.type === "radio" && key.startsWith("Arrow"));
  }
  return target.matches("input:not([type=range]), select, textarea");
}

/** For a click whose handler a double click would run twice, the second time to other effect. */
export const once = (handle) => (event) => event.detail > 1 || handle(event);

export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
