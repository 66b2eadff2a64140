// The graph of one node among its callers and callees, under a path to it from an entry.

const BOX_HEIGHT = 42;
const TALL_BOX_HEIGHT = 50;
const LABEL_HEIGHT = 32;
const BOX_GAP = 6;
const WIDEST_BOX = 340;
const NARROW_BOX = 170;
const NARROWEST_SIDEWAYS = 600;
const FIRST_STEPS = 2;
const LAST_STEPS = 3;

/** Boxes and the points where edges meet them: in three columns, or in a narrow pane three rows. */
class Fan {
  constructor(width, height) {
    Object.assign(this, { width, height, isSideways: width >= NARROWEST_SIDEWAYS });
    const rows = Math.floor((height + BOX_GAP) / (BOX_HEIGHT + BOX_GAP));
    this.capacity = this.isSideways ? Math.max(rows, 2) : Math.max(Math.floor(width / 112), 2);
  }

  /** `rank` is 0 for callers, 1 for the middle and 2 for callees. */
  box(rank, at, count) {
    if (this.isSideways) {
      const width = Math.min((this.width - 2 * 110) / 3, WIDEST_BOX);
      const gap = Math.min((this.width - 3 * width) / 2, 220);
      const left = (this.width - width) / 2 + (rank - 1) * (width + gap);
      const top = (this.height + BOX_GAP) / 2 + (at - count / 2) * (BOX_HEIGHT + BOX_GAP);
      return { left, top, width, height: BOX_HEIGHT };
    }
    const width = Math.min((this.width + BOX_GAP) / count - BOX_GAP, WIDEST_BOX);
    const left = (this.width + BOX_GAP) / 2 + (at - count / 2) * (width + BOX_GAP);
    const height = TALL_BOX_HEIGHT;
    return { left, top: (rank * (this.height - height)) / 2, width, height };
  }

  /** The curve from one box to another, and where its label goes, beside the outer box. */
  edge(from, to, isIncoming) {
    if (this.isSideways) {
      const [x1, y1] = [from.left + from.width, from.top + BOX_HEIGHT / 2];
      const [x2, y2] = [to.left - 8, to.top + BOX_HEIGHT / 2];
      const [a, b] = isIncoming ? [x1 + 45, x2] : [x1, x2 - 45];
      const bend = (a + b) / 2;
      return {
        path: `M${x1} ${y1}H${a}C${bend} ${y1} ${bend} ${y2} ${b} ${y2}H${x2}`,
        head: `M${x2} ${y2 - 5}l8 5l-8 5z`,
        label: isIncoming ? { x: x1 + 5, y: y1 - 6 } : { x: x2 - 2, y: y2 - 6, anchor: "end" },
        lineHeight: 21,
      };
    }
    const [x1, y1] = [from.left + from.width / 2, from.top + from.height];
    const [x2, y2] = [to.left + to.width / 2, to.top - 8];
    // The line runs straight past its label, and bends only after that.
    const straight = Math.min(LABEL_HEIGHT, (y2 - y1) * 0.8);
    const [a, b] = isIncoming ? [y1 + straight, y2] : [y1, y2 - straight];
    const bend = (a + b) / 2;
    return {
      path: `M${x1} ${y1}V${a}C${x1} ${bend} ${x2} ${bend} ${x2} ${b}V${y2}`,
      head: `M${x2 - 5} ${y2}l5 8l5 -8z`,
      label: isIncoming ? { x: x1 + 7, y: y1 + 13 } : { x: x2 + 8, y: y2 + 3 },
      lineHeight: isIncoming ? 13 : -13,
    };
  }
}

function boxFigures(profile, node, isNarrow) {
  if (profile.isComparison) return changeText(mainChange(node));
  if (!profile.total.known) return baseName(node.position);
  const stack = profile.hasStack && `stack ${node.stack.percent}`;
  if (isNarrow && stack) return stack;
  return joined(" · ", stack, `self ${node.self.percent}`);
}

/** The lines of an edge's label, from the top. */
function edgeLabel(profile, { weight, baseWeight, calls }) {
  if (!weight.known) return calls.known ? [`${calls.exact}×`] : [];
  return profile.isComparison ? [`${baseWeight.readable} →`, weight.readable] : [weight.percent];
}

function pathCaption({ profile }, frame) {
  if (!frame) return profile.edgesArePossible ? "A possible route" : "A likely route";
  const what = profile.usualKind === "call" ? "Heaviest stack" : "Heaviest place";
  return `${what}, ${profile.isComparison ? frame.figure.readable : frame.figure.percent}`;
}

class Neighbours {
  constructor(address) {
    this.address = address;
    this.element = byId("neighbours");
    this.fan = byId("fan");
    new ResizeObserver(() => this.fan.clientWidth && this.drawFan()).observe(this.fan);
  }

