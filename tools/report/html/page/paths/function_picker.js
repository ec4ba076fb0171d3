// A search field that drops down the functions that have a graph, the hottest first.

import { div, html, span } from "../dom.js";
import { plural } from "../format.js";
import { matching } from "../search.js";
import { nameAndPlace, nameOf } from "../widgets/panels.js";
import { VirtualList } from "../widgets/virtual_list.js";

/** `onPick(id, gesture)` is called for each function that the user moves to. */
export function functionPicker(report, candidates, onPick) {
  const { name, short, paths, host, file, line } = report.functions;
  const namesIn = (column) => candidates.map((id) => column[id]);
  let shown;
  const row = (id) =>
    div(
      "row",
      div("text", nameAndPlace(nameOf(short[id], name[id]), report.lineName(file[id], line[id]))),
      div("number muted", host[id] ? "inlined" : paths[id] > 0 && plural(paths[id], "path")),
      div("number", report.summary.hasTimes ? report.cpuTime(id) : report.calls(id)),
    );
  const list = new VirtualList({
    label: "Functions",
    rowHeight: 28,
    renderRow: (index) => row(shown[index]),
    onSelect: (index, gesture) => onPick(shown[index], gesture && "picking"),
  });
  const none = div("none muted", "No function with paths matches.");

  // The very name comes first, and then those that it is the last part of.
  const filter = (query) => {
    const matches = matching(query, namesIn(short), namesIn(name));
    const closeness = (id) => 2 * (short[id] === query) + short[id].endsWith(`::${query}`);
    shown = candidates.filter((_, i) => matches[i]).sort((a, b) => closeness(b) - closeness(a));
    none.hidden = shown.length > 0;
    list.reset(shown.length);
  };
  const input = html("input", {
    type: "search",
    placeholder: "Choose a function",
    "aria-label": "Choose a function",
    spellcheck: "false",
    oninput: () => filter(input.value),
    onkeydown(event) {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      if (shown.length === 0) return event.stopPropagation();
      list.select(0);
      list.element.focus();
      onPick(shown[0], "picking");
    },
  });

  // The list is shown while the focus is within the picker. What was typed is no state of the page.
  const element = span("picker", input, div("dropped", list.element, none));
  const close = () => element.closest(".view").querySelector("[data-start]").focus();
  list.element.addEventListener("click", close);
  element.addEventListener("keydown", ({ key }) => ["Enter", "Escape"].includes(key) && close());
  element.addEventListener("focusout", ({ relatedTarget }) => {
    if (!element.contains(relatedTarget) && document.hasFocus()) filter((input.value = ""));
  });
  filter("");
  return element;
}
