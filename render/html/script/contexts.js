// The tree of calling contexts, which render/html/contexts.c describes and packs.

// What a context has in place of a node's index.
const MERGED = -1; // siblings that were too small to keep
const NO_FRAME = -2; // the root, or a thread

class Contexts extends PackedTree {
  constructor(profile) {
    super(profile.contexts, profile.isComparison, false);
    const { threads, countBeforeMerging } = profile.contexts;
    const keys = this.key;
    this.countBeforeMerging = countBeforeMerging;
    this.node = keys.map((key, at) => (this.parent[at] > 0 ? (key >> 1) - 1 : NO_FRAME));
    this.isRecursive = keys.map((key, at) => this.parent[at] > 0 && key & 1);
    this.threads = this.children(0).map((context, at) => ({ ...threads[at], context }));
    this.findEdges(profile);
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
}
