// The hottest loops, each with its trips and its commonest ways round and out.

import { div, html, span } from "../dom.js";
import { count, percent } from "../format.js";
import { loadPart } from "../parts.js";
import { estimatedTime } from "../marks.js";
import { bar, card, emptyView, moreInTerminal, table } from "../widgets/panels.js";

function histogram(buckets) {
  const runs = buckets.reduce((sum, bucket) => sum + bucket.count, 0);
  const row = (bucket) => [
    bar(bucket.count / runs, bucket.trips),
    count(bucket.count),
    percent(bucket.count, runs),
  ];
  return buckets.length > 0 && table(["Trips", "Runs", "Share"], buckets.map(row));
}

function ways(all, leaves, title) {
  const row = (way) => [bar(way.share, span("code", way.text)), way.markedShare];
  const own = all.filter((way) => way.leaves === leaves);
  return own.length > 0 && table([title, "Share"], own.map(row));
}

function loopCard(report, loop) {
  return card(
    span("code", loop.text),
    html("p", {}, report.placeLinks(loop)),
    html(
      "p",
      {},
      loop.ns > 0 && [estimatedTime(loop.ns), ` (${percent(loop.ns, report.summary.wall)}), `],
      loop.counts,
    ),
    histogram(loop.histogram),
    ways(loop.ways, false, "Ways round"),
    ways(loop.ways, true, "Ways out"),
  );
}

export async function loopsView(report) {
  const { loops, count: all } = await loadPart("loops");
  if (all === 0) return emptyView("No loop was counted, or the profile has no edge counts.");
  const element = div(
    "view overview choices",
    div(
      "cards",
      loops.map((loop) => loopCard(report, loop)),
    ),
    moreInTerminal(report, "--loops", all - loops.length),
  );
  return { element, show() {} };
}
