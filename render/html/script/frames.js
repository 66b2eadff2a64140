// The call tree that the Flame and Tree views show. A frame adds up all the contexts (contexts.js)
// that have the same path of nodes. Its children are found only when they are first needed.

class Frame {
  /** `key` is a node's index, or what a context holds in place of one. */
  constructor(scope, parent, key) {
    this.scope = scope;
    this.parent = parent;
    this.key = key;
    this.node = scope.profile.nodes[key] ?? null;
    this.depth = parent ? parent.depth + 1 : 0;
    this.contexts = [];
    this.cost = 0;
    this.baseCost = 0;
  }

  get label() {
    if (this.node) return this.node.label;
    return this.key === MERGED ? "(small stacks, merged)" : "All";
  }

  get labelParts() {
    return this.node?.labelParts ?? { name: this.label };
  }

  /** The heaviest first. */
  get children() {
    if (!this.sortedChildren) {
      const byKey = new Map();
      this.gather((context) => {
        const key = this.scope.contexts.node[context];
        if (!byKey.has(key)) byKey.set(key, new this.constructor(this.scope, this, key));
        return byKey.get(key);
      });
      this.sortedChildren = [...byKey.values()].sort(
        (a, b) => b.cost - a.cost || b.baseCost - a.baseCost || a.key - b.key,
      );
    }
    return this.sortedChildren;
  }

  /** The keys from below the root to here. */
  get path() {
    const keys = [];
    for (let frame = this; frame.parent; frame = frame.parent) keys.push(frame.key);
    return keys.reverse();
  }

  /** The frame at the end of a path, or as far along it as there is one. */
  follow(keys) {
    let frame = this;
    for (const key of keys) {
      const child = frame.children.find((candidate) => candidate.key === key);
      if (!child) break;
      frame = child;
    }
    return frame;
  }

  get figure() {
    return this.scope.format.figure(this.cost);
  }

  get baseFigure() {
    return this.scope.baseFormat.figure(this.baseCost);
  }

  /**
   * Only functions are tested for noise. A frame's change counts as noise unless its function
   * changed significantly in the same direction.
   */
  get change() {
    const change = this.scope.change(this.baseCost, this.cost);
    if (!this.node || !this.scope.profile.hasNoise) return change;
    const { stackChange, selfChange } = this.node.whole;
    const agrees = (tested) => tested.significant && tested.percent * change.percent > 0;
    if (!agrees(stackChange) && !agrees(selfChange)) change.verdict = "noise";
    const isAllOfIt = this.node.stackChange.text === change.text;
    return isAllOfIt ? this.node.stackChange : change;
  }
}

class TopDownFrame extends Frame {
  static root(scope) {
    const root = new TopDownFrame(scope, null, NO_FRAME);
    root.contexts = scope.contexts.threads.map(({ context }) => context);
    // A stack with no kept function is in no frame, so it is not in the root's cost either.
    for (const child of root.children) {
      root.cost += child.cost;
      root.baseCost += child.baseCost;
    }
    return root;
  }

  add(context) {
    this.contexts.push(context);
    this.cost += this.scope.now.sums[context];
    this.baseCost += this.scope.base?.sums[context] ?? 0;
  }

  gather(childFor) {
    const { end } = this.scope.contexts;
    for (const context of this.contexts) {
      for (let at = context + 1; at < end[context]; at = end[at]) {
        if (this.scope.weightOf(at)) childFor(at).add(at);
      }
    }
  }

  get selfFigure() {
    const { now, format } = this.scope;
    return format.figure(this.contexts.reduce((sum, context) => sum + now.own[context], 0));
  }
}

/** Its children are callers. `leaves` has the context where each of its stacks was sampled. */
class InvertedFrame extends Frame {
  leaves = [];

  static root(scope) {
    const root = new InvertedFrame(scope, null, NO_FRAME);
    for (let at = 0; at < scope.contexts.count; at++) {
      if (scope.now.own[at] || scope.base?.own[at]) root.add(at, at);
    }
    return root;
  }

  add(context, leaf) {
    this.contexts.push(context);
    this.leaves.push(leaf);
    this.cost += this.scope.now.own[leaf];
    this.baseCost += this.scope.base?.own[leaf] ?? 0;
  }

  gather(childFor) {
    const { node, parent } = this.scope.contexts;
    this.contexts.forEach((context, at) => {
      const next = this.parent ? parent[context] : context;
      if (node[next] !== NO_FRAME) childFor(next).add(next, this.leaves[at]);
    });
  }
}

function rootFrame(scope, isInverted) {
  const kind = isInverted ? InvertedFrame : TopDownFrame;
  scope.roots ??= new Map();
  if (!scope.roots.has(kind)) scope.roots.set(kind, kind.root(scope));
  return scope.roots.get(kind);
}
