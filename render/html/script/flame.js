// The flame graph, with its root at the top. Only the rows in sight exist as elements.

const FRAME_HEIGHT = 20;
const THINNEST_FRAME = 3;
const THINNEST_LABEL = 26;
const THINNEST_WHOLE_LABEL = 170;
const TRUNK_SHARE = 0.85;
const ROWS_AHEAD = 40;

/** Rows of boxes {frame, left, width}, each laid out when it is first asked for. */
class FlameLayout {
  constructor(zoomed, width, costKey) {
    Object.assign(this, { zoomed, width, costKey });
    this.rows = [];
    for (let frame = zoomed; frame; frame = frame.parent) {
      this.rows.push([{ frame, left: 0, width }]);
    }
    this.rows.reverse();
  }

  /**
   * Also records in the box the children that are too thin to draw, since an unmarked gap would
   * look like self cost.
   */
  childBoxes(box) {
    const boxes = [];
    let { left } = box;
    box.rest = { left, width: 0, count: 0 };
    for (const child of box.frame.children) {
      const width = (this.width * child[this.costKey]) / this.zoomed[this.costKey];
      if (width >= THINNEST_FRAME) {
        boxes.push({ frame: child, left, width });
        left += width;
      } else if (width > 0) {
        box.rest.width += width;
        box.rest.count++;
      }
    }
    box.rest.left = left;
    return boxes;
  }

  /** Empty below the last row. */
  row(depth) {
    while (this.rows.length <= depth && this.rows.at(-1).length) {
      this.rows.push(this.rows.at(-1).flatMap((box) => this.childBoxes(box)));
    }
    return this.rows[depth] ?? [];
  }

  boxOf(frame) {
    return frame && this.row(frame.depth).find((box) => box.frame === frame);
  }

  /**
   * Descends while a frame passes nearly all its cost to one callee, and returns where that ends.
   */
  firstBranching() {
    const widestAt = (depth) => this.row(depth).reduce((a, b) => (b.width > a.width ? b : a));
    let depth = this.zoomed.depth + 1;
    if (!this.row(depth).length) return this.zoomed;
    const least = TRUNK_SHARE * widestAt(depth).width;
    while (this.row(depth + 1).some(({ width }) => width >= least)) depth++;
    return widestAt(depth).frame;
  }

  widestBoxOf(node) {
    let best = null;
    const isWider = (box) => box.width > (best?.width ?? 0);
    for (let depth = 0; this.row(depth).some(isWider); depth++) {
      for (const box of this.row(depth)) {
        if (box.frame.node === node && isWider(box)) best = box;
      }
    }
    return best;
  }
}

function describeFrame(frame) {
  const { figure, scope } = frame;
  if (!scope.base)
    return `${frame.label}: ${joined(", ", amountBesideShare(figure), figure.percent)}`;
  const isTotal = !frame.parent && !scope.isNarrowed;
  const change = isTotal ? scope.profile.totalChange : changeText(frame.change).textContent;
  return `${frame.label}: ${frame.baseFigure.readable} → ${figure.readable}, ${change}`;
}

function flameKey({ profile, base, isNarrowed }) {
  if (base && isNarrowed && profile.hasNoise) {
    return "No colour: only the command above can test these changes for noise";
  }
  const [least, colours, most] = base
    ? ["shrank", ["shrunk", "unchanged", "grown"], "grew; paler in callers"]
    : ["0", ["cost-0", "cost-2", "cost-3", "cost-4"], "100% of the cost"];
  const ramp = text("ramp");
  ramp.style.background = `linear-gradient(90deg, ${colours.map((name) => `var(--${name})`)})`;
  return [least, ramp, most];
}

