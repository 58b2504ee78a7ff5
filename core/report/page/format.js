// Numbers as text.

const PREFIXES = ["", "k", "M", "G", "T", "P", "E"];

/**
 * A rate without its unit's prefix: 2 GB/s is 2e9 B/s. Any other unit is left alone.
 * @param {number} value
 * @param {string} unit
 * @returns {{value: number, unit: string}}
 */
function unprefixed(value, unit) {
  const match = /^([kMGTP])(.+\/s)$/.exec(unit);
  return match ? {value: value * 1000 ** PREFIXES.indexOf(match[1]), unit: match[2]} : {value, unit};
}

/**
 * @param {number} value
 * @param {number} digits
 * @returns {string}
 */
function rounded(value, digits = 3) {
  const size = Math.abs(value);
  return d3.format(size >= 1e9 || (size > 0 && size < 1e-4) ? `.${digits - 1}~e` : `,.${digits}~r`)(value);
}

/**
 * As "3.01 TB/s"; empty where the value is unknown.
 * @param {?number} value
 * @param {string} unit
 * @param {number} digits
 * @returns {string}
 */
function quantity(value, unit, digits = 3) {
  if (value === null) return "";
  if (!unit.endsWith("/s")) return `${rounded(value, digits)} ${unit}`.trim();
  const rate = unprefixed(Number(value.toPrecision(digits)), unit);
  const step = Math.min(PREFIXES.length - 1, Math.floor(Math.log10(Math.max(1, Math.abs(rate.value))) / 3));
  return `${d3.format(`.${digits}r`)(rate.value / 1000 ** step)} ${PREFIXES[step]}${rate.unit}`;
}

/**
 * @param {number} bytes
 * @returns {string}
 */
function byteSize(bytes) {
  const step = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${rounded(bytes / 1024 ** step)} ${["B", "KiB", "MiB", "GiB", "TiB"][step]}`;
}

/**
 * @param {number} seconds
 * @returns {string}
 */
const duration = (seconds) =>
  d3
    .format(".3~s")(seconds)
    .replace(/[^\d]?$/, " $&s");

/** @type {(fraction: number) => string} */
const percent = d3.format(".1%");

/** @type {(fraction: number) => string} */
const signedPercent = (fraction) => (Math.abs(fraction) < 1e-9 ? "0" : d3.format("+.2~%")(fraction));

/**
 * @param {Result} result
 * @returns {boolean}
 */
const isMeasured = (result) => result.status === "ok" && result.value !== null;

/**
 * @param {Result} result
 * @returns {string} its name and figures, for a tooltip
 */
function describeResult(result) {
  const perClock = result.better === "lower" ? "cycles" : "per clock and compute unit";
  return lines(
    result.id,
    quantity(result.value, result.unit, 4),
    quantity(result.per_clock, perClock, 4),
    result.gap && `${percent(result.gap.reached)} of the limit: ${result.gap.text}`,
  );
}

/**
 * @param {...(string|null|false)} parts
 * @returns {string} those that are there, one to a line
 */
const lines = (...parts) => parts.filter(Boolean).join("\n");

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 * @returns {[string, T[]][]} in order of first appearance
 */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups];
}
