// The profile, from the JSON that render/html/data.c writes.

function readFigures(raw) {
  return {
    self: new Figure(raw.self),
    stack: new Figure(raw.stack),
    gc: new Figure(raw.gc),
    calls: new Figure(raw.calls),
    baseSelf: new Figure(raw.baseSelf),
    baseStack: new Figure(raw.baseStack),
    selfChange: new Change(raw.selfChange),
    stackChange: new Change(raw.stackChange),
  };
}

/** The parts of a node's short name. A split node's context counts as part of the qualifier. */
function readLabelParts(raw) {
  const name = raw.short ?? raw.name ?? raw.id;
  if (!raw.context) return { name, qualifier: raw.qualifier, number: raw.number };
  const qualifier = joined("", raw.qualifier, raw.number, ` (${raw.context})`);
  return { name, qualifier, number: undefined };
}

const wholeLabel = ({ name, qualifier, number }) => joined("", name, qualifier, number);

/**
 * A node's figures are those of the current scope (scope.js), and `whole` keeps those of the whole
 * run. All nodes have the same members, which lets the JavaScript engine optimize loops over them.
 */
function readNode(raw, index) {
  const whole = readFigures(raw);
  const labelParts = readLabelParts(raw);
  return {
    id: raw.id,
    function: raw.function ?? raw.id,
    abridged: raw.abridged,
    detailed: raw.detailed,
    context: raw.context,
    module: raw.module,
    link: raw.link,
    hidden: raw.hidden,
    recursive: raw.recursive,
    library: raw.library,
    heat: 0,
    side: raw.side,
    ...whole,
    whole,
    index,
    name: raw.name ?? raw.id,
    label: wholeLabel(labelParts),
    labelParts,
    position: raw.file && raw.line ? `${raw.file}:${raw.line}` : raw.file,
    attributes: raw.attributes ?? [],
    incoming: [],
    outgoing: [],
  };
}

function readProfile(json) {
  const profile = JSON.parse(json);
  profile.total = new Figure(profile.total);
  profile.baseTotal = new Figure(profile.baseTotal);
  profile.isComparison = profile.baseTotal.known;
  profile.nodes = profile.nodes.map(readNode);
  profile.nodesById = new Map(profile.nodes.map((node) => [node.id, node]));
  profile.causes = (profile.causes ?? []).map((cause) =>
    Object.assign(profile.nodes[cause.node], { cause }),
  );
  profile.edges.forEach(([from, to], index) => {
    profile.nodes[from].outgoing.push(index);
    profile.nodes[to].incoming.push(index);
  });
  return profile;
}

/** An edge is unpacked only when it is needed, since a profile can have very many. */
function readEdge(profile, index) {
  const [from, to, kind, direct, elided, weight, calls, baseWeight] = profile.edges[index];
  return {
    from: profile.nodes[from],
    to: profile.nodes[to],
    kind,
    direct,
    elided,
    weight: new Figure(weight),
    calls: new Figure(calls),
    baseWeight: new Figure(baseWeight),
  };
}

/**
 * The change to show for a node: that of its stack cost, unless that of its self cost ranks higher.
 */
const mainChange = (node) =>
  Change.compare(node.selfChange, node.stackChange) > 0 ? node.selfChange : node.stackChange;

/** Rising order of interest in a comparison: noise, significant changes, and then their causes. */
function compareFindings(profile, a, b) {
  const rank = (node) => (profile.causes.includes(node) ? profile.causes.indexOf(node) : 1e9);
  const isFound = (node) => mainChange(node.whole).significant;
  return (
    rank(b) - rank(a) || isFound(a) - isFound(b) || Change.compare(mainChange(a), mainChange(b))
  );
}
