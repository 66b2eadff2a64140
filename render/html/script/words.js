// Helpers for English text, such as plurals.

const UNKNOWN = "-";

const withCommas = (digits) =>
  String(digits).replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));

const baseName = (path) => path?.replace(/^.*[/\\](?=.)/, "");

const plural = (noun) => noun.replace(/([^aeiou])y$/, "$1ie").replace(/s?$/, "s");

const counted = (count, noun) => `${withCommas(count)} ${count === 1 ? noun : plural(noun)}`;

const capitalized = (words) => words[0].toUpperCase() + words.slice(1);

const joined = (separator, ...parts) => parts.filter(Boolean).join(separator);
