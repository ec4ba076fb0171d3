// The timeline's state in the address. Times there are seconds, as --from and --to take them:
//
//   from, to      what is in sight
//   span=A..B     what is selected
//   row=PID.TID   the thread that the selection is in
//   track         its depth there, or "waits" or "locks", if the selection is one call or wait

import { spanOf } from "./tracks.js";

export const NO_SELECTION = { span: null, row: null, track: null, zoom: null };

export function seconds(ns) {
  return (ns / 1e9).toFixed(9).replace(/\.?0+$/, "");
}

function readSpan(...ends) {
  const [from, to] = ends.map((text) => (text ? Math.round(1e9 * Number(text)) : NaN));
  return Number.isFinite(to - from) && from <= to ? [from, to] : null;
}

export function readSight({ from, to }) {
  return readSpan(from, to);
}

export function sightKeys(sight) {
  return { from: sight && seconds(sight[0]), to: sight && seconds(sight[1]) };
}

/** A selection is { span, thread, item }. Only `span` is always there. */
export function readSelection({ span: text, row, track: name }, threads) {
  const span = text && readSpan(...text.split(".."));
  if (!span) return null;
  const thread = threads.find((each) => each.key === row);
  const tracks = name ? [thread?.track(name)] : (thread?.levels.slice(1) ?? []);
  const track = tracks.findLast((each) => each?.find(span) >= 0);
  return { span, thread, item: track && { thread, track, index: track.find(span) } };
}

export function spanKeys(span, row = null) {
  return { ...NO_SELECTION, span: span.map(seconds).join(".."), row };
}

export function itemKeys(item) {
  return { ...spanKeys(spanOf(item), item.thread.key), track: item.track.name };
}

/** With nothing said to be in sight, the selection is. */
export const SHOW_SELECTION = sightKeys(null);
