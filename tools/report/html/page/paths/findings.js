// What a function's paths show together: its usual ways, and the branches that go together.

import { div, html, span } from "../dom.js";
import { withQuotations } from "../widgets/panels.js";
import { correlationLetter } from "./flow.js";

export function usualWayList({ usualWays }) {
  const step = ({ place, question, answer, remark }) =>
    html(
      "li",
      { title: place },
      span("code", question || place),
      answer && [": ", html("b", {}, answer)],
      span("muted", remark),
    );
  const item = (way) => div("way", div("", way.share), html("ul", {}, way.steps.map(step)));
  if (usualWays.length === 0) return null;
  return [html("h2", {}, "The usual way through"), div("scroll", usualWays.map(item))];
}

const hasBoth = ({ first, second }, path) =>
  path.outcomes.includes(first) && path.outcomes.includes(second);

/** Each pair links to the costliest path that has both outcomes, by `route(path, letter)`. */
export function correlationList({ correlations, paths }, route) {
  if (correlations.length === 0) return null;
  const item = (pair, index) => {
    const example = paths.find((path) => hasBoth(pair, path));
    const letter = correlationLetter(index);
    return html(
      "a",
      { class: "pair", href: example && route(example, letter) },
      span("letter", letter),
      withQuotations(pair.text),
    );
  };
  return [html("h2", {}, "Branches that go together"), div("scroll", correlations.map(item))];
}

/** Lights up the pairs in `list` that the path has. */
export function lightCorrelations(list, { correlations }, path) {
  list.querySelectorAll(".pair").forEach((item, index) => {
    item.classList.toggle("lit", !!path && hasBoth(correlations[index], path));
  });
}