class Flame {
  constructor(address) {
    this.address = address;
    this.element = byId("flame");
    this.body = byId("flame-body");
    this.status = byId("flame-status");
    const on = (type, handle) => this.element.addEventListener(type, handle);
    on("scroll", () => this.element.scrollTop !== this.drawnAt && this.draw());
    on("keydown", (event) => pressKey(event, this.keys()));
    on("click", (event) => this.click(this.frameAt(event), event.detail));
    on("pointermove", (event) => this.showStatus(this.frameAt(event)));
    on("pointerleave", () => this.showStatus(null));
    byId("flame-in").addEventListener("click", () => this.zoomTo(this.cursor));
    byId("flame-out").addEventListener("click", () => this.zoomTo(this.root));
    new ResizeObserver(() => {
      const width = this.element.clientWidth;
      if (width && this.shown) this.show(this.shown, width !== this.layout.width);
    }).observe(this.element);
  }

  /** Returns whether a different part of the tree is now shown. */
  layOut({ scope, isInverted, zoom, hasWidthsBefore }) {
    this.root = rootFrame(scope, isInverted);
    const zoomed = this.root.follow(zoom);
    const width = this.element.clientWidth;
    const costKey = hasWidthsBefore ? "baseCost" : "cost";
    const last = this.layout;
    if (zoomed !== last?.zoomed || width !== last.width || costKey !== last.costKey) {
      this.layout = new FlameLayout(zoomed, width, costKey);
    }
    byId("flame-out").disabled = zoomed === this.root;
    return zoomed !== last?.zoomed;
  }

  show(shown, isSelecting) {
    const lastLayout = this.layout;
    const isNew = this.layOut(shown);
    this.shown = shown;
    const { layout } = this;
    if (isNew || !layout.boxOf(this.cursor)) this.start();
    fill(byId("flame-key"), flameKey(shown.scope));
    if (shown.sought.length && !isSelecting) {
      this.showMatch();
      return;
    }
    if (!isSelecting && layout === lastLayout) {
      this.draw();
      return;
    }
    const { selected } = shown;
    const isAtCursor = !selected || this.cursor.node === selected;
    const { chosenFrame } = this.root;
    const chosen = chosenFrame?.node === selected && layout.boxOf(chosenFrame)?.frame;
    const frame = chosen || (isAtCursor ? this.cursor : layout.widestBoxOf(selected)?.frame);
    this.isSelectionUnseen = !frame;
    // After a zoom, scroll to the frame that was zoomed to.
    this.moveTo(isNew && layout.zoomed.parent ? this.cursor : (frame ?? this.cursor));
  }

  showMatch() {
    this.moveTo(this.layout.widestBoxOf(this.shown.sought[0])?.frame ?? this.cursor);
  }

  /**
   * Scrolls to the frame that was zoomed to, or to the first branching if only a single chain of
   * frames would be visible.
   */
  start() {
    const { zoomed } = this.layout;
    const end = zoomed.parent ? zoomed : this.layout.firstBranching();
    this.cursor = end.depth * FRAME_HEIGHT < this.element.clientHeight ? zoomed : end;
    this.scrollTo((this.cursor.depth - 2) * FRAME_HEIGHT);
  }

  /** The graph grows as it is scrolled, since its depth is not known beforehand. */
  growTo(top) {
    const bottom = top + this.element.clientHeight;
    this.layout.row(Math.ceil(bottom / FRAME_HEIGHT) + ROWS_AHEAD);
    this.body.style.height = `${this.layout.rows.length * FRAME_HEIGHT}px`;
  }

  scrollTo(top) {
    this.growTo(top);
    this.element.scrollTop = top;
  }

  moveTo(frame) {
    if (!frame) return;
    this.cursor = frame;
    const top = frame.depth * FRAME_HEIGHT;
    const { scrollTop, clientHeight } = this.element;
    if (top < scrollTop || top + FRAME_HEIGHT > scrollTop + clientHeight) {
      this.scrollTo(top - clientHeight / 2);
    }
    this.draw();
    this.showStatus(null);
  }

  frameAt({ clientX, clientY }) {
    const corner = this.body.getBoundingClientRect();
    const x = clientX - corner.left;
    const row = this.layout.row(Math.floor((clientY - corner.top) / FRAME_HEIGHT));
    return row.find(({ left, width }) => x >= left && x < left + width)?.frame;
  }

