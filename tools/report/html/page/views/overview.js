// The first screen: how long the run took, what to doubt, and where to look next.

import { div, html, span } from "../dom.js";
import { duration, percent, plural, shortCount } from "../format.js";
import { estimatedTime, markedCount } from "../marks.js";
import { bar, card, facts, figure, nameAndPlace, table, warningList } from "../widgets/panels.js";
import { answerCards, rankingCards } from "./overview_cards.js";

function figures({ summary, isReshaped }) {
  const { elapsed, wall, cpu, outside, overhead, corrected } = summary;
  const timed = (label, ns) => figure(label, duration(ns), `${percent(ns, wall)} of wall time`);
  return div(
    "figures",
    figure(
      "Elapsed",
      duration(elapsed),
      summary.hasTimes ? "from start to end" : "functions were not timed",
    ),
    summary.hasTimes && [
      figure("Wall time", duration(wall), `over ${plural(summary.threads, "thread")}`),
      timed("On the CPU", cpu),
      timed("Waiting", wall - cpu),
      timed("Outside profiled code", outside),
      overhead !== null &&
        figure(
          "Profiler's overhead",
          `~${duration(overhead)}`,
          corrected ? "taken out of self times" : "an estimate",
        ),
    ],
    !isReshaped &&
      figure(
        "Calls",
        markedCount(summary.calls, summary.callsCertainty, summary.callsError, shortCount),
        summary.hasPaths
          ? `on ${plural(summary.paths, "distinct path")}${summary.hasEstimates ? " seen" : ""}`
          : "of profiled functions",
      ),
  );
}

function hottestLines(report) {
  const { hotLines, summary } = report;
  const row = ({ file, line, function: id, text, cpu, estimated }) => [
    bar(
      cpu / hotLines[0].cpu,
      nameAndPlace(report.lineLink(file, line), span("code", text || report.functions.short[id])),
    ),
    percent(cpu, summary.cpu),
    estimated ? estimatedTime(cpu) : duration(cpu),
  ];
  const title = ["Hottest lines", html("small", {}, "their own code and library calls")];
  return hotLines.length > 0 && card(title, table(["Line", "Share", "CPU"], hotLines.map(row)));
}

function hottestPaths(report) {
  const { hotPaths, summary } = report;
  const weight = (path) => (summary.hasTimes ? path.ns : path.instructions);
  const row = (path) => [
    bar(
      weight(path) / Math.max(...hotPaths.map(weight)),
      nameAndPlace(
        report.functionLink(path.function, "paths", {
          graph: path.graph || null,
          path: path.number,
        }),
        `path ${path.name} · ${path.gist}`,
      ),
    ),
    summary.hasTimes
      ? estimatedTime(path.ns)
      : markedCount(
          path.instructions,
          path.certainty,
          (path.instructions * path.error) / path.count,
          shortCount,
        ),
    markedCount(path.count, path.certainty, path.error),
  ];
  const headings = ["Path", summary.hasTimes ? "CPU" : "Instructions", "Times run"];
  return (
    hotPaths.length > 0 &&
    card(
      ["Hottest paths", html("small", {}, "with their calls")],
      table(headings, hotPaths.map(row)),
    )
  );
}

export function overviewView(report) {
  const { runs } = report.summary;
  const summed = `Every figure is the sum of ${plural(runs, "run")}, and the command is the last one's.`;
  const [work, ...others] =
    report.overview && !report.isReshaped ? answerCards(report) : rankingCards(report);
  const element = div(
    "view overview",
    runs > 1 && html("p", { class: "summed" }, summed),
    figures(report),
    warningList(report.warnings),
    div(
      "cards",
      work,
      !report.isReshaped && hottestLines(report),
      others,
      !report.isReshaped && hottestPaths(report),
      card("The run", facts(report.facts)),
    ),
  );
  return { element, show() {} };
}
