// Counts as { count, certainty, error }, in the words of tools/model/count_words.h.

import { count as withCommas, plural } from "./format.js";
import { Certainty, isEstimate } from "./kinds.js";

export const NOT_SEEN = "not seen";

function placeOfFirstDigit(value) {
  return 10 ** Math.floor(Math.log10(Math.max(value, 1)));
}

/** Leaves only the digits that the error does. */
export function roundToError(value, error) {
  if (!error) return value;
  const unit = placeOfFirstDigit(Math.min(value, error / 2));
  return Math.round(value / unit) * unit;
}

export function isNotSeen({ count, certainty }) {
  return count === 0 && isEstimate(certainty);
}

export function markOf({ count, certainty, error }) {
  if (!certainty) return "";
  if (certainty === Certainty.LOWER_BOUND) return "≥";
  return (certainty === Certainty.ESTIMATE_OF_PART ? "≥" : "") + (error > count / 2 ? "~~" : "~");
}

export function errorText(error = 0) {
  const unit = placeOfFirstDigit(error / 2);
  return `± ${withCommas(Math.ceil(error / unit) * unit)}`;
}

export function countText(figure, format = withCommas) {
  if (isNotSeen(figure)) return NOT_SEEN;
  return markOf(figure) + format(roundToError(figure.count, figure.error));
}

/** "3 times", or "~3,000 times, ± 400". */
export function timesText(figure) {
  const text = countText(figure, (value) => plural(value, "time"));
  return figure.count > 0 && figure.error ? `${text}, ${errorText(figure.error)}` : text;
}

/** As Count's += (figures.h), though the error can be wider. */
export function sumOf(a, b) {
  const errors = [a.error ?? 0, b.error ?? 0];
  const error = a.count && b.count ? errors[0] + errors[1] : Math.max(...errors);
  return { count: a.count + b.count, certainty: combine(a.certainty, b.certainty), error };
}

function combine(a = Certainty.EXACT, b = Certainty.EXACT) {
  if (a === b) return a;
  const has = (...any) => any.includes(a) || any.includes(b);
  if (!isEstimate(a) && !isEstimate(b))
    return has(Certainty.APPROXIMATE) ? Certainty.APPROXIMATE : Certainty.LOWER_BOUND;
  const isPart = has(Certainty.LOWER_BOUND, Certainty.UNKNOWN, Certainty.ESTIMATE_OF_PART);
  return isPart ? Certainty.ESTIMATE_OF_PART : Certainty.ESTIMATE;
}
