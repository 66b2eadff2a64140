// The timeline: the strips (strips.js) over an axis, and the span of time that the user chooses.

const PIXELS_PER_TICK = 56;
const LEAST_DRAG_PIXELS = 4;
const STEPS_PER_PAGE = 10;

const asPercent = (share) => `${(100 * share).toFixed(3)}%`;

/** At most `most` round times from `from` to `until`. */
function roundTimes(from, until, most) {
  const power = 10 ** Math.floor(Math.log10((until - from) / most));
  const gap = power * [1, 2, 5, 10].find((digit) => digit * power * most >= until - from);
  const first = Math.ceil(from / gap - 1e-6);
  const length = Math.floor(until / gap + 1e-6) - first + 1;
  return Array.from({ length }, (_, at) => Number(((first + at) * gap).toPrecision(12)));
}

class Timeline {
  constructor(address, times, filters) {
    Object.assign(this, { address, times, filters });
    this.track = byId("track");
    this.handles = [byId("span-start"), byId("span-end")];
    byId("timeline").hidden = false;
    const on = (type, handle) => this.track.addEventListener(type, handle);
    on("pointerdown", (event) => this.startDrag(event));
    on("pointermove", (event) => (this.drag ? this.continueDrag(event) : this.describe(event)));
    on("pointerup", () => this.endDrag());
    on("pointercancel", () => this.cancelDrag());
    on("pointerleave", () => this.showStatus());
    on("keydown", (event) => pressKey(event, this.keys(event)));
    on("focusout", () => {
      this.adjusted = null;
    });
    new ResizeObserver(() => this.drawAxis()).observe(this.track);
  }

  focus() {
    this.handles[0].focus();
  }

  show({ scope, selected }) {
    const { focus, ignored, label, span } = scope;
    const activityKey = JSON.stringify([focus?.id, ignored.map(({ id }) => id), label]);
    const isNew = activityKey !== this.activityKey;
    if (isNew) {
      this.activity = new Activity(this.times, this.filters.labels, scope);
      this.drawNames(label);
    }
    if (isNew || selected !== this.selected) this.drawStrips(selected);
    Object.assign(this, { activityKey, selected });
    this.span = span ?? new Span(this.times, 0, this.times.steps);
    this.drawSpan(this.span);
    this.showStatus();
  }

  drawNames(chosen) {
    const names = byId("strip-names");
    const focused = names.contains(document.activeElement) && document.activeElement.title;
    const nameOf = ({ name, label, side }) => {
      const content = [
        name && text("cut", element("bdi", { dir: "ltr" }, name)),
        side && text(name && "muted", side),
      ];
      const title = joined(", ", name, side);
      if (!label) return element("div", { title }, content);
      const choose = () => this.filters.choose(label === chosen ? null : label);
      return button({ title, "aria-pressed": String(label === chosen) }, content, choose);
    };
    fill(names, this.activity.strips.map(nameOf));
    [...names.children].find(({ title }) => title === focused)?.focus();
    byId("timeline").classList.toggle("few", names.children.length <= 2);
  }

  drawStrips(selected) {
    const { activity } = this;
    activity.mark(selected);
    const strips = activity.strips.map((strip) => activity.draw(strip));
    fill(byId("strips"), strips);
    const marked = selected && [text("swatch part"), nameText(selected.labelParts)];
    fill(byId("timeline-key"), marked ?? text("advice", "Select a function to see when it ran."));
  }

  drawAxis() {
    const { seconds } = this.times;
    const most = Math.max(this.track.clientWidth / PIXELS_PER_TICK, 2);
    const tick = (time) => {
      const made = element("span", {}, String(time));
      made.style.left = asPercent(this.times.placeOf(time));
      return made;
    };
    fill(byId("axis"), roundTimes(seconds[0], seconds.at(-1), most).map(tick));
  }

