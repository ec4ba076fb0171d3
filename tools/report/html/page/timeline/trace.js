// A profile's timeline as the view sees it (timeline_parts.cpp), and its items in words.

import { div, html, span } from "../dom.js";
import { duration } from "../format.js";
import { routeWith } from "../route.js";
import { matching } from "../search.js";
import { seconds, spanKeys } from "./address.js";
import { BEGIN_SEEN, END_SEEN, MEASURED, spanOf, Thread } from "./tracks.js";

const LIBRARY = 4; // FrameKind (call_tree.h).

function unseenEnds(flags) {
  if (!(flags & (BEGIN_SEEN | END_SEEN))) return "The trace has neither its beginning nor its end.";
  if (!(flags & BEGIN_SEEN)) return "The trace does not have its beginning.";
  return flags & END_SEEN ? null : "The trace does not have its end.";
}

export class Trace {
  constructor(report, part) {
    Object.assign(this, part, { report, threads: part.threads.map((data) => new Thread(data)) });
    // The root's name comes after the functions'.
    this.names = [...report.functions.name, "outside profiled code"];
    this.shortNames = [...report.functions.short, "outside profiled code"];
  }

  isLibrary(stack) {
    return this.stacks.kind[stack] === LIBRARY;
  }

  /** The function of a call, of a sample or of what waited. Null outside profiled code. */
  functionOf({ track, index }) {
    const stack = track.get("stack", index);
    return stack === 0 ? null : this.stacks.name[stack];
  }

  /** What a query finds. `in(track)` counts, for each of its calls, the matches before that one. */
  search(query) {
    const byName = matching(query, this.shortNames, this.names);
    const has = (track, index) => byName[this.stacks.name[track.get("stack", index)]];
    const counts = new Map();
    const count = (track) => {
      const before = new Uint32Array(track.size + 1);
      for (let i = 0; i < track.size; i++) before[i + 1] = before[i] + has(track, i);
      return counts.set(track, before).get(track);
    };
    return { query, has, in: (track) => counts.get(track) ?? count(track) };
  }

  lockLabel(about) {
    const { lock, holder } = this.lockWaits[about];
    return holder ? `${lock}, held by ${holder}` : lock;
  }

  /** What a wait for a lock is about, or nothing for another item. */
  lockWaitOf({ thread, track, index }) {
    if (track === thread.locks) return this.lockWaits[track.get("about", index)];
    // The call that waited says as much as the wait itself.
    if (track.table !== thread.calls) return null;
    const wait = thread.locks.nearest((track.begins[index] + track.ends[index]) / 2, 0);
    const isItsCall = wait >= 0 && thread.locks.get("stack", wait) === track.get("stack", index);
    return isItsCall ? this.lockWaits[thread.locks.get("about", wait)] : null;
  }

  /** An item's length, marked if it is not that of one whole call or wait. */
  lengthOf(item) {
    const { thread, track, index } = item;
    const ns = track.ends[index] - track.begins[index];
    if (track === thread.locks) return (this.lockWaitOf(item).ended ? "" : "≥") + duration(ns);
    if (track.table !== thread.calls) return duration(ns);
    const flags = track.get("flags", index);
    if (!(flags & MEASURED)) return `~${duration(ns)}`;
    const earlier = thread.earlier.get(track.rows[index]) ?? 0;
    return (unseenEnds(flags) ? "≥" : "") + duration(ns + earlier);
  }

  #titleAndRemark(item) {
    const { thread, track, index } = item;
    const link = this.report.functionLink(this.functionOf(item));
    if (track === thread.samples) return [["A sample in ", link]];
    if (track === thread.locks) return [["Waiting for a lock in ", link]];
    if (track === thread.waits) {
      return track.get("preempted", index)
        ? [["Preempted in ", link], "It was ready to run, and had no CPU."]
        : [["Blocked in ", link], "It was asleep, or waiting for something."];
    }
    const flags = track.get("flags", index);
    return [link, flags & MEASURED ? unseenEnds(flags) : "Short calls, which only samples saw."];
  }

  #lockLines(item) {
    const wait = this.lockWaitOf(item);
    if (!wait) return null;
    const { lock, verb, holder, holderRow, holderStack, ended } = wait;
    const what = div(
      "",
      `It ${ended ? "waited" : "was still waiting"} to ${verb} `,
      span("code", lock),
    );
    if (!holder) return [what, ended && div("muted", "No release of the lock was seen.")];
    const href = holderRow && routeWith(spanKeys(spanOf(item), holderRow));
    const frame = ([id, place], i) => [i > 0 && " ← ", this.report.functionLink(id), " ", place];
    return [
      what,
      div(
        "holder",
        "Held by ",
        html("a", { href }, holder),
        ", which released it in ",
        holderStack.map(frame),
      ),
    ];
  }

  /** The lines of an item's tooltip. */
  describe(item) {
    const [title, remark] = this.#titleAndRemark(item);
    const isSample = item.track === item.thread.samples;
    return [
      div("title", !isSample && html("b", {}, this.lengthOf(item), " "), title),
      div("muted", `At ${seconds(spanOf(item)[0])} s on ${item.thread.title}. `, remark),
      this.#lockLines(item),
    ];
  }
}
