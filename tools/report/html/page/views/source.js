// Annotated source: each line with its count, its time and the ways that its branches went.

import { div, html, setChildren, span } from "../dom.js";
import { baseName, duration, percent, plural, shortCount } from "../format.js";
import { estimatedTime, markedCount } from "../report.js";
import { replaceRoute } from "../route.js";
import { matcher, searchBox } from "../widgets/controls.js";
import { bar, emptyView, warningList } from "../widgets/panels.js";
import { VirtualList } from "../widgets/virtual_list.js";

const HOT_LINES = 8;

function decisionChip({ text, more = text, count: times }) {
  return html("span", { class: "chip", title: `${more}\n${plural(times, "time")}` }, text);
}

class AnnotatedFile {
  #report;
  #file;
  #source;
  #peak;
  #hot;
  #heading = div("file-heading");
  #list;

  constructor(report) {
    this.#report = report;
    this.#list = new VirtualList({
      label: "Source lines",
      rowHeight: 20,
      renderRow: (index) => this.#row(index + 1),
      onSelect: (index) => replaceRoute(report.lineRoute(this.#file, index + 1)),
    });
    this.#list.element.dataset.start = "";
    const titles = ["Time", "Count", "Line"].map((title) => span("number", title));
    this.element = div("annotated", this.#heading, div("line head", titles), this.#list.element);
  }

  show(file, source, line) {
    if (file !== this.#file) this.#open(file, source);
    this.#list.select((line || this.#hot[0]?.line || 1) - 1);
  }

  #weight(figures) {
    return (this.#report.summary.hasTimes ? figures.ns : figures.count) ?? 0;
  }

  #open(file, source) {
    const report = this.#report;
    const lines = [...source.figures.values()];
    this.#file = file;
    this.#source = source;
    this.#hot = lines
      .filter((figures) => this.#weight(figures) > 0)
      .sort((a, b) => b.ownNs - a.ownNs || this.#weight(b) - this.#weight(a))
      .slice(0, HOT_LINES);
    this.#peak = lines.reduce((peak, figures) => Math.max(peak, this.#weight(figures)), 0);
    const hotLinks = this.#hot.map(({ line }) => report.lineLink(file, line, `${line}`));
    setChildren(
      this.#heading,
      div(
        "toolbar",
        span("code path", report.files[file].path),
        hotLinks.length > 0 && span("hot muted", "Hottest lines", hotLinks),
      ),
      warningList(source.problem ? [source.problem] : []),
    );
    this.#list.reset(Math.max(source.text.length, lines.at(-1)?.line ?? 0));
  }

  #row(line) {
    const report = this.#report;
    const figures = this.#source.figures.get(line);
    const { ns = 0, count = null, certainty } = figures ?? {};
    const heat = figures ? this.#weight(figures) / this.#peak : 0;
    const time = ns > 0 && (figures.estimated ? estimatedTime(ns) : duration(ns));
    const number = Number.isInteger(figures?.function)
      ? html(
          "a",
          {
            href: report.functionRoute("functions", figures.function),
            tabindex: -1,
            title: report.functions.name[figures.function],
          },
          line,
        )
      : line;
    return div(
      count === 0 && !certainty ? "line unrun" : "line",
      span("number", bar(heat, time)),
      span("number", count !== null && markedCount(count, certainty, shortCount)),
      span("number line-number", number),
      span(
        "text",
        this.#source.text.nodes(line),
        this.#source.decisions.get(line)?.map(decisionChip),
      ),
    );
  }
}

export function sourceView(report) {
  const { files, summary } = report;
  const weight = (file) => (summary.hasTimes ? files[file].ns : files[file].count);
  const all = [...files.keys()]
    .filter((file) => files[file].included)
    .sort((a, b) => weight(b) - weight(a));
  if (all.length === 0)
    return emptyView("This profile has no source lines. Compile with -g to get them.");

  let shown = all;
  const fileRow = (file) =>
    html(
      "div",
      { class: "row file", title: files[file].path },
      div("text", bar(weight(file) / weight(all[0]), baseName(files[file].path))),
      div(
        "number muted",
        summary.hasTimes ? percent(weight(file), summary.wall) : shortCount(weight(file)),
      ),
    );
  const list = new VirtualList({
    label: "Files",
    rowHeight: 28,
    renderRow: (index) => fileRow(shown[index]),
    onSelect: (index) => replaceRoute(report.lineRoute(shown[index])),
  });
  const filter = (query) => {
    const matches = matcher(query);
    shown = all.filter((file) => matches(files[file].path));
    list.reset(shown.length);
  };
  const annotated = new AnnotatedFile(report);
  let chosen;

  async function show(parameters) {
    const file = (chosen = all.find((id) => files[id].path === parameters.file) ?? all[0]);
    list.select(shown.indexOf(file));
    const source = await report.source(file);
    if (file === chosen)
      annotated.show(file, source, Math.max(Number.parseInt(parameters.line), 0));
  }

  filter("");
  const side = div(
    "side",
    div(
      "toolbar",
      searchBox("Files", filter, () => list.element),
    ),
    list.element,
  );
  return { element: div("view", div("split source", side, annotated.element)), show };
}
