// The decisions that were made most, those that go together, and pairs of trips.

import { div, html, span } from "../dom.js";
import { count, percent, plural } from "../format.js";
import { loadPart } from "../parts.js";
import { markedCount } from "../marks.js";
import { bar, card, emptyView, moreInTerminal, table, withQuotations } from "../widgets/panels.js";

const ARMS_OPEN = 8;

function decisionRow(report, decision) {
  const { text, arms, certainty, error } = decision;
  const armRow = (arm) => [
    bar(arm.count / decision.count, span("code", arm.answer)),
    markedCount(arm.count, arm.certainty, arm.error),
    arm.share,
  ];
  const subject =
    arms.length <= 2
      ? div("code", `${text}: ${arms[0].answer}, ${arms[0].share}`)
      : html(
          "details",
          { open: arms.length <= ARMS_OPEN },
          html("summary", { class: "code" }, `${text}: ${plural(arms.length, "arm")}`),
          table(["Arm", "Times", "Share"], arms.map(armRow)),
        );
  return [[subject, report.placeLinks(decision)], markedCount(decision.count, certainty, error)];
}

function pairRow(report, pair) {
  const words = [span("code", pair.first), " then ", span("code", pair.second)];
  return [
    [div("", words), report.placeLinks(pair)],
    count(pair.count),
    percent(pair.count, pair.ofLoop),
  ];
}

export async function branchesView(report) {
  const { decisions, correlations, pairs, count: all } = await loadPart("branches");
  if (all === 0) return emptyView("No decision was counted, or the profile has no edge counts.");
  const finding = (pair) =>
    html("p", {}, report.functionLink(pair.function, "paths"), " ", withQuotations(pair.text));
  const made = card(
    "Decisions, and their commonest outcomes",
    table(
      ["Decision", "Times"],
      decisions.map((decision) => decisionRow(report, decision)),
    ),
    moreInTerminal(report, "--branches", all - decisions.length),
  );
  const trips = pairs.map((pair) => pairRow(report, pair));
  const findings = div(
    "cards",
    correlations.length > 0 && card("Branches that go together", correlations.map(finding)),
    pairs.length > 0 && card("Pairs of trips", table(["Pair", "Times", "Of its loop"], trips)),
  );
  return { element: div("view overview choices", div("cards", made, findings)), show() {} };
}
