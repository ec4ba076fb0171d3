// A search field that drops down the functions that have a graph, the hottest first.

import { div, span } from "../dom.js";
import { fitName, plural } from "../format.js";
import { matcher, searchBox } from "../widgets/controls.js";
import { VirtualList } from "../widgets/virtual_list.js";

export function functionPicker(report, candidates, onPick) {
  const { name, short, paths } = report.functions;
  let shown = candidates;
  const row = (id) =>
    div(
      "row",
      div("text code", fitName(short[id])),
      div("number muted", paths[id] > 0 && plural(paths[id], "path")),
      div("number", report.summary.hasTimes ? report.selfTime(id) : report.calls(id)),
    );
  const list = new VirtualList({
    label: "Functions",
    rowHeight: 28,
    renderRow: (index) => row(shown[index]),
    onSelect: (index) => onPick(shown[index]),
  });
  const filter = (query) => {
    const matches = matcher(query);
    shown = candidates.filter((id) => matches(name[id]));
    list.reset(shown.length);
  };
  const input = searchBox("Choose a function", filter, () => list.element);
  const element = span("picker", input, list.element);

  // The list is shown while the focus is within the picker.
  const close = () => element.closest(".view").querySelector("[data-start]").focus();
  list.element.addEventListener("click", close, { capture: true });
  element.addEventListener(
    "keydown",
    (event) => {
      if (
        event.target === input &&
        shown.length > 0 &&
        ["Enter", "ArrowDown"].includes(event.key)
      ) {
        list.select(0);
        onPick(shown[0]);
      }
      if (event.key !== "Enter" && event.key !== "Escape") return;
      event.stopPropagation();
      close();
    },
    { capture: true },
  );
  filter("");
  return element;
}
