// The costs of each step of time, which render/html/timeline.c describes and packs.

/** One side's cells. Each is the `cost` of a `context`, and of a `line` record, in one `step`. */
class Cells {
  constructor({ count, packed, unit }) {
    const column = () => new Int32Array(count);
    const [context, isHidden, line, step] = [column(), column(), column(), column()];
    const cost = new Float64Array(count);
    const next = numberReader(packed);
    for (let at = 0, key = 0; at < count; at++) {
      key += next();
      context[at] = key >> 1;
      isHidden[at] = key & 1;
      line[at] = (at && line[at - 1]) + stepOf(next());
      step[at] = (at && step[at - 1]) + stepOf(next());
      cost[at] = next() * unit;
    }
    Object.assign(this, { count, context, isHidden, line, step, cost });
  }

  /** A span's costs, as a PackedTree of `size` records has them. `record` is by cell. */
  costsIn({ first, end }, record, size) {
    const costs = { self: new Float64Array(size), hidden: null };
    const { step, cost, isHidden } = this;
    // The tree of lines has a record for every function, so no cost is hidden there.
    const canHide = record !== this.line;
    for (let at = 0; at < this.count; at++) {
      if (step[at] < first || step[at] >= end) continue;
      (canHide && isHidden[at] ? hiddenCostsOf(costs) : costs.self)[record[at]] += cost[at];
    }
    return costs;
  }
}

/** The steps from `first` up to, but not including, `end`. */
class Span {
  constructor(times, first, end) {
    Object.assign(this, { times, first, end });
    this.text = `${times.bounds[first]}-${times.bounds[end]}`;
    this.inWords = `${times.bounds[first]} to ${times.bounds[end]} s`;
    this.isWhole = first === 0 && end === times.steps;
  }

  /** Both sides' costs for a tree of `size` records. `key` is "context" or "line". */
  costsBy(key, size) {
    const { now, base } = this.times;
    return {
      costs: now.costsIn(this, now[key], size),
      baseCosts: base?.costsIn(this, base[key], size),
    };
  }
}

class Times {
  constructor({ bounds, isEstimate, now, base }) {
    Object.assign(this, { bounds, isEstimate });
    this.seconds = bounds.map(Number);
    this.steps = bounds.length - 1;
    this.now = new Cells(now);
    this.base = base && new Cells(base);
  }

  /** Reads what -time would take, and widens it to whole steps. Null if it selects nothing. */
  boundsAround(words) {
    const [, from, until] = words?.match(/^([\d.]*)-([\d.]*)$/) ?? [];
    const [start, stop] = [Number(from), until === "" ? Number.POSITIVE_INFINITY : Number(until)];
    const { seconds, steps } = this;
    if (!(start < stop && start < seconds[steps] && stop > seconds[0])) return null;
    const first = seconds.findLastIndex((bound, at) => bound <= start || at === 0);
    return [first, seconds.findIndex((bound, at) => bound >= stop || at === steps)];
  }

  /** Null if the words select nothing, or everything. */
  spanAround(words) {
    const bounds = this.boundsAround(words);
    const span = bounds && new Span(this, ...bounds);
    return span && !span.isWhole ? span : null;
  }

  /** Where a time lies between the first bound and the last, from 0 to 1. */
  placeOf(time) {
    return (time - this.seconds[0]) / (this.seconds[this.steps] - this.seconds[0]);
  }
}
