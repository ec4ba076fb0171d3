// The call tree of a span of time. It divides time as tools/timeline/span_times.h does for --from and
// --to: the own time of a stack's measured calls is a pool, which its samples in the span share out.

import { firstAbove, MEASURED } from "./tracks.js";

function add(map, key, amount) {
  map.set(key, (map.get(key) ?? 0) + amount);
}

// Calls are in order of their beginnings, so only those open at the span's start come before it.
function poolsOf({ calls, levels }, [from, to], stackCount) {
  const pools = new Float64Array(stackCount);
  const owners = [];
  const visit = (row) => {
    const depth = calls.depth[row];
    const measured = calls.flags[row] & MEASURED;
    owners[depth] = measured ? calls.stack[row] : owners[depth - 1];
    if (!measured) return;
    const begin = calls.begin[row];
    const ns = Math.min(begin + calls.ns[row], to) - Math.max(begin, from);
    pools[owners[depth]] += ns;
    if (depth > 0) pools[owners[depth - 1]] -= ns;
  };
  for (const level of levels) {
    const index = firstAbove(level.ends, from);
    if (!(level.begins[index] <= from)) break;
    visit(level.rows[index]);
  }
  for (let row = firstAbove(calls.begin, from); calls.begin[row] < to; row++) visit(row);
  return pools;
}

function samplesByOwner({ samples }, [from, to]) {
  const byOwner = new Map();
  for (let i = firstAbove(samples.ends, from); samples.ends[i] <= to; i++) {
    const owner = samples.get("owner", i);
    if (!byOwner.has(owner)) byOwner.set(owner, new Map());
    add(byOwner.get(owner), samples.get("stack", i), 1);
  }
  return byOwner;
}

function addThread(thread, span, parents, sums) {
  const pools = poolsOf(thread, span, parents.length);
  const self = new Float64Array(parents.length);
  const waited = new Float64Array(parents.length);
  const { stalls, waits } = thread;
  stalls.forEachIn(span, (i, ns) => {
    const stack = stalls.get("stack", i);
    const taken = Math.min(ns, pools[stack]);
    pools[stack] -= taken;
    self[stack] += taken;
  });
  waits.forEachIn(span, (i, ns) => (waited[waits.get("stack", i)] += ns));

  const lent = [];
  for (const [owner, samples] of samplesByOwner(thread, span)) {
    const waiting = Math.min(pools[owner], Math.max(waited[owner] - self[owner], 0));
    const count = [...samples.values()].reduce((sum, each) => sum + each);
    for (const [stack, each] of samples) {
      lent.push([stack, (pools[owner] * each) / count, (waiting * each) / count, stack !== owner]);
    }
    pools[owner] = 0;
    waited[owner] -= waiting;
  }
  for (const [stack, ns, waiting, isShort] of lent) {
    self[stack] += ns;
    waited[stack] += waiting;
    if (isShort) sums.sampled[stack] += ns;
  }
  for (let stack = parents.length - 1; stack >= 0; stack--) {
    const own = self[stack] + pools[stack];
    sums.self[stack] += own;
    sums.waiting[stack] += Math.min(waited[stack], own);
    if (stack > 0) waited[parents[stack]] += Math.max(waited[stack] - own, 0);
  }
}

/** Gives each stack's `self` time, and the parts of that which were `waiting` and `sampled`. */
export function divideSpan(threads, span, stacks) {
  const column = () => new Float64Array(stacks.parent.length);
  const sums = { self: column(), waiting: column(), sampled: column() };
  for (const thread of threads) {
    if (thread.ranIn(span)) addThread(thread, span, stacks.parent, sums);
  }
  return sums;
}
