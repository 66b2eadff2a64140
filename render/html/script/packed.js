// A tree with costs, as render/html/packed.c writes it. It is in depth-first order, so the subtree
// of a record fills the places up to its `end`.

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

/** The step that cg_pack_step wrote. */
const stepOf = (number) => (number & 1 ? -(number >> 1) : number >> 1);

/** Makes the column when it is first needed, since most pages would only pay for reading zeros. */
function hiddenCostsOf(costs) {
  costs.hidden ??= new Float64Array(costs.self.length);
  return costs.hidden;
}

class PackedTree {
  /** If `hasContexts`, each record ends with the step to its `context`. */
  constructor({ count, packed }, isComparison, hasContexts) {
    this.count = count;
    this.key = new Int32Array(count);
    this.context = hasContexts ? new Int32Array(count) : null;
    this.parent = new Int32Array(count);
    this.end = new Int32Array(count);
    // `hidden` is the cost of the callees that -keep left out, or null if there are none.
    const columns = () => ({ self: new Float64Array(count), hidden: null });
    this.costs = columns();
    this.baseCosts = isComparison ? columns() : null;
    this.unpack(numberReader(packed));
  }

  unpack(next) {
    const childrenLeft = new Int32Array(this.count);
    const keysUnder = new Map(); // by key: those of its children, in order of first use
    let open = -1;
    let context = 0;
    for (let at = 0; at < this.count; at++) {
      const summary = next();
      this.parent[at] = open;
      if (summary & 1) this.costs.self[at] = next();
      if (summary & 2) this.baseCosts.self[at] = next();
      if (summary & 4) hiddenCostsOf(this.costs)[at] = next();
      if (summary & 8) hiddenCostsOf(this.baseCosts)[at] = next();
      const parentKey = open < 0 ? 0 : this.key[open];
      if (!keysUnder.has(parentKey)) keysUnder.set(parentKey, []);
      const keys = keysUnder.get(parentKey);
      const rank = next();
      if (rank === keys.length) keys.push(next());
      this.key[at] = keys[rank];
      if (this.context) {
        context += stepOf(next());
        this.context[at] = context;
      }
      childrenLeft[at] = summary >> 4;
      if (open >= 0) childrenLeft[open]--;
      for (open = at; open >= 0 && !childrenLeft[open]; open = this.parent[open]) {
        this.end[open] = at + 1;
      }
    }
  }

  /** By record: the cost of its subtree. */
  sums(self, hidden) {
    const sums = hidden?.slice() ?? new Float64Array(this.count);
    const { parent } = this;
    for (let at = this.count - 1; at > 0; at--) {
      sums[at] += self[at];
      sums[parent[at]] += sums[at];
    }
    return sums;
  }

  /** By key: the sum of its records' own costs. */
  ownCostsBy(keys, keyCount, own) {
    const totals = new Float64Array(keyCount);
    for (let at = 0; at < this.count; at++) {
      if (own[at] && keys[at] >= 0) totals[keys[at]] += own[at];
    }
    return totals;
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
