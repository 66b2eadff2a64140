// The profile, from the JSON that render/html/data.c writes.

const UNKNOWN = "-";

const withCommas = (digits) =>
  String(digits).replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));

const baseName = (path) => path?.replace(/^.*[/\\](?=.)/, "");

const compareTexts = (a, b) => Number(a > b) - Number(a < b);

/** A cost or a count. Its digits stay text, since a JavaScript number ends at 2^53. */
class Figure {
  constructor(parts) {
    this.known = Boolean(parts);
    [this.digits, this.readable, this.percent] = parts ?? ["", UNKNOWN, UNKNOWN];
    this.isEstimate = this.readable.startsWith("~");
    this.rounded = this.known ? Number(this.digits) : -1;
  }

  get exact() {
    return this.known ? (this.isEstimate ? "~" : "") + withCommas(this.digits) : UNKNOWN;
  }

  /** Rising order; unknown is least. */
  static compare(a, b) {
    const wholeLength = (figure) => figure.digits.split(".")[0].length;
    if (a.digits === b.digits) return 0;
    return (
      a.rounded - b.rounded || wholeLength(a) - wholeLength(b) || compareTexts(a.digits, b.digits)
    );
  }
}

/** New minus base, in percent of the base total. */
class Change {
  constructor(parts) {
    this.known = Boolean(parts);
    [this.percent, this.text, this.significant] = parts ?? [0, UNKNOWN, false];
  }

  /** Rising order of size, with all noise below the significant changes. */
  static compare(a, b) {
    return a.significant - b.significant || Math.abs(a.percent) - Math.abs(b.percent);
  }
}

function readNode(raw) {
  const position = raw.file && raw.line ? `${raw.file}:${raw.line}` : raw.file;
  const name = raw.name ?? raw.id;
  const label = raw.context ? `${name} (${raw.context})` : name;
  const attributes = raw.attributes ?? [];
  return {
    ...raw,
    label,
    position,
    attributes,
    searched: [label, position, raw.module, ...attributes].join("\n").toLowerCase(),
    self: new Figure(raw.self),
    stack: new Figure(raw.stack),
    gc: new Figure(raw.gc),
    calls: new Figure(raw.calls),
    baseSelf: new Figure(raw.baseSelf),
    baseStack: new Figure(raw.baseStack),
    selfChange: new Change(raw.selfChange),
    stackChange: new Change(raw.stackChange),
    incoming: [],
    outgoing: [],
  };
}

/** Edges wait in their compact form until a node of theirs is selected. */
function readEdge(profile, [from, to, kind, direct, elided, weight, calls, baseWeight]) {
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

function readProfile(json) {
  const profile = JSON.parse(json);
  profile.total = new Figure(profile.total);
  profile.baseTotal = new Figure(profile.baseTotal);
  profile.nodes = profile.nodes.map(readNode);
  profile.nodesById = new Map(profile.nodes.map((node) => [node.id, node]));
  for (const edge of profile.edges) {
    profile.nodes[edge[0]].outgoing.push(edge);
    profile.nodes[edge[1]].incoming.push(edge);
  }
  return profile;
}

const shareOf = (figure, total) =>
  figure.known && total.rounded > 0 ? figure.rounded / total.rounded : 0;

const plural = (noun) => noun.replace(/([^aeiou])y$/, "$1ie").replace(/s?$/, "s");

const counted = (count, noun) => `${withCommas(count)} ${count === 1 ? noun : plural(noun)}`;

/** The nodes that have every word of the query in their name, place or attributes. */
function findNodes(profile, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return profile.nodes.filter((node) => words.every((word) => node.searched.includes(word)));
}

/** The index of the first node with just that name, else of one whose name has it, else -1. */
function bestMatch(nodes, query) {
  const wanted = query.trim().toLowerCase();
  const first = (test) => nodes.findIndex((node) => test(node.label.toLowerCase()));
  const exact = first((label) => label === wanted);
  return exact >= 0 ? exact : first((label) => label.includes(wanted));
}

// The address holds the selection, so it can be shared and the browser keeps its history.
const addressOf = (node) => `#${new URLSearchParams({ id: node.id })}`;

const nodeAt = (profile, address) =>
  profile.nodesById.get(new URLSearchParams(address.slice(1)).get("id")) ?? null;
