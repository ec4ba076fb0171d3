// Figures as text. What was not measured is null, and is shown as a dash, never as 0.

const UNMEASURED = "–";
const grouped = new Intl.NumberFormat("en-US");
const compacted = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});
const UNITS = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
];

export function count(value) {
  return value === null ? UNMEASURED : grouped.format(value);
}

/** A count for a narrow column: exact below `limit`. */
export function shortCount(value, limit = 1e7) {
  return value < limit ? count(value) : compacted.format(value);
}

/** The digits' widths that a column of counts takes, with room for a mark and for its title. */
export function countWidth(values) {
  const most = values.reduce((a, b) => Math.max(a, b), 0);
  return Math.max(count(most).length, 6);
}

export function plural(value, noun) {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function duration(ns) {
  if (ns === null) return UNMEASURED;
  const unit = UNITS.find(([size]) => ns >= size * 0.9995);
  if (!unit) return `${Math.round(ns)} ns`;
  const value = ns / unit[0];
  return `${value >= 999.5 ? count(Math.round(value)) : value.toPrecision(3)} ${unit[1]}`;
}

export function percent(part, whole) {
  if (part === null || !whole) return UNMEASURED;
  const value = (100 * part) / whole;
  if (value > 0 && value < 0.05) return "<0.1%";
  if (value < 100 && value >= 99.95) return ">99.9%";
  return value === 100 ? "100%" : `${value.toFixed(1)}%`;
}

/** A difference, with its sign before what `format` makes of its size. */
export function signed(value, format) {
  return value === 0 ? "0" : (value > 0 ? "+" : "−") + format(Math.abs(value));
}

export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** How much `after` is above or below `before`, as a percentage. */
export function change(before, after) {
  if (before === 0) return after === 0 ? "0" : "new";
  return signed(after - before, (size) => `${((100 * size) / before).toFixed(1)}%`);
}

const OUTER_SCOPE = /^[^:(<[]+(?:<[^<>]*>)?::/;

/** Drops a C++ name's outer scopes, which say the least, until it has at most `length` letters. */
export function fitName(name, length) {
  while (name.length > length && OUTER_SCOPE.test(name)) name = name.replace(OUTER_SCOPE, "");
  return name;
}
