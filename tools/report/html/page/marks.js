// Figures with the marks that say how far they can be trusted.

import { errorText, isNotSeen, markOf, NOT_SEEN, roundToError } from "./counts.js";
import { html, span } from "./dom.js";
import { count, duration } from "./format.js";
import { Certainty, isEstimate } from "./kinds.js";

const DOUBTS = {
  [Certainty.LOWER_BOUND]: "A lower bound",
  [Certainty.APPROXIMATE]: "Approximate",
  [Certainty.ESTIMATE]: "An estimate",
  [Certainty.ESTIMATE_OF_PART]: "An estimate of those that can be counted",
};

export function marked(mark, title, text) {
  return html("span", { title }, span("mark", mark), text);
}

export function markedCount(value, certainty, error = 0, format = count) {
  const figure = { count: value, certainty, error };
  if (value === null || !DOUBTS[certainty]) return format(value);
  if (isNotSeen(figure))
    return html("span", { class: "muted", title: "It may have run between bursts" }, NOT_SEEN);
  const title = DOUBTS[certainty] + (isEstimate(certainty) ? `: ${errorText(error)}` : "");
  return marked(markOf(figure), title, format(roundToError(value, error)));
}

/** `error` is 0 for a time that its uncertainty could not move by over 1%. */
export function markedTime(ns, error) {
  if (!error || ns === null) return duration(ns);
  return marked("~", `An estimate: ± ${duration(error)}`, duration(ns));
}

export function estimatedTime(ns) {
  return marked("~", "Estimated from the instructions that ran", duration(ns));
}
