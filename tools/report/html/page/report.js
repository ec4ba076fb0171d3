// The profile as the views see it: functions and files by number, links to them, and their figures.

import { html, span } from "./dom.js";
import { baseName, duration } from "./format.js";
import { findFunction, functionKeys, noSuchFunction } from "./function_keys.js";
import { marked, markedCount, markedTime } from "./marks.js";
import { loadPart } from "./parts.js";
import { routeTo } from "./route.js";
import { HighlightedSource } from "./source/highlight.js";
import { nameOf } from "./widgets/panels.js";

export class Report {
  #sources = new Map();
  #ranked;

  constructor(index) {
    Object.assign(this, index);
    this.functions.listed = this.functions.name.map(() => true);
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
        lines,
        figures: new Map(lines.map((figures) => [figures.line, figures])),
        decisions: new Map(decisions.map(({ line, chips }) => [line, chips])),
        problem,
      });
      this.#sources.set(file, loadPart(`file-${file}`).then(prepare));
    }
    return this.#sources.get(file);
  }

  /** The function that a route's parameters name, or -1. */
  findFunction(parameters) {
    return findFunction(this.functions, parameters);
  }

  /** Why the function that they name is not to be seen, if it is not. */
  problemWith(parameters) {
    return this.findFunction(parameters) < 0 && noSuchFunction(parameters);
  }

  functionKeys(id) {
    return functionKeys(this.functions, id);
  }

  functionRoute(view, id, more = {}) {
    return routeTo(view, { ...this.functionKeys(id), ...more });
  }

  functionLink(id, view = "functions", more = {}) {
    if (id === null) return span("muted", "outside profiled code");
    const { name, short } = this.functions;
    const href = this.functionRoute(view, id, more);
    return html("a", { class: "function", href }, nameOf(short[id], name[id]));
  }

  isFolded() {
    return false;
  }

  fileNs(file) {
    return this.files[file].ns;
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

  waitingNs(id) {
    const { self, cpu } = this.functions;
    return self[id] === null ? null : self[id] - cpu[id];
  }

  waitingTime(id) {
    return this.waitingNs(id) === 0 ? span("muted", "0") : duration(this.waitingNs(id));
  }

  totalTime(id) {
    const { self, total, totalError } = this.functions;
    if (self[id] !== null || total[id] === null) return markedTime(total[id], totalError[id]);
    const title = "Only the calls that it made. It was inlined, and its own code is its callers'.";
    return marked("≥", title, duration(total[id]));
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
