// One file: each line with its count, its times and the ways that its decisions went.

import { div, html, setChildren, span } from "../dom.js";
import { count, duration, plural, shortCount } from "../format.js";
import { estimatedTime, markedCount } from "../marks.js";
import { go, routeWith } from "../route.js";
import { matching } from "../search.js";
import { searchBox, segmented } from "../widgets/controls.js";
import { bar, warningList } from "../widgets/panels.js";
import { VirtualList } from "../widgets/virtual_list.js";
import { decisionChips, lineDetails } from "./line_details.js";
import { neverRan, unrunStretches } from "./unrun.js";

const HOT_LINES = 6;
const LINE_NUMBER = /^:(\d+)$/;

/** The first of `lines` beyond `line` in the direction of `step`, going round at the file's end. */
function nextOf(lines, line, step) {
  return step > 0
    ? (lines.find((each) => each > line) ?? lines[0])
    : (lines.findLast((each) => each < line) ?? lines.at(-1));
}

const timeOf = (ns, estimated) => ns > 0 && (estimated ? estimatedTime(ns) : duration(ns));

function whatIsMissing({ hasTimes, hasGraphs }) {
  if (!hasTimes) return "Lines have no times in this mode. PATHPROF_MODE=all gives them.";
  return (
    !hasGraphs &&
    "In mode time a line has only the time of its calls, and only a function's first line has a count. PATHPROF_MODE=all gives the rest."
  );
}

