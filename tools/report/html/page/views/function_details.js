// One function's figures, callers and callees.

import { div, html } from "../dom.js";
import { count, duration, percent, plural } from "../format.js";
import { markedCount, markedTime } from "../marks.js";
import { routeTo } from "../route.js";
import { exactly } from "../search.js";
import { bar, figure, nameAndPlace, table } from "../widgets/panels.js";

const RECURSION =
  "A recursive call has no time here: that is counted once, under the outermost call of its callee.";
const NO_CALLERS = "Callers and callees come from timers. PATHPROF_MODE=all or time gives them.";

function arcTable(report, id, kept, title, { arcs, leftOut }) {
  if (arcs.length === 0) return null;
  const whole = report.functions.total[id];
  const row = (arc) => {
    const ns = arc.recursive && arc.total === 0 ? null : arc.total;
    const link = report.functionLink(arc.function, "functions", kept);
    return [
      bar(whole ? ns / whole : 0, nameAndPlace(link, arc.recursive && html("b", {}, "recursive"))),
      percent(ns, whole),
      markedTime(ns, arc.totalError),
      markedCount(arc.calls, arc.callsCertainty),
    ];
  };
  return [
    table([title, "Share", "Time", "Calls"], arcs.map(row)),
    leftOut > 0 && div("muted", `and ${count(leftOut)} more`),
  ];
}

function figures(report, id, { longest }) {
  const { self, total, totalError, cpu, calls, callsCertainty, probes } = report.functions;
  const share = (ns) => `${percent(ns, report.summary.wall)} of the time`;
  const timed = self[id] !== null;
  const hasMean = timed && calls[id] > 0 && !callsCertainty[id];
  const mean = hasMean && [markedTime(total[id] / calls[id], totalError[id] / calls[id]), " each"];
  return div(
    "figures",
    figure("Calls", report.calls(id), mean),
    total[id] !== null && figure("Total", report.totalTime(id), share(total[id])),
    timed && [
      figure("Self", report.selfTime(id), share(self[id])),
      figure("Self on the CPU", report.cpuTime(id), `${duration(self[id] - cpu[id])} waiting`),
      probes[id] > 0 && figure("Probes", `~${duration(probes[id])}`, "in total, not in self"),
      longest > 0 &&
        figure(
          "Longest call",
          duration(longest),
          !report.summary.hasProbeCosts && "of those clocked",
        ),
    ],
  );
}

function links(report, id, details) {
  const { file, host, line, short, paths, total } = report.functions;
  const link = (href, text) => html("a", { class: "button", href }, text);
  return div(
    "links",
    details.graphs &&
      link(report.functionRoute("paths", id), paths[id] ? plural(paths[id], "path") : "Graph"),
    host[id] && link(report.functionRoute("paths", id), "Paths, where it is inlined"),
    line[id] > 0 &&
      report.files[file[id]].included &&
      link(report.lineRoute(file[id], line[id]), "Source"),
    total[id] > 0 && link(routeTo("flame", { q: exactly(short[id]) }), "In the flame graph"),
  );
}

function remarksOn(report, id, { remarks, recursive }) {
  const { self, selfError, probes } = report.functions;
  const doubt =
    probes[id] > self[id]
      ? "The probes' cost that was taken out is more than the self time that is left, so that rests on the correction."
      : selfError[id] > self[id] / 2 &&
        "Its self time rests on too few samples to be more than a guess.";
  return [
    ...remarks,
    recursive && "It is recursive. Its total counts each moment once.",
    self[id] !== null && id !== report.overheadFunction && doubt,
  ].filter(Boolean);
}

/** `kept` are the parameters that links to other functions keep. */
export async function functionDetails(report, id, kept) {
  const details = await report.details(id);
  const { callers, callees } = details;
  const { name, short, file, line } = report.functions;
  const callersTitle = id === report.overheadFunction ? "Taken out of" : "Callers";
  return [
    html("h2", { class: "code" }, short[id]),
    name[id] !== short[id] && div("signature code muted", name[id]),
    line[id] > 0 && div("muted", `${report.files[file[id]].path}:${line[id]}`),
    remarksOn(report, id, details).map((remark) => html("p", { class: "remark" }, remark)),
    links(report, id, details),
    report.functions.listed[id] && figures(report, id, details),
    arcTable(report, id, kept, callersTitle, callers),
    arcTable(report, id, kept, "Callees", callees),
    [...callers.arcs, ...callees.arcs].some((arc) => arc.recursive) &&
      html("p", { class: "muted" }, RECURSION),
    !report.summary.hasTimes && html("p", { class: "muted" }, NO_CALLERS),
  ];
}
