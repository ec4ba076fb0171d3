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

/** Each pair links to the costliest path that has both outcomes. */
export function correlationList({ correlations, paths }, chosenPath, pathRoute) {
  if (correlations.length === 0) return null;
  const item = ({ first, second, text }, index) => {
    const hasBoth = (path) => path.outcomes.includes(first) && path.outcomes.includes(second);
    const example = paths.find(hasBoth);
    return html(
      "a",
      { class: hasBoth(chosenPath) ? "pair lit" : "pair", href: example && pathRoute(example) },
      span("letter", correlationLetter(index)),
      withQuotations(text),
    );
  };
  return [html("h2", {}, "Branches that go together"), div("scroll", correlations.map(item))];
}
