// The differential flame graph: red where a stack became slower, and blue where it became faster.

import { div, html } from "../dom.js";
import { FlameExplorer } from "../flame/explorer.js";
import { ALL } from "../flame/frames.js";
import { change, duration, signed } from "../format.js";
import { loadPart } from "../parts.js";
import { routeTo } from "../route.js";
import { emptyView, figure, warningList } from "../widgets/panels.js";

// A stack that one side lacks has no width there, so either side can give the widths.
function sides({ width, shade }, graph) {
  return graph.width === "new" ? { before: shade, after: width } : { before: width, after: shade };
}

function colour(frame, graph) {
  const { before, after } = sides(frame, graph);
  const strength = Math.abs(after - before) / Math.max(before, after, 1);
  const end = after > before ? "var(--frame-slower)" : "var(--frame-faster)";
  return `color-mix(in oklab, var(--frame-plain), ${end} ${Math.min(Math.round(160 * strength), 100)}%)`;
}

function describe(frame, graph) {
  const { before, after } = sides(frame, graph);
  return [
    html("b", {}, `${signed(after - before, duration)} (${change(before, after)})`),
    `from ${duration(before)} to ${duration(after)}`,
  ];
}

export function diffFlameView({ before, after, functions, warnings }) {
  if (before.wall === null || after.wall === null) {
    return emptyView("A flame graph needs times in both profiles. Functions compares their calls.");
  }
  const extraNames = ["outside profiled code", "[pathprof]"];
  const overhead = functions.name.length + 1;
  const explorer = new FlameExplorer({
    names: [...functions.name, ...extraNames],
    shortNames: [...functions.short, ...extraNames],
    widths: { new: "New widths", old: "Old widths" },
    async load({ width }) {
      const tree = await loadPart("tree");
      const [sized, other] =
        width === "new" ? [tree.after, tree.before] : [tree.before, tree.after];
      return { tree, weights: { width: sized, shade: other } };
    },
    colour: (frame, graph) =>
      frame.name === overhead ? "var(--frame-plain)" : colour(frame, graph),
    describe,
    open: ({ name }) =>
      name !== ALL && name < functions.name.length
        ? routeTo("functions", { q: functions.name[name] })
        : null,
    legend: [
      ["var(--frame-slower)", "slower"],
      ["var(--frame-plain)", "the same"],
      ["var(--frame-faster)", "faster"],
    ],
  });
  const figures = div(
    "figures",
    figure("Old", duration(before.wall), before.label),
    figure("New", duration(after.wall), after.label),
    figure("Change", signed(after.wall - before.wall, duration), change(before.wall, after.wall)),
  );
  explorer.element.prepend(div("banner", figures, warningList(warnings)));
  return explorer;
}
