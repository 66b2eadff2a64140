// The table's columns. Each has a title, a CSS width, a rising order and a way to fill its cell.

const collator = new Intl.Collator("en", { numeric: true });

/** In digits' widths, with room for the padding and the arrow. */
const headingWidth = (title) => Math.min(title.length, 24) + 4;

function textColumn(title, width, read) {
  return {
    title,
    width,
    // Rows without a value come last.
    compare: (a, b) => !read(a) - !read(b) || collator.compare(read(a) ?? "", read(b) ?? ""),
    cell: (node) => element("div", { class: "muted", title: read(node) }, text("cut", read(node))),
  };
}

function nameColumn(profile) {
  const title = profile.noun[0].toUpperCase() + profile.noun.slice(1);
  return {
    ...textColumn(title, "minmax(min(14rem, 45vw), 3fr)", (node) => node.label),
    cell: (node) =>
      element("div", { title: node.label }, swatch(node), text("cut", node.label), sideTag(node)),
  };
}

const sideTag = (node) => node.side && text("tag", node.side);

/** Sorts from the largest down at first. */
function figureColumn(title, key, width, cell) {
  const compare = (a, b) => Figure.compare(a[key], b[key]);
  return {
    title,
    key,
    width: `${Math.max(width, headingWidth(title))}ch`,
    isNumeric: true,
    compare,
    cell: (node) => cell(node[key]),
  };
}

const exactCost = (profile, figure) => (figure.known ? `${figure.exact} ${profile.unit}` : null);

/** Room for the longest of the texts, in digits' widths. */
function widthFor(profile, read, extra) {
  const longest = profile.nodes.reduce((most, node) => Math.max(most, read(node).length), 0);
  return longest + extra;
}

function costColumn(profile, title, key) {
  const width = widthFor(profile, (node) => node[key].readable, profile.total.percent.length + 4);
  return figureColumn(title, key, width, (figure) => {
    const amount = figure.known && text("muted", figure.readable);
    const parts = [amount, text("percent", figure.percent)];
    const cell = element("div", { title: exactCost(profile, figure) }, parts);
    return withBar(cell, shareOf(figure, profile.total));
  });
}

function amountColumn(profile, title, key, describe = (figure) => exactCost(profile, figure)) {
  const width = widthFor(profile, (node) => node[key].readable, 3);
  return figureColumn(title, key, width, (figure) =>
    element("div", { title: describe(figure) }, figure.readable),
  );
}

/** Significant changes have an arrow, so that they stand out without colour too. */
function changeText(change) {
  if (!change.significant) {
    const title = change.percent ? "Within noise" : null;
    return element("span", { class: "muted", title }, change.text);
  }
  return change.percent > 0 ? text("grew", `▲ ${change.text}`) : text("shrank", `▼ ${change.text}`);
}

function changeColumn(title, key) {
  return {
    ...figureColumn(title, key, 14, (change) => element("div", {}, changeText(change))),
    compare: (a, b) => Change.compare(a[key], b[key]),
  };
}

function figureColumns(profile) {
  if (!profile.total.known) return [];
  const { hasStack, hasGc, hasCalls } = profile;
  const calls = hasCalls && amountColumn(profile, "Calls", "calls", () => null);
  if (!profile.baseTotal.known) {
    return [
      costColumn(profile, "Self", "self"),
      hasStack && costColumn(profile, "Stack", "stack"),
      hasGc && costColumn(profile, "GC", "gc"),
      calls,
    ];
  }
  return [
    changeColumn("Self change", "selfChange"),
    amountColumn(profile, "Self before", "baseSelf"),
    amountColumn(profile, "Self after", "self"),
    hasStack && changeColumn("Stack change", "stackChange"),
    hasStack && amountColumn(profile, "Stack before", "baseStack"),
    hasStack && amountColumn(profile, "Stack after", "stack"),
    calls,
  ];
}

function tableColumns(profile) {
  const ifUsed = (title, width, read) => profile.nodes.some(read) && textColumn(title, width, read);
  return [
    nameColumn(profile),
    ...figureColumns(profile),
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
