// The path explorer: a function's ranked paths, with the chosen one lit up in its source and graph.

import { div, html, reveal, setChildren, span } from "../dom.js";
import { count, percent, plural, shortCount } from "../format.js";
import { GraphCode } from "../paths/code.js";
import { correlationList } from "../paths/correlations.js";
import { decisionsOf, stepsOf } from "../paths/flow.js";
import { functionPicker } from "../paths/function_picker.js";
import { graphPane } from "../paths/graph_pane.js";
import { sourcePane } from "../paths/source_pane.js";
import { replaceRoute } from "../route.js";
import { bar, empty, emptyView, warningList } from "../widgets/panels.js";
import { VirtualList } from "../widgets/virtual_list.js";

function pathRow(code, graph, path) {
  const place = (block) => code.blockName(block, code.headline(graph.blocks[block]));
  const last = stepsOf(graph, path).at(-1).edge;
  const from = path.blocks[0] === 0 ? "entry" : place(path.blocks[0]);
  const to = last ? place(last.to) : "exit";
  const course = last?.to === path.blocks[0] ? `loop at ${from}` : `${from} → ${to}`;
  return div(
    "row path",
    span("rank", `#${path.rank}`),
    bar(
      path.count / graph.pathRuns,
      html("b", {}, percent(path.count, graph.pathRuns)),
      span("share", `${count(path.count)}×`),
    ),
    span("course muted", `${course} · ${plural(decisionsOf(graph, path).length, "decision")}`),
  );
}

function graphWarnings(graph) {
  const { unfinished, distinctPaths, paths, exact } = graph;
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
  #graph;
  #code;
  #title = span("title");
  #notes = div("notes");
  #pairs = div("pairs");
  #source = div("pane");
  #flow = div("pane");
  #list = new VirtualList({
    label: "Paths",
    rowHeight: 46,
    renderRow: (index) => pathRow(this.#code, this.#graph, this.#graph.paths[index]),
    onSelect: (index) => replaceRoute(this.#route(this.#graph.paths[index])),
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
      html("h2", {}, "Paths, by times run"),
      this.#notes,
      this.#list.element,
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
    const graphs = id >= 0 ? (await report.details(id)).graphs : [];
    const graph = graphs.find(({ index }) => index === wanted) ?? graphs[0];
    const code = graph && (await GraphCode.load(report, id, graph));
    if (parameters !== this.#parameters) return;
    if (!graph) {
      this.#graph = undefined;
      this.#list.reset(0);
      for (const element of [this.#title, this.#notes, this.#pairs, this.#flow])
        setChildren(element);
      setChildren(this.#source, empty("No function of that name has a graph that ran."));
      return;
    }
    this.#id = id;
    this.#code = code;
    if (graph !== this.#graph) this.#openGraph(graph, graphs);
    const chosen = (path) => path.number === parameters.path || path.blocks.includes(block);
    const index = Math.max(this.#graph.paths.findIndex(chosen), 0);
    this.#list.select(this.#graph.paths.length > 0 ? index : -1);
    this.#showPath(this.#graph.paths[index]);
  }

  #route(path) {
    return this.#report.functionRoute("paths", this.#id, {
      graph: this.#graph.index || null,
      path: path.number,
    });
  }

  #openGraph(graph, graphs) {
    const report = this.#report;
    this.#graph = graph;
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
        `entered ${plural(graph.entries, "time")}`,
        graph.possiblePaths > 0 &&
          ` · ${count(graph.distinctPaths)} of ${shortCount(graph.possiblePaths)} possible paths ran`,
      ),
      graphs.length > 1 && graphs.map(graphLink),
    );
    const noPaths =
      graph.possiblePaths === 0 &&
      empty(
        "This function has edge counts only. Build with PATHPROF_MODE=all or paths to get paths.",
      );
    setChildren(this.#notes, warningList(graphWarnings(graph)), noPaths);
    this.#list.reset(graph.paths.length);
  }

  #showPath(path) {
    const graph = this.#graph;
    const pickBlock = (block) => {
      const through = graph.paths.find((candidate) => candidate.blocks.includes(block));
      if (through) replaceRoute(this.#route(through));
    };
    setChildren(
      this.#pairs,
      correlationList(this.#code, graph, path, (example) => this.#route(example)),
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
