// Building elements. Strings only ever become text nodes, so no name can turn into markup.

const byId = (id) => document.getElementById(id);

const isPresent = (value) => value !== null && value !== undefined && value !== false;

/** Children that are null, undefined or false are left out. */
function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Number.POSITIVE_INFINITY).filter(isPresent));
  return parent;
}

function withAttributes(made, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (isPresent(value)) made.setAttribute(name, value);
  }
  return made;
}

const element = (tag, attributes, ...children) =>
  fill(withAttributes(document.createElement(tag), attributes), children);

const shape = (tag, attributes) =>
  withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);

const text = (className, ...content) => element("span", { class: className }, content);

function button(attributes, content, onClick) {
  const made = element("button", { type: "button", ...attributes }, content);
  made.addEventListener("click", onClick);
  return made;
}

/** Draws a bar behind an element's content; `share` runs from 0 to 1. */
function withBar(made, share) {
  made.classList.add("bar");
  made.style.setProperty("--share", `${(100 * Math.min(share, 1)).toFixed(1)}%`);
  return made;
}

function withBox(made, { left, top, width, height }) {
  made.style.cssText += `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
  return made;
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

/** Runs the action that a table of keys has for the event, if any. */
function pressKey(event, actions) {
  if (!Object.hasOwn(actions, event.key) || hasModifier(event) || event.isComposing) return;
  event.preventDefault();
  actions[event.key]();
}
