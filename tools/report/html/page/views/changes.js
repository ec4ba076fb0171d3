// The table of functions in a comparison, the greatest change first.

import { roundToError } from "../counts.js";
import { div, html, setChildren, span } from "../dom.js";
import { count, countWidth, duration, plural, signed } from "../format.js";
import { findFunction, functionKeys, noSuchFunction } from "../function_keys.js";
import { markedCount, markedTime } from "../marks.js";
import { go } from "../route.js";
import { matching } from "../search.js";
import { searchBox, segmented } from "../widgets/controls.js";
import { nameAndPlace, nameOf } from "../widgets/panels.js";
import { SortableTable, TIME_WIDTH } from "../widgets/sortable_table.js";
import { CLOCKS, comparisonBanner, WITHIN_NOISE } from "./diff_banner.js";

const TIMES = { format: duration, mark: markedTime, width: () => TIME_WIDTH };
const COUNTS = {
  format: (value, error) => count(roundToError(value, error)),
  mark: markedCount,
  width: countWidth,
};

// The old figure, the new one and their difference, which sorts by its size.
function columnsFor(what, changes, { format, mark, width }) {
  const { before, after, beforeDoubt, afterDoubt, noise, exact } = changes;
  const difference = (id) =>
    before[id] === null || after[id] === null ? null : after[id] - before[id];
  const common = { width: Math.max(width(before), width(after), TIME_WIDTH) + 1 };
  const side = (title, values, doubts) => ({
    ...common,
    id: `${title}-${what}`.toLowerCase(),
    title: `${title} ${what}`,
    key: (id) => values[id],
    cell: (id) => mark(values[id], doubts[id], noise[id]),
  });
  const cell = (id) => {
    const value = difference(id);
    if (!value) return span("muted", value ?? "–");
    const digits = signed(value, (size) => format(size, noise[id]));
    const text = [!exact[id] && span("mark", "~"), digits];
    if (Math.abs(value) > noise[id]) return span(value > 0 ? "slower" : "faster", text);
    return html("span", { class: "muted", title: WITHIN_NOISE }, text);
  };

  // A change that noise could explain comes after all that it could not.
  const key = (id) => {
    const size = difference(id) && Math.abs(difference(id));
    return size === null || size > noise[id] ? size : -1 / (1 + size);
  };
  return [
    side("Old", before, beforeDoubt),
    side("New", after, afterDoubt),
    { ...common, id: what.toLowerCase(), title: "Change", key, cell },
  ];
}

function changeTable(functions, times) {
  const { name, short, place, onlyIn } = functions;
  const where = (id) => [onlyIn[id] && html("b", {}, `only in the ${onlyIn[id]} `), place[id]];
  const columns = [
    {
      id: "name",
      title: "Function",
      key: (id) => short[id],
      cell: (id) => nameAndPlace(nameOf(short[id], name[id]), where(id)),
    },
    ...times.flatMap((what) => columnsFor(what, functions[what.toLowerCase()], TIMES)),
    ...columnsFor("calls", functions.calls, COUNTS),
  ];
  return new SortableTable({
    label: "Functions",
    length: name.length,
    columns,
    usualSort: columns[3].id,
    onSelect: (id, gesture) => go(functionKeys(functions, id), gesture),
  });
}

export function changesView(index) {
  const { before, after, functions } = index;
  const timed = before.wall !== null && after.wall !== null;
  const timesBy = timed ? { wall: ["self", "total"], cpu: ["CPU"] } : { wall: [], cpu: [] };
  const tables = {};
  let table;
  const clocks = segmented("Clock", "clock", CLOCKS, { sort: null });
  const search = searchBox("Filter", "q", () => table.body, { f: null, n: null });
  const found = span("found");
  const holder = div("split whole");

  function show(parameters) {
    const { q = "" } = parameters;
    const clock = clocks.show(parameters);
    table = tables[clock] ??= changeTable(functions, timesBy[clock]);
    if (!table.element.isConnected) setChildren(holder, table.element);
    table.show(parameters, q, () => {
      const matches = matching(q, functions.short, functions.name);
      return (id) => matches[id];
    });
    const named = findFunction(functions, parameters);
    table.select(named);
    setChildren(found, plural(table.rows.length, "function"));
    return named < 0 && noSuchFunction(parameters);
  }

  const toolbar = div("toolbar", timed && clocks.element, search, found);
  return { element: div("view", !timed && comparisonBanner(index), toolbar, holder), show };
}
