// Panning, zooming and marking the embedded SVG.

const ZOOM_STEP = 1.3;
const MOST_ZOOM = 4;
const READABLE_ZOOM = 0.9;
const LEGIBLE_ZOOM = 0.7;
const KEY_PAN_PIXELS = 60;
const CLICK_SLOP_PIXELS = 4;

const titleOf = (group) => group.querySelector("title")?.textContent ?? "";

class Picture {
  constructor(profile, address) {
    this.element = byId("viewport");
    this.canvas = byId("canvas");
    this.svg = this.canvas.querySelector("svg");
    this.groups = new Map();
    this.boxes = new Map();
    this.edges = new Map();
    byId("graph").classList.toggle("absent", !this.svg);
    if (!this.svg) return;

    for (const group of this.svg.querySelectorAll("g.node")) {
      // A function that the picture splits by caller has boxes with a suffix on its id.
      const id = titleOf(group);
      const node = profile.nodesById.get(id) ?? profile.nodesById.get(id.replace(/@\w+$/, ""));
      if (!node) continue;
      this.boxes.set(group, node);
      if (!this.groups.has(node)) this.groups.set(node, group);
      group.addEventListener("click", () => address.go({ id: node.id }));
    }
    for (const group of this.svg.querySelectorAll("g.edge")) this.edges.set(titleOf(group), group);

    // One point of the drawing is one pixel at zoom 1.
    ({ width: this.width, height: this.height } = this.svg.viewBox.baseVal);
    this.svg.setAttribute("width", this.width);
    this.svg.setAttribute("height", this.height);
    this.element.classList.add("live");
    this.pointers = new Map();
    this.listen();
    this.place(0, 0, 1);
    this.onResize = this.showFirstView;
  }

  listen() {
    const on = (type, handle, options) => this.element.addEventListener(type, handle, options);
    on("keydown", (event) => this.press(event));
    on("wheel", (event) => this.wheel(event), { passive: false });
    on("pointerdown", (event) => this.grab(event));
    on("pointermove", (event) => this.drag(event));
    on("pointerup", (event) => this.pointers.delete(event.pointerId));
    on("pointercancel", (event) => this.pointers.delete(event.pointerId));
    on("dragstart", (event) => event.preventDefault());
    byId("zoom-in").addEventListener("click", () => this.zoomBy(ZOOM_STEP));
    byId("zoom-out").addEventListener("click", () => this.zoomBy(1 / ZOOM_STEP));
    byId("zoom-fit").addEventListener("click", () => this.fit());
    new ResizeObserver(() => this.adjustView()).observe(this.element);
  }

  get fittingZoom() {
    const { clientWidth, clientHeight } = this.element;
    return clamp(Math.min(clientWidth / this.width, clientHeight / this.height), 0.01, 1.25);
  }

  /** Puts the drawing's corner at (x, y), but never all of it out of sight. */
  place(x, y, zoom) {
    const { clientWidth, clientHeight } = this.element;
    this.x = clamp(x, clientWidth / 4 - this.width * zoom, (clientWidth * 3) / 4);
    this.y = clamp(y, clientHeight / 4 - this.height * zoom, (clientHeight * 3) / 4);
    this.zoom = zoom;
    this.onResize = null;
    this.canvas.style.transform = `translate(${this.x}px, ${this.y}px) scale(${zoom})`;
  }

  fit() {
    const { clientWidth, clientHeight } = this.element;
    const zoom = this.fittingZoom;
    this.place(
      (clientWidth - this.width * zoom) / 2,
      (clientHeight - this.height * zoom) / 2,
      zoom,
    );
    this.onResize = this.fit;
  }

  /**
   * Shows the whole drawing if its text is then legible. Otherwise fits its width, and scrolls to
   * the top or to the default node.
   */
  showFirstView() {
    const { clientWidth, clientHeight } = this.element;
    const zoom = Math.min(clientWidth / this.width, READABLE_ZOOM);
    const defaultNode = this.groups.get(this.shown.defaultNode);
    if (this.fittingZoom >= Math.min(zoom, LEGIBLE_ZOOM)) {
      this.fit();
    } else {
      this.place((clientWidth - this.width * zoom) / 2, 0, zoom);
      const bottom = defaultNode?.getBoundingClientRect().bottom ?? 0;
      const depth = bottom - this.element.getBoundingClientRect().top;
      const hidden = this.height * zoom - clientHeight;
      if (depth > clientHeight) this.panBy(0, -Math.min(depth - clientHeight * 0.6, hidden));
    }
    if (defaultNode && this.shown.scope.profile.isComparison) this.reveal(defaultNode);
    this.onResize = this.showFirstView;
  }

  /** Adjusts the view after a change of size or of selection. */
  adjustView() {
    if (!this.shown || !this.element.clientHeight) return;
    this.onResize?.();
    if (this.marked) this.reveal(this.groups.get(this.marked));
  }

  panBy(right, down) {
    this.place(this.x + right, this.y + down, this.zoom);
  }

