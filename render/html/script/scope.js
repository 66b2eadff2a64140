// A scope is the set of samples that count after Focus, Ignore and the choice of a thread and of a
// span of time, together with the figures for those samples.

const NOT_COUNTED = new Figure();
const BASE_KEYS = { self: "baseSelf", stack: "baseStack" };
const COST_KEYS = Object.entries(BASE_KEYS);

/** -focus and -ignore apply to functions, so choosing one split copy marks all copies of it. */
function markFunctions(profile, chosen) {
  const functions = new Set(chosen.map((node) => node.function));
  return Uint8Array.from(profile.nodes, (node) => functions.has(node.function));
}

/** By context: whether its own samples count. */
function chooseContexts(profile, contexts, { focus, ignored, label }) {
  const isFocus = markFunctions(profile, focus ? [focus] : []);
  const isIgnored = markFunctions(profile, ignored);
  const counts = new Uint8Array(contexts.count);
  const { node, parent, end } = contexts;
  for (const thread of contexts.threads) {
    if (label && thread[label.key] !== label.value) continue;
    counts[thread.context] = !focus;
    for (let at = thread.context + 1; at < end[thread.context]; ) {
      if (node[at] >= 0 && isIgnored[node[at]]) {
        at = end[at];
      } else {
        counts[at] = counts[parent[at]] || (node[at] >= 0 && isFocus[node[at]]);
        at++;
      }
    }
  }
  return counts;
}

function masked(column, counts) {
  const kept = new Float64Array(column.length);
  for (let at = 0; at < column.length; at++) {
    if (counts[at]) kept[at] = column[at];
  }
  return kept;
}

/** One side's costs in a scope, by context: `own` is the self cost, and `sums` that of the subtree. */
class Tally {
  constructor(contexts, { self, hidden }, counts) {
    this.contexts = contexts;
    this.own = counts ? masked(self, counts) : self;
    this.sums = contexts.sums(this.own, counts && hidden ? masked(hidden, counts) : hidden);
  }

  countNodes({ nodes, edges }) {
    const { contexts } = this;
    this.stack = contexts.totalsBy(contexts.node, nodes.length, this.sums);
    const loops = contexts.totalsBy(contexts.selfEdge, edges.length, this.sums);
    this.weight = contexts
      .totalsBy(contexts.edge, edges.length, this.sums)
      .map((weight, edge) => weight + loops[edge]);
    this.self = contexts.ownCostsBy(contexts.node, nodes.length, this.own);
  }
}

class Scope {
  /** `contexts` is null for a profile without stacks. */
  constructor(profile, contexts, choice) {
    Object.assign(this, { profile, contexts, ...choice });
    this.isNarrowed = Boolean(choice.focus || choice.ignored.length || choice.label || choice.span);
    this.isRelative = this.isNarrowed && (choice.isRelative || Boolean(profile.command.relative));
    this.nodes = profile.nodes;
    this.total = profile.total;
    this.baseTotal = profile.baseTotal;
    if (contexts) this.tally();
    if (this.isNarrowed) this.recount();
  }

  /** Gives the profile's nodes this scope's figures. */
  enter() {
    const nothing = this.isNarrowed && this.figuresOf(null);
    for (const node of this.profile.nodes) {
      if (!this.isNarrowed) Object.assign(node, node.whole);
      else Object.assign(node, this.has(node) ? this.figuresOf(node) : nothing);
      node.heat = Math.max(shareOf(node.self, this.total), shareOf(node.stack, this.total));
    }
    return this;
  }

  tally() {
    const { profile, contexts } = this;
    const choosesStacks = this.focus || this.ignored.length > 0 || this.label;
    const counts = choosesStacks && chooseContexts(profile, contexts, this);
    this.counts = counts;
    const { costs, baseCosts } = this.span?.costsBy("context", contexts.count) ?? contexts;
    Object.assign(this, { costs, baseCosts });
    this.now = new Tally(contexts, costs, counts);
    this.base = baseCosts && new Tally(contexts, baseCosts, counts);
    const isEstimate = Boolean(contexts.countBeforeMerging || this.span?.times.isEstimate);
    const format = (scale, tally) => {
      // Ignore cannot match a sample without a stack, so it stays; the other filters remove it.
      const stackless = this.focus || this.label || this.span ? 0 : Number(scale.stackless);
      const total = this.isRelative ? tally.sums[0] + stackless : Number(scale.total);
      return new CostFormat(profile, scale, total, isEstimate);
    };
    this.format = format(profile.scale, this.now);
    if (!this.base) return;
    const before = format(profile.baseScale, this.base);
    if (profile.command.normalize && before.total) {
      before.factor = (this.format.amount(this.format.total) * before.divisor) / before.total;
    }
    this.baseFormat = before;
  }

  recount() {
    const { profile, now, base } = this;
    now.countNodes(profile);
    base?.countNodes(profile);
    this.nodes = profile.nodes.filter(({ index }) => now.stack[index] || base?.stack[index]);
    this.present = new Set(this.nodes);
    this.total = this.format.figure(this.format.total);
    if (base) this.baseTotal = this.baseFormat.figure(this.baseFormat.total);
  }

  figuresOf(node) {
    const figures = { calls: NOT_COUNTED };
    for (const [key, baseKey] of COST_KEYS) {
      const cost = node ? this.now[key][node.index] : 0;
      figures[key] = this.format.figure(cost);
      if (!this.base) continue;
      const baseCost = node ? this.base[key][node.index] : 0;
      figures[baseKey] = this.baseFormat.figure(baseCost);
      figures[`${key}Change`] = this.change(baseCost, cost);
    }
    return figures;
  }

  change(baseCost, cost) {
    return changeBetween(this.baseFormat, baseCost, this.format, cost);
  }

  has(node) {
    return this.present?.has(node) ?? true;
  }

  /** A context's cost on both sides together, for ranking contexts. */
  weightOf(context) {
    return this.now.sums[context] + (this.base?.sums[context] ?? 0);
  }

  edge(index) {
    const edge = readEdge(this.profile, index);
    if (!this.isNarrowed) return edge;
    edge.weight = this.format.figure(this.now.weight[index]);
    edge.calls = NOT_COUNTED;
    if (this.base) edge.baseWeight = this.baseFormat.figure(this.base.weight[index]);
    return edge;
  }

  /**
   * A node's edges: significant changes first, then by cost. `side` is "incoming" or "outgoing".
   */
  edgesOf(node, side) {
    const far = side === "incoming" ? "from" : "to";
    const isUsed = (index) => this.now.weight[index] || this.base?.weight[index];
    const indexes = this.isNarrowed ? node[side].filter(isUsed) : node[side];
    const edges = indexes.map((index) => this.edge(index));
    for (const edge of edges) edge.other = edge[far];
    const finding = ({ weight, baseWeight, to }) =>
      mainChange(to.whole).significant ? Math.abs(weight.rounded - baseWeight.rounded) : 0;
    return edges.sort(
      (a, b) =>
        finding(b) - finding(a) ||
        Figure.compare(b.weight, a.weight) ||
        Figure.compare(b.other.stack, a.other.stack) ||
        Figure.compare(b.calls, a.calls) ||
        Figure.compare(b.other.self, a.other.self),
    );
  }
}
