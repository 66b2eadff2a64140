// How a node's name, colour and change look, wherever they stand.

const LONGEST_TAIL = 18;
const SHORTEST_TAIL = 4;

/** The node's colour, as a picture has it. */
function swatch(node) {
  const made = element("span", { class: "swatch", "aria-hidden": "true" });
  made.style.background = node ? nodeShade(node) : "none";
  return made;
}

function headAndTail(name) {
  if (name.length < LONGEST_TAIL + SHORTEST_TAIL) return ["", name];
  const separator = name.slice(-LONGEST_TAIL, -SHORTEST_TAIL).search(/::|[./\\ ]/);
  const cut = name.length - LONGEST_TAIL + Math.max(separator, 0);
  const head = name.slice(0, /[\udc00-\udfff]/.test(name[cut]) ? cut - 1 : cut);
  return [head, name.slice(head.length)];
}

/** A name that loses its start if it does not fit, since the innermost scopes identify it. */
function nameText({ name, qualifier, number }) {
  const [head, tail] = headAndTail(name);
  return text(
    "name",
    head ? text("head", element("bdi", { dir: "ltr" }, head)) : null,
    text("tail", tail),
    qualifier && text(number ? "words spare" : "words", qualifier),
    number && text("ordinal", number),
  );
}

/** For very little room: the name without its scope. */
function leafText({ name, qualifier, number }) {
  const leaf = name.replace(/^[^ (]*(?:\(\*?\w+\))?(?:::|\.)(?=[^\s.:]{3})/, "");
  return text("name", text("tail", leaf, number ?? qualifier));
}

const tooltip = (node) => joined("\n", node.name, node.context, node.position);

const sideTag = (node) => node.side && text("tag", node.side);

const exactUnit = (profile) => (profile.isCount ? profile.metric : profile.exactUnit);

/** A cost with all its digits, in the unit that `exactUnit` names. */
function exactAmount(profile, figure) {
  if (!figure.known || !profile.exactShift) return figure.exact;
  const mark = figure.exact.startsWith("~") ? "~" : "";
  return mark + withCommas(timesPowerOfTen(figure.digits, profile.exactShift));
}

const exactCost = (profile, figure) =>
  figure.known ? `${exactAmount(profile, figure)} ${exactUnit(profile)}` : null;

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
