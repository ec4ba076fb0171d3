// The source files, the hottest first, beside the chosen one.

import { div, html } from "../dom.js";
import { baseName, percent, plural, shortCount } from "../format.js";
import { go } from "../route.js";
import { matching } from "../search.js";
import { AnnotatedFile } from "../source/annotated_file.js";
import { searchBox } from "../widgets/controls.js";
import { bar, emptyView } from "../widgets/panels.js";
import { VirtualList } from "../widgets/virtual_list.js";

export function sourceView(report) {
  const { files, summary } = report;
  const weight = (file) => (summary.hasTimes ? files[file].ns : files[file].count);
  const included = [...files.keys()]
    .filter((file) => files[file].included)
    .sort((a, b) => weight(b) - weight(a));
  if (included.length === 0)
    return emptyView("This profile has no source lines. Compile with -g to get them.");

  const paths = included.map((file) => files[file].path);
  let shown;
  let filter;
  const fileRow = (file) =>
    html(
      "div",
      { class: "row file", title: files[file].path },
      div("text", bar(weight(file) / weight(included[0]), baseName(files[file].path))),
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
  const isNamed = (file, path) => file.path === path || file.path.endsWith(`/${path}`);
  const findFile = (path) =>
    included.find((file) => files[file].path === path) ??
    included.find((file) => isNamed(files[file], path));

  async function show(parameters) {
    const { file: path, q = "" } = parameters;
    if (q !== filter) {
      const matches = matching((filter = q), paths);
      shown = included.filter((_, i) => matches[i]);
      list.reset(shown.length);
    }
    const named = path === undefined ? undefined : findFile(path);
    const file = named ?? shown[0] ?? included[0];
    list.select(shown.indexOf(file));
    if (path === undefined || named !== undefined) return annotated.show(file, parameters);
    await annotated.show(file, { ...parameters, line: undefined });
    return files.some((each) => each.folded && isNamed(each, path))
      ? `${path} is a system header. A page written with --system=show has those.`
      : `This report has no file named ${path}.`;
  }

  const search = searchBox("Files", "q", () => list.element, { file: null, line: null });
  const folded = files.filter((file) => file.folded).length;
  const note = `Left out: ${plural(folded, "system header")}, whose time is charged to your lines.`;
  const side = div(
    "side",
    div("toolbar", search),
    list.element,
    folded > 0 && div("aside muted", note),
  );
  return { element: div("view", div("split source", side, annotated.element)), show };
}
