// Applies the controls' transformations, in the steps of tools/shape/shape.cpp. This folder is all
// that the page works out for itself, and only once a control is changed: until then every figure
// is the model's. test/browser/shape_test.js holds the two to the same results.

import { Certainty, Frame, Kind } from "../kinds.js";
import { functionPattern, threadPattern } from "./patterns.js";
import { leavesOut, writtenShape } from "./steps.js";
import { tally } from "./tally.js";
import { addCalls, columnsOf, joinToCallers, keepStacks, nodesOf } from "./tree_edits.js";

const sumOf = (items, figure) => items.reduce((sum, item) => sum + figure(item), 0);
const wallOf = (threads) => sumOf(threads, ({ nodes }) => sumOf(nodes, (node) => node.self));

class Shaper {
  steps = [];
  #functions;
  #trees;
  #counts;

  constructor(functions, stacks) {
    this.#functions = { ...functions, ...stacks.functions };
    this.threads = stacks.threads.map((thread) => ({ ...thread, nodes: nodesOf(thread.tree) }));
  }

  /** Gives the time of inlined callbacks back to the system's frames that it was taken from. */
  undoApportioning() {
    for (const thread of this.threads) {
      thread.nodes = joinToCallers([thread.nodes], ({ kind }) => kind === Frame.APPORTIONED).nodes;
    }
  }

  chooseThreads(key, pattern) {
    const matches = threadPattern(pattern);
    const kept = this.threads.filter((thread) => matches(thread) === (key === "thread"));
    this.#leaveOut(key, pattern, this.threads.some(matches), kept);
  }

  chooseStacks(key, pattern) {
    const matches = this.#matchFrames(
      [pattern],
      this.threads.map(({ nodes }) => nodes),
    );
    const kept = this.threads
      .map((thread) => ({ ...thread, nodes: keepStacks(thread.nodes, matches, key === "focus") }))
      .filter(({ nodes }) => nodes.length > 1 || nodes[0]?.self > 0);
    this.#leaveOut(key, pattern, matches.includes(true), kept);
  }

  /** The counters cannot say which calls were left out. So if any were, the trees give the rest. */
  countCalls(isPartial) {
    const { kind, calls, certainty, error, hasTimers, hasUnframedCalls } = this.#functions;
    this.#trees = this.threads.map(({ nodes }) => nodes);
    this.#counts = kind.map((_, id) => ({
      calls: isPartial ? 0 : calls[id],
      certainty: isPartial && hasUnframedCalls[id] ? Certainty.LOWER_BOUND : certainty[id],
      error: isPartial ? 0 : error[id],
      hasTimers: hasTimers[id],
      listed: !isPartial && kind[id] < Kind.SYSTEM,
    }));
    if (!isPartial) return;
    for (const node of this.#frames) {
      if (node.kind === Frame.APPORTIONED) continue;
      const count = this.#counts[node.name];
      count.listed = true;
      count.calls += Math.max(node.calls - node.resumptions, 0);
      if (node.certainty !== Certainty.EXACT && node.certainty !== Certainty.UNKNOWN)
        count.certainty = node.certainty;
    }
  }

  fold() {
    const { kind, foldedAs, hasUnframedCalls } = this.#functions;
    this.#join((frame, caller) => {
      if (foldedAs[frame.name] === null || frame.kind === Frame.LIBRARY) return false;
      frame.name = foldedAs[frame.name];
      return kind[caller.name] === Kind.SYSTEM;
    });
    const counts = this.#counts;
    counts.forEach((count, id) => (count.listed &&= foldedAs[id] === null));
    for (const node of this.#frames) {
      const count = counts[node.name];
      if (kind[node.name] === Kind.SYSTEM) {
        if (!count.listed) count.certainty = node.certainty;
        addCalls(count, node);
      }
      count.listed = true;
    }
    foldedAs.forEach((standIn, id) => {
      const hasMore = counts[id].certainty !== Certainty.EXACT || hasUnframedCalls[id];
      if (hasMore && counts[standIn]?.certainty === Certainty.EXACT)
        counts[standIn].certainty = Certainty.LOWER_BOUND;
    });
  }

  hide(patterns) {
    const hidden = this.#matchFrames(patterns, this.#trees);
    this.#counts.forEach((count, id) => (count.listed &&= !hidden[id]));
    const ns = this.#join(({ name }) => hidden[name]);
    this.steps.push({ key: "hide", patterns, ns, unmatched: !hidden.includes(true) });
  }

  /** The groups take the ids after the last function's. */
  group(names, of) {
    const first = of.length;
    const groups = names.map(() => ({ calls: 0, certainty: Certainty.UNKNOWN, listed: false }));
    this.#counts.forEach((member, id) => {
      if (of[id] === null || !member.listed) return;
      const group = groups[of[id]];
      member.listed = false;
      group.listed = true;
      if (member.certainty === Certainty.UNKNOWN) return;
      if (group.certainty === Certainty.UNKNOWN) group.certainty = Certainty.EXACT;
      addCalls(group, member);
    });
    this.#counts = this.#counts.concat(groups);
    this.#join((frame, caller) => {
      if (of[frame.name] !== null) frame.name = first + of[frame.name];
      return frame.name === caller.name;
    });
  }

  finish() {
    this.#join(() => false);
    for (const { name } of this.#frames) this.#counts[name].listed = true;
    return { nodes: this.#trees[0], ...tally(this.#trees[0], this.#counts) };
  }

  get #frames() {
    return this.#trees.flatMap((nodes) => nodes.slice(1));
  }

  #join(joins) {
    const { nodes, moved } = joinToCallers(this.#trees, joins);
    this.#trees = [nodes];
    return moved;
  }

  #leaveOut(key, pattern, matched, kept) {
    const ns = wallOf(this.threads) - wallOf(kept);
    this.steps.push({ key, patterns: [pattern], ns, unmatched: !matched });
    this.threads = kept;
  }

  #matchFrames(patterns, trees) {
    const tests = patterns.map((pattern) => functionPattern(pattern, this.#functions));
    const matches = [];
    for (const { name } of trees.flatMap((nodes) => nodes.slice(1))) {
      matches[name] ??= tests.some((test) => test(name));
    }
    return matches;
  }
}

