// A list of any length that holds elements only for the rows in sight. Rows have one height.

import { div, html, setChildren } from "../dom.js";

const SPARE_ROWS = 12;
// Browsers cap an element's height, so a longer list scrolls faster than its scroll bar.
const MAX_HEIGHT = 8e6;

let lists = 0;

export class VirtualList {
  #id = `list-${lists++}`;
  #rows = div("virtual-rows");
  #space = div("virtual-space", this.#rows);
  #length = 0;
  #selected = -1;
  #options;

  /**
   * `options` has `label`, `rowHeight`, `renderRow(index)` and `onSelect(index, gesture)`. Moves by
   * key are one gesture, as `go` has them, and a click is none.
   */
  constructor(options) {
    this.#options = options;
    this.element = html(
      "div",
      {
        class: "virtual-list",
        role: "listbox",
        tabindex: 0,
        "aria-label": options.label,
        onscroll: () => this.#draw(),
        onkeydown: (event) => this.#onKey(event),
      },
      this.#space,
    );
    this.element.style.setProperty("--row-height", `${options.rowHeight}px`);
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  setRowHeight(rowHeight) {
    if (rowHeight === this.#options.rowHeight) return;
    this.#options.rowHeight = rowHeight;
    this.element.style.setProperty("--row-height", `${rowHeight}px`);
    const selected = this.#selected;
    this.reset(this.#length);
    this.select(selected);
  }

  reset(length) {
    this.#length = length;
    this.#selected = -1;
    this.#space.style.height = `${Math.min(length * this.#options.rowHeight, MAX_HEIGHT)}px`;
    this.element.scrollTop = 0;
    this.#draw();
  }

  /** Marks a row, or none for -1, and brings it into sight. */
  select(index) {
    this.#selected = index;
    if (index >= 0) this.#reveal(index);
    this.#draw();
  }

  // How many pixels of rows one pixel of scrolling passes.
  get #speed() {
    const full = this.#length * this.#options.rowHeight;
    const seen = this.element.clientHeight;
    return full > MAX_HEIGHT ? (full - seen) / (MAX_HEIGHT - seen) : 1;
  }

  #reveal(index) {
    const { rowHeight } = this.#options;
    const seen = this.element.clientHeight;
    const offset = index * rowHeight - this.element.scrollTop * this.#speed;
    let wanted = Math.min(Math.max(offset, 0), seen - rowHeight);
    if (Math.abs(offset - wanted) > 2 * rowHeight) wanted = seen / 3;
    this.element.scrollTop = (index * rowHeight - wanted) / this.#speed;
  }

  #draw() {
    const { rowHeight } = this.#options;
    const { scrollTop, clientHeight } = this.element;
    const top = scrollTop * this.#speed;
    const first = Math.max(0, Math.floor(top / rowHeight) - SPARE_ROWS);
    const end = Math.min(this.#length, Math.ceil((top + clientHeight) / rowHeight) + SPARE_ROWS);
    const rows = [];
    for (let index = first; index < end; index++) rows.push(this.#row(index));
    this.#rows.style.transform = `translateY(${first * rowHeight - top + scrollTop}px)`;
    setChildren(this.#rows, rows);
    const shown = this.#selected >= first && this.#selected < end;
    this.element.setAttribute("aria-activedescendant", shown ? this.#rowId(this.#selected) : "");
  }

  #rowId(index) {
    return `${this.#id}-${index}`;
  }

  #row(index) {
    const row = this.#options.renderRow(index);
    row.id = this.#rowId(index);
    row.role = "option";
    row.ariaSelected = index === this.#selected;
    row.ariaPosInSet = index + 1;
    row.ariaSetSize = this.#length;
    row.addEventListener("click", (event) => {
      const selectingText = !getSelection().isCollapsed;
      if (!selectingText && !event.target.closest("a")) this.#choose(index);
    });
    return row;
  }

  #choose(index, gesture) {
    this.select(index);
    this.#options.onSelect(index, gesture);
  }

  #onKey(event) {
    const page = Math.floor(this.element.clientHeight / this.#options.rowHeight);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page };
    const step = { ...steps, End: Infinity, Home: -Infinity }[event.key];
    if (step === undefined || this.#length === 0) return;
    event.preventDefault();
    this.#choose(Math.min(Math.max(this.#selected + step, 0), this.#length - 1), this.#id);
  }
}
