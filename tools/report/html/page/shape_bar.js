// The controls of the transformations, above the views that they shape, and what they left out.

import { div, html, setChildren } from "./dom.js";
import { loadPart } from "./parts.js";
import { Report } from "./report.js";
import { currentShape, go, SHAPE_KEYS } from "./route.js";
import { exactly } from "./search.js";
import { reshape } from "./shape/reshape.js";
import { describeSteps, GROUPINGS, shapeInForce, writtenShape } from "./shape/steps.js";
import { segmented } from "./widgets/controls.js";

const UNSHAPED = "The controls of Overview, Flame graph and Functions do not apply to this view.";

// A frame's place in the graph means nothing in another shape.
const UNZOOM = { zoom: null };

function patternField(label, key, help, list) {
  return html("input", {
    placeholder: label,
    "aria-label": label,
    title: `${help} A regular expression, as for --${key}. Enter applies it.`,
    "data-key": key,
    spellcheck: "false",
    list,
    onchange: (event) => go({ [key]: event.target.value, ...UNZOOM }),
  });
}

export class ShapeBar {
  #index;
  #written;
  #last = { key: "null" };
  #system = segmented("System headers", "system", { fold: "Fold", show: "Show" }, UNZOOM);
  #grouping = html(
    "select",
    {
      "aria-label": "Group by",
      onchange: (event) =>
        go({ "group-by": event.target.value, ...UNZOOM, f: null, n: null }, "grouping"),
    },
    GROUPINGS.map((value) => html("option", { value }, `By ${value}`)),
  );
  #clear = html(
    "button",
    {
      onclick: () => go({ ...Object.fromEntries(SHAPE_KEYS.map((key) => [key, null])), ...UNZOOM }),
    },
    "Clear",
  );
  #controls;
  #said = html("p", { class: "left-out", role: "status" });

  constructor(index) {
    this.#index = index;
    this.#last.report = this.#written = new Report(index);
    const options = index.threadNames.map((name) => html("option", { value: exactly(name) }, name));
    const fields = div(
      "fields",
      writtenShape(index.steps).system === "fold" &&
        div("field", "System headers", this.#system.element),
      this.#grouping,
      patternField("Focus", "focus", "Only stacks through a match."),
      patternField("Ignore", "ignore", "Drop stacks through a match."),
      patternField("Hide", "hide", "Charge matching frames' time to their callers."),
      index.summary.threads > 1 && [
        patternField("Thread", "thread", "Only threads of this name or id.", "threads"),
        patternField("Skip thread", "skip-thread", "Drop threads of this name or id.", "threads"),
        html("datalist", { id: "threads" }, options),
      ],
      this.#clear,
    );
    const isWide = matchMedia("(min-width: 901px)");
    this.#controls = html(
      "details",
      { open: isWide.matches },
      html("summary", {}, "Shape"),
      fields,
    );
    isWide.addEventListener("change", () => (this.#controls.open = isWide.matches));
    this.element = div("shape", this.#controls, this.#said);
  }

  /** The report for a view to show. The controls change it only for one that is `shaped`. */
  async reportFor({ shaped }) {
    const { steps, summary } = this.#index;
    const shape = summary.hasTimes ? shapeInForce(steps, currentShape()) : null;
    const report = shaped && shape ? await this.#reshaped(shape) : this.#written;
    const inForce = shape ?? writtenShape(steps);
    this.#system.show(inForce);
    this.#grouping.value = inForce["group-by"];
    this.#clear.disabled = !shape;
    this.#controls.hidden = !shaped || !summary.hasTimes;
    const sentences = describeSteps(report.steps, report.summary.wall);
    setChildren(
      this.#said,
      [...sentences, ...(shape && !shaped ? [UNSHAPED] : [])].join(" ") || null,
    );
    return report;
  }

  async #reshaped(shape) {
    const key = JSON.stringify(shape);
    if (key !== this.#last.key) {
      const reshaped = reshape(this.#index, await loadPart("stacks"), shape);
      this.#last = { key, report: new Report(this.#index, reshaped) };
    }
    return this.#last.report;
  }
}