  /** Without a selection it is the graph of `shown.defaultNode`. */
  show(shown) {
    const hadFocus = this.element.contains(document.activeElement);
    this.shown = shown;
    this.node = shown.selected ?? shown.defaultNode;
    this.path = this.node ? pathTo(shown.scope, this.node) : { steps: [] };
    this.drawPath(false);
    this.drawFan();
    if (hadFocus) this.element.focus({ preventScroll: true });
  }

  link(node, className, ...content) {
    const isMatch = this.shown.matches?.has(node);
    const attributes = { class: joined(" ", className, isMatch && "match"), title: tooltip(node) };
    return this.address.link({ id: node.id, graph: "neighbours" }, attributes, content);
  }

  drawPath(isWhole) {
    const { steps, frame } = this.path;
    const skipped = steps.length - FIRST_STEPS - LAST_STEPS;
    const step = ({ node, label }) =>
      element(
        "li",
        {},
        node ? this.link(node, "step", nameText(node.labelParts)) : text("muted", label),
      );
    const more = button({ class: "more" }, `${withCommas(skipped)} more`, () => {
      this.drawPath(true);
      this.element.focus();
    });
    const items =
      isWhole || skipped < 2
        ? steps.map(step)
        : [
            steps.slice(0, FIRST_STEPS).map(step),
            element("li", {}, more),
            steps.slice(-LAST_STEPS).map(step),
          ];
    const caption = steps.length === 1 ? "An entry" : pathCaption(this.shown.scope, frame);
    fill(byId("path"), steps.length > 0 && [element("li", { class: "muted" }, caption), items]);
  }

  nodeBox(node, className, place) {
    const isNarrow = place.width < NARROW_BOX;
    const made = this.link(
      node,
      joined(" ", "box", className, isNarrow && "narrow"),
      isNarrow ? leafText(node.labelParts) : nameText(node.labelParts),
      text("cut", boxFigures(this.shown.scope.profile, node, isNarrow)),
    );
    made.style.background = nodeShade(node);
    return withBox(made, place);
  }

  /** The edges that fit. The caller on the path is always among them. */
  chooseEdges(edges, capacity, before) {
    if (edges.length <= capacity) return edges;
    const chosen = edges.slice(0, capacity - 1);
    const onPath = edges.find(({ other }) => other === before);
    if (onPath && !chosen.includes(onPath)) chosen[chosen.length - 1] = onPath;
    return chosen;
  }

  drawEdge(edge, { path, head, label, lineHeight }, isOnPath) {
    const { profile, total } = this.shown.scope;
    const whole = this.node.stack.known ? this.node.stack : total;
    const className = joined(" ", !edge.direct && "elided", isOnPath && "on-path");
    const lines = edgeLabel(profile, edge);
    const width = 1 + 4 * Math.min(shareOf(edge.weight, whole), 1);
    return fill(
      shape("g", { class: className }),
      shape("path", { d: path, class: "line", "stroke-width": width }),
      shape("path", { d: head }),
      (lineHeight < 0 ? lines.reverse() : lines).map((line, at) => {
        const place = { x: label.x, y: label.y + at * lineHeight, "text-anchor": label.anchor };
        return fill(shape("text", place), line);
      }),
    );
  }

  drawSide(fan, side, drawing) {
    const { scope } = this.shown;
    const isIncoming = side === "incoming";
    const edges = scope.edgesOf(this.node, side).filter(({ other }) => other !== this.node);
    const before = isIncoming && this.path.steps.slice(0, -1).findLast(({ node }) => node)?.node;
    const chosen = this.chooseEdges(edges, fan.capacity, before);
    const rest = edges.length - chosen.length;
    const place = (at) => fan.box(isIncoming ? 0 : 2, at, chosen.length + Number(rest > 0));
    const boxes = chosen.map((edge, at) => {
      const ends = isIncoming ? [place(at), fan.box(1, 0, 1)] : [fan.box(1, 0, 1), place(at)];
      drawing.append(this.drawEdge(edge, fan.edge(...ends, isIncoming), edge.other === before));
      return this.nodeBox(edge.other, isIncoming ? "caller" : "callee", place(at));
    });
    const more = button({ class: "box rest" }, `${withCommas(rest)} more`, () => {
      if (!this.shown.selected) this.address.go({ id: this.node.id });
      byId("details").querySelector(`.${side} a`).focus();
    });
    return [boxes, rest > 0 && withBox(more, place(chosen.length))];
  }

  drawFan() {
    if (!this.node) {
      fill(this.fan);
      return;
    }
    const fan = new Fan(this.fan.clientWidth, this.fan.clientHeight);
    const drawing = shape("svg", { width: fan.width, height: fan.height, "aria-hidden": "true" });
    const focused = [...this.fan.children].indexOf(document.activeElement);
    fill(
      this.fan,
      drawing,
      this.drawSide(fan, "incoming", drawing),
      this.nodeBox(this.node, "middle", fan.box(1, 0, 1)),
      this.drawSide(fan, "outgoing", drawing),
    );
    this.fan.children[focused]?.focus();
  }
}
