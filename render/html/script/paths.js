// How a node is reached from an entry, and which of a set of nodes its cost lies under.

/** The top-down frame of the node's heaviest stack; null if it is in none. */
function heaviestFrame(scope, node) {
  const { contexts } = scope;
  let best = 0;
  let most = 0;
  for (let at = contexts.node.indexOf(node.index); at >= 0; ) {
    if (scope.weightOf(at) > most) [best, most] = [at, scope.weightOf(at)];
    at = contexts.node.indexOf(node.index, contexts.end[at]);
  }
  if (!most) return null;
  const keys = [];
  for (; contexts.node[best] !== NO_FRAME; best = contexts.parent[best]) {
    keys.push(contexts.node[best]);
  }
  return rootFrame(scope, false).follow(keys.reverse());
}

/** Without stacks: each node's caller on the route from an entry whose lightest edge is heaviest. */
function findRoutes(profile) {
  const cost = (node) => Math.max(node.stack.rounded, node.self.rounded);
  const edges = profile.edges.map((_, index) => readEdge(profile, index));
  for (const edge of edges) {
    const guess = edge.calls.known ? edge.calls.rounded : Math.min(cost(edge.from), cost(edge.to));
    edge.strength = edge.weight.known ? edge.weight.rounded : guess;
  }
  const isEntry = (node) => node.incoming.every((index) => edges[index].from === node);
  const callerOf = new Map(profile.nodes.filter(isEntry).map((node) => [node, null]));
  const spreadFrom = (start) => {
    const reached = [start];
    for (const node of reached) {
      for (const { to, isOpen } of node.outgoing.map((index) => edges[index])) {
        if (!isOpen || callerOf.has(to)) continue;
        callerOf.set(to, node);
        reached.push(to);
      }
    }
  };
  for (const edge of [...edges].sort((a, b) => b.strength - a.strength)) {
    edge.isOpen = true;
    if (!callerOf.has(edge.from) || callerOf.has(edge.to)) continue;
    callerOf.set(edge.to, edge.from);
    spreadFrom(edge.to);
  }
  // A cycle that nothing enters starts at its costliest node.
  for (const node of [...profile.nodes].sort((a, b) => cost(b) - cost(a))) {
    if (callerOf.has(node)) continue;
    callerOf.set(node, null);
    spreadFrom(node);
  }
  return callerOf;
}

/** `steps` runs from an entry to the node; each has a label, and a node unless it is hidden. */
function pathTo(scope, node) {
  const steps = [];
  const frame = scope.contexts && heaviestFrame(scope, node);
  if (scope.contexts) {
    for (let step = frame; step?.parent; step = step.parent) steps.push(step);
  } else {
    scope.routes ??= findRoutes(scope.profile);
    for (let step = node; step; step = scope.routes.get(step)) {
      steps.push({ node: step, label: step.label });
    }
  }
  return { steps: steps.reverse(), frame };
}

/** Of the nodes that `isOwner` accepts, the nearest caller with most of the node's cost; or null. */
function ownerOf(scope, node, isOwner) {
  const { contexts, profile } = scope;
  if (!contexts) return pathTo(scope, node).steps.findLast((step) => isOwner(step.node))?.node;
  const owns = Uint8Array.from(profile.nodes, isOwner);
  const owner = new Int32Array(contexts.count).fill(-1);
  const costs = new Map();
  for (let at = 1; at < contexts.count; ) {
    const key = contexts.node[at];
    owner[at] = key >= 0 && owns[key] ? key : owner[contexts.parent[at]];
    if (key === node.index && owner[at] >= 0 && scope.weightOf(at)) {
      costs.set(owner[at], (costs.get(owner[at]) ?? 0) + scope.weightOf(at));
    }
    at = key === node.index ? contexts.end[at] : at + 1;
  }
  return profile.nodes[[...costs].sort((a, b) => b[1] - a[1])[0]?.[0]];
}
