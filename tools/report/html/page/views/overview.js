// The first screen: how long the run took, what to doubt, and where to look next.

import { div, html, span } from "../dom.js";
import { count, duration, percent, plural, shortCount } from "../format.js";
import { estimatedTime } from "../marks.js";
import { bar, card, facts, figure, table, warningList } from "../widgets/panels.js";

const ROWS = 12;

function figures({ summary }) {
  const { wall, cpu, outside, overhead, corrected } = summary;
  const timed = (label, ns) => figure(label, duration(ns), `${percent(ns, wall)} of wall time`);
  return div(
    "figures",
    summary.hasTimes
      ? [
          figure("Wall time", duration(wall), `over ${plural(summary.threads, "thread")}`),
          timed("On the CPU", cpu),
          timed("Waiting", wall - cpu),
          timed("Outside profiled code", outside),
          figure(
            "Profiler's overhead",
            `~${duration(overhead)}`,
            corrected ? "taken out of self times" : "an estimate",
          ),
        ]
      : figure("Elapsed", duration(summary.elapsed), "functions were not timed"),
    figure("Calls", shortCount(summary.calls), "of profiled functions"),
    summary.hasPaths && figure("Paths", shortCount(summary.paths), "distinct, that ran"),
  );
}

function hottestFunctions(report) {
  const { hasTimes, wall } = report.summary;
  const { rankKey } = report;
  const ranked = report.ranked.filter((id) => rankKey[id] !== null);
  const row = (id) => [
    bar(
      id === report.overheadFunction ? 0 : rankKey[id] / rankKey[ranked[0]],
      report.functionLink(id),
    ),
    ...(hasTimes ? [percent(rankKey[id], wall), report.selfTime(id), report.totalTime(id)] : []),
    report.calls(id),
  ];
  const headings = ["Function", ...(hasTimes ? ["Share", "Self", "Total"] : []), "Calls"];
  const shown = ranked.slice(0, ROWS);
  const isMarked = shown.some((id) => report.functions.muchCorrected[id]);
  if (report.overheadFunction !== null) shown.push(report.overheadFunction);
  return (
    ranked.length > 0 &&
    card(
      "Hottest functions",
      table(headings, shown.map(row)),
      isMarked && div("muted", "* More than this was taken out as the probes' cost."),
    )
  );
}

function hottestPaths(report) {
  const { hotPaths, summary } = report;
  const weight = (path) => (summary.hasTimes ? path.ns : path.instructions);
  const row = (path) => [
    bar(
      weight(path) / Math.max(...hotPaths.map(weight)),
      report.functionLink(path.function, "paths", { graph: path.graph || null, path: path.number }),
      span("muted", ` path ${path.name} · ${path.gist}`),
    ),
    summary.hasTimes ? estimatedTime(path.ns) : shortCount(path.instructions),
    count(path.count),
  ];
  const headings = ["Path", summary.hasTimes ? "Time" : "Instructions", "Times run"];
  return (
    hotPaths.length > 0 && card("Hottest paths", table(headings, hotPaths.slice(0, ROWS).map(row)))
  );
}

function threads({ threads, threadsLeftOut }) {
  const longest = Math.max(...threads.map((thread) => thread.wall));
  const row = (thread, i) => [
    bar(
      thread.wall / longest,
      thread.hasTree ? html("a", { href: `#flame?thread=${i}` }, thread.name) : thread.name,
    ),
    duration(thread.wall),
    duration(thread.cpu),
  ];
  return card(
    "Threads",
    table(["Thread", "Wall", "CPU"], threads.map(row)),
    threadsLeftOut > 0 && div("muted", `and ${count(threadsLeftOut)} with less CPU time`),
  );
}

export function overviewView(report) {
  const element = div(
    "view overview",
    figures(report),
    warningList(report.warnings),
    div(
      "cards",
      hottestFunctions(report),
      hottestPaths(report),
      card("The run", facts(report.facts)),
      report.summary.hasTimes && threads(report),
    ),
  );
  return { element, show() {} };
}
