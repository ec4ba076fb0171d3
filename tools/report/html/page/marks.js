// Figures with the marks that say how far they can be trusted.

import { html, span } from "./dom.js";
import { count, duration } from "./format.js";

// Indexed by Certainty (figures.h).
const CERTAINTIES = [
  null,
  { mark: "≥", title: "A lower bound" },
  { mark: "~", title: "Approximate" },
];

export function marked(mark, title, text) {
  return html("span", { title }, span("mark", mark), text);
}

export function markedCount(value, certainty, format = count) {
  const doubt = value === null ? null : CERTAINTIES[certainty];
  return doubt ? marked(doubt.mark, doubt.title, format(value)) : format(value);
}

/** `error` is 0 for a time that its uncertainty could not move by over 1%. */
export function markedTime(ns, error) {
  if (!error || ns === null) return duration(ns);
  return marked("~", `An estimate: ± ${duration(error)}`, duration(ns));
}

export function estimatedTime(ns) {
  return marked("~", "Estimated from the instructions that ran", duration(ns));
}
