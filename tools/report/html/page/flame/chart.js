// Draws frames with d3-flame-graph, and moves a cursor among them. The library lays out all that it
// is given, so it is given only the frames that can be seen at the present zoom.

import flamegraph from "d3-flame-graph";
import { select } from "d3-selection";

import { html, setChildren } from "../dom.js";

const ROW_HEIGHT = 20;
const LETTER_WIDTH = 7;
const MIN_PIXELS = 2;
const MAX_FRAMES = 3000;
const MAX_DEPTH = 200;
const MAX_ANCESTORS = 16;
const REST_MS = 250;

// The library's input for `zoom` and what lies beneath it, or null if that is too much to draw.
function visibleTree(zoom, minWidth, label) {
  const item = (frame, depth) => ({ frame, depth, name: label(frame), value: frame.width });
  const items = [item(zoom, 0)];
  for (const parent of items) {
    if (items.length > MAX_FRAMES) return null;
    if (parent.depth === MAX_DEPTH) continue;
    const wide = parent.frame.children.filter((frame) => frame.width > minWidth);
    parent.children = wide.map((frame) => item(frame, parent.depth + 1));
    items.push(...parent.children);
  }
  let top = items[0];
  for (let i = 0; i < MAX_ANCESTORS && top.frame.parent; i++) {
    top = { ...item(top.frame.parent), value: zoom.width, children: [top], above: true };
  }
  return top;
}

export class FlameChart {
  #options;
  #zoom;
  #cursor;
  #hovered;
  #resting;
  #drawnWidth = 0;
  #elements = new Map();

  /** `options` has `label(frame, letters)`, `paint(frame, element)`, `onZoom`, `onPoint` and `onOpen`. */
  constructor(options) {
    this.#options = options;
    this.element = html("div", {
      class: "flame",
      tabindex: 0,
      role: "application",
      "aria-label": "Flame graph. Arrow keys move, Enter zooms and Escape zooms out.",
      "data-start": true,
      onkeydown: (event) => this.#onKey(event),
    });
    new ResizeObserver(() => {
      const width = this.#room;
      if (this.#zoom && width && width !== this.#drawnWidth) this.draw(this.#zoom);
    }).observe(this.element);
  }

  draw(zoom) {
    const { label, onZoom } = this.#options;
    const width = (this.#drawnWidth = this.#room);
    const letters = (frame) => (Math.min(frame.width / zoom.width, 1) * width) / LETTER_WIDTH - 2;
    const fitted = (frame) => label(frame, letters(frame));
    let tree = null;
    for (let pixels = MIN_PIXELS; !tree; pixels *= 2) {
      tree = visibleTree(zoom, (zoom.width * pixels) / (width || 1), fitted);
    }
    const chart = flamegraph()
      .width(width)
      .cellHeight(ROW_HEIGHT)
      .inverted(true)
      .transitionDuration(0)
      .label((node) => node.data.name);
    select(setChildren(this.element)).datum(tree).call(chart);

    const frames = select(this.element).selectAll("g.frame");
    frames.on("click", (_, node) => onZoom(node.data.frame));
    frames.on("mousemove", (_, node) => this.#hover(node.data.frame));
    frames.on("mouseleave", () => this.#hover(undefined));
    frames.classed("above", (node) => node.data.above);
    this.#elements = new Map(frames.nodes().map((g) => [select(g).datum().data.frame, g]));
    this.#zoom = zoom;
    this.repaint();
    this.#moveTo(zoom);
  }

  /** Opens the frame under the mouse, or else that at the cursor. */
  open() {
    this.#options.onOpen(this.#hovered ?? this.#cursor);
  }

  repaint() {
    for (const [frame, element] of this.#elements) this.#options.paint(frame, element);
  }

  get #room() {
    const padding = 2 * Number.parseFloat(getComputedStyle(this.element).paddingLeft);
    return Math.max(this.element.clientWidth - padding, 0);
  }

  // The cursor follows the mouse only where that rests, so it stays on a frame while the mouse
  // crosses others on its way to that frame's links.
  #hover(frame) {
    if (frame === this.#hovered) return;
    this.#hovered = frame;
    clearTimeout(this.#resting);
    if (frame) this.#resting = setTimeout(() => this.#moveTo(frame), REST_MS);
    this.#options.onPoint(frame ?? this.#cursor);
  }

  #moveTo(frame) {
    const element = this.#elements.get(frame);
    if (!element) return;
    clearTimeout(this.#resting);
    this.#hovered = undefined;
    this.#elements.get(this.#cursor)?.classList.remove("cursor");
    this.#cursor = frame;
    element.classList.add("cursor");
    element.scrollIntoView({ block: "nearest" });
    this.#options.onPoint(frame);
  }

  #onKey(event) {
    const cursor = this.#cursor;
    const beside = (step) => cursor.parent?.children[cursor.parent.children.indexOf(cursor) + step];
    const action = {
      ArrowUp: () => this.#moveTo(cursor.parent),
      ArrowDown: () => this.#moveTo(cursor.children.find((frame) => this.#elements.has(frame))),
      ArrowLeft: () => this.#moveTo(beside(-1)),
      ArrowRight: () => this.#moveTo(beside(1)),
      Enter: () => this.#options.onZoom(cursor),
      Escape: () => this.#options.onZoom(null),
      o: () => this.open(),
    }[event.key];
    if (!action || !cursor || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
