// The timeline's data, arranged so that the cost of drawing follows the pixels and not the events.
//
// A track is one row of a thread: the calls at one depth, its waits or its samples. The things in a
// track never overlap, so both their beginnings and their ends are sorted, and can be searched.
// Times are nanoseconds since the first traced process began.

// The flags of a call (timeline_parts.cpp).
export const MEASURED = 1;
export const BEGIN_SEEN = 2;
export const END_SEEN = 4;

/** The first index from `low` at which the sorted `values` pass `limit`. Quickest near `low`. */
export function firstAbove(values, limit, low = 0) {
  let high = low;
  for (let step = 1; high < values.length && values[high] <= limit; step *= 2) {
    low = high + 1;
    high += step;
  }
  high = Math.min(high, values.length);
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

class Track {
  /** `rows` are the track's indices into the columns of `table`. */
  constructor(name, table, rows) {
    Object.assign(this, { name, table, rows, size: rows.length });
    this.begins = new Float64Array(rows.length);
    this.ends = new Float64Array(rows.length);
    this.covered = new Float64Array(rows.length + 1); // By all that come before each.
    for (let i = 0; i < rows.length; i++) {
      const ns = table.ns?.[rows[i]] ?? 0;
      this.begins[i] = table.begin[rows[i]];
      this.ends[i] = this.begins[i] + ns;
      this.covered[i + 1] = this.covered[i] + ns;
    }
  }

  get(column, i) {
    return this.table[column][this.rows[i]];
  }

  /** The index of what is nearest to `ns`, if that is within `reach`. Otherwise -1. */
  nearest(ns, reach) {
    const after = firstAbove(this.ends, ns);
    const toAfter = after < this.size ? Math.max(this.begins[after] - ns, 0) : Infinity;
    const toBefore = after > 0 ? ns - this.ends[after - 1] : Infinity;
    if (!this.size || Math.min(toAfter, toBefore) > reach) return -1;
    return toAfter <= toBefore ? after : after - 1;
  }

  /** The index of what has exactly that span, or -1. */
  find([begin, end]) {
    let i = firstAbove(this.ends, end - 1);
    while (this.ends[i] === end && this.begins[i] < begin) i++;
    return this.ends[i] === end && this.begins[i] === begin ? i : -1;
  }

  /** Visits each thing that overlaps the span, with the time for which it does. */
  forEachIn([from, to], visit) {
    for (let i = firstAbove(this.ends, from); i < this.size && this.begins[i] < to; i++) {
      visit(i, Math.min(this.ends[i], to) - Math.max(this.begins[i], from));
    }
  }
}

function withBegins(table) {
  table.begin = new Float64Array(table.gap.length);
  for (let i = 0, ns = 0; i < table.gap.length; i++) table.begin[i] = ns += table.gap[i];
  return table;
}

function wholeTrack(name, table) {
  return new Track(name, withBegins(table), [...table.gap.keys()]);
}

export class Thread {
  constructor(data) {
    const { key, title, lost, calls } = data;
    Object.assign(this, { key, title, lost, calls: withBegins(calls) });
    this.earlier = new Map(data.earlier);
    const byDepth = [[]];
    calls.depth.forEach((depth, row) => (byDepth[depth] ??= []).push(row));
    /** By depth. The first is the thread itself. */
    this.levels = byDepth.map((rows, depth) => new Track(`${depth}`, calls, rows));
    this.samples = wholeTrack("samples", data.samples);
    this.stalls = wholeTrack("stalls", data.stalls);
    this.waits = wholeTrack("waits", data.waits);
    this.locks = wholeTrack("locks", data.locks);
  }

  track(name) {
    return [...this.levels, this.waits, this.locks].find((track) => track.name === name);
  }

  /** Whether the trace has it at some time in the span. */
  ranIn([from, to]) {
    const [life] = this.levels;
    return life.begins[firstAbove(life.ends, from - 1)] <= to;
  }
}

/** An item is { thread, track, index }: one call, wait or sample. */
export function spanOf({ track, index }) {
  return [track.begins[index], track.ends[index]];
}

/** The `most` longest items that are accepted, in the `tracksOf` each thread. */
export function longest(threads, tracksOf, most, accept = () => true) {
  let found = [];
  let least = -1;
  const trim = () => (found = found.sort((a, b) => b.ns - a.ns).slice(0, most));
  for (const thread of threads) {
    for (const track of tracksOf(thread)) {
      for (let index = 0; index < track.size; index++) {
        const ns = track.ends[index] - track.begins[index];
        if (ns <= least || !accept({ thread, track, index })) continue;
        if (found.push({ thread, track, index, ns }) === 4 * most) least = trim().at(-1).ns;
      }
    }
  }
  return trim();
}
