// A line's decisions: as chips beside it, and in full beneath the listing.

import { timesText } from "../counts.js";
import { div, html, span } from "../dom.js";

const MOST_CHIPS = 3;

export function decisionChips(decisions = []) {
  const chip = (decision) =>
    html("span", { class: "chip", title: timesText(decision) }, decision.text);
  const rest = decisions.length - MOST_CHIPS;
  return [
    decisions.slice(0, MOST_CHIPS).map(chip),
    rest > 0 &&
      html("span", { class: "chip", title: "Choose the line to see all" }, `${rest} more`),
  ];
}

function decisionInFull(decision) {
  const { text, more = text } = decision;
  return div("", span("code", more), span("muted", ` · ${timesText(decision)}`));
}

export function lineDetails(report, source, line) {
  const owner = source.figures.get(line)?.function ?? null;
  return [
    div("muted", `Line ${line}`, owner !== null && [", in ", report.functionLink(owner)]),
    source.decisions.get(line)?.map(decisionInFull),
  ];
}
