// The timeline: each thread's calls and waits in time, and the flame graph of any span of them.

import "../styles/timeline.css";

import { div, html, setChildren, span } from "../dom.js";
import { duration } from "../format.js";
import { loadPart } from "../parts.js";
import { readSelection, readSight, seconds } from "../timeline/address.js";
import { around, TimelinePane, ZOOM_STEP } from "../timeline/pane.js";
import { Shortcuts } from "../timeline/shortcuts.js";
import { SpanFlame } from "../timeline/span_flame.js";
import { Trace } from "../timeline/trace.js";
import { searchBox, segmented } from "../widgets/controls.js";
import { warningList } from "../widgets/panels.js";

const ROWS = { all: "All rows", some: "12 rows", none: "No calls" };
const MOST_ROWS = { all: Infinity, some: 12, none: 0 };
const FEW_ROWS = 200;
const LEGEND = [
  ["var(--timeline-call-0)", "call"],
  ["color-mix(in srgb, var(--timeline-call-0) 45%, transparent)", "sampled"],
  ["var(--frame-library)", "library"],
  ["var(--frame-waiting)", "blocked"],
  ["var(--timeline-preempted)", "preempted"],
  ["var(--frame-slower)", "lock"],
];
const HINT = "Ctrl and the wheel zoom, and dragging pans. Click a call, or drag along the ruler.";

function toolbar(trace, pane, rows) {
  const button = (text, title, onclick) => html("button", { title, onclick }, text);
  const key = ([colour, meaning]) =>
    span("key", html("i", { style: `background: ${colour}` }), meaning);
  return div(
    "toolbar",
    div(
      "segmented",
      button("−", "Zoom out (s)", () => pane.zoom(1 / ZOOM_STEP)),
      button("+", "Zoom in (w)", () => pane.zoom(ZOOM_STEP)),
      button("Fit", "Show the whole trace (0)", () => pane.look(trace.extent)),
    ),
    rows.element,
    searchBox(
      "Search",
      "q",
      () => pane.element.parentElement.querySelector("a.shortcut") ?? pane.scroller,
    ),
    span("legend", LEGEND.map(key)),
  );
}

function describeSpan([from, to], selection) {
  const where = selection?.thread ? `on ${selection.thread.title}` : "on all threads";
  return [
    div(
      "title",
      html("b", {}, duration(to - from)),
      selection ? " selected, " : " in sight, ",
      where,
    ),
    div("muted", selection ? span("code", `--from=${seconds(from)} --to=${seconds(to)}`) : HINT),
  ];
}

export async function timelineView(report) {
  const trace = new Trace(report, await loadPart("timeline"));
  const pane = new TimelinePane(trace);
  const flame = new SpanFlame(trace);
  const shortcuts = new Shortcuts(trace);
  const rows = segmented("Rows of calls for each thread", "rows", ROWS);
  const details = html("div", { class: "timeline-details", "aria-live": "polite" });
  const lists = div("timeline-lists");
  const allRows = trace.threads.reduce((sum, thread) => sum + thread.levels.length, 0);
  let matches = null;

  function show(parameters) {
    const { q: query, span: spanText, row, track } = parameters;
    if (query !== matches?.query) matches = query ? trace.search(query) : null;
    const selection = readSelection(parameters, trace.threads);
    pane.show({
      sight: readSight(parameters) ?? (selection ? around(selection.span) : trace.firstSight),
      selection,
      selectionKey: [spanText, row, track].join(),
      matches,
      rows: MOST_ROWS[rows.show(parameters, allRows <= FEW_ROWS ? "all" : "some")],
    });
    const shown = selection?.span ?? pane.sight.map(Math.round);
    setChildren(
      details,
      selection?.item ? trace.describe(selection.item) : describeSpan(shown, selection),
    );
    flame.show(shown, selection?.thread, parameters.zoom);
    const hadFocus = lists.contains(document.activeElement);
    setChildren(lists, shortcuts.lists(matches));
    if (hadFocus) pane.scroller.focus();
    if (row && !selection?.thread) return "The trace does not have the thread that the link names.";
  }

  const below = div("timeline-below", div("pane", details, flame.element), lists);
  const parts = [toolbar(trace, pane, rows), warningList(trace.notes), pane.element, below];
  return { element: div("view timeline", parts), show };
}
