// A node's source lines with their costs.

const HOT_LINES = 3;

const placeOf = ({ file, number }) =>
  number ? `${baseName(file.path) ?? "line "}${file.path ? ":" : ""}${number}` : "no line";

/** How much a line deserves attention: its cost, or in a comparison how much that changed. */
function heatOf({ self, stack }) {
  const heat = ({ now, base }) =>
    base?.known ? Math.abs(now.rounded - base.rounded) : now.rounded;
  return Math.max(heat(self), heat(stack));
}

/** A line's cost as two parts of a cell: before and after, or the amount and its share. */
const costTexts = ({ now, base }) =>
  base
    ? [text("muted", `${base.readable} → `), now.readable]
    : [text("muted", amountBesideShare(now)), text("percent", now.percent)];

function hotLinesSection({ scope, address }, node) {
  const lines = linesOf(scope, node).filter((line) => line.number && heatOf(line) > 0);
  const item = (line) => {
    const cost = line.stack.now.known ? line.stack : line.self;
    const source = line.file.text?.[line.number]?.trim();
    const link = address.link(
      { list: "lines", large: null },
      { class: "line-link" },
      text("cut", placeOf(line), source && element("code", {}, source)),
      text("figure", costTexts(cost)),
    );
    return element("li", {}, link);
  };
  const hottest = lines.sort((a, b) => heatOf(b) - heatOf(a)).slice(0, HOT_LINES);
  const list = element("ul", { class: "links" }, hottest.map(item));
  const { isComparison } = scope.profile;
  const title = isComparison ? "Lines that changed most" : "Costliest lines";
  const figures = !isComparison && shareHeading(scope);
  return lines.length > 0 && section("hot-lines", title, figures, list);
}

class Lines {
  constructor(address) {
    this.address = address;
    this.element = byId("lines");
  }

  costCell({ now, base }, whole) {
    if (!(now.rounded > 0 || base?.rounded > 0)) return element("td", {}, !now.known && UNKNOWN);
    return withBar(element("td", {}, costTexts({ now, base })), shareOf(now, whole));
  }

  row(className, costs, number, ...content) {
    const whole = this.node.stack.known ? this.node.stack : this.node.self;
    const cells = costs.slice(0, this.profile.hasStack ? 2 : 1);
    return element(
      "tr",
      { class: className },
      cells.map((cost) => (cost ? this.costCell(cost, whole) : element("td", {}))),
      element("td", { class: "number muted" }, number),
      element("td", { class: "source" }, content),
    );
  }

  callRow({ callee, cost }) {
    const link = this.address.link({ id: callee.id }, { title: tooltip(callee) }, callee.label);
    return this.row("call", [null, cost], null, "↳ ", link);
  }

  /** The rows of one file: its costed lines, and the text around them that the page has. */
  fileRows(file, lines) {
    const costed = new Map(lines.map((line) => [line.number, line]));
    const { margin } = this.profile.lines;
    const around = (number) =>
      Array.from({ length: 2 * margin + 1 }, (_, at) => number - margin + at);
    const isShown = (number) => costed.has(number) || file.text?.[number] !== undefined;
    const numbers = [...new Set([...costed.keys()].flatMap(around))].filter(isShown);
    return numbers
      .sort((a, b) => a - b)
      .flatMap((number, at) => {
        const line = costed.get(number);
        const isAfterGap = file.text && at > 0 && numbers[at - 1] !== number - 1;
        const className = joined(" ", "line", isAfterGap && "gap", line === this.hottest && "hot");
        const source = element("code", {}, file.text?.[number]);
        return [
          this.row(className, [line?.self, line?.stack], number, source),
          ...(line?.calls ?? []).map((call) => this.callRow(call)),
        ];
      });
  }

  table(lines) {
    const known = lines.filter(({ number }) => number);
    const files = [...new Set(known.map(({ file }) => file))];
    const titles = ["Self", this.profile.hasStack && "Stack", "Line", "Source"].filter(Boolean);
    const heading = (title) => element("th", { scope: "col" }, title);
    const group = (title, rows) =>
      element("tbody", {}, element("tr", {}, element("th", { colspan: 4 }, title)), rows);
    const ofFile = (file) => known.filter((line) => line.file === file);
    const rest = lines.filter(({ number }) => !number);
    const restRow = (line) => [
      this.row("line", [line.self, line.stack], UNKNOWN),
      line.calls.map((call) => this.callRow(call)),
    ];
    return element(
      "table",
      {},
      element("thead", {}, element("tr", {}, titles.map(heading))),
      files.map((file) => group(file.path ?? "Unknown file", this.fileRows(file, ofFile(file)))),
      rest.length > 0 && group("At no known line", rest.map(restRow)),
    );
  }

  notes({ scope }, lines) {
    const { hasSourcePath, tooSmall } = this.profile.lines;
    const lacksText = lines.some(({ file, number }) => number && !file.text);
    const least = tooSmall && readCost(this.profile, this.profile.scale, tooSmall).readable;
    const advice = hasSourcePath
      ? "Not all of its source was found under -source-path."
      : "The page holds no source text; -source-path DIR embeds it.";
    return [
      !lines.length && "The page has no lines for it.",
      !canCountLines(scope) && "The profile is too large to count lines again; use the command.",
      scope.base && "Lines are not tested for noise. In an edited function, before may be off.",
      least && `Lines of ${least} or less may be left out.`,
      lacksText && advice,
    ].filter(Boolean);
  }

  show(shown) {
    const node = shown.selected ?? shown.defaultNode;
    if (node === this.node && shown.scope === this.scope) return;
    const hadFocus = this.element.contains(document.activeElement);
    Object.assign(this, { node, scope: shown.scope, profile: shown.scope.profile });
    const lines = node ? linesOf(shown.scope, node) : [];
    const numbered = lines.filter((line) => line.number && heatOf(line) > 0);
    [this.hottest] = numbered.sort((a, b) => heatOf(b) - heatOf(a));
    const said = note(text("strong", node?.label), " ", this.notes(shown, lines).join(" "));
    fill(this.element, said, lines.length > 0 && this.table(lines));
    this.element.scrollTop = 0;
    const row = this.element.querySelector(".hot")?.getBoundingClientRect();
    const frame = this.element.getBoundingClientRect();
    if (row?.bottom > frame.bottom) this.element.scrollTop = row.top - frame.top - frame.height / 2;
    if (hadFocus) this.element.focus({ preventScroll: true });
  }
}
