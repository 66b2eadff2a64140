// How a node's name, colour and change look, wherever they stand.

const LONGEST_TAIL = 18;
const SHORTEST_TAIL = 4;

/** The node's colour in the picture. */
function swatch(node) {
  const made = element("span", { class: "swatch", "aria-hidden": "true" });
  made.style.background = node?.fill ?? "none";
  return made;
}

/** A label's name, the words after it that tell it from its namesakes, and any number for that. */
function labelParts(label) {
  const [, rest, number] = label.match(/^(.*?)( ?#\d+)?$/s);
  const start = rest.search(/(?<=\S) \((?:…|[^()]*\)(?: \[[^\]]*\])?$)/);
  return start < 0 ? [rest, "", number] : [rest.slice(0, start), rest.slice(start), number];
}

function headAndTail(name) {
  if (name.length < LONGEST_TAIL + SHORTEST_TAIL) return ["", name];
  const separator = name.slice(-LONGEST_TAIL, -SHORTEST_TAIL).search(/::|[./\\ ]/);
  const cut = name.length - LONGEST_TAIL + Math.max(separator, 0);
  const head = name.slice(0, /[\udc00-\udfff]/.test(name[cut]) ? cut - 1 : cut);
  return [head, name.slice(head.length)];
}

/**
 * A name that is cut in the middle if it does not fit, since names often differ only at the end.
 */
function nameText(label) {
  const [name, words, number] = labelParts(label);
  const [head, tail] = headAndTail(name);
  return text(
    "name",
    head ? text("head", head) : null,
    text("tail", tail),
    words ? text(number ? "words spare" : "words", words) : null,
    number && text("ordinal", number),
  );
}

/** For very little room: the name without its scope. */
function leafText(label) {
  const [name, words, number] = labelParts(label);
  const leaf = name.replace(/^[^ (]*(?:\(\*?\w+\))?(?:::|\.)(?=[^\s.:]{3})/, "");
  return text("name", text("tail", leaf, number ?? words));
}

const tooltip = (node) => joined("\n", node.name, node.context, node.position);

const sideTag = (node) => node.side && text("tag", node.side);

const exactCost = (profile, figure) =>
  figure.known ? `${figure.exact} ${profile.isCount ? profile.metric : profile.unit}` : null;

/**
 * Noise is in parentheses, as in the text table. Any other change has an arrow, so that it can be
 * read without colour.
 */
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

/** Whether this is a comparison in which all the node's changes are within noise. */
const isNoise = (profile, node) => profile.isComparison && mainChange(node).verdict === "noise";
