// The source files, the hottest first, beside the chosen one.

import { div, html } from "../dom.js";
import { baseName, percent, shortCount } from "../format.js";
import { go } from "../route.js";
import { matching } from "../search.js";
import { AnnotatedFile } from "../source/annotated_file.js";
import { searchBox } from "../widgets/controls.js";
import { bar, emptyView } from "../widgets/panels.js";
import { VirtualList } from "../widgets/virtual_list.js";

export function sourceView(report) {
  const { files, summary } = report;
  const weight = (file) => (summary.hasTimes ? report.fileNs(file) : files[file].count);
  const included = [...files.keys()]
    .filter((file) => files[file].included)
    .sort((a, b) => weight(b) - weight(a));
  if (included.length === 0)
    return emptyView("This profile has no source lines. Compile with -g to get them.");

  const listed = included.filter((file) => !report.isFolded(file));
  const paths = listed.map((file) => files[file].path);
  let shown;
  let filter;
  const fileRow = (file) =>
    html(
      "div",
      { class: "row file", title: files[file].path },
      div("text", bar(weight(file) / weight(listed[0]), baseName(files[file].path))),
      div(
        "number muted",
        summary.hasTimes ? percent(weight(file), summary.wall) : shortCount(weight(file)),
      ),
    );
  const list = new VirtualList({
    label: "Files",
    rowHeight: 28,
    renderRow: (index) => fileRow(shown[index]),
    onSelect: (index, gesture) => go({ file: files[shown[index]].path, line: null }, gesture),
  });
  const annotated = new AnnotatedFile(report);

  // A path's last names will do.
  const findFile = (path) =>
    included.find((file) => files[file].path === path) ??
    included.find((file) => files[file].path.endsWith(`/${path}`));

  async function show(parameters) {
    const { file: path, q = "" } = parameters;
    if (q !== filter) {
      const matches = matching((filter = q), paths);
      shown = listed.filter((_, i) => matches[i]);
      list.reset(shown.length);
    }
    const named = path === undefined ? undefined : findFile(path);
    const file = named ?? shown[0] ?? listed[0] ?? included[0];
    list.select(shown.indexOf(file));
    if (path === undefined || named !== undefined) return annotated.show(file, parameters);
    await annotated.show(file, { ...parameters, line: undefined });
    return `This report has no file named ${path}.`;
  }

  const search = searchBox("Files", "q", () => list.element, { file: null, line: null });
  const side = div("side", div("toolbar", search), list.element);
  return { element: div("view", div("split source", side, annotated.element)), show };
}
