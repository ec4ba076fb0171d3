// The table of all functions, beside the details of the chosen one.

import { div, html, setChildren, span } from "../dom.js";
import { count, fitName, percent, plural } from "../format.js";
import { replaceRoute } from "../route.js";
import { matcher, searchBox, segmented } from "../widgets/controls.js";
import { bar, empty } from "../widgets/panels.js";
import { SortableTable } from "../widgets/sortable_table.js";
import { functionDetails } from "./function_details.js";

function columnsOf(report) {
  const { name, short, calls, self, total, cpu, paths, file, line } = report.functions;
  const { wall, hasTimes, hasPaths } = report.summary;
  const timeColumn = (title, help, values, text) => ({
    title,
    help,
    width: "9.5rem",
    key: (id) => values[id],
    cell: (id) =>
      bar(
        values[id] / wall,
        text(id),
        values[id] !== null && span("share", percent(values[id], wall)),
      ),
  });
  const all = {
    name: {
      title: "Function",
      width: "minmax(12rem, 1fr)",
      text: true,
      key: (id) => fitName(short[id]),
      cell: (id) => [
        html("span", { class: "code", title: name[id] }, fitName(short[id])),
        span(
          "place",
          id === report.overheadFunction ? "the probes' cost" : report.lineName(file[id], line[id]),
        ),
      ],
    },
    self:
      hasTimes &&
      timeColumn("Self", "Wall time in its own code", self, (id) => report.selfTime(id)),
    total:
      hasTimes &&
      timeColumn("Total", "Wall time with its callees", total, (id) => report.totalTime(id)),
    cpu: hasTimes && {
      title: "CPU",
      help: "Self time that was not spent waiting",
      width: "5.5rem",
      key: (id) => cpu[id],
      cell: (id) => report.cpuTime(id),
    },
    calls: {
      title: "Calls",
      width: "7.5rem",
      key: (id) => calls[id],
      cell: (id) => report.calls(id),
    },
    paths: hasPaths && {
      title: "Paths",
      help: "Distinct paths that ran",
      width: "4.5rem",
      key: (id) => paths[id],
      cell: (id) => count(paths[id]),
    },
  };
  return { columns: Object.values(all).filter(Boolean), sortBy: all.self || all.calls };
}

export function functionsView(report) {
  const { name, ran } = report.functions;
  const table = new SortableTable({
    label: "Functions",
    length: report.functionCount,
    ...columnsOf(report),
    onSelect: (id) => replaceRoute(report.functionRoute("functions", id)),
  });
  table.body.dataset.start = "";
  const found = span("found");
  const details = html("aside", { class: "details", "aria-label": "The chosen function" });
  const search = searchBox(
    "Filter",
    () => filter(scope),
    () => table.body,
  );
  const scopes = segmented("Which functions", { ran: "That ran", all: "All" }, filter);
  let scope;
  let chosen;

  function filter(newScope) {
    scopes.set((scope = newScope));
    const matches = matcher(search.value);
    table.filter((id) => (scope === "all" || ran[id]) && matches(name[id]));
    const standIns = report.overheadFunction !== null && table.has(report.overheadFunction) ? 1 : 0;
    setChildren(found, plural(table.length - standIns, "function"));
  }

  function firstFunction() {
    const first = table.firstRow;
    return first === report.overheadFunction ? (report.ranked[0] ?? first) : first;
  }

  async function show(parameters) {
    const id = (chosen =
      parameters.f === undefined ? firstFunction() : report.findFunction(parameters));
    if (id >= 0 && !table.has(id)) {
      search.value = "";
      filter(ran[id] ? scope : "all");
    }
    table.select(id);
    const content =
      id >= 0 ? await functionDetails(report, id) : empty("There is no such function.");
    if (id === chosen) setChildren(details, content);
  }

  filter("ran");
  const toolbar = div("toolbar", search, scopes.element, found);
  return { element: div("view", toolbar, div("split", table.element, details)), show };
}
