// The lists beside the timeline, each row of which leads to a call or a wait that is worth a look.

import { div, html, span } from "../dom.js";
import { duration, fitName } from "../format.js";
import { routeWith } from "../route.js";
import { itemKeys, SHOW_SELECTION, spanKeys } from "./address.js";
import { longest, MEASURED, spanOf } from "./tracks.js";

const MOST_ROWS = 20;

function row(keys, length, name, thread) {
  const cells = [
    span("length", length),
    html("span", { class: "code", title: name }, fitName(name, 26)),
    span("muted", keys ? thread : "not in the trace"),
  ];
  if (!keys) return div("shortcut", cells);
  return html("a", { class: "shortcut", href: routeWith({ ...keys, ...SHOW_SELECTION }) }, cells);
}

// Whether nearly all of a call is one callee, which then says more.
function isWrapper({ thread, track, index }) {
  const [begin, end] = spanOf({ track, index });
  const callees = thread.levels[Number(track.name) + 1];
  const callee = callees?.nearest((begin + end) / 2, 0) ?? -1;
  return callee >= 0 && callees.ends[callee] - callees.begins[callee] > 0.9 * (end - begin);
}

function list(title, rows) {
  return rows.length > 0 && html("section", { "aria-label": title }, html("h2", {}, title), rows);
}

export class Shortcuts {
  #trace;
  #lockWaits;
  #found = {};

  constructor(trace) {
    this.#trace = trace;
    this.#lockWaits = longest(trace.threads, (thread) => [thread.locks], MOST_ROWS);
  }

  /** Their links keep the rest of the address, so they are made anew for each. */
  lists(matches) {
    const trace = this.#trace;
    const itemRow = (name) => (item) =>
      row(itemKeys(item), trace.lengthOf(item), name(item), item.thread.title);
    const callRow = itemRow((item) => trace.shortNames[trace.functionOf(item)]);
    if (matches) {
      const rows = this.#longestCalls(matches).map(callRow);
      return list("Longest matching calls", rows) || div("muted", "No call in the trace matches.");
    }
    const slowRow = ({ function: id, span: when, row: key, thread, ns }) =>
      row(when && spanKeys(when, key), duration(ns), trace.shortNames[id], thread);
    const lockRow = itemRow((item) => trace.lockWaitOf(item).lock);
    return [
      list("Slowest calls", trace.slowCalls.map(slowRow)) ||
        list("Longest calls", this.#longestCalls(null).map(callRow)),
      list("Longest waits for a lock", this.#lockWaits.map(lockRow)),
    ];
  }

  #longestCalls(matches) {
    if (this.#found.matches !== matches) {
      const levels = (thread) => thread.levels.slice(1);
      const accept = (item) =>
        item.track.get("flags", item.index) & MEASURED &&
        (matches ? matches.has(item.track, item.index) : !isWrapper(item));
      this.#found = { matches, items: longest(this.#trace.threads, levels, MOST_ROWS, accept) };
    }
    return this.#found.items;
  }
}
