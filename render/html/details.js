// The side panel: one node with its neighbours, or an overview of the profile.

const FIRST_NEIGHBOURS = 12;
const MORE_NEIGHBOURS = 200;
const OVERVIEW_NODES = 8;

// Each kind of edge has its own list, so that only a call is described as one.
const EDGE_HEADINGS = {
  call: { incoming: "Callers", outgoing: "Callees" },
  inline: { incoming: "Inlined into", outgoing: "Inlined here" },
  contains: { incoming: "Contained in", outgoing: "Contains" },
};

const KEYS = [
  ["/", "Search"],
  ["↑ ↓ Enter", "Choose a row of the table"],
  ["t p d", "Go to table, picture, details"],
  ["+ − 0", "Zoom or fit; arrows pan"],
  ["[ ]", "Back and forward"],
  ["Esc", "Clear search, then selection"],
];

const panelHeading = (...content) => element("h2", { tabindex: -1 }, content);

/** Pairs without a value are left out. */
function factList(pairs) {
  const items = pairs
    .filter(([, value]) => value)
    .flatMap(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]);
  return items.length > 0 && element("dl", {}, items);
}

function figureTable(headings, rows) {
  const head = headings.map((heading) => element("th", { scope: "col" }, heading));
  const body = rows.map(([title, ...cells]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, title),
      cells.map((cell) => element("td", {}, cell)),
    ),
  );
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, element("td", {}), head)),
    element("tbody", {}, body),
  );
}

function costTable(profile, node) {
  const costs = [["Self", node.self, node.baseSelf, node.selfChange]];
  if (profile.hasStack) costs.push(["Stack", node.stack, node.baseStack, node.stackChange]);
  if (profile.baseTotal.known) {
    const amount = (figure) =>
      element("span", { title: exactCost(profile, figure) }, figure.readable);
    const verdict = (change) => [
      changeText(change),
      change.percent !== 0 && !change.significant && text("tag", "noise"),
    ];
    return figureTable(
      ["Before", "After", "Change"],
      costs.map(([title, now, base, change]) => [
        title,
        amount(base),
        amount(now),
        verdict(change),
      ]),
    );
  }
  if (profile.hasGc) costs.push(["GC", node.gc]);
  // Where no prefix applies, the readable amount is the exact one over again.
  const isRounded = !profile.total.readable.startsWith(profile.total.exact);
  return figureTable(
    ["Share", isRounded && "Cost", profile.unit].filter(Boolean),
    costs.map(([title, cost]) =>
      [title, text("strong", cost.percent), isRounded && cost.readable, cost.exact].filter(Boolean),
    ),
  );
}

function nodeLink(node, figure, remarks, share) {
  const said = remarks.filter(Boolean).join(" · ");
  const link = element(
    "a",
    { href: addressOf(node), title: [node.label, node.position].filter(Boolean).join("\n") },
    swatch(node),
    text("name cut", node.label),
    text("figure", figure),
    said && text("remarks muted", said),
  );
  return element("li", {}, withBar(link, share));
}

function edgeCost(profile, { weight, baseWeight }) {
  if (!profile.total.known) return null;
  if (!weight.known) return UNKNOWN;
  const amount = element(
    "span",
    { class: "muted", title: exactCost(profile, weight) },
    profile.baseTotal.known ? `${baseWeight.readable} → ` : weight.readable,
  );
  return [amount, profile.baseTotal.known ? weight.readable : text("percent", weight.percent)];
}

function neighbour(profile, node, edge) {
  const other = edge.from === node ? edge.to : edge.from;
  const { calls, weight } = edge;
  const ownCost = profile.hasStack ? ["stack", other.stack] : ["self", other.self];
  const remarks = [
    other === node && "itself",
    other.id !== other.label && !other.context && baseName(other.position ?? other.module),
    edge.kind === "call" && calls.known && `${calls.exact} call${calls.digits === "1" ? "" : "s"}`,
    edge.elided && `${edge.direct ? "also " : ""}via hidden ${plural(profile.noun)}`,
    !weight.known && ownCost[1].known && `its own ${ownCost[0]} cost is ${ownCost[1].percent}`,
  ];
  const whole = node.stack.known ? node.stack : profile.total;
  return nodeLink(other, edgeCost(profile, edge), remarks, shareOf(weight, whole));
}

/** A list that starts short, since a function may have thousands of callers. */
function growingList(items, draw) {
  const list = element("ul", { class: "links" });
  const more = element("button", { type: "button", class: "more" });
  const grow = (count) => {
    const added = items.slice(list.children.length, list.children.length + count).map(draw);
    list.append(...added);
    const left = items.length - list.children.length;
    more.textContent = `Show ${Math.min(left, MORE_NEIGHBOURS)} more`;
    more.hidden = left === 0;
    return added;
  };
  grow(FIRST_NEIGHBOURS);
  more.addEventListener("click", () => grow(MORE_NEIGHBOURS)[0].querySelector("a").focus());
  return [list, more];
}

