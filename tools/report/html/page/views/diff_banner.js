// What heads a comparison: its two sides, how the whole changed, and what to doubt.

import { div, html } from "../dom.js";
import { change, duration, plural, signed } from "../format.js";
import { describeSteps } from "../shape/steps.js";
import { figure, warningList } from "../widgets/panels.js";

export const CLOCKS = { wall: "Wall", cpu: "CPU" };
export const WITHIN_NOISE = "Two runs of one build could differ by this much";

function sideFigure(title, { label, command, compiler, started, runs, wall }) {
  const facts = [label, command, compiler, started, runs > 1 && plural(runs, "run")].filter(
    Boolean,
  );
  return figure(title, wall === null ? "no times" : duration(wall), facts.join(" · "));
}

function leftOut(title, { steps, summedWall }) {
  const sentences = describeSteps(steps, summedWall);
  return sentences.length > 0 && div("muted", `${title}: ${sentences.join(" ")}`);
}

export function comparisonBanner({ before, after, warnings }) {
  const difference = (clock) => signed(after[clock] - before[clock], duration);
  const relative = (clock) => change(before[clock], after[clock]);
  const whole =
    before.wall !== null &&
    after.wall !== null &&
    figure(
      "Change",
      difference("wall"),
      `${relative("wall")} · on the CPU ${difference("cpu")} (${relative("cpu")})`,
    );
  const summary = html("summary", {}, plural(warnings.length, "note"), " on these figures");
  return div(
    "banner",
    div("figures", sideFigure("Old", before), sideFigure("New", after), whole),
    leftOut("Old", before),
    leftOut("New", after),
    warnings.length > 0 &&
      html("details", { open: warnings.length === 1 }, summary, warningList(warnings)),
  );
}
