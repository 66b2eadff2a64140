// How a node is reached from an entry, and which of a set of nodes its cost lies under.

/** The top-down frame of the node's heaviest stack; null if it is in none. */
function heaviestFrame(scope, node) {
  const { contexts } = scope;
  let best = 0;
  let most = 0;
  for (let at = contexts.node.indexOf(node.index); at >= 0; ) {
    // The stacks in which the node called itself are in the next sibling.
    const next = contexts.end[at];
    const isSameFrame =
      contexts.node[next] === node.index && contexts.parent[next] === contexts.parent[at];
    const weight = scope.weightOf(at) + (isSameFrame ? scope.weightOf(next) : 0);
    if (weight > most) [best, most] = [at, weight];
    at = contexts.node.indexOf(node.index, contexts.end[at]);
  }
  if (!most) return null;
  const keys = [];
  for (; contexts.node[best] !== NO_FRAME; best = contexts.parent[best]) {
    keys.push(contexts.node[best]);
  }
  return rootFrame(scope, false).follow(keys.reverse());
}

/** The inverted frame of the node's self cost, or else of the heaviest sample that it called. */
function heaviestInvertedFrame(scope, node) {
  const root = rootFrame(scope, true);
  const own = root.children.find((frame) => frame.node === node);
  const caller = !own && heaviestFrame(scope, node);
  if (!caller) return own;
  const { contexts, now, base } = scope;
  const weightOf = (at) => now.own[at] + (base?.own[at] ?? 0);
  let [best] = caller.contexts;
  for (const context of caller.contexts) {
    for (let at = context; at < contexts.end[context]; at++) {
      if (weightOf(at) > weightOf(best)) best = at;
    }
  }
  const keys = [];
  for (; keys.at(-1) !== node.index; best = contexts.parent[best]) keys.push(contexts.node[best]);
  const frame = root.follow(keys);
  return frame.node === node ? frame : null;
}

/** The frame that stands for a node: the one that the user last chose, or else its heaviest. */
function frameOf({ scope, isInverted }, node) {
  const { chosenFrame } = rootFrame(scope, isInverted);
  if (chosenFrame?.node === node) return chosenFrame;
  return (isInverted ? heaviestInvertedFrame : heaviestFrame)(scope, node);
}

const costOf = (node) => Math.max(node.stack.rounded, node.self.rounded);

/** Adds to `callerOf` all that the open edges lead to from a node in it. */
function spread(callerOf, start, edges, isOpen) {
  const reached = [start];
  for (const node of reached) {
    for (const edge of node.outgoing.map((index) => edges[index])) {
      if (!isOpen(edge) || callerOf.has(edge.to)) continue;
      callerOf.set(edge.to, node);
      reached.push(edge.to);
    }
  }
}

/**
 * For a profile without stacks: each node's caller on the route whose lightest edge is heaviest.
 */
function findRoutes(profile) {
  const edges = profile.edges.map((_, index) => readEdge(profile, index));
  const strength = ({ weight, calls, from, to }) => {
    if (weight.known) return weight.rounded;
    return calls.known && !profile.hasStack ? calls.rounded : Math.min(costOf(from), costOf(to));
  };
  const callerOf = new Map(profile.entries.map((index) => [profile.nodes[index], null]));
  const open = new Set();
  for (const edge of [...edges].sort((a, b) => strength(b) - strength(a))) {
    open.add(edge);
    if (!callerOf.has(edge.from) || callerOf.has(edge.to)) continue;
    spread(callerOf.set(edge.to, edge.from), edge.to, edges, (each) => open.has(each));
  }
  return callerOf;
}

/** `steps` runs from an entry to the node; each has a label, and a node. */
function pathTo(scope, node) {
  const steps = [];
  const frame = scope.contexts && heaviestFrame(scope, node);
  if (frame) {
    for (let step = frame; step.parent; step = step.parent) steps.push(step);
  } else if (!scope.isNarrowed) {
    scope.routes ??= findRoutes(scope.profile);
    for (let step = node; step; step = scope.routes.get(step)) {
      steps.push({ node: step, label: step.label });
    }
  }
  return { steps: steps.reverse(), frame };
}

/**
 * Of the nodes that `isOwner` accepts, the nearest caller with most of the node's cost: {node, share}.
 * The node is undefined if there is none, and the share without stacks.
 */
function ownerOf(scope, node, isOwner) {
  const { contexts, profile } = scope;
  if (!contexts || !heaviestFrame(scope, node)) {
    return { node: pathTo(scope, node).steps.findLast((step) => isOwner(step.node))?.node };
  }
  const owns = Uint8Array.from(profile.nodes, isOwner);
  const owner = new Int32Array(contexts.count).fill(-1);
  const costs = new Map();
  for (let at = 1; at < contexts.count; ) {
    const key = contexts.node[at];
    owner[at] = key >= 0 && owns[key] ? key : owner[contexts.parent[at]];
    if (key === node.index && scope.weightOf(at)) {
      costs.set(owner[at], (costs.get(owner[at]) ?? 0) + scope.weightOf(at));
    }
    at = key === node.index ? contexts.end[at] : at + 1;
  }
  const whole = [...costs.values()].reduce((sum, cost) => sum + cost, 0);
  costs.delete(-1);
  const [index, cost] = [...costs].sort((a, b) => b[1] - a[1])[0] ?? [];
  return { node: profile.nodes[index], share: cost / whole };
}
