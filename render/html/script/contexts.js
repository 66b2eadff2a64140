// The tree of calling contexts, which render/html/contexts.c describes and packs. It is in
// depth-first order, so the subtree of a context fills the places up to its `end`.

// What a context has in place of a node's index.
const MERGED = -1; // siblings that were too small to keep
const NO_FRAME = -2; // the root, or a thread

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

function numberReader(packed) {
  const values = new Uint8Array(128);
  for (let value = 0; value < ALPHABET.length; value++) values[ALPHABET.charCodeAt(value)] = value;
  let at = 0;
  return () => {
    let number = 0;
    for (let unit = 1; ; unit *= 32) {
      const value = values[packed.charCodeAt(at++)];
      number += (value & 31) * unit;
      if (value < 32) return number;
    }
  };
}

class Contexts {
  constructor(profile) {
    const { count, packed, threads, countBeforeMerging } = profile.contexts;
    this.count = count;
    this.countBeforeMerging = countBeforeMerging;
    this.node = new Int32Array(count);
    this.parent = new Int32Array(count);
    this.end = new Int32Array(count);
    this.isRecursive = new Uint8Array(count);
    // `hidden` is the cost of a context's callees that -keep left out.
    const columns = () => ({ self: new Float64Array(count), hidden: new Float64Array(count) });
    this.costs = columns();
    this.baseCosts = profile.isComparison ? columns() : null;
    this.unpack(numberReader(packed));
    this.threads = this.children(0).map((context, at) => ({ ...threads[at], context }));
    this.findEdges(profile);
  }

  unpack(next) {
    const childrenLeft = new Int32Array(this.count);
    let open = -1;
    for (let at = 0; at < this.count; at++) {
      const key = next();
      const summary = next();
      this.node[at] = open > 0 ? (key >> 1) - 1 : NO_FRAME;
      this.isRecursive[at] = open > 0 && key & 1;
      this.parent[at] = open;
      if (summary & 1) this.costs.self[at] = next();
      if (summary & 2) this.baseCosts.self[at] = next();
      if (summary & 4) this.costs.hidden[at] = next();
      if (summary & 8) this.baseCosts.hidden[at] = next();
      childrenLeft[at] = summary >> 4;
      if (open >= 0) childrenLeft[open]--;
      for (open = at; open >= 0 && !childrenLeft[open]; open = this.parent[open]) {
        this.end[open] = at + 1;
      }
    }
  }

  children(context) {
    const found = [];
    for (let at = context + 1; at < this.end[context]; at = this.end[at]) found.push(at);
    return found;
  }

  /** Sets, by context, the index of the `edge` that leads to it and of its `selfEdge`, or -1. */
  findEdges({ edges, nodes }) {
    const indexes = new Map(edges.map(([from, to], index) => [from * nodes.length + to, index]));
    const indexOf = (from, to) => indexes.get(from * nodes.length + to) ?? -1;
    this.edge = new Int32Array(this.count).fill(-1);
    this.selfEdge = new Int32Array(this.count).fill(-1);
    for (let at = 1; at < this.count; at++) {
      const caller = this.node[this.parent[at]];
      const node = this.node[at];
      if (caller >= 0 && node >= 0) this.edge[at] = indexOf(caller, node);
      if (this.isRecursive[at]) this.selfEdge[at] = indexOf(node, node);
    }
  }

  /** By context: the cost of its subtree. */
  sums(self, hidden) {
    const sums = new Float64Array(this.count);
    const { parent } = this;
    for (let at = this.count - 1; at > 0; at--) {
      sums[at] += self[at] + hidden[at];
      sums[parent[at]] += sums[at];
    }
    return sums;
  }

  /** By key: the cost of the samples that hold it. Each counts once, however often the key recurs. */
  totalsBy(keys, keyCount, sums) {
    const totals = new Float64Array(keyCount);
    const openEnd = new Int32Array(keyCount);
    for (let at = 0; at < this.count; at = sums[at] ? at + 1 : this.end[at]) {
      const key = keys[at];
      if (key < 0 || at < openEnd[key]) continue;
      totals[key] += sums[at];
      openEnd[key] = this.end[at];
    }
    return totals;
  }
}
