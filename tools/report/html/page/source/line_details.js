// A line's decisions: as chips beside it, and in full beneath the listing.

import { div, html, span } from "../dom.js";
import { plural } from "../format.js";

const MOST_CHIPS = 3;

export function decisionChips(decisions = []) {
  const chip = ({ text, count: times }) =>
    html("span", { class: "chip", title: plural(times, "time") }, text);
  const rest = decisions.length - MOST_CHIPS;
  return [
    decisions.slice(0, MOST_CHIPS).map(chip),
    rest > 0 &&
      html("span", { class: "chip", title: "Choose the line to see all" }, `${rest} more`),
  ];
}

function decisionInFull({ text, more = text, count: times }) {
  return div("", span("code", more), span("muted", ` · ${plural(times, "time")}`));
}

export function lineDetails(report, source, line) {
  const owner = source.figures.get(line)?.function ?? null;
  return [
    div("muted", `Line ${line}`, owner !== null && [", in ", report.functionLink(owner)]),
    source.decisions.get(line)?.map(decisionInFull),
  ];
}