/** `side` is "incoming" or "outgoing". */
function neighbourSections(profile, node, side) {
  const far = side === "incoming" ? "from" : "to";
  const edges = node[side].map((edge) => readEdge(profile, edge));
  edges.sort(
    (a, b) =>
      Figure.compare(b.weight, a.weight) ||
      Figure.compare(b[far].stack, a[far].stack) ||
      Figure.compare(b.calls, a.calls) ||
      Figure.compare(b[far].self, a[far].self),
  );
  return Object.entries(EDGE_HEADINGS).map(([kind, headings]) => {
    const listed = edges.filter((edge) => edge.kind === kind);
    if (!listed.length && (edges.length || kind !== profile.usualKind)) return null;
    return element(
      "section",
      { class: side },
      element("h3", {}, headings[side], " ", text("muted", withCommas(listed.length))),
      growingList(listed, (edge) => neighbour(profile, node, edge)),
    );
  });
}

function nodeDetails(profile, node, isDrawn) {
  const tags = [
    node.side,
    node.recursive && "recursive",
    node.library && "library",
    !isDrawn && "not in the picture",
  ].filter(Boolean);
  const attributes = factList(profile.attributes.map((key, at) => [key, node.attributes[at]]));
  const source = node.link && element("a", { href: node.link }, node.position ?? "Open");
  return [
    panelHeading(swatch(node), text("name", node.label)),
    tags.length > 0 && element("p", { class: "tags" }, ...tags.map((tag) => text("tag", tag))),
    profile.total.known && costTable(profile, node),
    factList([
      ["Calls", profile.hasCalls && node.calls.exact],
      ["File", source || node.position],
      ["Module", node.module],
    ]),
    ...neighbourSections(profile, node, "incoming"),
    ...neighbourSections(profile, node, "outgoing"),
    attributes && element("section", {}, element("h3", {}, "Attributes"), attributes),
  ];
}

function leadingNodes(profile) {
  const top = (isListed, compare) =>
    profile.nodes.filter(isListed).sort(compare).slice(0, OVERVIEW_NODES);
  if (!profile.baseTotal.known) {
    const hottest = top(
      (node) => node.self.rounded > 0,
      (a, b) => Figure.compare(b.self, a.self),
    );
    const link = (node) =>
      nodeLink(node, node.self.percent, [], shareOf(node.self, hottest[0].self));
    return [["Most self cost", hottest.map(link)]];
  }
  const changed = (key) =>
    top(
      (node) => node[key].significant,
      (a, b) => Change.compare(b[key], a[key]),
    ).map((node) => nodeLink(node, changeText(node[key]), [node.side], 0));
  return [
    ["Largest changes in self cost", changed("selfChange")],
    ["Largest changes in stack cost", changed("stackChange")],
  ];
}

function readingNotes(profile) {
  const isComparison = profile.baseTotal.known;
  const hasChange = (node) => node.selfChange.significant || node.stackChange.significant;
  const below = profile.usualKind === "call" ? "what it calls" : "what it contains";
  const figures = [
    profile.hasStack && `Self cost is a ${profile.noun}'s own; stack cost adds ${below}.`,
    isComparison ? "Changes are shares of the total before." : "Shares are of the whole run.",
    "~ marks an estimate, and - a figure that is not known.",
  ];
  return [
    isComparison && !profile.nodes.some(hasChange) && "Nothing changed significantly.",
    ...profile.notes,
    profile.total.known && figures.filter(Boolean).join(" "),
  ].filter(Boolean);
}

function overview(profile) {
  const section = (title, className, items) =>
    items.length > 0 &&
    element("section", {}, element("h3", {}, title), element("ul", { class: className }, items));
  const keys = (names) => names.split(" ").map((name) => element("kbd", {}, name));
  return [
    panelHeading("Overview"),
    factList([
      ["Format", profile.format],
      ["Metric", profile.metric],
      ["Total before", exactCost(profile, profile.baseTotal)],
      [profile.baseTotal.known ? "Total after" : "Total", exactCost(profile, profile.total)],
    ]),
    ...leadingNodes(profile).map(([title, links]) => section(title, "links", links)),
    section(
      "Reading the figures",
      "notes",
      readingNotes(profile).map((note) => element("li", {}, note)),
    ),
    element("h3", {}, "Keys"),
    factList(KEYS.map(([names, meaning]) => [keys(names), meaning])),
  ];
}
