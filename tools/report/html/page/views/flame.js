// The flame graph of a profile. Waiting is a frame of its own beneath the call that waited.

import { html } from "../dom.js";
import { FlameExplorer } from "../flame/explorer.js";
import { ALL } from "../flame/frames.js";
import { duration, percent } from "../format.js";
import { loadPart } from "../parts.js";
import { markedCount } from "../report.js";
import { emptyView } from "../widgets/panels.js";

// FrameKind (call_tree.h).
const INLINED = 2;
const SMALL_INLINED = 3;
const LIBRARY = 4;
const OVERHEAD = 6;

// Adds a leaf named `waitingName` to each node that waited, and weighs nodes for `width`.
function withWaiting(recorded, waitingName, width) {
  const tree = { ...recorded, parent: [...recorded.parent], name: [...recorded.name] };
  const onCpu = recorded.self.map((ns, node) => ns - recorded.waiting[node]);
  const weights = {
    width: width === "waiting" ? onCpu.map(() => 0) : onCpu,
    shade: onCpu.map(() => 0),
  };
  recorded.waiting.forEach((ns, node) => {
    if (ns === 0 || width === "cpu") return;
    tree.parent.push(node);
    tree.name.push(waitingName);
    weights.width.push(ns);
    weights.shade.push(ns);
  });
  return { tree, weights };
}

function colour(frame, { tree }, report) {
  const kind = tree.kind[frame.nodes[0]];
  if (frame.name === report.functionCount + 1) return "var(--frame-waiting)";
  if (frame.name === report.functionCount) return "var(--frame-plain)";
  if (kind === OVERHEAD) return "var(--frame-plain)";
  if (kind === LIBRARY) return "var(--frame-library)";
  if (kind === INLINED || kind === SMALL_INLINED) return "var(--frame-inlined)";
  const shift = (Math.imul(frame.name + 1, 2654435761) >>> 0) / 2 ** 32;
  return `color-mix(in oklab, var(--frame-own), var(--frame-own-2) ${Math.round(100 * shift)}%)`;
}

function describe(frame, { tree, root, direction, width }, report) {
  const down = direction === "down";
  const errors = frame.sources.map((node) => (down ? tree.totalError : tree.selfError)[node] ?? 0);
  const error = width === "waiting" ? 0 : Math.sqrt(errors.reduce((sum, e) => sum + e * e, 0));
  const node = frame.nodes[0];
  const isFunction = frame.name !== ALL && frame.name < report.functionCount;
  const single = down && isFunction && frame.nodes.length === 1;
  const own = frame.children.reduce((rest, child) => rest - child.width, frame.width);
  return [
    html("b", {}, `${duration(frame.width)} (${percent(frame.width, root.width)})`),
    error > 0.01 * frame.width && `± ${duration(error)}, an estimate`,
    frame.name === report.overheadFunction && "the probes' cost",
    down &&
      isFunction &&
      frame.name !== report.overheadFunction &&
      `${duration(Math.max(own, 0))} in its own code`,
    width === "wall" && frame.shade > 0 && `${duration(frame.shade)} waiting`,
    single &&
      tree.calls[node] !== null && [
        markedCount(tree.calls[node], tree.callsCertainty[node]),
        tree.calls[node] === 1 ? " call" : " calls",
      ],
    single && tree.kind[node] === INLINED && "inlined",
    single && tree.kind[node] === SMALL_INLINED && "inlined: its own code counts as its caller's",
    isFunction &&
      report.lineLink(report.functions.file[frame.name], report.functions.line[frame.name]),
  ];
}

function threadChooser(report, chosen, go) {
  const options = report.threads
    .map(
      (thread, i) =>
        thread.hasTree && html("option", { value: i, selected: chosen === `${i}` }, thread.name),
    )
    .filter(Boolean);
  if (options.length === 0) return null;
  const onchange = (event) => go({ thread: event.target.value });
  const all = html("option", { value: "" }, "All threads");
  return html("select", { "aria-label": "Thread", onchange }, all, options);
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
    widths: { wall: "Wall", cpu: "CPU", waiting: "Waiting" },
    async load({ thread, width }) {
      const part = report.threads[thread]?.hasTree ? `tree-${thread}` : "tree";
      return withWaiting(await loadPart(part), report.functionCount + 1, width);
    },
    colour: (frame, graph) => colour(frame, graph, report),
    describe: (frame, graph) => describe(frame, graph, report),
    open: ({ name }) =>
      name !== ALL && name < report.functionCount ? report.functionRoute("functions", name) : null,
    legend: [
      ["var(--frame-own)", "called"],
      ["var(--frame-inlined)", "inlined"],
      ["var(--frame-library)", "library"],
      ["var(--frame-waiting)", "waiting"],
      ...(report.overheadFunction === null ? [] : [["var(--frame-plain)", "probes"]]),
    ],
    controls: ({ thread }, go) => threadChooser(report, thread, go),
  });
}
