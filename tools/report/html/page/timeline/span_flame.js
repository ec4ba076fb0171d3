// The flame graph of a span of the timeline. Waiting is a frame beneath the call that waited.

import { div, html, setChildren } from "../dom.js";
import { FlameChart } from "../flame/chart.js";
import { ALL, topDown } from "../flame/frames.js";
import { duration, fitName, percent } from "../format.js";
import { go } from "../route.js";
import { empty } from "../widgets/panels.js";
import { CALL_COLOURS } from "./palette.js";
import { divideSpan } from "./span_tree.js";

// Only the stacks that have time, with `sampled` as their shade. The root is no one's parent: it is
// the frame of the time outside profiled code.
function framesOf({ stacks }, { self, waiting, sampled }, waitingName) {
  const isUsed = Uint8Array.from(self, (ns) => ns > 0);
  for (let stack = self.length - 1; stack > 0; stack--) {
    if (isUsed[stack] && stacks.parent[stack] > 0) isUsed[stacks.parent[stack]] = 1;
  }
  const tree = { parent: [], name: [], stack: [] };
  const weights = { width: [], shade: [] };
  const add = (parent, name, stack) => {
    tree.name.push(name);
    tree.stack.push(stack);
    weights.width.push(0);
    weights.shade.push(0);
    return tree.parent.push(parent) - 1;
  };
  const weigh = (node, stack, ns) => {
    weights.width[node] += ns;
    weights.shade[node] += ns && (sampled[stack] * ns) / self[stack];
  };
  const nodes = [];
  isUsed.forEach((used, stack) => {
    if (!used) return;
    const parent = stacks.parent[stack] > 0 ? nodes[stacks.parent[stack]] : -1;
    nodes[stack] = stacks.folded[stack] ? parent : add(parent, stacks.name[stack], stack);
    weigh(nodes[stack], stack, self[stack] - waiting[stack]);
    if (waiting[stack] > 0) weigh(add(nodes[stack], waitingName, stack), stack, waiting[stack]);
  });
  return { tree, root: topDown(tree, weights) };
}

export class SpanFlame {
  #trace;
  #names;
  #graph;
  #zoom;
  #chart;
  #pointed = html("div", { class: "timeline-pointed", "aria-live": "polite" });
  #nothing = empty("The trace has nothing in this span.");

  constructor(trace) {
    this.#trace = trace;
    this.#names = [...trace.shortNames, "waiting"];
    const { report } = trace;
    this.#chart = new FlameChart({
      label: ({ name }, letters) => (name === ALL ? "all" : fitName(this.#names[name], letters)),
      paint: (frame, element) => element.style.setProperty("--frame", this.#colour(frame)),
      onZoom: (frame) => go({ zoom: frame?.trail.join(".") }),
      onPoint: (frame) => this.#point(frame),
      onOpen: ({ name }) =>
        this.#isFunction(name) && location.assign(report.functionRoute("functions", name)),
    });
    this.#chart.element.removeAttribute("data-start");
    this.element = div("timeline-flame", this.#nothing, this.#chart.element, this.#pointed);
  }

  /** Of one thread, or of all without one. */
  show(span, thread, trail = "") {
    const trace = this.#trace;
    const key = [...span, trace.threads.indexOf(thread)].join();
    if (key !== this.#graph?.key) {
      const times = divideSpan(thread ? [thread] : trace.threads, span, trace.stacks);
      this.#graph = { key, ...framesOf(trace, times, this.#names.length - 1) };
    }
    const { root } = this.#graph;
    this.#nothing.hidden = root.width > 0;
    this.#chart.element.hidden = this.#pointed.hidden = !this.#nothing.hidden;
    const zoom = root.follow(trail ? trail.split(".").map(Number) : []);
    if (root.width > 0 && zoom !== this.#zoom) this.#chart.draw((this.#zoom = zoom));
  }

  #isFunction(name) {
    return name !== ALL && name < this.#names.length - 2;
  }

  #colour({ name, nodes }) {
    if (name === this.#names.length - 1) return "var(--frame-waiting)";
    if (!this.#isFunction(name)) return "var(--frame-plain)";
    if (this.#trace.isLibrary(this.#graph.tree.stack[nodes[0]])) return "var(--frame-library)";
    return `var(--timeline-call-${name % CALL_COLOURS})`;
  }

  #point({ name, width, shade }) {
    const isFunction = this.#isFunction(name);
    setChildren(
      this.#pointed,
      html("b", {}, `${duration(width)} (${percent(width, this.#graph.root.width)}) `),
      isFunction ? this.#trace.report.functionLink(name) : (this.#names[name] ?? "all"),
      shade > 0.01 * width && ` · samples gave ${duration(shade)} of it to short calls`,
    );
  }
}
