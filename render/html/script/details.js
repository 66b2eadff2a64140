// The side panel for one node.

function comparisonTable(profile, node) {
  const costs = [["Self", node.baseSelf, node.self, node.selfChange]];
  if (profile.hasStack) costs.push(["Stack", node.baseStack, node.stack, node.stackChange]);
  const amount = (figure) =>
    element("span", { title: exactCost(profile, figure) }, figure.readable);
  const verdict = (change) => [
    changeText(change),
    change.percent !== 0 && !change.significant && text("tag", change.verdict),
    change.interval && text("interval muted", change.interval),
  ];
  return figureTable(
    ["Before", "After", "Change"],
    costs.map(([title, base, now, change]) => [title, amount(base), amount(now), verdict(change)]),
  );
}

function costTable(profile, node) {
  const costs = [["Self", node.self]];
  if (profile.hasStack) costs.push(["Stack", node.stack]);
  if (profile.hasGc) costs.push(["GC", node.gc]);
  // An amount without a unit prefix is not rounded, so there is no need to show it twice.
  const isRounded = !profile.isAbsolute && !profile.total.readable.startsWith(profile.total.exact);
  return figureTable(
    [profile.isAbsolute ? "Cost" : "Share", isRounded && "Cost", exactUnit(profile)].filter(
      Boolean,
    ),
    costs.map(([title, cost]) =>
      [
        title,
        text("strong", cost.percent),
        isRounded && cost.readable,
        exactAmount(profile, cost),
      ].filter(Boolean),
    ),
  );
}

function nodeDetails(shown, node) {
  const { scope } = shown;
  const { profile } = scope;
  const tags = [
    profile.causes.includes(node) && "a cause of the change",
    node.side,
    node.recursive && "recursive",
    node.library && "library",
  ].filter(Boolean);
  const attributes = factList(profile.attributes.map((key, at) => [key, node.attributes[at]]));
  const source = node.link && element("a", { href: node.link }, node.position ?? "Open");
  const table = profile.isComparison ? comparisonTable : costTable;
  return [
    panelHeading(swatch(node), text("", node.label)),
    tags.length > 0 && element("p", { class: "tags" }, ...tags.map((tag) => text("tag", tag))),
    !scope.has(node) && note("None of the samples that are left holds it."),
    profile.total.known && table(profile, node),
    factList([
      [capitalized(plural(profile.callNoun)), node.calls.known && node.calls.exact],
      ["Full name", !node.label.includes(node.name) && text("full-name", node.name)],
      ["File", source || node.position],
      ["Module", node.module],
    ]),
    scope.has(node) && ["incoming", "outgoing"].map((side) => neighbourSections(shown, node, side)),
    hotLinesSection(shown, node),
    attributes && section("attributes", "Attributes", null, attributes),
  ];
}
