// One function's figures, callers and callees.

import { div, html, span } from "../dom.js";
import { count, duration, fitName, percent, plural } from "../format.js";
import { markedCount, markedTime } from "../report.js";
import { routeTo } from "../route.js";
import { bar, figure, table } from "../widgets/panels.js";

function arcTable(report, id, title, { arcs, leftOut }) {
  if (arcs.length === 0) return null;
  const row = (arc) => [
    bar(
      arc.total / report.functions.total[id],
      report.functionLink(arc.function),
      arc.recursive && span("muted", " recursive"),
    ),
    markedTime(arc.total, arc.totalError),
    markedCount(arc.calls, arc.callsCertainty),
  ];
  return [
    table([title, "Time", "Calls"], arcs.map(row)),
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
    timed && [
      figure("Self", report.selfTime(id), share(self[id])),
      figure("Total", report.totalTime(id), share(total[id])),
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
  const { file, host, line, name, paths, total } = report.functions;
  const link = (href, text) => html("a", { class: "button", href }, text);
  const exactName = `^${name[id].replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
  return div(
    "links",
    details.graphs &&
      link(report.functionRoute("paths", id), paths[id] ? plural(paths[id], "path") : "Graph"),
    host[id] && link(report.functionRoute("paths", id), "Paths, where it is inlined"),
    line[id] > 0 &&
      report.files[file[id]].included &&
      link(report.lineRoute(file[id], line[id]), "Source"),
    total[id] > 0 && link(routeTo("flame", { q: exactName }), "In the flame graph"),
  );
}

export async function functionDetails(report, id) {
  const details = await report.details(id);
  const { name, short, file, line } = report.functions;
  return [
    html("h2", { class: "code" }, fitName(short[id])),
    name[id] !== fitName(short[id]) && div("signature code muted", name[id]),
    line[id] > 0 && div("muted", `${report.files[file[id]].path}:${line[id]}`),
    details.remarks.map((remark) => html("p", { class: "remark" }, remark)),
    links(report, id, details),
    figures(report, id, details),
    arcTable(
      report,
      id,
      id === report.overheadFunction ? "Taken out of" : "Callers",
      details.callers,
    ),
    arcTable(report, id, "Callees", details.callees),
  ];
}
