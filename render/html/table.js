// The sortable table. Only the rows in sight exist as elements, so its size costs nothing.

const ROW_HEIGHT = 28;
const SPARE_ROWS = 8;

class Table {
  constructor(profile, onSelect) {
    this.grid = byId("table");
    this.body = byId("table-body");
    this.columns = tableColumns(profile);
    this.onSelect = onSelect;
    this.sorted = [...profile.nodes];
    this.matches = null;
    this.selected = null;
    this.rows = [];
    this.cursor = 0;

    this.grid.style.setProperty("--row-height", `${ROW_HEIGHT}px`);
    this.grid.style.setProperty("--columns", this.columns.map(({ width }) => width).join(" "));
    this.headers = this.columns.map((column) => this.header(column));
    byId("table-head").append(element("div", { role: "row", "aria-rowindex": 1 }, this.headers));
    this.grid.addEventListener("scroll", () => this.draw());
    this.grid.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.draw()).observe(this.grid);

    // Sorting is stable, so ties go by stack cost and then by id.
    this.sorted.sort((a, b) => Figure.compare(b.stack, a.stack));
    const column = (key) => this.columns.find((candidate) => candidate.key === key);
    this.sortBy(column(`${profile.sort}Change`) ?? column(profile.sort) ?? this.columns[0]);
  }

  header(column) {
    const button = element("button", { type: "button" }, text("cut", column.title));
    button.addEventListener("click", () => this.sortBy(column));
    return element("div", { role: "columnheader", class: column.isNumeric && "numeric" }, button);
  }

  sortBy(column) {
    this.isFalling = column === this.sortColumn ? !this.isFalling : Boolean(column.isNumeric);
    this.sortColumn = column;
    this.sorted.sort(this.isFalling ? (a, b) => column.compare(b, a) : column.compare);
    for (const header of this.headers) header.removeAttribute("aria-sort");
    const direction = this.isFalling ? "descending" : "ascending";
    this.headers[this.columns.indexOf(column)].setAttribute("aria-sort", direction);
    this.filter(this.matches);
  }

  /** Shows only a set of nodes; all of them for null. */
  filter(matches) {
    this.matches = matches;
    this.rows = matches ? this.sorted.filter((node) => matches.has(node)) : this.sorted;
    this.grid.setAttribute("aria-rowcount", this.rows.length + 1);
    this.body.style.height = `${this.rows.length * ROW_HEIGHT}px`;
    byId("no-rows").hidden = this.rows.length > 0;
    this.moveTo(0);
  }

  select(node) {
    this.selected = node;
    const index = this.rows.indexOf(node);
    this.moveTo(index < 0 ? this.cursor : index);
  }

  /** The height that the header leaves for rows. */
  get room() {
    return Math.max(this.grid.clientHeight - ROW_HEIGHT, ROW_HEIGHT);
  }

  moveTo(index) {
    this.cursor = clamp(index, 0, Math.max(this.rows.length - 1, 0));
    const top = this.cursor * ROW_HEIGHT;
    this.grid.scrollTop = clamp(this.grid.scrollTop, top + ROW_HEIGHT - this.room, top);
    this.draw();
  }

  selectAtCursor() {
    if (this.rows.length) this.onSelect(this.rows[this.cursor]);
  }

  press(event) {
    if (event.target !== this.grid || hasModifier(event)) return;
    const page = Math.floor(this.room / ROW_HEIGHT);
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: this.rows.length,
      Home: -this.rows.length,
    };
    if (event.key in steps) this.moveTo(this.cursor + steps[event.key]);
    else if (event.key === "Enter" || event.key === " ") this.selectAtCursor();
    else return;
    event.preventDefault();
  }

  row(node, index) {
    const cells = this.columns.map((column) => {
      const cell = column.cell(node);
      cell.setAttribute("role", "gridcell");
      cell.classList.toggle("numeric", Boolean(column.isNumeric));
      return cell;
    });
    const attributes = {
      id: `row-${index}`,
      role: "row",
      class: index === this.cursor && "cursor",
      "aria-rowindex": index + 2,
      "aria-selected": String(node === this.selected),
    };
    const row = element("div", attributes, cells);
    row.addEventListener("click", () => this.onSelect(node));
    return row;
  }

  draw() {
    const top = this.grid.scrollTop;
    const first = Math.max(Math.floor(top / ROW_HEIGHT) - SPARE_ROWS, 0);
    const end = Math.ceil((top + this.room) / ROW_HEIGHT) + SPARE_ROWS;
    const rows = this.rows.slice(first, end).map((node, offset) => this.row(node, first + offset));
    this.body.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.body.replaceChildren(...rows);
    const active = byId(`row-${this.cursor}`);
    if (active) this.grid.setAttribute("aria-activedescendant", active.id);
    else this.grid.removeAttribute("aria-activedescendant");
  }
}
