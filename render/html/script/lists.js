// The parts that the side panel is made of.

const FIRST_ITEMS = 12;
const MORE_ITEMS = 200;

const panelHeading = (...content) => element("h2", { tabindex: -1 }, content);

const note = (...content) => element("p", { class: "note" }, content);

/** `figures` heads the figures at the right of the section's list. */
const section = (className, title, figures, ...content) =>
  element(
    "section",
    { class: className },
    element("div", { class: "titles" }, element("h3", {}, title), text("muted", figures)),
    content,
  );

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

function nodeItem(address, node, figure, remarks, share) {
  const said = remarks.filter(Boolean).flatMap((remark, at) => (at ? [" · ", remark] : [remark]));
  const link = address.link(
    { id: node.id },
    { title: tooltip(node) },
    swatch(node),
    nameText(node.labelParts),
    text("figure", figure),
    said.length > 0 && text("remarks muted", said),
  );
  return element("li", {}, withBar(link, share));
}

/** A list that starts short, since a function may have thousands of callers. */
function growingList(items, draw) {
  const list = element("ul", { class: "links" });
  const more = button({ class: "more" }, null, () =>
    grow(MORE_ITEMS)[0].querySelector("a").focus(),
  );
  function grow(count) {
    const added = items.slice(list.children.length, list.children.length + count).map(draw);
    list.append(...added);
    const left = items.length - list.children.length;
    more.textContent = `Show ${Math.min(left, MORE_ITEMS)} more`;
    more.hidden = left === 0;
    return added;
  }
  grow(FIRST_ITEMS);
  return [list, more];
}

function shareHeading(scope) {
  if (scope.profile.isAbsolute) return "cost";
  return scope.isRelative ? "share of what is left" : "share of the run";
}
