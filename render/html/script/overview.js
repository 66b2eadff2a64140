// The side panel when nothing is selected, and the page's heading.

const OVERVIEW_NODES = 8;

const LIST_KEYS = [
  ["table", "t", "table"],
  ["flame", "f", "flame graph"],
  ["tree", "r", "tree"],
  ["lines", "l", "lines"],
];

/** The keys that do something on this page, each with its meaning. */
function usableKeys(profile, views) {
  const lists = LIST_KEYS.filter(([name]) => views.list[name]);
  return [
    ["/", "Search"],
    ["p n", "Picture, neighbours"],
    [lists.map((list) => list[1]).join(" "), capitalized(lists.map((list) => list[2]).join(", "))],
    ["d", "Details"],
    ["↑ ↓ Enter", views.list.flame ? "Choose a row or a frame" : "Choose a row"],
    ["+ − 0", "Zoom in, out, or to the whole"],
    profile.canFocus && ["o x", "Focus on or ignore the selection"],
    profile.times && ["s ← →", "Choose a span of time; Tab goes to its end"],
    ["[ ]", "Back and forward"],
    ["Esc", "Clear search, then selection"],
  ].filter(Boolean);
}

function totalsOf({ baseTotal, total, totalChange, hasOnlyShares }) {
  if (!baseTotal.known) return total.readable;
  if (hasOnlyShares) return "only shares are compared";
  return `${baseTotal.readable} → ${total.readable}, ${totalChange}`;
}

function summary(profile) {
  const { total, metric, nodes, noun, graphNodes } = profile;
  const cost = totalsOf(profile);
  const size = counted(graphNodes, noun);
  return joined(
    " · ",
    total.known && (metric === "seconds" ? cost : `${metric}: ${cost}`),
    nodes.length < graphNodes ? `${withCommas(nodes.length)} of ${size}` : size,
  );
}

const causeChange = ({ cause, whole }) => (cause.isStack ? whole.stackChange : whole.selfChange);

/** What a comparison found, in a line. */
function headline(profile, address) {
  const cause = profile.verdict ? undefined : profile.causes[0];
  const link = (node) => address.link({ id: node.id }, {}, nameText(node.labelParts));
  const user = cause?.library && profile.nodes[cause.cause.path[0]];
  return [
    profile.overallChange && text("", profile.overallChange),
    cause && [text("", "Where it arose:"), link(cause), changeText(causeChange(cause))],
    user && [text("", "in"), link(user)],
    profile.verdict && text("", profile.verdict),
  ];
}

function causeItem({ scope, address }, node) {
  const path = node.cause.path.map((index) => scope.profile.nodes[index].label).join(" › ");
  const change = causeChange(node);
  const remarks = [node.cause.isStack ? "stack" : "self", change.interval, path && `in ${path}`];
  return nodeItem(address, node, changeText(change), remarks, 0);
}

/** The overview's lists of top nodes, each as [title, heading for the figures, items]. */
function topLists(shown) {
  const { scope, address } = shown;
  const top = (isListed, compare) =>
    scope.nodes.filter(isListed).sort(compare).slice(0, OVERVIEW_NODES);
  if (!scope.profile.isComparison) {
    const hottest = top(
      (node) => node.self.rounded > 0,
      (a, b) => Figure.compare(b.self, a.self),
    );
    const item = (node) =>
      nodeItem(address, node, node.self.percent, [], shareOf(node.self, hottest[0].self));
    return [["Most self cost", shareHeading(scope), hottest.map(item)]];
  }
  const changed = (key) =>
    top(
      (node) => node.whole[key].significant && node[key].verdict !== "noise",
      (a, b) => Change.compare(b[key], a[key]),
    ).map((node) => nodeItem(address, node, changeText(node[key]), [node.side], 0));
  const causes = scope.isNarrowed ? [] : scope.profile.causes;
  return [
    ["Where the change arose", null, causes.map((node) => causeItem(shown, node))],
    ["Largest changes in self cost", null, changed("selfChange")],
    ["Largest changes in stack cost", null, changed("stackChange")],
  ];
}

function mergingNote({ profile, contexts }) {
  let merged = 0;
  for (let at = 0; at < contexts.count; at++) {
    if (contexts.node[at] === MERGED) merged += contexts.costs.self[at];
  }
  const share = fixed((100 * merged) / (Number(profile.scale.total) || 1), profile.precision);
  return (
    `The page keeps ${withCommas(contexts.count)} of ${withCommas(contexts.countBeforeMerging)} ` +
    `calling contexts. Those merged hold ${share}% of the cost, so the flame graph, the tree ` +
    "and the figures after a focus are estimates."
  );
}

function readingNotes(scope) {
  const { profile, contexts } = scope;
  const below = profile.usualKind === "call" ? "what it calls" : "what it contains";
  const figures = joined(
    " ",
    profile.hasStack && `Self cost is a ${profile.noun}'s own; stack cost adds ${below}.`,
    profile.isComparison && "Changes are shares of the total before, in parentheses if noise.",
    "~ marks an estimate, and - a figure that is not known.",
  );
  return [
    ...profile.notes,
    contexts?.countBeforeMerging && mergingNote(scope),
    profile.total.known && figures,
  ].filter(Boolean);
}

function overview(shown, views) {
  const { profile } = shown.scope;
  const list = (className, title, figures, items) =>
    items.length > 0 && section("", title, figures, element("ul", { class: className }, items));
  const keys = (names) => names.split(" ").map((name) => element("kbd", {}, name));
  const keyFacts = usableKeys(profile, views).map(([names, meaning]) => [keys(names), meaning]);
  const notes = readingNotes(shown.scope).map((sentence) => element("li", {}, sentence));
  return [
    panelHeading("Overview"),
    factList([
      ["Format", profile.format],
      ["Metric", profile.metric],
      ["Total before", profile.baseTotalText],
      [profile.isComparison ? "Total after" : "Total", profile.totalText],
    ]),
    topLists(shown).map((parts) => list("links", ...parts)),
    list("notes", "Reading the figures", null, notes),
    section("", "Keys", null, factList(keyFacts)),
  ];
}