  /** The fixed point is in the window's coordinates; by default the middle of the viewport. */
  zoomBy(factor, fixedPoint) {
    const frame = this.element.getBoundingClientRect();
    const x = fixedPoint ? fixedPoint.clientX - frame.left : frame.width / 2;
    const y = fixedPoint ? fixedPoint.clientY - frame.top : frame.height / 2;
    const zoom = clamp(this.zoom * factor, this.fittingZoom / 2, MOST_ZOOM);
    const ratio = zoom / this.zoom;
    this.place(x - (x - this.x) * ratio, y - (y - this.y) * ratio, zoom);
  }

  press(event) {
    pressKey(event, {
      ArrowLeft: () => this.panBy(KEY_PAN_PIXELS, 0),
      ArrowRight: () => this.panBy(-KEY_PAN_PIXELS, 0),
      ArrowUp: () => this.panBy(0, KEY_PAN_PIXELS),
      ArrowDown: () => this.panBy(0, -KEY_PAN_PIXELS),
      "+": () => this.zoomBy(ZOOM_STEP),
      "=": () => this.zoomBy(ZOOM_STEP),
      "-": () => this.zoomBy(1 / ZOOM_STEP),
      0: () => this.fit(),
    });
  }

  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as small steps with the control key.
    this.zoomBy(ZOOM_STEP ** clamp(-pixels / (event.ctrlKey ? 25 : 100), -1, 1), event);
  }

  grab(event) {
    if (event.isPrimary) this.pointers.clear();
    if (event.button === 0) this.pointers.set(event.pointerId, event);
  }

  drag(event) {
    const last = this.pointers.get(event.pointerId);
    if (!last || !event.buttons) return;
    const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    // Capturing takes the click away from the node under the pointer, so it waits for a real drag.
    if (!this.element.hasPointerCapture(event.pointerId)) {
      if (distance(event, last) < CLICK_SLOP_PIXELS) return;
      this.element.setPointerCapture(event.pointerId);
    }
    this.pointers.set(event.pointerId, event);
    const other = [...this.pointers.values()].find((pointer) => pointer !== event);
    if (other) this.zoomBy(distance(event, other) / Math.max(distance(last, other), 1), other);
    else this.panBy(event.clientX - last.clientX, event.clientY - last.clientY);
  }

  /** Brings a node into sight at a readable size, and moves nothing if it already is. */
  reveal(group) {
    const frame = this.element.getBoundingClientRect();
    const box = group.getBoundingClientRect();
    const isInSight =
      box.left >= frame.left &&
      box.right <= frame.right &&
      box.top >= frame.top &&
      box.bottom <= frame.bottom;
    if (!frame.height || (isInSight && this.zoom >= LEGIBLE_ZOOM)) return;
    const zoom = Math.max(this.zoom, READABLE_ZOOM);
    // Centres the node along one axis, short of showing empty space beyond the drawing.
    const offset = (centre, size, room) => {
      const spare = room - size * zoom;
      return spare > 0 ? spare / 2 : clamp(room / 2 - (centre / this.zoom) * zoom, spare, 0);
    };
    this.place(
      offset(box.left + box.width / 2 - frame.left - this.x, this.width, frame.width),
      offset(box.top + box.height / 2 - frame.top - this.y, this.height, frame.height),
      zoom,
    );
  }

  draws(node) {
    return this.groups.has(node);
  }

  markEdges(selected) {
    for (const group of this.edges.values()) group.classList.remove("near");
    const boxes = [...this.boxes.keys()];
    for (const own of boxes.filter((box) => this.boxes.get(box) === selected).map(titleOf)) {
      for (const other of boxes.map(titleOf)) {
        this.edges.get(`${other}->${own}`)?.classList.add("near");
        this.edges.get(`${own}->${other}`)?.classList.add("near");
      }
    }
    this.canvas.classList.toggle("selecting", this.draws(selected));
  }

  caption({ scope, selected }, owner) {
    const part = owner?.share
      ? `${Math.round(100 * owner.share)}% of its cost lies`
      : "it is reached";
    const where = owner?.node ? `${part} under ${owner.node.label}` : "nor is any caller";
    return joined(
      " ",
      selected && !this.draws(selected) && `Not drawn; ${where}.`,
      scope.isNarrowed && "The picture shows the whole run.",
    );
  }

  /**
   * Marks the selected box. If the selection has none, marks the box that includes most of its
   * cost.
   */
  show(shown, isSelecting) {
    const { scope, selected, matches } = shown;
    const isFirst = !this.shown;
    this.shown = shown;
    if (!this.svg) return;
    const isDrawn = (node) => this.draws(node);
    const owner = selected && !isDrawn(selected) ? ownerOf(scope, selected, isDrawn) : null;
    this.marked = owner ? owner.node : selected;
    for (const [group, node] of this.boxes) {
      const isFaded = !scope.has(node) || (Boolean(matches) && !matches.has(node));
      group.classList.toggle("selected", node === selected);
      group.classList.toggle("owner", node === this.marked && node !== selected);
      group.classList.toggle("faded", isFaded && node !== this.marked);
    }
    this.markEdges(selected);
    const caption = this.caption(shown, owner);
    withAttributes(fill(byId("picture-status"), caption), { title: caption });
    if (isFirst || isSelecting) this.adjustView();
    const match = !isSelecting && shown.sought.find(isDrawn);
    if (match) this.reveal(this.groups.get(match));
  }
}
