// The costs of a node's source lines, from what render/html/lines.c and line_tree.c write.

/** A stored cost is its digits, after a ~ if it is an estimate; or null if it is not known. */
function readCost(profile, scale, stored) {
  if (stored === null) return new Figure();
  const format = new CostFormat(profile, scale, Number(scale.total), stored[0] === "~");
  return format.figure(Number(String(stored).replace("~", "")));
}

/** By record: the serial numbers of its `line` and its `call`, and its `context`. */
class LineTree extends PackedTree {
  constructor({ lines, isComparison }) {
    super(lines.tree, isComparison, true);
    const { pairs } = lines.tree;
    this.line = this.key.map((pair) => pairs[2 * pair]);
    this.call = this.key.map((pair) => pairs[2 * pair + 1]);
  }

  /** By record: whether its context is one that `counts`. */
  recordsIn(counts) {
    const isCounted = new Uint8Array(this.count);
    for (let at = 0; at < this.count; at++) isCounted[at] = counts[this.context[at]];
    return isCounted;
  }
}

/** For each side, the `self` and `stack` costs in a scope, by the number of a line or a call. */
function recountLines({ profile, counts, span }) {
  const { lines } = profile;
  lines.unpacked ??= new LineTree(profile);
  const tree = lines.unpacked;
  const { line, call } = tree;
  const isCounted = counts && tree.recordsIn(counts);
  const recount = (costs) => {
    const { own, sums } = new Tally(tree, costs, isCounted);
    const self = tree.ownCostsBy(line, lines.lastNumber + 1, own);
    const ofCalls = tree.totalsBy(call, self.length, sums);
    const stack = tree.totalsBy(line, self.length, sums).map((cost, at) => cost + ofCalls[at]);
    return { self, stack };
  };
  const { costs, baseCosts } = span?.costsBy("line", tree.count) ?? tree;
  return { now: recount(costs), base: baseCosts && recount(baseCosts) };
}

/** The costs {now, base} of a line or a call. The last two arguments are those of the whole run. */
function lineCosts(scope, key, serial, now, base) {
  const { profile, format, baseFormat } = scope;
  if (!scope.isNarrowed) {
    return {
      now: readCost(profile, profile.scale, now),
      base: profile.baseScale && readCost(profile, profile.baseScale, base),
    };
  }
  scope.lines ??= recountLines(scope);
  return {
    now: format.figure(scope.lines.now[key][serial]),
    base: baseFormat?.figure(scope.lines.base[key][serial]),
  };
}

const canCountLines = ({ profile, isNarrowed }) =>
  Boolean(isNarrowed ? profile.lines?.tree : profile.lines);

/** The lines of a node that have a cost in the scope. */
function linesOf(scope, node) {
  if (!canCountLines(scope)) return [];
  const { lines, nodes } = scope.profile;
  const isLeft = ({ now, base }) => !scope.isNarrowed || now.rounded > 0 || base?.rounded > 0;
  const readCall = ([serial, callee, now, base]) => ({
    callee: nodes[callee],
    cost: lineCosts(scope, "stack", serial, now, base),
  });
  const readLine = ([serial, file, number, calls, self, stack, baseSelf, baseStack]) => ({
    file: lines.files[file],
    number,
    self: lineCosts(scope, "self", serial, self, baseSelf),
    stack: lineCosts(scope, "stack", serial, stack, baseStack),
    calls: calls
      .map(readCall)
      .filter(({ cost }) => isLeft(cost))
      .sort((a, b) => Figure.compare(b.cost.now, a.cost.now) || a.callee.index - b.callee.index),
  });
  return lines.byNode[node.index].map(readLine).filter(({ stack }) => isLeft(stack));
}
