// The side panel's lists of a node's callers and callees.

// Each kind of edge has its own list, so that only a call is described as one.
const EDGE_HEADINGS = {
  call: { incoming: "Callers", outgoing: "Callees" },
  inline: { incoming: "Inlined into", outgoing: "Inlined here" },
  contains: { incoming: "Contained in", outgoing: "Contains" },
};

function edgeCost(profile, { weight, baseWeight }) {
  if (!weight.known) return null;
  const amount = element(
    "span",
    { class: "muted", title: exactCost(profile, weight) },
    profile.isComparison ? `${baseWeight.readable} → ` : amountBesideShare(weight),
  );
  return [amount, profile.isComparison ? weight.readable : text("percent", weight.percent)];
}

function callCount(profile, { kind, calls }) {
  if (kind !== "call" || !calls.known || plural(profile.callNoun) === profile.metric) return null;
  return `${calls.exact} ${calls.digits === "1" ? profile.callNoun : plural(profile.callNoun)}`;
}

/** A scope's samples may have taken only one of the two ways, and the page cannot tell which. */
function hiddenPathRemark({ profile, isNarrowed }, { direct }) {
  const words = `via hidden ${plural(profile.noun)}`;
  return direct ? `also ${words}${isNarrowed ? " in the whole run" : ""}` : words;
}

function neighbourItem({ scope, address }, node, edge) {
  const { profile } = scope;
  const { other, weight } = edge;
  const [which, ownCost] = profile.hasStack ? ["stack", other.stack] : ["self", other.self];
  // Edges are not tested for noise. An edge's cost is part of its callee's, so use that verdict.
  const isQuiet = isNoise(profile, edge.to);
  const remarks = [
    other === node && "itself",
    callCount(profile, edge),
    edge.elided && hiddenPathRemark(scope, edge),
    !weight.known && ownCost.known && `its own ${which} cost is ${ownCost.percent}`,
    isQuiet && "within noise",
    profile.isComparison && !isQuiet && text("", "in all ", changeText(mainChange(other))),
  ];
  const share = isQuiet ? 0 : shareOf(weight, node.stack.known ? node.stack : scope.total);
  const item = nodeItem(address, other, edgeCost(profile, edge), remarks, share);
  item.classList.toggle("quiet", isQuiet);
  return item;
}

function overlapNote({ profile }, node, edges) {
  const sum = edges.reduce((total, { weight }) => total + Math.max(weight.rounded, 0), 0);
  const mayRecur = node.recursive || profile.command.group;
  if (!mayRecur || !node.stack.known || sum <= node.stack.rounded * (1 + 1e-9)) return null;
  return note(
    `These add up to more than its stack cost: it is entered again while it runs, so the same ` +
      "cost can pass along several of them.",
  );
}

function hiddenNote({ profile }, count, side) {
  const which = side === "incoming" ? "lead to it" : "follow it";
  return note(
    `${capitalized(plural(profile.noun))} that ${which} directly, but are left out of the page: `,
    withCommas(count),
  );
}

/** `side` is "incoming" or "outgoing". */
function neighbourSections(shown, node, side) {
  const { scope } = shown;
  const { profile } = scope;
  const edges = scope.edgesOf(node, side);
  const hidden = node.hidden?.[side];
  const figures = joined(
    ", ",
    profile.isCount && profile.metric,
    profile.isComparison ? "before → after" : shareHeading(scope),
  );
  const sections = Object.entries(EDGE_HEADINGS).flatMap(([kind, headings]) => {
    const listed = edges.filter((edge) => edge.kind === kind);
    if (!listed.length && (edges.length || kind !== profile.usualKind)) return [];
    const heading = headings[side];
    const title = profile.edgesArePossible ? `Possible ${heading.toLowerCase()}` : heading;
    const count = withCommas(listed.length) + (hidden ? " shown" : "");
    return section(
      side,
      [title, " ", text("muted", count)],
      listed.some(({ weight }) => weight.known) && figures,
      growingList(listed, (edge) => neighbourItem(shown, node, edge)),
    );
  });
  const isPossible = profile.edgesArePossible && side === "incoming" && edges.length > 0;
  const notes = [
    isPossible && note("The compiler found that these calls can happen, not that they did."),
    overlapNote(scope, node, edges),
    hidden && hiddenNote(scope, hidden, side),
  ];
  sections.at(-1).append(...notes.filter(Boolean));
  return sections;
}