function withGroups(functions, names) {
  const group = { namesake: 0, kind: Kind.GROUP, line: 0, ran: true };
  const extended = (key) => names.map((name) => ({ ...group, name, short: name })[key] ?? null);
  return Object.fromEntries(
    Object.entries(functions).map(([key, column]) => [key, column.concat(extended(key))]),
  );
}

/**
 * `shape` has a value for each of the address's keys that is in force. What the command line left
 * out or hid stays so. Returns what replaces the fields of the `index`, and the `tree`.
 */
export function reshape(index, stacks, shape) {
  const shaper = new Shaper(index.functions, stacks);
  const given = (keys) => keys.filter((key) => shape[key]);
  for (const key of given(["thread", "skip-thread"])) shaper.chooseThreads(key, shape[key]);
  if (shape.system === "show") shaper.undoApportioning();
  for (const key of given(["focus", "ignore"])) shaper.chooseStacks(key, shape[key]);
  shaper.steps.unshift(...index.steps.filter(leavesOut));
  shaper.countCalls(shaper.steps.length > 0);
  if (shape.system === "fold") shaper.fold();
  const hidden = [...writtenShape(index.steps).hidden, shape.hide].filter(Boolean);
  if (hidden.length > 0) shaper.hide(hidden);
  const grouping = stacks.groups[shape["group-by"]];
  if (grouping) shaper.group(grouping.names, grouping[shape.system]);

  const { nodes, columns, callsOf } = shaper.finish();
  const wall = sumOf(nodes, (node) => node.self);
  const { corrected } = index.summary;
  return {
    functions: { ...withGroups(index.functions, grouping?.names ?? []), ...columns },
    summary: {
      ...index.summary,
      wall,
      cpu: wall - sumOf(nodes, (node) => node.waiting),
      outside: nodes[0].self,
      overhead: corrected ? (columns.self[index.overheadFunction] ?? 0) : null,
      threads: sumOf(shaper.threads, (thread) => thread.count),
    },
    steps: shaper.steps,
    tree: columnsOf(nodes),
    callsOf,
  };
}
