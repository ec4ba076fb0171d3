// A flame graph with its toolbar, search, legend and the figures of the frame pointed at. All of
// its state is in the route.

import { div, html, setChildren, span } from "../dom.js";
import { fitName, percent } from "../format.js";
import { replaceRoute, routeTo } from "../route.js";
import { matcher, searchBox, segmented } from "../widgets/controls.js";
import { FlameChart } from "./chart.js";
import { ALL, bottomUp, matchedWidth, topDown } from "./frames.js";

const DIRECTIONS = { down: "Top-down", up: "Bottom-up" };

/**
 * `subject` says what is drawn:
 *   names, shortNames         by a frame's number
 *   widths                    the choice of what sizes frames, as { value: title }
 *   load(parameters)          gives { tree, weights }, for `parameters.width` among others
 *   colour(frame, graph)      a CSS colour
 *   describe(frame, graph)    a frame's figures
 *   open(frame)               the route of its function, or null
 *   legend                    [colour, meaning] pairs
 *   controls(parameters, go)  any further controls
 */
export class FlameExplorer {
  #subject;
  #parameters = {};
  #graph;
  #zoom;
  #matches = () => false;
  #found = span("found");
  #more = span("more");
  #pointed = html("div", { class: "pointed", "aria-live": "polite" });
  #direction = segmented("Direction", DIRECTIONS, (direction) => this.#go({ direction }));
  #width;
  #search;
  #chart;

  constructor(subject) {
    this.#subject = subject;
    this.#width = segmented("Width", subject.widths, (width) => this.#go({ width }));
    this.#chart = new FlameChart({
      label: ({ name }, letters) =>
        name === ALL ? "all" : fitName(subject.shortNames[name], letters),
      paint: (frame, element) => this.#paint(frame, element),
      onZoom: (frame) => this.#go({ zoom: frame?.trail.join(".") }),
      onPoint: (frame) => this.#point(frame),
      onOpen: (frame) => subject.open(frame) && location.assign(subject.open(frame)),
    });
    const onSearch = (q) => replaceRoute(routeTo("flame", { ...this.#parameters, q }));
    this.#search = searchBox("Search", onSearch, () => this.#chart.element);
    const legend = subject.legend.map(([colour, meaning]) =>
      span("key", html("i", { style: `background: ${colour}` }), meaning),
    );
    this.element = div(
      "view",
      div(
        "toolbar",
        [this.#direction.element, this.#width.element, this.#more, this.#search, this.#found],
        span("legend", legend),
      ),
      this.#chart.element,
      this.#pointed,
    );
  }

  async show(parameters) {
    const widths = Object.keys(this.#subject.widths);
    const width = widths.includes(parameters.width) ? parameters.width : widths[0];
    const direction = parameters.direction === "up" ? "up" : "down";
    const key = JSON.stringify([width, direction, parameters.thread]);
    this.#parameters = parameters;
    if (key !== this.#graph?.key) {
      const { tree, weights } = await this.#subject.load({ ...parameters, width });
      if (parameters !== this.#parameters) return;
      const root = (direction === "up" ? bottomUp : topDown)(tree, weights);
      this.#graph = { key, tree, weights, root, width, direction };
      this.#direction.set(direction);
      this.#width.set(width);
      setChildren(
        this.#more,
        this.#subject.controls?.(parameters, (change) => this.#go(change)),
      );
    }
    this.#find(parameters.q ?? "");
    const zoom = this.#graph.root.follow(parameters.zoom?.split(".").map(Number) ?? []);
    if (zoom === this.#zoom) this.#chart.repaint();
    else this.#chart.draw((this.#zoom = zoom));
  }

  #go(change) {
    location.assign(routeTo("flame", { ...this.#parameters, zoom: null, ...change }));
  }

  #find(query) {
    if (document.activeElement !== this.#search) this.#search.value = query;
    const { names, shortNames } = this.#subject;
    const { tree, weights, root } = this.#graph;
    const test = matcher(query);
    const matching = query ? names.map((name, i) => test(shortNames[i]) || test(name)) : [];
    this.#matches = (name) => !!matching[name];
    this.#chart.element.classList.toggle("searching", !!query);
    const share = () => percent(matchedWidth(tree, weights.width, this.#matches), root.width);
    setChildren(this.#found, query && `${share()} matched`);
  }

  #paint(frame, element) {
    const colour =
      frame.name === ALL ? "var(--frame-plain)" : this.#subject.colour(frame, this.#graph);
    element.style.setProperty("--frame", colour);
    element.classList.toggle("match", this.#matches(frame.name));
  }

  #point(frame) {
    const name = frame.name === ALL ? "all" : this.#subject.names[frame.name];
    const href = this.#subject.open(frame);
    setChildren(
      this.#pointed,
      div("name code", href ? html("a", { href }, name) : name),
      div(
        "about",
        this.#subject.describe(frame, this.#graph).map((fact) => fact && span("", fact)),
      ),
    );
  }
}
