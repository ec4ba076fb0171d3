// From a tree to each function's times, callers and callees, as tools/model/tally.cpp and
// call_graph.cpp go, in the form that function_parts.cpp writes.

import { Certainty, Frame } from "../kinds.js";
import { addCalls } from "./tree_edits.js";

const MOST_ARCS = 100;

// As errorOf in json_figures.h.
function errorOf(ns, variance) {
  const error = 2 * Math.sqrt(variance);
  return error > 0.01 * ns ? error : 0;
}

// Visits each node but the root with its total, and whether it is its function's outermost frame.
function forEachFrame(nodes, visit) {
  const totals = nodes.map((node) => node.self);
  const children = nodes.map(() => []);
  for (let id = nodes.length - 1; id > 0; id--) {
    totals[nodes[id].parent] += totals[id];
    children[nodes[id].parent].push(id);
  }
  const open = new Map();
  for (const stack = [0]; stack.length > 0;) {
    const id = children[stack.at(-1)].pop();
    if (id === undefined) {
      const { name } = nodes[stack.pop()];
      open.set(name, open.get(name) - 1);
      continue;
    }
    const { name } = nodes[id];
    visit(nodes[id], totals[id], !open.get(name));
    open.set(name, (open.get(name) ?? 0) + 1);
    stack.push(id);
  }
}

function arcList(arcs, end) {
  const told = (arc) => ({
    function: arc[end] < 0 ? null : arc[end],
    calls: arc.certainty === Certainty.UNKNOWN ? null : arc.calls,
    callsCertainty: arc.certainty,
    total: arc.total,
    totalError: errorOf(arc.total, arc.variance),
    recursive: arc.recursive,
  });
  const first = arcs.sort((a, b) => b.total - a.total).slice(0, MOST_ARCS);
  return { arcs: first.map(told), leftOut: arcs.length - first.length };
}

/** `counts` has each function's `calls`, `certainty` and `hasTimers`, and whether it is `listed`. */
export function tally(nodes, counts) {
  const none = { self: 0, waiting: 0, selfVariance: 0, total: 0, totalVariance: 0, probes: 0 };
  const sums = counts.map((count) => ({
    ...none,
    timed: !!count.hasTimers && count.calls === 0 && count.certainty === Certainty.EXACT,
    recursive: false,
  }));
  const arcs = new Map();
  forEachFrame(nodes, (node, total, outermost) => {
    const { name: callee, certainty } = node;
    const caller = nodes[node.parent].name;
    const key = `${caller} ${callee}`;
    const isProbes = node.kind === Frame.OVERHEAD;
    if (!arcs.has(key))
      arcs.set(key, { caller, callee, isProbes, calls: 0, certainty, total: 0, variance: 0 });
    const [sum, arc] = [sums[callee], arcs.get(key)];
    addCalls(arc, node);
    sum.timed ||= node.kind !== Frame.SMALL_INLINED;
    sum.recursive ||= !!node.recursive || !outermost;
    arc.recursive ||= !outermost;
    sum.self += node.self;
    sum.waiting += node.waiting;
    sum.selfVariance += node.selfVariance;
    if (isProbes && caller >= 0) sums[caller].probes += node.self;
    if (!outermost) return;
    sum.total += total;
    arc.total += total;
    sum.totalVariance += node.totalVariance;
    arc.variance += node.totalVariance;
  });

  const where = (test) => [...arcs.values()].filter(test);
  return {
    columns: {
      listed: counts.map(({ listed }) => listed),
      calls: counts.map(({ calls, certainty }) => (certainty === Certainty.UNKNOWN ? null : calls)),
      callsCertainty: counts.map(({ certainty }) => certainty),
      callsError: counts.map(({ error = 0 }) => error),
      self: sums.map(({ timed, self }) => (timed ? self : null)),
      selfError: sums.map(({ self, selfVariance }) => errorOf(self, selfVariance)),
      total: sums.map(({ timed, total }) => (timed || total > 0 ? total : null)),
      totalError: sums.map(({ total, totalVariance }) => errorOf(total, totalVariance)),
      cpu: sums.map(({ timed, self, waiting }) => (timed ? self - waiting : null)),
      probes: sums.map(({ probes }) => probes),
    },
    callsOf: (id) => ({
      recursive: sums[id].recursive,
      callers: arcList(
        where(({ callee }) => callee === id),
        "caller",
      ),
      callees: arcList(
        where(({ caller, isProbes }) => caller === id && !isProbes),
        "callee",
      ),
    }),
  };
}
