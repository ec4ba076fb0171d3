// The path explorer: a function's ranked paths, with the chosen one lit up in its source and graph.

import { div, html, reveal, setChildren, span } from "../dom.js";
import { count, duration, percent, plural } from "../format.js";
import { GraphCode } from "../paths/code.js";
import { correlationList, usualWayList } from "../paths/findings.js";
import { functionPicker } from "../paths/function_picker.js";
import { graphPane } from "../paths/graph_pane.js";
import { sourcePane } from "../paths/source_pane.js";
import { replaceRoute } from "../route.js";
import { bar, empty, emptyView, warningList } from "../widgets/panels.js";
import { VirtualList } from "../widgets/virtual_list.js";

function describeCalls({ ns, callsNs, dividedNs }) {
  if (callsNs === 0) return null;
  const shared =
    dividedNs > 0 &&
    `; ~${duration(dividedNs)} is shared with other paths, and divided by their counts`;
  return `~${duration(callsNs)} of ~${duration(ns)} is in its calls${shared || ""}`;
}

function pathRow({ paths, pathRuns }, path) {
  const timed = paths[0].ns > 0;
  return html(
    "div",
    { class: "row path", title: describeCalls(path) },
    span("rank", path.name),
    bar(
      timed ? path.ns / paths[0].ns : path.count / pathRuns,
      html("b", {}, timed ? `~${duration(path.ns)}` : percent(path.count, pathRuns)),
      span("share", `${count(path.count)}×`),
    ),
    span("course muted", `${path.course} · ${plural(path.outcomes.length, "decision")}`),
  );
}

function graphWarnings({ distinctPaths, paths }, { unfinished, exact }) {
  return [
    unfinished > 0 &&
      `${count(unfinished)} began and never ended, as after exit, longjmp or an exception.`,
    !exact && "Block and edge counts are not exact.",
    distinctPaths > paths.length &&
      `Only ${paths.length} of the paths are in this page. pathprof-show --paths lists them all.`,
  ].filter(Boolean);
}

class PathExplorer {
  #report;
  #parameters;
  #id;
  #details;
  #graph;
  #code;
  #title = span("title");
  #notes = div("notes");
  #ways = div("pairs");
  #pairs = div("pairs");
  #source = div("pane");
  #flow = div("pane");
  #list = new VirtualList({
    label: "Paths",
    rowHeight: 46,
    renderRow: (index) => pathRow(this.#details, this.#details.paths[index]),
    onSelect: (index) => replaceRoute(this.#route(this.#details.paths[index])),
  });

  constructor(report, candidates) {
    this.#report = report;
    this.#id = candidates[0];
    this.#list.element.dataset.start = "";
    const picker = functionPicker(report, candidates, (id) =>
      replaceRoute(report.functionRoute("paths", id)),
    );
    const side = div(
      "side",
      html(
        "h2",
        {},
        report.summary.hasTimes ? "Paths, by time with their calls" : "Paths, by times run",
      ),
      this.#notes,
      this.#list.element,
      this.#ways,
      this.#pairs,
    );
    this.element = div(
      "view",
      div("toolbar", picker, this.#title),
      div("split paths", side, this.#source, this.#flow),
    );
  }

  async show(parameters) {
    const report = this.#report;
    this.#parameters = parameters;
    const named = parameters.f === undefined ? this.#id : report.findFunction(parameters);
    // A function that was inlined everywhere is shown in the graph that ran it most.
    const [id, wanted, block] = report.functions.host[named] ?? [named, Number(parameters.graph)];
    const details = id >= 0 ? await report.details(id) : {};
    const { graphs = [], paths = [] } = details;
    const isChosen = ({ graph, numbers, blocks }) =>
      graph === (wanted || 0) && (numbers.includes(parameters.path) || blocks.includes(block));
    const path = paths.find(isChosen) ?? paths[0];
    const graph = graphs.find(({ index }) => index === (path?.graph ?? wanted)) ?? graphs[0];
    const code = graph && (await GraphCode.load(report, id, details, graph));
    if (parameters !== this.#parameters) return;
    if (!graph) {
      this.#details = this.#graph = undefined;
      this.#list.reset(0);
      for (const element of [this.#title, this.#notes, this.#ways, this.#pairs, this.#flow])
        setChildren(element);
      setChildren(this.#source, empty("No function of that name has a graph that ran."));
      return;
    }
    this.#id = id;
    this.#code = code;
    if (details !== this.#details) {
      this.#details = details;
      this.#list.reset(paths.length);
      setChildren(this.#ways, usualWayList(details));
    }
    if (graph !== this.#graph) this.#openGraph(graph, graphs);
    this.#list.select(paths.indexOf(path));
    this.#showPath(path);
  }

  #route(path) {
    return this.#report.functionRoute("paths", this.#id, {
      graph: path.graph || null,
      path: path.numbers[0],
    });
  }

  #openGraph(graph, graphs) {
    const report = this.#report;
    this.#graph = graph;
    const entries = graph.hasPaths
      ? graphs.reduce((sum, each) => sum + each.entries, 0)
      : graph.entries;
    const graphLink = ({ index }, i) =>
      html(
        "a",
        {
          class: "button",
          href: report.functionRoute("paths", this.#id, { graph: index }),
          "aria-current": index === graph.index && "true",
          title: "Units compiled this function to different graphs",
        },
        `Graph ${i + 1}`,
      );
    setChildren(
      this.#title,
      report.functionLink(this.#id),
      span(
        "muted",
        `entered ${plural(entries, "time")}`,
        graph.hasPaths && ` · ${plural(this.#details.distinctPaths, "path")} ran`,
      ),
      !graph.hasPaths && graphs.length > 1 && graphs.map(graphLink),
    );
    const noPaths =
      !graph.hasPaths &&
      empty(
        "This function has edge counts only. Build with PATHPROF_MODE=all or paths to get paths.",
      );
    setChildren(this.#notes, warningList(graphWarnings(this.#details, graph)), noPaths);
  }

  #showPath(path) {
    const graph = this.#graph;
    const pickBlock = (block) => {
      const through = this.#details.paths.find(
        (each) => each.graph === graph.index && each.blocks.includes(block),
      );
      if (through) replaceRoute(this.#route(through));
    };
    setChildren(
      this.#pairs,
      correlationList(this.#details, path, (example) => this.#route(example)),
    );
    setChildren(this.#source, sourcePane(this.#report, this.#code, graph, path));
    setChildren(this.#flow, graphPane(this.#code, graph, path, pickBlock));
    for (const pane of [this.#source, this.#flow]) {
      const lit = pane.querySelectorAll(".leading .lit, .block.lit");
      if (lit.length > 0) reveal(pane.querySelector(".scroll"), lit);
    }
  }
}

export function pathsView(report) {
  const { hasGraph, host } = report.functions;
  const candidates = report.ranked.filter((id) => hasGraph[id] || host[id]);
  if (candidates.length > 0) return new PathExplorer(report, candidates);
  return emptyView("This profile has no paths. Build with PATHPROF_MODE=all or paths to get them.");
}
