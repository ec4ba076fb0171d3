// The table of all functions, beside the details of the chosen one.

import { div, html, setChildren, span } from "../dom.js";
import { count, countWidth, percent, plural } from "../format.js";
import { Kind } from "../kinds.js";
import { go } from "../route.js";
import { matching } from "../search.js";
import { searchBox, segmented } from "../widgets/controls.js";
import { bar, empty, nameAndPlace, nameOf } from "../widgets/panels.js";
import { SortableTable, TIME_WIDTH } from "../widgets/sortable_table.js";
import { functionDetails } from "./function_details.js";

const SHARE_WIDTH = 7;
const PLACES = {
  [Kind.LIBRARY]: "library",
  [Kind.OVERHEAD]: "the probes' cost",
  [Kind.SYSTEM]: "system headers",
};

function nameColumn(report) {
  const { name, short, kind, file, line } = report.functions;
  const place = (id) => PLACES[kind[id]] ?? report.lineName(file[id], line[id]);
  return {
    id: "name",
    title: "Function",
    key: (id) => short[id],
    cell: (id) => nameAndPlace(nameOf(short[id], name[id]), place(id)),
  };
}

function timeColumns(report) {
  const { self, total, cpu } = report.functions;
  const { wall } = report.summary;
  const withShare = (values, time) => ({
    width: TIME_WIDTH + SHARE_WIDTH,
    key: (id) => values[id],
    cell: (id) =>
      bar(
        values[id] / wall,
        time(id),
        values[id] !== null && span("share", percent(values[id], wall)),
      ),
  });
  return [
    {
      id: "self",
      title: "Self",
      help: "Wall time in its own code, on the CPU or waiting",
      ...withShare(self, (id) => report.selfTime(id)),
    },
    {
      id: "cpu",
      title: "CPU",
      help: "The part of its self time that was spent on the CPU",
      width: TIME_WIDTH,
      key: (id) => cpu[id],
      cell: (id) => report.cpuTime(id),
    },
    {
      id: "waiting",
      title: "Waiting",
      help: "The rest of its self time",
      width: TIME_WIDTH,
      key: (id) => report.waitingNs(id),
      cell: (id) => report.waitingTime(id),
    },
    {
      id: "total",
      title: "Total",
      help: "Wall time with its callees",
      ...withShare(total, (id) => report.totalTime(id)),
    },
  ];
}

function countColumns(report) {
  const { calls, paths } = report.functions;
  const column = (id, title, values, cell) => ({
    id,
    title,
    width: countWidth(values),
    key: (row) => values[row],
    cell,
  });
  const distinct = column("paths", "Paths", paths, (id) => count(paths[id]));
  return [
    column("calls", "Calls", calls, (id) => report.calls(id)),
    ...(report.summary.hasPaths
      ? [
          {
            ...distinct,
            help: `Distinct paths that ${report.summary.hasEstimates ? "were seen" : "ran"}`,
          },
        ]
      : []),
  ];
}

export function functionsView(report) {
  const { name, short, kind, ran, listed } = report.functions;
  const { hasTimes, hasEstimates } = report.summary;
  const table = new SortableTable({
    label: "Functions",
    length: name.length,
    columns: [
      nameColumn(report),
      ...(hasTimes ? timeColumns(report) : []),
      ...countColumns(report),
    ],
    usualSort: hasTimes ? "self" : "calls",
    onSelect: (id, gesture) => go(report.functionKeys(id), gesture),
  });
  const found = span("found");
  const details = html("aside", {
    class: "details",
    tabindex: 0,
    "aria-label": "The chosen function",
  });
  const unchoose = { f: null, n: null };
  const search = searchBox("Filter", "q", () => table.body, unchoose);
  const scopes = segmented("Which functions", "which", {
    ran: hasEstimates ? "Seen" : "That ran",
    all: "All",
  });

  function filter(query, scope) {
    const inScope = (id) => listed[id] && (scope === "all" || ran[id]);
    if (!query) return inScope;
    const within = (names) => names.map((each, id) => (inScope(id) ? each : ""));
    const matches = matching(query, within(short), within(name));
    return (id) => inScope(id) && matches[id];
  }

  async function show(parameters) {
    const named = report.findFunction(parameters);
    const scope = scopes.show(parameters, named >= 0 && !ran[named] ? "all" : "ran");
    table.show(parameters, `${scope} ${parameters.q}`, () => filter(parameters.q, scope));
    const own = table.rows.filter((id) => id !== report.overheadFunction);
    const first = own.find((id) => short[id] === parameters.q) ?? own[0] ?? table.rows[0];
    const id = named >= 0 ? named : first;
    table.select(id);
    setChildren(found, plural(own.length, kind[own[0]] === Kind.GROUP ? "group" : "function"));
    const kept = { sort: parameters.sort, which: parameters.which };
    const content =
      id >= 0 ? await functionDetails(report, id, kept) : empty("No function matches.");
    setChildren(details, content).scrollTop = 0;
    return report.problemWith(parameters);
  }

  const toolbar = div("toolbar", search, scopes.element, found);
  return { element: div("view", toolbar, div("split functions", table.element, details)), show };
}
