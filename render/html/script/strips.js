// The strips of the timeline: one for each busy thread, with its cost in each step of time.

const MOST_STRIPS = 24;
const BUSY_SHARE = 0.01;

/** Those of the contexts that `counts` marks which are the node's, or lie below one that is. */
function contextsHolding({ count, node, end }, counts, selected) {
  const holds = new Uint8Array(count);
  for (let at = node.indexOf(selected.index); at >= 0; at = node.indexOf(selected.index, end[at])) {
    holds.set(counts.subarray(at, end[at]), at);
  }
  return holds;
}

/** Adds up, by step, the cells of some threads whose contexts are marked in `counts`. */
function costsByStep(times, cells, threads, counts) {
  const costs = new Float64Array(times.steps);
  const { context, step, cost } = cells;
  for (const thread of threads) {
    const [first, end] = cells.ofThread.get(thread);
    for (let at = first; at < end; at++) {
      if (counts[context[at]]) costs[step[at]] += cost[at];
    }
  }
  return costs;
}

/** Cells are in the order of their contexts, so those of one thread are a run. */
function findCellsOfThreads(cells, { threads, end }) {
  let at = 0;
  const runOf = ({ context }) => {
    const first = at;
    while (at < cells.count && cells.context[at] < end[context]) at++;
    return [first, at];
  };
  cells.ofThread = new Map(threads.map((thread) => [thread, runOf(thread)]));
}

const sumOf = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

/** What Focus and Ignore leave of each thread, over the whole recording. */
class Activity {
  /** `labels` are the threads and processes that the user can choose (filters.js). */
  constructor(times, labels, { profile, contexts, focus, ignored, label }) {
    Object.assign(this, { times, contexts });
    this.sides = [times.base, times.now].filter(Boolean);
    for (const cells of this.sides) findCellsOfThreads(cells, contexts);
    const key = LABEL_KEYS.findLast((name) => labels.some((other) => other.key === name));
    // The other threads stay in sight when one is chosen, but not those of other processes.
    const within = label?.key === key ? undefined : label;
    this.counts = chooseContexts(profile, contexts, { focus, ignored, label: within });
    const groups = [...Map.groupBy(contexts.threads, (thread) => thread[key])]
      .map(([value, threads]) => ({
        name: value ?? (key ? "(unnamed)" : !times.base && "All"),
        label: labels.find((other) => other.key === key && other.value === value),
        threads,
        cost: sumOf(this.sides.map((cells) => sumOf(this.costsOf(cells, threads)))),
      }))
      .sort((a, b) => b.cost - a.cost);
    this.strips = this.stripsOf(this.withIdleJoined(groups, key, label), within ? null : label);
    const peakOf = ({ costs }) => Math.max(...costs.map((cost, at) => this.rate(cost, at)));
    this.peak = Math.max(0, ...this.strips.map(peakOf));
  }

  costsOf(cells, threads, counts = this.counts) {
    return costsByStep(this.times, cells, threads, counts);
  }

  /** The outermost steps are shorter than the others if the page was written with -time. */
  rate(cost, step) {
    return cost / (this.times.seconds[step + 1] - this.times.seconds[step]);
  }

  withIdleJoined(groups, key, chosen) {
    const least = BUSY_SHARE * sumOf(groups.map(({ cost }) => cost));
    const isBusy = (group, rank) =>
      !key || (chosen && group.label === chosen) || (rank < MOST_STRIPS && group.cost > least);
    const busy = groups.filter(isBusy);
    const idle = groups.filter((group) => group.cost && !busy.includes(group));
    if (idle.length < 2) return [...busy, ...idle];
    const name = `${withCommas(idle.length)} other ${key === "thread" ? "threads" : "processes"}`;
    return [...busy, { name, threads: idle.flatMap(({ threads }) => threads) }];
  }

  stripsOf(groups, chosen) {
    const sideName = (cells) => this.times.base && (cells === this.times.base ? "before" : "after");
    return groups.flatMap((group) =>
      this.sides.map((cells) => ({
        ...group,
        cells,
        side: sideName(cells),
        costs: this.costsOf(cells, group.threads),
        isLeftOut: Boolean(chosen) && group.label !== chosen,
      })),
    );
  }

  /** Gives each strip its `part`: the costs of the samples that hold the node. */
  mark(node) {
    const holds = node && contextsHolding(this.contexts, this.counts, node);
    for (const strip of this.strips) {
      strip.part = holds && this.costsOf(strip.cells, strip.threads, holds);
    }
  }

  /** The outline of bars in a square of side 1. The least cost still gets a visible bar. */
  outline(costs) {
    const { times, peak } = this;
    const top = (cost, step) => 1 - (cost && Math.max(this.rate(cost, step) / peak, 0.07));
    const bar = (cost, step) => `V${top(cost, step)}H${times.placeOf(times.seconds[step + 1])}`;
    return `M0 1${Array.from(costs, bar).join("")}V1Z`;
  }

  draw({ costs, part, isLeftOut }) {
    const className = joined(" ", "strip", isLeftOut && "left-out");
    return fill(
      shape("svg", { class: className, viewBox: "0 0 1 1", preserveAspectRatio: "none" }),
      shape("path", { class: "all", d: this.outline(costs) }),
      part && shape("path", { class: "part", d: this.outline(part) }),
    );
  }
}
