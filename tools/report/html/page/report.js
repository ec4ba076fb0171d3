// The profile as the views see it: functions and files by number, links to them, and their figures.

import { html, span } from "./dom.js";
import { baseName, duration } from "./format.js";
import { findFunction, functionKeys, noSuchFunction } from "./function_keys.js";
import { Kind } from "./kinds.js";
import { marked, markedCount, markedTime } from "./marks.js";
import { loadPart } from "./parts.js";
import { routeTo } from "./route.js";
import { HighlightedSource } from "./source/highlight.js";
import { nameOf } from "./widgets/panels.js";

export class Report {
  #sources = new Map();
  #reshaped;

  /** `reshaped` is from shape/reshape.js, if the controls have changed anything. */
  constructor(index, reshaped) {
    const { functions, summary, steps } = reshaped ?? index;
    Object.assign(this, index, { functions, summary, steps });
    this.#reshaped = reshaped;
    this.isReshaped = !!reshaped;
    this.functionCount = functions.name.length;
  }

  tree() {
    return this.#reshaped?.tree ?? loadPart("tree");
  }

  /** The graphs, paths, callers and callees of a function. */
  async details(id) {
    const isGroup = this.functions.kind[id] === Kind.GROUP;
    if (this.isReshaped && isGroup)
      return { remarks: [], ...this.#reshaped.callsOf(id), recursive: false };
    const part = await loadPart(`functions-${Math.floor(id / this.functionsPerPart)}`);
    const written = part[id % this.functionsPerPart];
    return this.isReshaped ? { ...written, longest: 0, ...this.#reshaped.callsOf(id) } : written;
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
    const id = this.findFunction(parameters);
    if (id < 0) return noSuchFunction(parameters);
    const { listed, short } = this.functions;
    return !listed[id] && `${short[id]} has no row: it is folded, hidden, grouped or left out.`;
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
    const { calls, callsCertainty, callsError, total } = this.functions;
    const isUnknown = calls[id] === 0 && callsCertainty[id] && total[id] > 0;
    return markedCount(isUnknown ? null : calls[id], callsCertainty[id], callsError[id]);
  }

  selfTime(id) {
    const { self, selfError, probes } = this.functions;
    const time = markedTime(self[id], selfError[id]);
    if (self[id] === null || probes[id] <= self[id]) return time;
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
}