  /** Describes the frame under the pointer, or else the one at the keyboard cursor. */
  showStatus(pointed) {
    const { selected, scope } = this.shown;
    if (pointed || !selected || !this.isSelectionUnseen || !scope.has(selected)) {
      fill(this.status, describeFrame(pointed ?? this.cursor));
      return;
    }
    fill(this.status, this.explainUnseen(selected));
  }

  explainUnseen(node) {
    const frame = frameOf(this.shown, node);
    const offer = (words, action) => button({ class: "more" }, words, action);
    if (frame && !frame[this.layout.costKey]) {
      const before = !this.shown.hasWidthsBefore;
      return [
        offer(before ? "Show Before" : "Show After", () => this.address.go({ before, zoom: null })),
        ` ${node.label} has cost only in the ${before ? "earlier" : "later"} run.`,
      ];
    }
    const zoom = frame && offer("Zoom to it", () => this.zoomTo(frame));
    return [zoom, ` ${node.label} has no frame wide enough to see here.`];
  }

  click(frame, count) {
    if (!frame) return;
    this.cursor = frame;
    if (count > 1 || frame.depth < this.layout.zoomed.depth) this.zoomTo(frame);
    else this.choose(frame);
  }

  choose(frame) {
    this.root.chosenFrame = frame;
    if (frame.node) this.address.go({ id: frame.node.id });
    else this.moveTo(frame);
  }

  zoomTo(frame) {
    if (frame) this.address.go({ zoom: frame.path.join(".") });
  }

  keys() {
    const { cursor, layout } = this;
    const row = layout.row(cursor.depth);
    const beside = (step) => row[row.indexOf(layout.boxOf(cursor)) + step]?.frame;
    const below = () => layout.row(cursor.depth + 1).find(({ frame }) => frame.parent === cursor);
    return {
      ArrowUp: () => this.moveTo(cursor.parent),
      ArrowDown: () => this.moveTo(below()?.frame),
      ArrowLeft: () => this.moveTo(beside(-1)),
      ArrowRight: () => this.moveTo(beside(1)),
      Enter: () => this.choose(cursor),
      "+": () => this.zoomTo(cursor),
      "=": () => this.zoomTo(cursor),
      "-": () => this.zoomTo(layout.zoomed.parent),
      0: () => this.zoomTo(this.root),
    };
  }

  drawBox({ frame, left, width }) {
    const { selected, matches } = this.shown;
    const isSelected = selected && frame.node === selected;
    const className = joined(
      " ",
      "frame",
      isSelected && "selected",
      frame === this.cursor && "cursor",
      frame.depth < this.layout.zoomed.depth && "above",
      matches?.has(frame.node) && "match",
    );
    const spell = width >= THINNEST_WHOLE_LABEL ? nameText : leafText;
    const label = width >= THINNEST_LABEL && spell(frame.labelParts);
    const made = element("div", { class: className }, label);
    made.style.setProperty("--fill", frameShade(frame));
    return withBox(made, { left, width, top: frame.depth * FRAME_HEIGHT, height: FRAME_HEIGHT });
  }

  drawRest({ frame, rest: { left, width, count } }) {
    const title = `${counted(count, "frame")} too thin to draw`;
    const made = element("div", { class: "thin", title }, width >= THINNEST_WHOLE_LABEL && title);
    const top = (frame.depth + 1) * FRAME_HEIGHT;
    return withBox(made, { left, width, top, height: FRAME_HEIGHT });
  }

  draw() {
    this.drawnAt = this.element.scrollTop;
    this.growTo(this.drawnAt);
    const first = Math.max(Math.floor(this.drawnAt / FRAME_HEIGHT) - 2, 0);
    const end = Math.ceil((this.drawnAt + this.element.clientHeight) / FRAME_HEIGHT) + 2;
    const boxes = this.layout.rows.slice(first, end).flat();
    fill(
      this.body,
      boxes.map((box) => this.drawBox(box)),
      boxes.filter(({ rest }) => rest?.width >= THINNEST_FRAME).map((box) => this.drawRest(box)),
    );
  }
}
