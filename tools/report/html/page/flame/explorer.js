// A flame graph with its toolbar, search, legend and the figures of the frame pointed at. All of
// its state is in the route.

import { div, html, setChildren, span } from "../dom.js";
import { fitName, percent } from "../format.js";
import { go } from "../route.js";
import { matching } from "../search.js";
import { searchBox, segmented } from "../widgets/controls.js";
import { nameOf } from "../widgets/panels.js";
import { FlameChart } from "./chart.js";
import { ALL, bottomUp, matchedWidth, topDown } from "./frames.js";

const DIRECTIONS = { down: "Top-down", up: "Bottom-up" };

/**
 * `subject` says what is drawn:
 *   names, shortNames       by a frame's number
 *   choices                 its buttons, as { key: [label, { value: title }] }
 *   load(chosen)            gives { tree, weights } for the values of those keys and of `direction`
 *   colour(frame, graph)    a CSS colour. `graph` has `root`, and all that `load` took and gave
 *   describe(frame, graph)  a frame's figures
 *   open(frame)             the route of its function, or null
 *   legend                  [colour, meaning] pairs
 */
export class FlameExplorer {
  #subject;
  #graph;
  #zoom;
  #matches = () => false;
  #found = span("found");
  #pointed = html("div", { class: "pointed", "aria-live": "polite" });
  #choices;
  #chart;

  constructor(subject) {
    this.#subject = subject;
    this.#choices = [
      ["direction", segmented("Direction", "direction", DIRECTIONS, { zoom: null })],
      ...Object.entries(subject.choices).map(([key, [label, titles]]) => [
        key,
        segmented(label, key, titles),
      ]),
    ];
    this.#chart = new FlameChart({
      label: ({ name }, letters) =>
        name === ALL ? "all" : fitName(subject.shortNames[name], letters),
      paint: (frame, element) => this.#paint(frame, element),
      onZoom: (frame) => go({ zoom: frame?.trail.join(".") }),
      onPoint: (frame) => this.#point(frame),
      onOpen: (frame) => subject.open(frame) && location.assign(subject.open(frame)),
    });
    const legend = subject.legend.map(([colour, meaning]) =>
      span("key", html("i", { style: `background: ${colour}` }), meaning),
    );
    const toolbar = div(
      "toolbar",
      this.#choices.map(([, choice]) => choice.element),
      searchBox("Search", "q", () => this.#chart.element),
      this.#found,
      span("legend", legend),
    );
    toolbar.addEventListener("keydown", ({ key, target }) => {
      if (key === "o" && target.matches("button")) this.#chart.open();
    });
    this.element = div("view", toolbar, this.#chart.element, this.#pointed);
  }

  async show(parameters) {
    const chosen = Object.fromEntries(
      this.#choices.map(([key, choice]) => [key, choice.show(parameters)]),
    );
    const key = JSON.stringify(chosen);
    if (key !== this.#graph?.key) {
      const loaded = await this.#subject.load(chosen);
      const root = (chosen.direction === "up" ? bottomUp : topDown)(loaded.tree, loaded.weights);
      this.#graph = { key, root, ...loaded, ...chosen };
    }
    this.#find(parameters.q);
    const trail = parameters.zoom?.split(".").map(Number) ?? [];
    const zoom = this.#graph.root.follow(trail);
    if (zoom === this.#zoom) this.#chart.repaint();
    else this.#chart.draw((this.#zoom = zoom));
    if (zoom.width === 0) return "No stack has any such time.";
    return zoom.trail.length < trail.length && "The zoomed frame has no time in this graph.";
  }

  #find(query) {
    const { names, shortNames } = this.#subject;
    const { tree, weights, root } = this.#graph;
    const found = query ? matching(query, shortNames, names) : [];
    this.#matches = (name) => !!found[name];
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
    const { names, shortNames, open, describe } = this.#subject;
    const name = frame.name === ALL ? "all" : shortNames[frame.name];
    const href = open(frame);
    const facts = describe(frame, this.#graph).map((fact) => fact && span("", fact));
    setChildren(
      this.#pointed,
      html(href ? "a" : "span", { href, title: names[frame.name] }, nameOf(name)),
      div("about", facts),
    );
  }
}
