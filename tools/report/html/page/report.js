// The profile as the views see it: functions and files by number, links to them, and their figures
// with the marks that say how far they can be trusted.

import { html, span } from "./dom.js";
import { baseName, count, duration, fitName } from "./format.js";
import { loadPart } from "./parts.js";
import { routeTo } from "./route.js";
import { HighlightedSource } from "./source/highlight.js";

// Indexed by Certainty (figures.h).
const CERTAINTIES = [
  null,
  { mark: "≥", title: "A lower bound" },
  { mark: "~", title: "Approximate" },
];

function marked(mark, title, text) {
  return html("span", { title }, span("mark", mark), text);
}

export function markedCount(value, certainty, format = count) {
  const doubt = value === null ? null : CERTAINTIES[certainty];
  return doubt ? marked(doubt.mark, doubt.title, format(value)) : format(value);
}

/** `error` is 0 for a time that its uncertainty could not move by over 1%. */
export function markedTime(ns, error) {
  if (!error || ns === null) return duration(ns);
  return marked("~", `An estimate: ± ${duration(error)}`, duration(ns));
}

export function estimatedTime(ns) {
  return marked("~", "Estimated from the instructions that ran", duration(ns));
}

export class Report {
  #sources = new Map();
  #ranked;

  constructor(index) {
    Object.assign(this, index);
    this.functionCount = this.functions.name.length;
  }

  /** The graphs, paths, callers and callees of a function. */
  async details(id) {
    const part = await loadPart(`functions-${Math.floor(id / this.functionsPerPart)}`);
    return part[id % this.functionsPerPart];
  }

  /** A file's `text`, its `figures` by line and any `problem`. Null for a file that is left out. */
  source(file) {
    if (!this.files[file]?.included) return null;
    if (!this.#sources.has(file)) {
      const prepare = ({ text, lines, decisions, problem }) => ({
        text: new HighlightedSource(text),
        figures: new Map(lines.map((figures) => [figures.line, figures])),
        decisions: new Map(decisions.map(({ line, chips }) => [line, chips])),
        problem,
      });
      this.#sources.set(file, loadPart(`file-${file}`).then(prepare));
    }
    return this.#sources.get(file);
  }

  /** The function that a route's parameters name, or -1. */
  findFunction({ f, n = 0 }) {
    const { name, namesake } = this.functions;
    return name.findIndex((candidate, id) => candidate === f && namesake[id] === Number(n));
  }

  functionRoute(view, id, more = {}) {
    const { name, namesake } = this.functions;
    return routeTo(view, { f: name[id], n: namesake[id] || null, ...more });
  }

  functionLink(id, view = "functions", more = {}) {
    if (id === null) return span("muted", "outside profiled code");
    const attributes = { href: this.functionRoute(view, id, more), title: this.functions.name[id] };
    return html("a", { class: "code", ...attributes }, fitName(this.functions.short[id]));
  }

  /** Where a loop or a decision is: its line, if that is known, and its function's paths. */
  placeLinks({ file, line, function: id }) {
    const where = file !== null && [this.lineLink(file, line), " "];
    return html("span", { class: "muted" }, where, "in ", this.functionLink(id, "paths"));
  }

  lineRoute(file, line) {
    return routeTo("source", { file: this.files[file].path, line });
  }

  lineName(file, line) {
    return line ? `${baseName(this.files[file].path)}:${line}` : "";
  }

  lineLink(file, line, text = this.lineName(file, line)) {
    if (!line || !this.files[file].included) return text;
    return html("a", { href: this.lineRoute(file, line), title: this.files[file].path }, text);
  }

  calls(id) {
    return markedCount(this.functions.calls[id], this.functions.callsCertainty[id]);
  }

  selfTime(id) {
    const { self, selfError, probes, muchCorrected } = this.functions;
    const time = markedTime(self[id], selfError[id]);
    if (!muchCorrected[id]) return time;
    const title = `More than this was taken out as the probes' cost: ${duration(probes[id])}`;
    return span("", time, html("span", { class: "mark", title }, "*"));
  }

  cpuTime(id) {
    const { cpu, self, selfError } = this.functions;
    return markedTime(cpu[id], (selfError[id] * cpu[id]) / self[id]);
  }

  totalTime(id) {
    return markedTime(this.functions.total[id], this.functions.totalError[id]);
  }

  /** What functions are ranked by: self time, or without timers calls. */
  get rankKey() {
    return this.summary.hasTimes ? this.functions.self : this.functions.calls;
  }

  /** The program's functions that ran, the hottest first. */
  get ranked() {
    const { rankKey } = this;
    return (this.#ranked ??= [...rankKey.keys()]
      .filter((id) => this.functions.ran[id] && id !== this.overheadFunction)
      .sort((a, b) => rankKey[b] - rankKey[a]));
  }
}
