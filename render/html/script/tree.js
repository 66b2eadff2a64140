// The call tree as rows that open and close.

const MOST_OPENED_AT_FIRST = 12;

/** Opens frames from the root down, for as long as one child has most of the cost. */
function openMainPath(root) {
  let frame = root;
  for (let depth = 0; frame && depth < MOST_OPENED_AT_FIRST; depth++) {
    frame.isOpen = true;
    const [heaviest] = frame.children;
    frame = heaviest?.cost > frame.cost / 2 ? heaviest : null;
  }
}

function openFrames(root) {
  const rows = [];
  const waiting = [...root.children].reverse();
  while (waiting.length) {
    const frame = waiting.pop();
    rows.push(frame);
    for (const child of frame.isOpen ? [...frame.children].reverse() : []) waiting.push(child);
  }
  return rows;
}

class Tree extends Grid {
  constructor(address) {
    super("tree");
    this.address = address;
  }

  show(shown, isSelecting) {
    const { scope, isInverted, selected } = shown;
    const root = rootFrame(scope, isInverted);
    let cursor = root === this.root ? this.rows[this.cursor] : null;
    const mustReveal = isSelecting || root !== this.root || selected !== this.shown.selected;
    if (root !== this.root) {
      this.setColumns(this.columnsFor(scope, isInverted), (column) => column.title);
      if (!isInverted && !root.isOpen) openMainPath(root);
    }
    this.root = root;
    this.shown = shown;
    if (selected && mustReveal && (cursor?.node !== selected || root.chosenFrame)) {
      cursor = this.reveal(selected) ?? cursor;
    }
    if (shown.sought.length && !isSelecting) cursor = this.reveal(shown.sought[0]) ?? cursor;
    this.list(cursor);
  }

  /** Opens the way to the node's frame, and returns that. */
  reveal(node) {
    const found = frameOf(this.shown, node);
    for (let frame = found?.parent; frame; frame = frame.parent) frame.isOpen = true;
    return found;
  }

  list(cursor) {
    const rows = openFrames(this.root);
    this.setRows(rows, rows.indexOf(cursor));
  }

  columnsFor(scope, isInverted) {
    const width = widthOf(scope, "stack");
    const name = {
      title: isInverted ? "Self cost, then by caller" : capitalized(scope.profile.noun),
      width: "minmax(min(24rem, 52vw), 1fr)",
      cell: (frame) => this.nameCell(frame),
    };
    if (scope.base) {
      return [
        name,
        changeColumn("Change", "change"),
        amountColumn(scope, "Before", "baseFigure", width + 1),
        amountColumn(scope, "After", "figure", width + 1),
      ];
    }
    return [
      name,
      costColumn(scope, isInverted ? "Cost" : "Stack", "figure", width),
      !isInverted && costColumn(scope, "Self", "selfFigure", width),
    ].filter(Boolean);
  }

  nameCell(frame) {
    const arrow = text("opener", frame.children.length > 0 && (frame.isOpen ? "▾" : "▸"));
    arrow.addEventListener("click", (event) => {
      event.stopPropagation();
      this.setOpen(frame, !frame.isOpen);
    });
    arrow.style.marginLeft = `${(frame.depth - this.leastDepth) * this.indent}px`;
    const title = frame.node && tooltip(frame.node);
    return element("div", { title }, arrow, swatch(frame.node), nameText(frame.labelParts));
  }

  /** Stacks can be hundreds deep, so the rows in sight are indented from the shallowest of them. */
  drawRows(frames, first) {
    const depths = frames.map(({ depth }) => depth);
    this.leastDepth = Math.min(...depths);
    const levels = Math.max(...depths) - this.leastDepth;
    this.indent = Math.min(14, this.element.clientWidth / 4 / levels);
    return super.drawRows(frames, first).map((row, at) =>
      withAttributes(row, {
        "aria-level": frames[at].depth,
        "aria-expanded": frames[at].children.length > 0 && String(Boolean(frames[at].isOpen)),
      }),
    );
  }

  setOpen(frame, isOpen) {
    frame.isOpen = isOpen;
    this.list(frame);
  }

  keys() {
    const frame = this.rows[this.cursor];
    if (!frame) return {};
    return {
      ...super.keys(),
      ArrowRight: () => {
        if (!frame.children.length) return;
        if (frame.isOpen) this.moveTo(this.cursor + 1);
        else this.setOpen(frame, true);
      },
      ArrowLeft: () => {
        if (frame.isOpen) this.setOpen(frame, false);
        else if (frame.depth > 1) this.moveTo(this.rows.indexOf(frame.parent));
      },
    };
  }

  choose(frame) {
    this.root.chosenFrame = frame;
    if (frame.node) this.address.go({ id: frame.node.id });
  }

  isSelected(frame) {
    return frame.node !== null && frame.node === this.shown.selected;
  }

  rowClass(frame) {
    const { matches, scope } = this.shown;
    const isQuiet = scope.base && frame.change.verdict === "noise";
    return joined(" ", matches?.has(frame.node) && "match", isQuiet && "quiet");
  }
}
