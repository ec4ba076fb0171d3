// A table of any length that can be sorted and filtered. Its rows are numbered from 0.

import { div, html } from "../dom.js";
import { VirtualList } from "./virtual_list.js";

export class SortableTable {
  #columns;
  #headings;
  #sorted;
  #shown = [];
  #keep = () => true;
  #order;
  #list;

  /**
   * A column has `title`, `width`, `key(row)` to sort by (null sorts last) and `cell(row)`. One
   * that is `text` is set to the left and first sorts upwards.
   */
  constructor({ label, length, columns, sortBy, onSelect }) {
    this.#columns = columns;
    this.#sorted = Array.from({ length }, (_, row) => row);
    this.#headings = columns.map((column) =>
      html(
        "button",
        {
          class: column.text ? "text" : "number",
          title: column.help,
          onclick: () => this.#sort(column),
        },
        column.title,
      ),
    );
    this.#list = new VirtualList({
      label,
      rowHeight: 28,
      renderRow: (index) => this.#renderRow(this.#shown[index]),
      onSelect: (index) => onSelect(this.#shown[index]),
    });
    this.body = this.#list.element;
    this.element = div("sortable", div("sortable-head", this.#headings), this.body);
    this.element.style.setProperty("--columns", columns.map((column) => column.width).join(" "));
    this.#sort(sortBy);
  }

  get length() {
    return this.#shown.length;
  }

  get firstRow() {
    return this.#shown[0];
  }

  has(row) {
    return this.#keep(row);
  }

  filter(keep) {
    this.#keep = keep;
    this.#shown = this.#sorted.filter(keep);
    this.#list.reset(this.#shown.length);
  }

  select(row) {
    this.#list.select(this.#shown.indexOf(row));
  }

  #sort(column) {
    const ascending = this.#order?.column === column ? !this.#order.ascending : !!column.text;
    this.#order = { column, ascending };
    const keys = this.#sorted.map((_, row) => column.key(row));
    const sign = ascending ? 1 : -1;
    this.#sorted.sort((a, b) => {
      if (keys[a] === keys[b]) return a - b;
      if (keys[a] === null || keys[b] === null) return keys[a] === null ? 1 : -1;
      return keys[a] < keys[b] ? -sign : sign;
    });
    this.#headings.forEach((heading, i) => {
      heading.ariaPressed = this.#columns[i] === column;
      heading.dataset.direction = ascending ? "ascending" : "descending";
    });
    this.filter(this.#keep);
  }

  #renderRow(row) {
    const cell = (column) => div(column.text ? "text" : "number", column.cell(row));
    return div("row", this.#columns.map(cell));
  }
}
