// The table of functions in a comparison, the greatest change first.

import { div, html, setChildren, span } from "../dom.js";
import { count, duration, fitName, plural, signed } from "../format.js";
import { matcher, searchBox } from "../widgets/controls.js";
import { warningList } from "../widgets/panels.js";
import { SortableTable } from "../widgets/sortable_table.js";

// The old figure, the new one and their difference, which sorts by its size.
function columnsFor(what, { before, after, error, exact }, format) {
  const difference = (id) =>
    before[id] === null || after[id] === null ? null : after[id] - before[id];
  const side = (title, values) => ({
    title,
    width: "7rem",
    key: (id) => values[id],
    cell: (id) => format(values[id]),
  });
  const cell = (id) => {
    const value = difference(id);
    if (!value) return span("muted", value ?? "–");
    const text = [!exact[id] && span("mark", "~"), signed(value, format)];
    if (Math.abs(value) > error[id]) return span(value > 0 ? "slower" : "faster", text);
    return html("span", { class: "muted", title: "Sampling alone could explain this" }, text);
  };
  return [
    side(`Old ${what}`, before),
    side(`New ${what}`, after),
    {
      title: "Change",
      width: "7.5rem",
      key: (id) => difference(id) && Math.abs(difference(id)),
      cell,
    },
  ];
}

export function changesView({ before, after, functions, warnings }) {
  const timed = before.wall !== null && after.wall !== null;
  const columns = [
    {
      title: "Function",
      width: "minmax(12rem, 1fr)",
      text: true,
      key: (id) => fitName(functions.short[id], 60),
      cell: (id) => [
        html(
          "span",
          { class: "code", title: functions.name[id] },
          fitName(functions.short[id], 60),
        ),
        span("place", functions.place[id]),
      ],
    },
    ...(timed ? columnsFor("self", functions.self, duration) : []),
    ...(timed ? columnsFor("total", functions.total, duration) : []),
    ...columnsFor("calls", functions.calls, count),
  ];
  const length = functions.name.length;
  const table = new SortableTable({
    label: "Functions",
    length,
    columns,
    sortBy: columns[3],
    onSelect() {},
  });
  table.body.dataset.start = "";
  const found = span("found");
  const filter = (query) => {
    const matches = matcher(query);
    table.filter((id) => matches(functions.name[id]));
    setChildren(found, plural(table.length, "function"));
  };
  const search = searchBox("Filter", filter, () => table.body);
  const banner = !timed && warnings.length > 0 && div("banner", warningList(warnings));
  return {
    element: div("view", banner, div("toolbar", search, found), div("split whole", table.element)),
    show: ({ q = "" }) => filter((search.value = q)),
  };
}
