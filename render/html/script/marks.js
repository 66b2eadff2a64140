// How a node's name, colour and change look, wherever they stand.

const LONGEST_TAIL = 18;
const SHORTEST_TAIL = 8;

/** The node's colour in the picture. */
function swatch(node) {
  const made = element("span", { class: "swatch", "aria-hidden": "true" });
  made.style.background = node?.fill ?? "none";
  return made;
}

/** A name that loses its middle when room is short, since its end tells it from the others. */
function nameText(label) {
  if (label.length <= LONGEST_TAIL) return text("name", text("tail", label));
  const separator = label.slice(-LONGEST_TAIL, -SHORTEST_TAIL).search(/::|[./\\ ]/);
  const cut = label.length - LONGEST_TAIL + Math.max(separator, 0);
  const head = label.slice(0, /[\udc00-\udfff]/.test(label[cut]) ? cut - 1 : cut);
  return text("name", text("head", head), text("tail", label.slice(head.length)));
}

/** For very little room: the name without its scope. */
const leafText = (label) =>
  text("name", text("tail", label.replace(/^[^ (]*(?:\(\*?\w+\))?(?:::|\.)(?=[^\s.:]{3})/, "")));

const tooltip = (node) => joined("\n", node.name, node.context, node.position);

const sideTag = (node) => node.side && text("tag", node.side);

const exactCost = (profile, figure) =>
  figure.known ? `${figure.exact} ${profile.isCount ? profile.metric : profile.unit}` : null;

/** As in the text table, noise is in parentheses. An arrow shows the rest without colour too. */
function changeText(change) {
  if (change.verdict === "untested") {
    return element("span", { class: "untested", title: "Not tested for noise" }, `${change.text}?`);
  }
  if (change.significant) {
    const [className, arrow] = change.percent > 0 ? ["grew", "▲"] : ["shrank", "▼"];
    return element("span", { class: className, title: change.interval }, `${arrow} ${change.text}`);
  }
  if (!change.percent) return text("noise", change.text);
  const title = joined(": ", "Within noise", change.interval);
  return element("span", { class: "noise", title }, `(${change.text})`);
}

/** In a comparison: nothing about the node is more than noise. */
const isNoise = (profile, node) => profile.isComparison && leadingChange(node).verdict === "noise";
