// The sortable table of nodes.

class Table extends Grid {
  constructor(address) {
    super("table");
    this.address = address;
  }

  /** `shown` is what main.js reads from the address. */
  show(shown, isSelecting) {
    const last = this.shown ?? {};
    this.shown = shown;
    if (shown.scope !== last.scope) {
      this.setColumns(tableColumns(shown.scope), (column) => this.heading(column));
    }
    if (shown.scope !== last.scope || shown.sort !== last.sort) this.sort();
    const { matches, selected } = shown;
    const isListed = (node) => node === selected || (matches?.has(node) ?? true);
    const rows = this.sorted.filter(isListed);
    if (selected && !shown.scope.has(selected)) rows.push(selected);
    const rank = (node) => matches.get(node) ?? Number.MAX_SAFE_INTEGER;
    if (matches) rows.sort((a, b) => rank(a) - rank(b));
    byId("no-rows").hidden = rows.length > 0;
    const isSearching = matches && matches !== last.matches && !isSelecting;
    const hasMoved = ["scope", "sort", "matches"].some((key) => shown[key] !== last[key]);
    const seeksSelection = selected && !isSearching && (isSelecting || hasMoved);
    this.setRows(rows, seeksSelection ? rows.indexOf(selected) : hasMoved ? 0 : this.cursor);
  }

  heading(column) {
    return button({}, text("cut", column.title), () => {
      const isFalling = column === this.sortColumn ? !this.isFalling : column.isNumeric;
      this.address.amend({ sort: `${isFalling ? "-" : ""}${column.title}` });
    });
  }

  /** The address names a column, after a minus for falling order. */
  sort() {
    const { scope, sort } = this.shown;
    const { profile } = scope;
    const named = this.columns.find(({ title }) => sort === title || sort === `-${title}`);
    const usual = this.columns.find(({ key }) => key === profile.sort) ?? this.columns[0];
    const column = named ?? (profile.isComparison ? null : usual);
    this.sortColumn = column;
    this.isFalling = named ? sort !== named.title : (column?.isNumeric ?? true);
    const compare = column?.compare ?? ((a, b) => compareFindings(profile, a, b));
    // Sorting is stable, so ties go by stack cost and then by id.
    this.sorted = [...scope.nodes].sort((a, b) => Figure.compare(b.stack, a.stack));
    this.sorted.sort(this.isFalling ? (a, b) => compare(b, a) : compare);
    for (const header of this.headers) header.removeAttribute("aria-sort");
    const direction = this.isFalling ? "descending" : "ascending";
    this.headers[this.columns.indexOf(column)]?.setAttribute("aria-sort", direction);
  }

  choose(node) {
    this.address.go({ id: node.id });
  }

  isSelected(node) {
    return node === this.shown.selected;
  }

  rowClass(node) {
    return isNoise(this.shown.scope.profile, node) && "quiet";
  }
}
