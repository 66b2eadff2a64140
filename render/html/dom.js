// Building elements. Strings only ever become text nodes, so no name can turn into markup.

const byId = (id) => document.getElementById(id);

/** Attributes and children that are null, undefined or false are left out. */
function element(tag, attributes, ...children) {
  const isPresent = (value) => value !== null && value !== undefined && value !== false;
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (isPresent(value)) made.setAttribute(name, value);
  }
  made.append(...children.flat().filter(isPresent));
  return made;
}

const text = (className, content) => element("span", { class: className }, content);

/** The node's colour in the picture. */
function swatch(node) {
  const made = element("span", { class: "swatch", "aria-hidden": "true" });
  made.style.background = node.fill;
  return made;
}

/** Draws a bar behind an element's content; `share` runs from 0 to 1. */
function withBar(made, share) {
  made.classList.add("bar");
  made.style.setProperty("--share", `${(100 * Math.min(share, 1)).toFixed(1)}%`);
  return made;
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;