  drawSpan({ first, end, isWhole }) {
    const { times } = this;
    const { style } = this.track;
    style.setProperty("--start", asPercent(times.placeOf(times.seconds[first])));
    style.setProperty("--end", asPercent(times.placeOf(times.seconds[end])));
    byId("span").classList.toggle("whole", isWhole);
    [first, end].forEach((bound, at) => {
      withAttributes(this.handles[at], {
        "aria-valuemin": times.bounds[0],
        "aria-valuemax": times.bounds.at(-1),
        "aria-valuenow": times.bounds[bound],
        "aria-valuetext": `${times.bounds[bound]} seconds`,
      });
    });
  }

  showStatus(words) {
    const advice = this.span.isWhole
      ? "Drag to choose a span of time."
      : "Click to show the whole run.";
    byId("timeline-status").textContent = words ?? advice;
  }

  /** Where the pointer is along the track, from 0 to 1. */
  placeAt({ clientX }) {
    const { left, width } = this.track.getBoundingClientRect();
    return clamp((clientX - left) / width, 0, 1);
  }

  stepAt(event) {
    const { times } = this;
    const place = this.placeAt(event);
    const step = times.seconds.findLastIndex((bound) => times.placeOf(bound) <= place);
    return Math.min(step, times.steps - 1);
  }

  /** Gives the figures of the bar under the pointer. */
  describe(event) {
    const strip = this.activity.strips[[...byId("strips").children].indexOf(event.target)];
    if (!strip) return;
    const step = this.stepAt(event);
    const { profile, format, baseFormat } = this.filters.whole;
    const amount = (costs) =>
      (strip.cells === this.times.base ? baseFormat : format).figure(costs[step]).readable;
    const figures = joined(" of ", strip.part && amount(strip.part), amount(strip.costs));
    const { inWords } = new Span(this.times, step, step + 1);
    this.showStatus(joined(" ", `${inWords}:`, figures, profile.isCount && profile.metric));
  }

  /** A drag covers every step from `anchor` to the pointer. Dragging a handle moves one end. */
  startDrag(event) {
    if (event.button !== 0) return;
    const { first, end, isWhole } = this.span;
    const otherEnd = isWhole ? undefined : [end - 1, first][this.handles.indexOf(event.target)];
    this.drag = { anchor: otherEnd ?? this.stepAt(event), startX: event.clientX, span: null };
    this.track.setPointerCapture(event.pointerId);
  }

  continueDrag(event) {
    const { drag } = this;
    if (!drag.span && Math.abs(event.clientX - drag.startX) < LEAST_DRAG_PIXELS) return;
    const steps = [drag.anchor, this.stepAt(event)];
    drag.span = new Span(this.times, Math.min(...steps), Math.max(...steps) + 1);
    this.drawSpan(drag.span);
    this.showStatus(drag.span.inWords);
  }

  endDrag() {
    if (!this.drag) return;
    const { span } = this.drag;
    this.drag = null;
    this.address.go({ time: span && !span.isWhole && span.text });
  }

  cancelDrag() {
    this.drag = null;
    this.drawSpan(this.span);
  }

  /** A series of key presses makes one entry in the history. */
  adjust(first, end) {
    const span = new Span(this.times, first, end);
    if (span.text === this.span.text) return;
    const changes = { time: !span.isWhole && span.text };
    if (this.adjusted === this.span.text) this.address.amend(changes);
    else this.address.go(changes);
    this.adjusted = span.text;
  }

  keys({ target, shiftKey }) {
    const { first, end } = this.span;
    const { steps } = this.times;
    const move = (by) => () => {
      const shift = clamp(by, -first, steps - end);
      if (shiftKey) this.adjust(first + shift, end + shift);
      else if (target === this.handles[0]) this.adjust(clamp(first + by, 0, end - 1), end);
      else this.adjust(first, clamp(end + by, first + 1, steps));
    };
    return {
      ArrowLeft: move(-1),
      ArrowRight: move(1),
      ArrowDown: move(-1),
      ArrowUp: move(1),
      PageDown: move(-STEPS_PER_PAGE),
      PageUp: move(STEPS_PER_PAGE),
      Home: move(-steps),
      End: move(steps),
      Delete: () => this.address.go({ time: null }),
    };
  }
}
