// The differential flame graph: red where a stack became slower, and blue where it became faster.

import { html } from "../dom.js";
import { FlameExplorer } from "../flame/explorer.js";
import { ALL, errorOf } from "../flame/frames.js";
import { change, duration, signed } from "../format.js";
import { functionKeys } from "../function_keys.js";
import { markedTime } from "../marks.js";
import { loadPart } from "../parts.js";
import { routeTo } from "../route.js";
import { emptyView } from "../widgets/panels.js";
import { CLOCKS, comparisonBanner, WITHIN_NOISE } from "./diff_banner.js";

// A stack that one side lacks has no width there, so either side can give the widths. Its noise is
// reckoned as a function's is (Change::noise in comparison.h).
function changeOf(frame, { tree, width, clock, direction, noise }) {
  const [before, after] = width === "new" ? [frame.shade, frame.width] : [frame.width, frame.shade];
  const errors = [tree.before, tree.after].map((side) => errorOf(frame, side, direction));
  const preempted = (node) => tree.after.preempted[node] - tree.before.preempted[node];
  const limit =
    noise.errors * Math.hypot(...errors) +
    noise.share * Math.max(before, after) +
    noise.floor +
    Math.abs(clock === "wall" ? frame.sources.reduce((sum, node) => sum + preempted(node), 0) : 0);
  return { before, after, errors, isNoise: after !== before && Math.abs(after - before) <= limit };
}

function colour(frame, graph) {
  const { before, after, isNoise } = changeOf(frame, graph);
  const strength = isNoise ? 0 : Math.abs(after - before) / Math.max(before, after, 1);
  const end = after > before ? "var(--frame-slower)" : "var(--frame-faster)";
  return `color-mix(in oklab, var(--frame-plain), ${end} ${Math.min(Math.round(160 * strength), 100)}%)`;
}

function describe(frame, graph) {
  const { before, after, errors, isNoise } = changeOf(frame, graph);
  const time = (ns, error) => markedTime(ns, error > 0.01 * ns && error);
  const mark = errors[0] > 0.01 * before || errors[1] > 0.01 * after ? "~" : "";
  return [
    html("b", {}, `${mark}${signed(after - before, duration)} (${change(before, after)})`),
    ["from ", time(before, errors[0]), " to ", time(after, errors[1])],
    isNoise && WITHIN_NOISE,
  ];
}

export function diffFlameView(index) {
  const { before, after, functions } = index;
  if (before.wall === null || after.wall === null) {
    const view = emptyView(
      "A flame graph needs times on both sides. Functions compares their calls.",
    );
    view.element.prepend(comparisonBanner(index));
    return view;
  }
  const extraNames = ["outside profiled code", "[pathprof]"];
  const overhead = functions.name.length + 1;
  const explorer = new FlameExplorer({
    names: [...functions.name, ...extraNames],
    shortNames: [...functions.short, ...extraNames],
    choices: {
      clock: ["Clock", CLOCKS],
      width: ["Width", { new: "New widths", old: "Old widths" }],
    },
    async load({ clock, width }) {
      const tree = await loadPart("tree");
      const [sized, other] =
        width === "new" ? [tree.after, tree.before] : [tree.before, tree.after];
      return { tree, noise: index.noise, weights: { width: sized[clock], shade: other[clock] } };
    },
    colour: (frame, graph) =>
      frame.name === overhead ? "var(--frame-plain)" : colour(frame, graph),
    describe,
    open: ({ name }) =>
      name !== ALL && name < functions.name.length
        ? routeTo("functions", functionKeys(functions, name))
        : null,
    legend: [
      ["var(--frame-slower)", "slower"],
      ["var(--frame-plain)", "the same, or within the noise"],
      ["var(--frame-faster)", "faster"],
    ],
  });
  explorer.element.prepend(comparisonBanner(index));
  return explorer;
}
