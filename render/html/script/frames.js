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
      this.isAddedOrRemoved =
        this.scope.base && this.node && this.isOneSided && this.change.significant;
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

  get isOneSided() {
    return !this.cost || !this.baseCost;
  }

  /** What lies under an added or removed frame came or went with it, and needs no test. */
  get change() {
    if (!this.parent?.isAddedOrRemoved) return this.testedChange;
    const { percent, text } = this.scope.change(this.baseCost, this.cost);
    return new Change([percent, text, "significant"]);
  }
}

/**
 * The change of a part of a node's "self" or "stack" cost. Only whole nodes are tested for noise.
 * As in render/picture/flame/change.c, a part is significant if the node changed significantly in
 * the same direction, and the part exceeds its share of the node's margin of error.
 */
function changeOfPart(scope, node, key, baseCost, cost) {
  const change = scope.change(baseCost, cost);
  if (!node || change.verdict !== "untested") return change;
  const tested = node[`${key}Change`];
  const whole = node[key].rounded + node[BASE_KEYS[key]].rounded;
  const share = (scope.format.amount(cost) + scope.baseFormat.amount(baseCost)) / whole;
  if (share > 1 - 1e-9) return tested;
  const isAlike = tested.significant && tested.percent * change.percent > 0;
  const isBeyondNoise = isAlike && Math.abs(change.percent) >= tested.margin * Math.sqrt(share);
  return isBeyondNoise ? new Change([change.percent, change.text, "significant"]) : change;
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

  selfCostIn(tally) {
    return this.contexts.reduce((sum, context) => sum + tally.own[context], 0);
  }

  get selfFigure() {
    return this.scope.format.figure(this.selfCostIn(this.scope.now));
  }

  get testedChange() {
    return changeOfPart(this.scope, this.node, "stack", this.baseCost, this.cost);
  }

  /** The part of the change that arose in this frame. */
  get ownChange() {
    const { scope, node } = this;
    if (node.cause?.isStack && !scope.isNarrowed) return this.testedChange;
    return changeOfPart(
      scope,
      node,
      "self",
      this.selfCostIn(scope.base),
      this.selfCostIn(scope.now),
    );
  }
}

/** Its children are callers. `leaves` has the context where each of its stacks was sampled. */
class InvertedFrame extends Frame {
  leaves = [];
  /** The node in the top row, whose self cost this frame is a part of. */
  sampled = this.depth > 1 ? this.parent.sampled : this.node;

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

  get testedChange() {
    return changeOfPart(this.scope, this.sampled, "self", this.baseCost, this.cost);
  }

  get ownChange() {
    return this.depth === 1 ? this.testedChange : new Change();
  }
}

function rootFrame(scope, isInverted) {
  const kind = isInverted ? InvertedFrame : TopDownFrame;
  scope.roots ??= new Map();
  if (!scope.roots.has(kind)) scope.roots.set(kind, kind.root(scope));
  return scope.roots.get(kind);
}
