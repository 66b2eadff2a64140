// Rows with a cursor, for the table and the tree. Only the rows in sight exist as elements.

const ROW_HEIGHT = 28;
const SPARE_ROWS = 4;

/** A subclass gives `rows`, and the methods choose, isSelected and rowClass. */
class Grid {
  constructor(id) {
    this.element = byId(id);
    this.head = byId(`${id}-head`);
    this.body = byId(`${id}-body`);
    this.rows = [];
    this.columns = [];
    this.cursor = 0;
    this.element.style.setProperty("--row-height", `${ROW_HEIGHT}px`);
    this.element.addEventListener("scroll", () => {
      if (this.element.scrollTop !== this.drawnAt) this.draw();
    });
    this.element.addEventListener("keydown", (event) => {
      if (event.target === this.element) pressKey(event, this.keys());
    });
    new ResizeObserver(() => this.moveTo(this.cursor)).observe(this.element);
  }

  /** Each column has a CSS width and a way to fill its cell; `heading` fills that of the header. */
  setColumns(columns, heading) {
    this.columns = columns;
    this.element.style.setProperty("--columns", columns.map(({ width }) => width).join(" "));
    this.headers = columns.map((column) =>
      element(
        "div",
        { role: "columnheader", class: column.isNumeric && "numeric" },
        heading(column),
      ),
    );
    fill(this.head, element("div", { role: "row", "aria-rowindex": 1 }, this.headers));
  }

  setRows(rows, cursor) {
    this.rows = rows;
    this.element.setAttribute("aria-rowcount", rows.length + 1);
    this.body.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.moveTo(cursor);
  }

  /** The height that the header leaves for rows. */
  get room() {
    return Math.max(this.element.clientHeight - ROW_HEIGHT, ROW_HEIGHT);
  }

  /**
   * Moves the cursor. A row that is far out of sight is centred, so that its neighbours show too.
   */
  moveTo(index) {
    this.cursor = clamp(index, 0, Math.max(this.rows.length - 1, 0));
    const top = this.cursor * ROW_HEIGHT;
    const { scrollTop } = this.element;
    const nearest = clamp(scrollTop, top + ROW_HEIGHT - this.room, top);
    const isFar = Math.abs(nearest - scrollTop) > 2 * ROW_HEIGHT;
    this.element.scrollTop = isFar ? top - (this.room - ROW_HEIGHT) / 2 : nearest;
    this.draw();
  }

  chooseAtCursor() {
    if (this.rows.length) this.choose(this.rows[this.cursor]);
  }

  keys() {
    const page = Math.floor(this.room / ROW_HEIGHT);
    const by = (steps) => () => this.moveTo(this.cursor + steps);
    return {
      ArrowDown: by(1),
      ArrowUp: by(-1),
      PageDown: by(page),
      PageUp: by(-page),
      End: by(this.rows.length),
      Home: by(-this.rows.length),
      Enter: () => this.chooseAtCursor(),
      " ": () => this.chooseAtCursor(),
    };
  }

  row(item, index) {
    const cells = this.columns.map((column) => {
      const cell = column.cell(item);
      cell.setAttribute("role", "gridcell");
      cell.classList.toggle("numeric", Boolean(column.isNumeric));
      return cell;
    });
    const attributes = {
      id: `${this.element.id}-row-${index}`,
      role: "row",
      class: joined(" ", index === this.cursor && "cursor", this.rowClass(item)),
      "aria-rowindex": index + 2,
      "aria-selected": String(this.isSelected(item)),
    };
    const row = element("div", attributes, cells);
    row.addEventListener("click", () => {
      this.cursor = index;
      this.choose(item);
    });
    return row;
  }

  drawRows(items, first) {
    return items.map((item, offset) => this.row(item, first + offset));
  }

  draw() {
    this.drawnAt = this.element.scrollTop;
    const first = Math.max(Math.floor(this.drawnAt / ROW_HEIGHT) - SPARE_ROWS, 0);
    const end = Math.ceil((this.drawnAt + this.room) / ROW_HEIGHT) + SPARE_ROWS;
    this.body.style.paddingTop = `${first * ROW_HEIGHT}px`;
    fill(this.body, this.drawRows(this.rows.slice(first, end), first));
    const active = byId(`${this.element.id}-row-${this.cursor}`);
    if (active) this.element.setAttribute("aria-activedescendant", active.id);
    else this.element.removeAttribute("aria-activedescendant");
  }
}
