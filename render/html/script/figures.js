// Costs and changes. Those of the whole run come spelled; a Ruler spells those counted in the page.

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

const shareOf = (figure, total) =>
  figure.known && total.rounded > 0 ? figure.rounded / total.rounded : 0;

/** New minus base, in percent of the base total. */
class Change {
  /** `verdict` is "significant", "noise", or "untested" for one counted in the page. */
  constructor(parts) {
    this.known = Boolean(parts);
    [this.percent, this.text, this.verdict, this.interval] = parts ?? [0, UNKNOWN, "noise"];
    this.significant = this.verdict === "significant";
  }

  /** Rising order of size, with all noise below the rest. */
  static compare(a, b) {
    const weight = (change) => Number(change.verdict !== "noise");
    return weight(a) - weight(b) || Math.abs(a.percent) - Math.abs(b.percent);
  }
}

/** As printf rounds: toFixed takes an exact tie up, where printf takes it to the even digit. */
function fixed(value, decimals) {
  const digits = value.toFixed(decimals);
  const isTie = (value * 2 ** (decimals + 1)) % 2 === 1;
  return isTie && digits.at(-1) % 2 ? (value - 10 ** -decimals / 4).toFixed(decimals) : digits;
}

/** Spells one side's stored costs as cg/base/amount.c does. */
class Ruler {
  constructor(profile, scale, total, isEstimate) {
    this.profile = profile;
    this.factor = Number(scale.factor);
    this.divisor = scale.fractional ? 1e9 : 1;
    this.total = total;
    this.mark = isEstimate || total > Number.MAX_SAFE_INTEGER ? "~" : "";
  }

  amount(cost) {
    return (cost * this.factor) / this.divisor;
  }

  digits(cost) {
    const decimals = this.divisor > 1 ? 9 : 3;
    return fixed(this.amount(cost), decimals).replace(/\.?0*$/, "");
  }

  readable(cost) {
    const { unit, unitSize, unitNames, isCount } = this.profile;
    if (!cost) return "0";
    if (!unitNames) return joined(" ", withCommas(this.digits(cost)), !isCount && unit);
    let value = this.amount(cost) * unitSize;
    let step = 0;
    for (; value >= 999.5 && step + 1 < unitNames.length; step++) value /= 1000;
    const decimals = value >= 99.95 || !step ? 0 : value >= 9.995 ? 1 : 2;
    return `${fixed(value, decimals)} ${unitNames[step]}`;
  }

  figure(cost) {
    const percent = fixed(this.total ? (100 * cost) / this.total : 0, this.profile.precision);
    return new Figure([
      this.digits(cost),
      this.mark + this.readable(cost),
      `${this.mark}${percent}%`,
    ]);
  }
}

/** The change between two rulers' costs. No test of noise is made in the page. */
function changeBetween(before, baseCost, after, cost) {
  const whole = before.amount(before.total);
  const percent = whole ? (100 * (after.amount(cost) - before.amount(baseCost))) / whole : 0;
  const digits = fixed(Math.abs(percent), after.profile.precision);
  const sign = Number(digits) === 0 ? "" : percent > 0 ? "+" : "-";
  const verdict = after.profile.hasNoise ? "untested" : "significant";
  return new Change([percent, `${after.mark}${sign}${digits}%`, percent ? verdict : "noise"]);
}
