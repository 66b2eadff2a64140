// The table's columns. Each has a title, a CSS width, a rising order and a way to fill its cell.

const collator = new Intl.Collator("en", { numeric: true });

const NAME_WIDTH = "minmax(min(24rem, 53vw), 3fr)";

/** A heading's width in digits, with room for the padding and the sort arrow. */
const headingWidth = (title) => Math.min(title.length, 24) + 4;

function textColumn(title, width, read) {
  return {
    title,
    width,
    isNumeric: false,
    // Rows without a value come last.
    compare: (a, b) => !read(a) - !read(b) || collator.compare(read(a) ?? "", read(b) ?? ""),
    cell: (node) => element("div", { class: "muted", title: read(node) }, text("cut", read(node))),
  };
}

function nameColumn(profile) {
  return {
    ...textColumn(capitalized(profile.noun), NAME_WIDTH, (node) => node.label),
    cell: (node) =>
      element(
        "div",
        { title: tooltip(node) },
        swatch(node),
        nameText(node.labelParts),
        sideTag(node),
      ),
  };
}

/** `key` is the member of a row that has the figure. */
function figureColumn(title, key, width, cell) {
  return {
    title,
    key,
    width: `${Math.max(width, headingWidth(title))}ch`,
    isNumeric: true,
    compare: (a, b) => Figure.compare(a[key], b[key]),
    cell: (row) => cell(row[key]),
  };
}

/** The width in digits of a figure's longest text, with some slack after a focus. */
function widthOf({ profile, isNarrowed }, key) {
  const longer = (most, node) => Math.max(most, node.whole[key].readable.length);
  return profile.nodes.reduce(longer, 1) + (isNarrowed ? 2 : 0);
}

function costColumn(scope, title, key, width = widthOf(scope, key)) {
  return figureColumn(title, key, width + scope.total.percent.length + 5, (figure) => {
    const amount = figure.known && text("muted", amountBesideShare(figure));
    const parts = [amount, text("percent", figure.percent)];
    const cell = element("div", { title: exactCost(scope.profile, figure) }, parts);
    return withBar(cell, shareOf(figure, scope.total));
  });
}

function amountColumn(scope, title, key, width = widthOf(scope, key)) {
  return figureColumn(title, key, width + 3, (figure) =>
    element("div", { title: key !== "calls" && exactCost(scope.profile, figure) }, figure.readable),
  );
}

function changeColumn(title, key) {
  return {
    ...figureColumn(title, key, 14, (change) => element("div", {}, changeText(change))),
    compare: (a, b) => Change.compare(a[key], b[key]),
  };
}

function figureColumns(scope) {
  const { hasStack, hasGc, hasCalls, isComparison, total } = scope.profile;
  if (!total.known) return [];
  const calls = hasCalls && !scope.isNarrowed && amountColumn(scope, "Calls", "calls");
  if (!isComparison) {
    return [
      costColumn(scope, "Self", "self"),
      hasStack && costColumn(scope, "Stack", "stack"),
      hasGc && costColumn(scope, "GC", "gc"),
      calls,
    ];
  }
  return [
    hasStack && changeColumn("Stack change", "stackChange"),
    changeColumn("Self change", "selfChange"),
    hasStack && amountColumn(scope, "Stack before", "baseStack"),
    hasStack && amountColumn(scope, "Stack after", "stack"),
    amountColumn(scope, "Self before", "baseSelf"),
    amountColumn(scope, "Self after", "self"),
    calls,
  ];
}

function tableColumns(scope) {
  const { profile } = scope;
  const ifUsed = (title, width, read) => profile.nodes.some(read) && textColumn(title, width, read);
  return [
    nameColumn(profile),
    ...figureColumns(scope),
    ifUsed("File", "minmax(9rem, 1.5fr)", (node) => baseName(node.position)),
    ifUsed("Module", "minmax(8rem, 1fr)", (node) => baseName(node.module)),
    ...profile.attributes.map((key, index) =>
      ifUsed(
        key,
        `minmax(${Math.max(headingWidth(key), 12)}ch, 1fr)`,
        (node) => node.attributes[index],
      ),
    ),
  ].filter(Boolean);
}