export class AnnotatedFile {
  #report;
  #file;
  #source;
  #line;
  #peak;
  #unrun;
  #found = [];
  #path = span("code path");
  #hot = span("hot muted");
  #matches = span("found");
  #legend = span("legend");
  #problem = div("");
  #details = html("div", { class: "line-details", tabindex: 0, "aria-label": "The chosen line" });
  #ranking = segmented("Hottest lines by", "by", { time: "Time", self: "Self" });
  #list = new VirtualList({
    label: "Source lines",
    rowHeight: 20,
    renderRow: (index) => this.#row(index + 1),
    onSelect: (index, gesture) => this.#goTo(index + 1, gesture),
  });

  constructor(report) {
    this.#report = report;
    const { hasTimes, hasGraphs } = report.summary;
    const find = searchBox("Find text, or :line", "find", () => this.#list.element, { line: null });
    find.dataset.search = "";
    this.#list.element.dataset.start = "";
    this.#list.element.addEventListener("keydown", (event) => this.#onKey(event));
    const heading = (title, help) =>
      html("span", { class: `number ${title.toLowerCase()}`, title: help }, title);
    this.element = div(
      "annotated",
      div("toolbar", this.#path, this.#hot, hasTimes && hasGraphs && this.#ranking.element),
      div("toolbar", find, this.#matches, this.#legend),
      this.#problem,
      div(
        "line head",
        hasTimes && heading("Time", "While the line was on the stack: its own code and its calls"),
        hasTimes && hasGraphs && heading("Self", "In the line's own code and its library calls"),
        heading("Count", "How often it ran"),
        span("number line-number", "Line"),
      ),
      this.#list.element,
      this.#details,
    );
  }

  async show(file, parameters) {
    if (file !== this.#file) this.#open(file, await this.#report.source(file));
    const hottest = this.#showHottest(this.#ranking.show(parameters));
    const { find = "" } = parameters;
    const number = LINE_NUMBER.exec(find)?.[1];
    this.#found = find && !number ? this.#linesWith(find) : [];
    const wanted = parameters.line ?? number;
    const exists = /^[1-9]\d*$/.test(wanted) && wanted <= this.#length;
    this.#line = exists ? Number(wanted) : (this.#found[0] ?? hottest ?? 1);
    setChildren(this.#details, lineDetails(this.#report, this.#source, this.#line));
    setChildren(this.#matches, find && !number && this.#describeMatches());
    this.#list.select(this.#line - 1);
    const { path } = this.#report.files[file];
    return wanted !== undefined && !exists && `${path} has no line ${wanted}.`;
  }

  get #length() {
    return Math.max(this.#source.text.length, this.#source.lines.at(-1)?.line ?? 0);
  }

  #goTo(line, gesture) {
    if (line) go({ file: this.#report.files[this.#file].path, line }, gesture);
  }

  #step(lines, step) {
    this.#goTo(nextOf(lines, this.#line, step), "stepping");
  }

  get #unrunStarts() {
    return this.#unrun.map(({ first }) => first);
  }

  #onKey({ key, shiftKey, ctrlKey, metaKey, altKey }) {
    const lines = { Enter: this.#found, n: this.#found, u: this.#unrunStarts };
    const wanted = lines[key] ?? lines[key.toLowerCase()];
    if (wanted && !ctrlKey && !metaKey && !altKey) this.#step(wanted, shiftKey ? -1 : 1);
  }

  #linesWith(query) {
    const { text } = this.#source;
    const all = Array.from({ length: text.length }, (_, i) => text.text(i + 1));
    return matching(query, all).flatMap((matches, i) => (matches ? [i + 1] : []));
  }

  #describeMatches() {
    const place = this.#found.indexOf(this.#line) + 1;
    const onclick = () => {
      this.#step(this.#found, 1);
      this.#list.element.focus();
    };
    return [
      `${place ? `${count(place)} of ` : ""}${plural(this.#found.length, "line")} `,
      this.#found.length > 0 && html("button", { onclick, title: "n, or N for back" }, "Next"),
    ];
  }

  #weight(figures) {
    return (this.#report.summary.hasTimes ? figures.ns : figures.count) ?? 0;
  }

  #open(file, source) {
    const { files, summary } = this.#report;
    this.#file = file;
    this.#source = source;
    this.#peak = source.lines.reduce((peak, figures) => Math.max(peak, this.#weight(figures)), 0);
    this.#unrun = unrunStretches(source.lines);
    const unrun = source.lines.filter(neverRan).length;
    const onclick = () => this.#step(this.#unrunStarts, 1);
    setChildren(this.#path, files[file].path);
    setChildren(
      this.#legend,
      unrun > 0 && [
        span(
          "key unrun",
          html("i"),
          `${count(unrun)} of ${plural(source.lines.length, "line")} with code never ran`,
        ),
        html("button", { onclick, title: "u, or U for back" }, "Next unrun"),
      ],
    );
    setChildren(
      this.#problem,
      warningList([source.problem, whatIsMissing(summary)].filter(Boolean)),
    );
    this.#list.reset(this.#length);
  }

  // Returns the first.
  #showHottest(by) {
    const weight = (figures) => (by === "self" ? figures.selfNs : this.#weight(figures));
    const lines = this.#source.lines
      .filter((figures) => weight(figures) > 0)
      .sort((a, b) => weight(b) - weight(a))
      .slice(0, HOT_LINES)
      .map(({ line }) => line);
    const file = this.#report.files[this.#file].path;
    const link = (line) => html("a", { href: routeWith({ file, line }) }, `${line}`);
    setChildren(this.#hot, lines.length > 0 && ["Hottest lines", lines.map(link)]);
    return lines[0];
  }

  #row(line) {
    const { hasTimes, hasGraphs } = this.#report.summary;
    const figures = this.#source.figures.get(line);
    const { ns = 0, selfNs = 0, count: times = null, certainty, error } = figures ?? {};
    const heat = figures ? this.#weight(figures) / this.#peak : 0;
    const runs = times !== null && markedCount(times, certainty, error, shortCount);
    const row = div(
      "line",
      hasTimes && span("number", bar(heat, timeOf(ns, figures?.estimated))),
      hasTimes && hasGraphs && span("number self", timeOf(selfNs, figures?.selfEstimated)),
      span("number", hasTimes ? runs : bar(heat, runs)),
      span("number line-number", line),
      span("text", this.#source.text.nodes(line), decisionChips(this.#source.decisions.get(line))),
    );
    const isUnrun = this.#unrun.some(({ first, last }) => first <= line && line <= last);
    row.classList.toggle("unrun", isUnrun);
    row.classList.toggle("match", this.#found.includes(line));
    return row;
  }
}
