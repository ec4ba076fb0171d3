// The path explorer: a function's ranked paths, with the chosen one lit up in its source and graph.

import { countText, isNotSeen, sumOf, timesText } from "../counts.js";
import { div, html, reveal, setChildren, span } from "../dom.js";
import { count, duration, percent, plural } from "../format.js";
import { chosenBy, pathKeys } from "../paths/choice.js";
import { GraphCode } from "../paths/code.js";
import { correlationList, lightCorrelations, usualWayList } from "../paths/findings.js";
import { functionPicker } from "../paths/function_picker.js";
import { graphPane } from "../paths/graph_pane.js";
import { sourcePane } from "../paths/source_pane.js";
import { isEstimate } from "../kinds.js";
import { go } from "../route.js";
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
      html("span", { class: "share", title: timesText(path) }, `${countText(path)}×`),
    ),
    span("course muted", `${path.course} · ${plural(path.outcomes.length, "decision")}`),
  );
}

function graphWarnings({ distinctPaths, paths }, { unfinished, exact, entries }) {
  return [
    unfinished > 0 &&
      `${count(unfinished)} began and never ended, as after exit, longjmp or an exception.`,
    !exact &&
      (isEstimate(entries.certainty)
        ? "Counts are estimates. Code that was not seen may have run."
        : "Block and edge counts are not exact."),
    distinctPaths > paths.length &&
      `Only ${paths.length} of the paths are in this page. pathprof-show --paths lists them all.`,
  ].filter(Boolean);
}

class PathExplorer {
  #report;
  #usual;
  #chosen = {};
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
    renderRow: (index) => pathRow(this.#chosen.details, this.#chosen.details.paths[index]),
    onSelect: (index, gesture) => this.#goTo(this.#chosen.details.paths[index], gesture),
  });

  constructor(report, candidates) {
    this.#report = report;
    this.#usual = candidates[0];
    this.#list.element.dataset.start = "";
    const picker = functionPicker(report, candidates, (id, gesture) =>
      go({ ...report.functionKeys(id), graph: null, path: null, pair: null }, gesture),
    );
    const order = report.summary.hasTimes ? "wall time with their calls" : "times run";
    const side = div("side", html("h2", {}, `Paths, by ${order}`), [
      this.#notes,
      this.#list.element,
      this.#ways,
      this.#pairs,
    ]);
    this.element = div(
      "view",
      div("toolbar", picker, this.#title),
      div("split paths", side, this.#source, this.#flow),
    );
  }

  async show(parameters) {
    const before = this.#chosen;
    const chosen = await chosenBy(this.#report, parameters, this.#usual);
    const { named, id, details, graph, path } = chosen;
    if (graph && graph !== before.graph)
      this.#code = await GraphCode.load(this.#report, id, details, graph);
    this.#chosen = chosen;
    if (details !== before.details) this.#list.reset(details?.paths.length ?? 0);
    if (!graph) {
      const parts = [this.#title, this.#notes, this.#ways, this.#pairs, this.#source, this.#flow];
      for (const part of parts) setChildren(part);
      return chosen.problem;
    }
    if (graph !== before.graph || named !== before.named) this.#showTitle();
    if (details !== before.details || named !== before.named) this.#showFindings();
    this.#list.select(details.paths.indexOf(path));
    this.#showPath();
    return chosen.problem;
  }

  #goTo(path, gesture) {
    go({ ...this.#report.functionKeys(this.#chosen.named), ...pathKeys(path) }, gesture);
  }

  #showFindings() {
    const { named, details } = this.#chosen;
    const route = (path, pair) =>
      this.#report.functionRoute("paths", named, { ...pathKeys(path), pair });
    setChildren(this.#ways, usualWayList(details));
    setChildren(this.#pairs, correlationList(details, route));
  }

  #showTitle() {
    const report = this.#report;
    const { named, id, details, graph } = this.#chosen;
    const { graphs, distinctPaths } = details;
    const entries = graph.hasPaths
      ? graphs.map((each) => each.entries).reduce(sumOf)
      : graph.entries;
    const graphLink = ({ index }, i) =>
      html(
        "a",
        {
          class: "button",
          href: report.functionRoute("paths", id, { graph: index }),
          "aria-current": index === graph.index && "true",
          title: "Units compiled this function to different graphs",
        },
        `Graph ${i + 1}`,
      );
    setChildren(
      this.#title,
      named !== id && [report.functionLink(named), span("muted", "inlined in")],
      report.functionLink(id),
      span(
        "muted",
        isNotSeen(entries) ? "not seen to be entered" : `entered ${timesText(entries)}`,
        graph.hasPaths &&
          ` · ${plural(distinctPaths, "path")} ${report.summary.hasEstimates ? "seen" : "ran"}`,
      ),
      !graph.hasPaths && graphs.length > 1 && graphs.map(graphLink),
    );
    const noPaths =
      !graph.hasPaths &&
      empty(
        "This function has edge counts only. Build with PATHPROF_MODE=all or paths to get paths.",
      );
    setChildren(this.#notes, warningList(graphWarnings(details, graph)), noPaths);
  }

  #showPath() {
    const { details, graph, path } = this.#chosen;
    const pickBlock = (block) => {
      const through = details.paths.find(
        (each) => each.graph === graph.index && each.blocks.includes(block),
      );
      if (through) this.#goTo(through);
    };
    lightCorrelations(this.#pairs, details, path);
    setChildren(this.#source, sourcePane(this.#report, this.#code, this.#chosen));
    setChildren(this.#flow, graphPane(this.#code, graph, path, pickBlock));
    for (const pane of [this.#source, this.#flow]) {
      const lit = pane.querySelectorAll(".leading .lit, .block.lit");
      if (lit.length > 0) reveal(pane.querySelector(".scroll"), lit);
    }
  }
}

export function pathsView(report) {
  const { hasGraph, host, codeRank } = report.functions;
  const candidates = [...codeRank.keys()]
    .filter((id) => codeRank[id] !== null && (hasGraph[id] || host[id]))
    .sort((a, b) => codeRank[b] - codeRank[a]);
  if (candidates.length > 0) return new PathExplorer(report, candidates);
  return emptyView("This profile has no paths. Build with PATHPROF_MODE=all or paths to get them.");
}
