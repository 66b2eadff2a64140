// The controls that choose which samples count: the Focus and Ignore buttons, the list of threads,
// and the bar that describes the current choice.

const LABEL_KEYS = ["process", "thread"];

/** Each process and thread that the address can name, with its contexts. */
function findLabels({ threads }) {
  const labelsFor = (key) => {
    const groups = [...Map.groupBy(threads, (thread) => thread[key])];
    return groups
      .filter(([value]) => value && groups.length > 1)
      .map(([value, own]) => ({ key, value, contexts: own.map(({ context }) => context) }));
  };
  const labels = LABEL_KEYS.flatMap(labelsFor);
  // A process that has the same samples as a thread would be a second entry for one choice.
  const ofThreads = labels.filter(({ key }) => key === "thread");
  const samples = new Set(ofThreads.map(({ contexts }) => contexts.join()));
  for (const label of labels) {
    label.isRepeat = label.key === "process" && samples.has(label.contexts.join());
  }
  return labels;
}

/** The labels to offer, the costliest first, each with the cost that the other filters leave it. */
function labelChoices(labels, scope) {
  const { profile, contexts, focus, ignored } = scope;
  const counts = scope.label && chooseContexts(profile, contexts, { focus, ignored });
  const sumsOf = (tally, costs) => (counts ? new Tally(contexts, costs, counts) : tally).sums;
  const now = sumsOf(scope.now, scope.costs);
  const base = scope.base && sumsOf(scope.base, scope.baseCosts);
  const costIn = (sums, label) => label.contexts.reduce((sum, at) => sum + sums[at], 0);
  const isLeft = (label) => costIn(now, label) || (base && costIn(base, label));
  return labels
    .filter((label) => label === scope.label || (!label.isRepeat && isLeft(label)))
    .map((label) => ({ label, cost: costIn(now, label) }))
    .sort((a, b) => compareTexts(a.label.key, b.label.key) || b.cost - a.cost);
}

class Filters {
  /** `whole` is the scope of the whole run. */
  constructor(address, whole) {
    this.address = address;
    this.whole = whole;
    this.canFocus = Boolean(whole.profile.canFocus);
    this.labels = this.canFocus ? findLabels(whole.contexts) : [];
    this.threads = byId("threads");
    this.threads.hidden = !this.labels.length;
    this.threads.addEventListener("change", () =>
      this.choose(this.choices[this.threads.selectedIndex - 1]?.label),
    );
    byId("focus").addEventListener("click", () => this.toggleFocus());
    byId("ignore").addEventListener("click", () => this.toggleIgnoring());
  }

  /** The label that the address names. */
  get label() {
    return this.labels.find(({ key, value }) => this.address.get(key) === value);
  }

  listLabels(scope) {
    if (scope === this.scope || !this.labels.length) return;
    this.scope = scope;
    this.choices = labelChoices(this.labels, scope);
    const option = ({ label, cost }) =>
      element(
        "option",
        { selected: label === scope.label },
        `${capitalized(label.key)} ${label.value}: ${this.whole.format.figure(cost).percent}`,
      );
    fill(this.threads, element("option", {}, "All threads"), this.choices.map(option));
  }

  narrow(changes) {
    this.address.go({ ...changes, zoom: null });
  }

  /** Without a label, it chooses all threads. */
  choose(label) {
    const { key, value } = label ?? { key: "thread" };
    this.narrow({ process: null, thread: null, [key]: value });
  }

  toggleFocus(node = this.selected) {
    if (!node || !this.canFocus) return;
    const ignore = this.address.getAll("ignore").filter((id) => id !== node.id);
    this.narrow({ focus: this.address.get("focus") !== node.id && node.id, ignore });
  }

  toggleIgnoring(node = this.selected) {
    if (!node || !this.canFocus) return;
    const ids = this.address.getAll("ignore");
    const ignore = ids.includes(node.id) ? ids.filter((id) => id !== node.id) : [...ids, node.id];
    const focus = this.address.get("focus");
    this.narrow({ ignore, focus: focus !== node.id && focus });
  }

  chips({ focus, ignored, label, span }) {
    const chip = (kind, parts, remove) =>
      button(
        { class: "chip", "aria-label": `Remove: ${kind} ${wholeLabel(parts)}` },
        [text("muted", kind), nameText(parts), "×"],
        remove,
      );
    return [
      label && chip(capitalized(label.key), { name: label.value }, () => this.choose(null)),
      span && chip("Time", { name: span.inWords }, () => this.address.go({ time: null })),
      focus && chip("Focus", focus.labelParts, () => this.toggleFocus(focus)),
      ignored.map((node) => chip("Ignore", node.labelParts, () => this.toggleIgnoring(node))),
    ];
  }

  whatIsLeft({ profile, now, base, format, baseFormat, isRelative }) {
    const left = new CostFormat(profile, profile.scale, Number(profile.scale.total), format.mark);
    const { readable, percent } = left.figure(now.sums[0]);
    const before = base ? `${baseFormat.figure(base.sums[0]).readable} → ` : "";
    const hasShares = !profile.isAbsolute;
    const toggle = () => this.address.go({ relative: !isRelative });
    const attributes = { id: "relative", class: "toggle", "aria-pressed": String(isRelative) };
    return [
      text("left", joined(", ", `${before}${readable} left`, hasShares && `${percent} of the run`)),
      hasShares &&
        !profile.command.relative &&
        button(attributes, "Shares of what is left", toggle),
    ];
  }

  command({ scope, list, isInverted }) {
    const type = ["flame", "tree"].includes(list) ? ["-T", list, isInverted && "-invert"] : [];
    const line = commandLine(scope, type);
    if (line) return element("code", { id: "command", tabindex: 0 }, line);
    return text("muted", "No command gives this view, since an expression cannot name its nodes.");
  }

  show(shown) {
    const { scope, selected } = shown;
    this.selected = selected;
    this.listLabels(scope);
    byId("actions").hidden = !selected || !this.canFocus;
    byId("focus").setAttribute("aria-pressed", scope.focus === selected);
    byId("ignore").setAttribute("aria-pressed", scope.ignored.includes(selected));
    const bar = byId("scope");
    const hadFocus = bar.contains(document.activeElement);
    bar.hidden = !scope.isNarrowed;
    if (scope.isNarrowed) {
      const untested = "Changes marked ? are not tested for noise here; the command tests them.";
      const caveat = scope.profile.hasNoise && text("muted", untested);
      fill(bar, this.chips(scope), this.whatIsLeft(scope), this.command(shown), caveat);
    }
    if (hadFocus) (scope.isNarrowed ? (byId("relative") ?? bar) : byId("search")).focus();
  }
}
