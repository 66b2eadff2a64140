// The tree of calling contexts, as render/html/contexts.c packs it: in depth-first order, so the
// subtree of a context fills the places up to its `end`.

// What a context holds in place of a node's index.
const HIDDEN = -2;
const MERGED = -1;
const NO_FRAME = -3;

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
    this.self = new Float64Array(count);
    this.baseSelf = profile.isComparison ? new Float64Array(count) : null;
    this.unpack(numberReader(packed));
    this.threads = this.children(0).map((context, at) => ({ ...threads[at], context }));
    this.edge = this.findEdges(profile);
  }

  unpack(next) {
    const childrenLeft = new Int32Array(this.count);
    let open = -1;
    for (let at = 0; at < this.count; at++) {
      const key = next();
      const summary = next();
      this.node[at] = open > 0 ? key + HIDDEN : NO_FRAME;
      this.parent[at] = open;
      if (summary & 1) this.self[at] = next();
      if (summary & 2) this.baseSelf[at] = next();
      childrenLeft[at] = summary >> 2;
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

  /** By context: the index of the edge that leads to it, or -1. */
  findEdges({ edges, nodes }) {
    const indexOf = new Map(edges.map(([from, to], index) => [from * nodes.length + to, index]));
    const found = new Int32Array(this.count).fill(-1);
    for (let at = 1; at < this.count; at++) {
      const above = this.parent[at];
      const caller = this.node[this.node[above] === HIDDEN ? this.parent[above] : above];
      if (caller < 0 || this.node[at] < 0) continue;
      found[at] = indexOf.get(caller * nodes.length + this.node[at]) ?? -1;
    }
    return found;
  }

  /** By context: the sum of a column over its subtree. */
  sums(column) {
    const sums = column.slice();
    const { parent } = this;
    for (let at = this.count - 1; at > 0; at--) sums[parent[at]] += sums[at];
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
