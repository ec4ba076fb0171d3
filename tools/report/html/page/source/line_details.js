// A line's decisions: as chips beside it, and in full beneath the listing, with their copies.

import { timesText } from "../counts.js";
import { div, html, span } from "../dom.js";
import { count, plural } from "../format.js";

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

function inFull(decision) {
  const { text, more = text } = decision;
  return [span("code", more), span("muted", ` · ${timesText(decision)}`)];
}

function withCopies(report, decision) {
  const { copies, copyCount } = decision;
  if (!copies) return div("", inFull(decision));
  const row = (copy) => div("copy", inFull(copy), " in ", report.functionLink(copy.host));
  return html(
    "details",
    {},
    html("summary", {}, inFull(decision), span("muted", `, in ${plural(copyCount, "function")}`)),
    copies.map(row),
    copyCount > copies.length && div("copy muted", `and ${count(copyCount - copies.length)} more`),
  );
}

export function lineDetails(report, source, line) {
  const owner = source.figures.get(line)?.function ?? null;
  return [
    div("muted", `Line ${line}`, owner !== null && [", in ", report.functionLink(owner)]),
    source.decisions.get(line)?.map((decision) => withCopies(report, decision)),
  ];
}
