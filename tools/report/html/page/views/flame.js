// The flame graph of a profile.

import { html } from "../dom.js";
import { FlameExplorer } from "../flame/explorer.js";
import { ALL, errorOf } from "../flame/frames.js";
import { duration, percent } from "../format.js";
import { Certainty, Frame, Kind } from "../kinds.js";
import { markedCount } from "../marks.js";
import { emptyView } from "../widgets/panels.js";

// The root is no one's parent here, but the frame of the time outside profiled code.
function withRootAside(tree, outsideName) {
  return {
    ...tree,
    parent: tree.parent.map((parent) => parent || -1),
    name: tree.name.with(0, outsideName),
    totalDeviation: tree.totalDeviation.with(0, tree.selfDeviation[0]),
  };
}

// Each node's own time of the kind that `width` names, with the part of it that was waiting.
function weightsOf({ self, waiting }, width) {
  if (width === "wall") return { width: self, shade: waiting };
  if (width === "waiting") return { width: waiting, shade: waiting };
  return { width: self.map((ns, node) => ns - waiting[node]), shade: self.map(() => 0) };
}

// Moves each node's waiting to a leaf of its own, named `waitingName`. Bottom-up has none, as
// those leaves would be its roots, and would part a function's waiting from the rest of its time.
function withWaitingLeaves(recorded, { width, shade }, waitingName) {
  const tree = { ...recorded, parent: [...recorded.parent], name: [...recorded.name] };
  const weights = { width: width.map((ns, node) => ns - shade[node]), shade: shade.map(() => 0) };
  shade.forEach((ns, node) => {
    if (ns === 0) return;
    tree.parent.push(node);
    tree.name.push(waitingName);
    weights.width.push(ns);
    weights.shade.push(ns);
  });
  return { tree, weights };
}

function colourOfKind(frame, tree, report) {
  const kind = tree.kind[frame.nodes[0]];
  if (frame.name === report.functionCount + 1) return "var(--frame-waiting)";
  if (frame.name === report.functionCount) return "var(--frame-plain)";
  if (kind === Frame.OVERHEAD) return "var(--frame-plain)";
  const of = report.functions.kind[frame.name];
  if (kind === Frame.LIBRARY || of === Kind.SYSTEM) return "var(--frame-library)";
  const isInlined = [Frame.INLINED, Frame.SMALL_INLINED, Frame.APPORTIONED].includes(kind);
  if (isInlined && of !== Kind.GROUP) return "var(--frame-inlined)";
  const shift = (Math.imul(frame.name + 1, 2654435761) >>> 0) / 2 ** 32;
  return `color-mix(in oklab, var(--frame-own), var(--frame-own-2) ${Math.round(100 * shift)}%)`;
}

function colour(frame, { tree, root, direction }, report) {
  const mostlyWaited = direction === "up" && frame.parent === root && frame.shade > frame.width / 2;
  return mostlyWaited ? "var(--frame-waiting)" : colourOfKind(frame, tree, report);
}

// What a top-down frame, which is one node, says of its function there.
function describeNode(node, tree) {
  const { self, waiting, calls, certainty, kind } = tree;
  if (kind[node] === Frame.OVERHEAD) return [];
  if (kind[node] === Frame.SMALL_INLINED) return ["inlined: its own code counts as its caller's"];
  const onCpu =
    waiting[node] > 0 ? `, ${duration(self[node] - waiting[node])} of it on the CPU` : "";
  return [
    `self ${duration(self[node])}${onCpu}`,
    certainty[node] !== Certainty.UNKNOWN && [
      markedCount(calls[node], certainty[node]),
      calls[node] === 1 ? " call" : " calls",
    ],
    kind[node] === Frame.INLINED && "inlined",
    kind[node] === Frame.APPORTIONED && "inlined: its time is a share by instructions",
  ];
}

function describe(frame, { tree, root, direction, width }, report) {
  const error = width === "waiting" ? 0 : errorOf(frame, tree, direction);
  const isFunction = frame.name !== ALL && frame.name < report.functionCount;
  const { file, line } = report.functions;
  return [
    html("b", {}, `${duration(frame.width)} (${percent(frame.width, root.width)})`),
    error > 0.01 * frame.width && `± ${duration(error)}, an estimate`,
    frame.name === report.overheadFunction && "the probes' cost",
    width === "wall" && frame.shade > 0 && `${duration(frame.shade)} waiting`,
    ...(isFunction && direction === "down" ? describeNode(frame.nodes[0], tree) : []),
    isFunction && report.lineLink(file[frame.name], line[frame.name]),
  ];
}

export function flameView(report) {
  if (!report.summary.hasTimes) {
    return emptyView(
      "This profile has no times. Build with PATHPROF_MODE=all or time to get them.",
    );
  }
  const extraNames = ["outside profiled code", "waiting"];
  return new FlameExplorer({
    names: [...report.functions.name, ...extraNames],
    shortNames: [...report.functions.short, ...extraNames],
    choices: { width: ["Width", { wall: "Wall", cpu: "CPU", waiting: "Waiting" }] },
    async load({ direction, width }) {
      const tree = withRootAside(await report.tree(), report.functionCount);
      const weights = weightsOf(tree, width);
      if (direction === "up") return { tree, weights };
      return withWaitingLeaves(tree, weights, report.functionCount + 1);
    },
    colour: (frame, graph) => colour(frame, graph, report),
    describe: (frame, graph) => describe(frame, graph, report),
    open: ({ name }) =>
      name !== ALL && name < report.functionCount ? report.functionRoute("functions", name) : null,
    legend: [
      ["var(--frame-own)", "called"],
      ["var(--frame-inlined)", "inlined"],
      ["var(--frame-library)", "library or system header"],
      ["var(--frame-waiting)", "waiting"],
      ...(report.overheadFunction === null ? [] : [["var(--frame-plain)", "probes"]]),
    ],
  });
}
