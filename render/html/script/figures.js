// Costs and changes. Those of the whole run arrive already formatted, and a CostFormat formats
// those that the page counts itself.

// Below this a JavaScript number holds all nine decimals.
const SURELY_EXACT = 1e6;

const compareTexts = (a, b) => Number(a > b) - Number(a < b);

/** Multiplies a decimal number that is given as text, so that no digit is lost. */
function timesPowerOfTen(digits, power) {
  const [whole, fraction = ""] = digits.split(".");
  const moved = fraction.slice(0, power).padEnd(power, "0");
  return joined(".", String(BigInt(whole + moved)), fraction.slice(power));
}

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
    if (a.rounded !== b.rounded || a.rounded < SURELY_EXACT) return a.rounded - b.rounded;
    const wholeLength = (figure) => figure.digits.split(".")[0].length;
    return wholeLength(a) - wholeLength(b) || compareTexts(a.digits, b.digits);
  }
}

/** A Figure that is formatted only when it is shown, since a focus creates thousands of them. */
class CountedFigure {
  known = true;

  constructor(ruler, cost) {
    this.ruler = ruler;
    this.cost = cost;
    this.rounded = ruler.amount(cost);
  }

  get digits() {
    return this.ruler.digits(this.cost);
  }

  get exact() {
    return this.ruler.mark + withCommas(this.digits);
  }

  get readable() {
    return this.ruler.mark + this.ruler.readable(this.cost);
  }

  get percent() {
    const { mark, total, profile } = this.ruler;
    if (profile.isAbsolute) return this.readable;
    return `${mark}${fixed(total ? (100 * this.cost) / total : 0, profile.precision)}%`;
  }
}

/** The amount to show beside a figure's `percent`. With -absolute that is the amount already. */
const amountBesideShare = (figure) => (figure.readable === figure.percent ? "" : figure.readable);

const shareOf = (figure, total) =>
  figure.known && total.rounded > 0 ? figure.rounded / total.rounded : 0;

/** New minus base, in percent of the base total. */
class Change {
  /** `verdict` is "significant", "noise", or "untested" for one counted in the page. */
  constructor(parts) {
    this.known = Boolean(parts);
    [this.percent, this.text, this.verdict, this.interval, this.margin] = parts ?? [
      0,
      UNKNOWN,
      "noise",
    ];
    this.significant = this.verdict === "significant";
  }

  /** Rising order of size, with all noise below the rest. */
  static compare(a, b) {
    const weight = (change) => Number(change.verdict !== "noise");
    return weight(a) - weight(b) || Math.abs(a.percent) - Math.abs(b.percent);
  }
}

/**
 * Rounds as printf does: an exact tie goes to the even digit, whereas toFixed would round it up.
 */
function fixed(value, decimals) {
  const digits = value.toFixed(decimals);
  const isTie = (value * 2 ** (decimals + 1)) % 2 === 1;
  return isTie && digits.at(-1) % 2 ? (value - 10 ** -decimals / 4).toFixed(decimals) : digits;
}

/** Formats the stored costs of one side of a comparison, as cg/base/amount.c does. */
class CostFormat {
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
    return new CountedFigure(this, cost);
  }
}

/** The change between two costs, each with its CostFormat. The page does not test for noise. */
function changeBetween(before, baseCost, after, cost) {
  const whole = before.amount(before.total);
  const percent = whole ? (100 * (after.amount(cost) - before.amount(baseCost))) / whole : 0;
  const digits = fixed(Math.abs(percent), after.profile.precision);
  const sign = Number(digits) === 0 ? "" : percent > 0 ? "+" : "-";
  const verdict = after.profile.hasNoise ? "untested" : "significant";
  return new Change([percent, `${after.mark}${sign}${digits}%`, percent ? verdict : "noise"]);
}
