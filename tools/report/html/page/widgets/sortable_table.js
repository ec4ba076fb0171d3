// A table of any length that can be sorted and filtered. Its rows are numbered from 0, and its
// order is the address's `sort`: a column's id, with "-" before it for the other way round.

import { div, html } from "../dom.js";
import { go } from "../route.js";
import { VirtualList } from "./virtual_list.js";

export const TIME_WIDTH = 8;
const ROW_HEIGHT = 28;
const STACKED_ROW_HEIGHT = 46;
const LEAST_NAME_WIDTH = 270;
const GAP = 8;

const collator = new Intl.Collator("en", { numeric: true });

export class SortableTable {
  #columns;
  #usualSort;
  #headings;
  #sort;
  #sorted;
  #filter;
  #shown = [];
  #list;

  /**
   * A column has `id`, `title`, `key(row)` to sort by (null sorts last) and `cell(row)`. The first
   * is a name, which sorts upwards. The others are numbers, each with its `width` in digits.
   */
  constructor({ label, length, columns, usualSort, onSelect }) {
    this.#columns = columns;
    this.#usualSort = usualSort;
    this.#sorted = Array.from({ length }, (_, row) => row);
    this.#headings = columns.map(({ id, title, help }, i) => {
      const onclick = () => go({ sort: this.#sort === id ? `-${id}` : id });
      return html("button", { class: i ? "number" : "text", title: help, onclick }, title);
    });
    this.#list = new VirtualList({
      label,
      rowHeight: ROW_HEIGHT,
      renderRow: (index) => this.#renderRow(this.#shown[index]),
      onSelect: (index, gesture) => onSelect(this.#shown[index], gesture),
    });
    this.body = this.#list.element;
    this.body.dataset.start = "";
    this.element = div("sortable", div("sortable-head", this.#headings), this.body);
    const widths = columns.slice(1).map(({ width }) => `${width}ch`);
    this.element.style.setProperty("--figures", widths.join(" "));
    new ResizeObserver(() => this.#fit()).observe(this.element);
  }

  /** The rows that pass the filter, in order. */
  get rows() {
    return this.#shown;
  }

  /** `filter` stands for `makeTest`, which is called only if that or the order has changed. */
  show({ sort }, filter, makeTest) {
    if (!this.#columnOf(sort)) sort = this.#usualSort;
    if (sort === this.#sort && filter === this.#filter) return;
    if (sort !== this.#sort) this.#order(sort);
    this.#filter = filter;
    this.#shown = this.#sorted.filter(makeTest());
    this.#list.reset(this.#shown.length);
    this.#fit();
  }

  select(row) {
    this.#list.select(this.#shown.indexOf(row));
  }

  #columnOf(sort) {
    return this.#columns.find(({ id }) => sort === id || sort === `-${id}`);
  }

  #order(sort) {
    this.#sort = sort;
    const column = this.#columnOf(sort);
    const byName = column === this.#columns[0];
    const ascending = byName === (sort === column.id);
    const compare = byName ? collator.compare : (a, b) => a - b;
    const keys = this.#sorted.map((_, row) => column.key(row));
    this.#sorted.sort((a, b) => {
      if (keys[a] === keys[b]) return a - b;
      if (keys[a] === null || keys[b] === null) return keys[a] === null ? 1 : -1;
      return (ascending ? 1 : -1) * compare(keys[a], keys[b]);
    });
    this.#headings.forEach((heading, i) => {
      heading.ariaPressed = this.#columns[i] === column;
      heading.dataset.direction = ascending ? "ascending" : "descending";
    });
  }

  // Where the figures leave too little room, the name has a line of its own above them.
  #fit() {
    if (this.element.clientWidth === 0) return;
    const taken = this.#headings.slice(1).reduce((sum, each) => sum + each.offsetWidth + GAP, 0);
    const stacked = this.element.clientWidth - taken < LEAST_NAME_WIDTH;
    this.element.classList.toggle("stacked", stacked);
    this.#list.setRowHeight(stacked ? STACKED_ROW_HEIGHT : ROW_HEIGHT);
  }

  #renderRow(row) {
    const cell = (column, i) => div(i ? "number" : "text", column.cell(row));
    return div("row", this.#columns.map(cell));
  }
}
