// What heads a comparison: its two sides, how the whole changed, and what to doubt.

import { div, html } from "../dom.js";
import { change, duration, plural, signed } from "../format.js";
import { figure, warningList } from "../widgets/panels.js";

export const CLOCKS = { wall: "Wall", cpu: "CPU" };
export const WITHIN_NOISE = "Sampling alone could explain this";

function sideFigure(title, { label, command, started, runs, wall }) {
  const facts = [label, command, started, runs > 1 && plural(runs, "run")].filter(Boolean);
  return figure(title, wall === null ? "no times" : duration(wall), facts.join(" · "));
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
    warnings.length > 0 &&
      html("details", { open: warnings.length === 1 }, summary, warningList(warnings)),
  );
}
