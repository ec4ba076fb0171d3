// The two edits that every transformation is made of, as in tools/shape/tree_edits.cpp. A tree is
// an array of nodes, each after its parent, with the root first.

import { sumOf } from "../counts.js";
import { Certainty, Frame } from "../kinds.js";

/** From the columns that tree_parts.cpp writes. */
export function nodesOf(columns) {
  return columns.parent.map((parent, i) => ({
    parent,
    name: columns.name[i],
    kind: columns.kind[i],
    recursive: columns.recursive[i],
    self: columns.self[i],
    waiting: columns.waiting[i],
    calls: columns.calls[i],
    certainty: columns.certainty[i],
    resumptions: columns.resumptions[i],
    selfVariance: columns.selfDeviation[i] ** 2,
    totalVariance: columns.totalDeviation[i] ** 2,
  }));
}

export function columnsOf(nodes) {
  const column = (key) => nodes.map((node) => node[key]);
  const keys = ["parent", "name", "kind", "self", "waiting", "calls", "certainty"];
  return {
    ...Object.fromEntries(keys.map((key) => [key, column(key)])),
    selfDeviation: column("selfVariance").map(Math.sqrt),
    totalDeviation: column("totalVariance").map(Math.sqrt),
  };
}

/** Adds to `sum` the `calls` and `certainty` of `more`, and any `error`. */
export function addCalls(sum, more) {
  const figureOf = ({ calls, certainty, error }) => ({ count: calls, certainty, error });
  const { count: calls, certainty, error } = sumOf(figureOf(sum), figureOf(more));
  Object.assign(sum, { calls, certainty }, error > 0 && { error });
}

/** Keeps the time of the stacks that have a match or, unless `through`, that have none. */
export function keepStacks(nodes, matches, through) {
  const hasMatch = [];
  for (const { parent, name } of nodes)
    hasMatch.push(parent >= 0 && (hasMatch[parent] || matches[name]));

  // The variances of what each subtree keeps and loses. Errors cancel within a measured whole, so
  // what is kept is as certain as its parts, or as the whole less the rest.
  const remains = nodes.map(() => ({ keeps: false, loses: false, kept: 0, lost: 0 }));
  const edited = nodes.map((node) => ({ ...node }));
  for (let id = nodes.length - 1; id >= 0; id--) {
    const [node, own] = [edited[id], remains[id]];
    const keepsSelf = !!hasMatch[id] === through;
    own[keepsSelf ? "keeps" : "loses"] = true;
    own[keepsSelf ? "kept" : "lost"] += node.selfVariance;
    if (!own.keeps) own.lost = node.totalVariance;
    else if (own.loses) node.totalVariance = Math.min(own.kept, node.totalVariance + own.lost);
    if (!keepsSelf) node.self = node.waiting = node.selfVariance = 0;
    if (id === 0) break;
    const above = remains[node.parent];
    above.keeps ||= own.keeps;
    above.loses ||= own.loses;
    above.kept += own.keeps ? node.totalVariance : 0;
    above.lost += own.lost;
  }

  const kept = [];
  const ids = [];
  edited.forEach((node, id) => {
    if (id > 0 && !remains[id].keeps) return;
    if (id > 0) node.parent = ids[node.parent];
    ids[id] = kept.push(node) - 1;
  });
  return kept;
}

function addOwnTime(sum, node) {
  sum.self += node.self;
  sum.waiting += node.waiting;
  sum.selfVariance += node.selfVariance;
}

function addSibling(sum, node) {
  const hasNoFrame = sum.kind === Frame.SMALL_INLINED || sum.kind === Frame.APPORTIONED;
  if (node.kind !== Frame.SMALL_INLINED && (hasNoFrame || node.kind === Frame.CALLED))
    sum.kind = node.kind;
  sum.recursive ||= node.recursive;
  sum.resumptions += node.resumptions;
  sum.totalVariance += node.totalVariance;
  addOwnTime(sum, node);
  addCalls(sum, node);
}

/**
 * Makes one tree of `trees`, in which siblings of one name are one. `joins(frame, caller)` is given
 * a copy of each frame, which it may rename, and says whether it is to be a part of its caller.
 * Returns the `nodes`, and the time that was `moved` to callers.
 */
export function joinToCallers(trees, joins) {
  const none = { self: 0, waiting: 0, selfVariance: 0, totalVariance: 0, resumptions: 0 };
  const nodes = [
    { ...none, parent: -1, name: -1, kind: 0, calls: 0, certainty: Certainty.UNKNOWN },
  ];
  const byCall = new Map();
  const grown = new Map(); // For each, the variance of its total less its children's.
  let moved = 0;
  const place = (frame) => {
    const caller = nodes[frame.parent];
    if (joins(frame, caller)) {
      addOwnTime(caller, frame);
      if (caller.kind === Frame.SMALL_INLINED && frame.kind !== caller.kind)
        caller.kind = Frame.INLINED;
      if (frame.parent > 0) grown.set(frame.parent, 0);
      moved += frame.self;
      return frame.parent;
    }
    const call = `${frame.parent} ${frame.name}`;
    if (byCall.has(call)) addSibling(nodes[byCall.get(call)], frame);
    else byCall.set(call, nodes.push(frame) - 1);
    return byCall.get(call);
  };
  for (const tree of trees.filter((each) => each.length > 0)) {
    addOwnTime(nodes[0], tree[0]);
    const ids = [0];
    for (const node of tree.slice(1)) ids.push(place({ ...node, parent: ids[node.parent] }));
  }
  for (const { parent, totalVariance } of nodes) {
    if (grown.has(parent)) grown.set(parent, grown.get(parent) + totalVariance);
  }
  for (const [id, ofChildren] of grown) {
    const node = nodes[id];
    node.selfVariance = Math.min(node.selfVariance, node.totalVariance + ofChildren);
  }
  return { nodes, moved };
}
