// The overview's cards on what used the CPU, and on where threads waited.

import { div, html, span } from "../dom.js";
import { duration, percent, plural } from "../format.js";
import { WaitIn } from "../kinds.js";
import { markedCount, markedTime } from "../marks.js";
import { routeTo } from "../route.js";
import { escaped } from "../search.js";
import { bar, card, nameAndPlace, table } from "../widgets/panels.js";

const ROWS = 10;
const LEAST_SHARE = 0.005;
const MUCH_CORRECTED = "* More than this was taken out as the probes' cost.";

const titled = (title, remark) => [title, html("small", {}, remark)];

function from(report, { function: id, file, line }, share = 1) {
  if (id === null) return null;
  const where = line ? [report.lineLink(file, line), " in "] : [];
  return [share < 0.99 && `${Math.round(100 * share)}% `, "from ", where, report.functionLink(id)];
}

function workCard(report) {
  const { work } = report.overview;
  const { cpu } = report.summary;
  const probes = report.overheadFunction;
  const rows = work.map((row) => [
    bar(row.cpu / work[0].cpu, report.functionLink(row.function)),
    percent(row.cpu, cpu),
    [markedTime(row.cpu, row.error), row.muchCorrected && span("mark", "*")],
    row.libraries >= 0.01 * row.cpu && markedTime(row.libraries, row.librariesError),
    report.calls(row.function),
  ]);
  if (report.functions.cpu[probes] > 0) {
    const share = percent(report.functions.cpu[probes], cpu);
    rows.push([bar(0, report.functionLink(probes)), share, report.cpuTime(probes)]);
  }
  return card(
    titled("Work", "CPU time in your code, and the libraries that it calls"),
    table(["Function", "Share", "CPU", "Libraries", "Calls"], rows),
    work.some((row) => row.muchCorrected) && div("muted", MUCH_CORRECTED),
  );
}

function librariesCard(report) {
  const { libraries } = report.overview;
  const row = ({ function: id, cpu: ns, error, caller, share }) => [
    [
      bar(ns / libraries[0].cpu, report.functionLink(id)),
      div("beneath", from(report, caller, share)),
    ],
    percent(ns, report.summary.cpu),
    markedTime(ns, error),
    report.calls(id),
  ];
  return (
    libraries.length > 0 &&
    card(
      titled("Libraries", "their own CPU time, and the line that asked for most"),
      table(["Function", "Share", "CPU", "Calls"], libraries.map(row)),
    )
  );
}

// Where the wait was, and what led to it.
function describeWait(report, wait) {
  if (wait.in === WaitIn.OUTSIDE) return [report.functionLink(null)];
  const callee = report.functionLink(wait.function);
  if (wait.in === WaitIn.OWN_CODE)
    return ["preempted, or in page faults", ["the most in ", callee]];
  return [callee, from(report, wait.caller)];
}

function waitingCard(report) {
  const { waits, busyNs } = report.overview;
  const row = (wait) => {
    const [what, why] = describeWait(report, wait);
    return [
      [bar(wait.ns / waits[0].ns, what), div("beneath", why)],
      percent(wait.ns, busyNs),
      duration(wait.ns),
      markedCount(wait.calls, wait.certainty),
    ];
  };
  return (
    waits.length > 0 &&
    card(
      titled("Waiting", "time off the CPU, as a share of the busy threads' time"),
      table(["In", "Share", "Waiting", "Calls"], waits.map(row)),
    )
  );
}

function threadsCard(report) {
  const { threads, threadsLeftOut, idle } = report.overview;
  const row = ({ label, names, tid, entry, wall, cpu }) => {
    const thread = tid || `^(${[...new Set(names)].map(escaped).join("|")})$`;
    const link = html("a", { href: routeTo("flame", { thread }) }, label);
    return [
      bar(cpu / threads[0].cpu, nameAndPlace(link, report.functions.short[entry])),
      [duration(wall), duration(cpu), duration(wall - cpu)],
    ].flat();
  };
  const [where, why] = idle ? describeWait(report, idle.longest) : [];
  return (
    report.summary.threads > 1 &&
    card(
      titled("Threads", "like threads are one row"),
      table(["Thread", "Wall", "CPU", "Waiting"], threads.map(row)),
      threadsLeftOut > 0 && div("muted", `and ${plural(threadsLeftOut, "row")} with less CPU time`),
      idle &&
        html(
          "p",
          { class: "idle" },
          `${plural(idle.count, "thread")} only idled, for ${duration(idle.wall)}`,
          ` (${duration(idle.cpu)} on the CPU), the most in `,
          [where, " ", why],
        ),
    )
  );
}

/** The model's answers, which are for the report as it was written. */
export function answerCards(report) {
  return [workCard(report), librariesCard(report), waitingCard(report), threadsCard(report)];
}

/** Plain rankings, which any shape of the report has, as does one with no times. */
export function rankingCards(report) {
  const { listed, cpu, calls } = report.functions;
  const { summary } = report;
  const ranking = (title, heading, weight, whole, cell) => {
    const ids = [...listed.keys()]
      .filter(
        (id) => listed[id] && weight(id) > LEAST_SHARE * whole && id !== report.overheadFunction,
      )
      .sort((a, b) => weight(b) - weight(a))
      .slice(0, ROWS);
    const row = (id) => [
      bar(weight(id) / weight(ids[0]), report.functionLink(id)),
      ...(cell ? [percent(weight(id), whole), cell(id)] : []),
      report.calls(id),
    ];
    const headings = ["Name", ...(cell ? ["Share", heading] : []), "Calls"];
    return ids.length > 0 && card(title, table(headings, ids.map(row)));
  };
  if (!summary.hasTimes) return [ranking("Most called", "Calls", (id) => calls[id], 0)];
  return [
    ranking(
      titled("Self time on the CPU", "a library's is not put down to its callers"),
      "CPU",
      (id) => cpu[id],
      summary.cpu,
      (id) => report.cpuTime(id),
    ),
    ranking(
      titled("Self time waiting", "as a share of the wall time"),
      "Waiting",
      (id) => report.waitingNs(id),
      summary.wall,
      (id) => report.waitingTime(id),
    ),
  ];
}
