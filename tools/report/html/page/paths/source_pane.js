// The source that a path ran, lit up, with its decisions beside the lines that made them. The
// function and each function inlined in it have a section, the one with the most decisions first.

import { div, html, span } from "../dom.js";
import { count, plural } from "../format.js";
import { empty, warningList } from "../widgets/panels.js";
import { fileOf, lineOf } from "./code.js";
import { correlationLetters } from "./flow.js";

const WHOLE_FUNCTION = 120;
const CONTEXT = 2;
const MOST_LINES = 2000;
const MOST_SECTIONS = 24;

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);

// The places to show, in order: the first section whole if it is short, else what is near the path.
function choosePlaces(code, { definition, known, lit }, leading) {
  if (code.source(definition).text.length === 0) return lit.sort((a, b) => a - b);
  const first = known.reduce((a, b) => Math.min(a, b), definition);
  let last = known.reduce((a, b) => Math.max(a, b), definition);
  if (code.text(last + 1).trim() === "}") last++;
  if (leading && last - first < WHOLE_FUNCTION) return range(first, last);
  const near = (place) => range(Math.max(first, place - CONTEXT), Math.min(last, place + CONTEXT));
  const shown = new Set([first, ...lit.flatMap(near)]);
  // A gap of one line would take as much room as the line.
  for (const place of [...shown]) if (shown.has(place + 2)) shown.add(place + 1);
  return [...shown].sort((a, b) => a - b).slice(0, MOST_LINES);
}

function sectionsOf(code, known, lit, decisions, guest) {
  const byOwner = (places) =>
    Map.groupBy(
      [...places].filter((place) => code.source(place)),
      (place) => code.owner(place),
    );
  const knownBy = byOwner(known);
  const own = code.definition(code.id);
  const sections = [...byOwner(lit)].map(([definition, places]) => ({
    definition,
    known: knownBy.get(definition) ?? places,
    lit: places,
    weight: places.filter((place) => decisions.has(place)).length + (definition === own) / 2,
  }));
  const isGuest = ({ definition }) => definition === guest;
  return sections.sort((a, b) => isGuest(b) - isGuest(a) || b.weight - a.weight);
}

function decisionChip({ text, share }) {
  const title = share && `It goes this way ${share} of the time`;
  return html("span", { class: "chip", title }, `${text} `, span("share", share));
}

// The two may lie too far apart to be seen together in their places.
function pairBox(code, { first, second }) {
  const row = (index) => {
    const outcome = code.details.outcomes[index];
    const where = outcome.place ? code.name(outcome.place) : "";
    return div(
      "",
      span("muted", where),
      span("code", code.text(outcome.place).trim()),
      decisionChip(outcome),
    );
  };
  return div("chosen-pair", row(first), row(second));
}

/** It takes what `chosenBy` gives. With no path, all that ran is lit. */
export function sourcePane(report, code, { named, id, graph, path, pair }) {
  const blocks =
    path?.blocks.map((block) => graph.blocks[block]) ??
    graph.blocks.filter((block) => block.count > 0);
  const { outcomes } = code.details;
  const told = path?.outcomes.map((index) => outcomes[index]) ?? [];
  const decisions = Map.groupBy(told, ({ place }) => place);
  const lit = new Set([...blocks.flatMap((block) => block.places), ...decisions.keys()]);
  const known = new Set(graph.blocks.flatMap((block) => block.places));
  const lettersAt = (place) =>
    correlationLetters(code.details, (index) => outcomes[index].place === place);
  const indent = (place) => code.text(place).match(/^\s*/)[0];
  const indentWidth = (place) => indent(place).replaceAll("\t", "  ").length;

  // The indent is a margin, so that a line which wraps stays within it.
  const text = (place, margin) => {
    const element = span(
      "text",
      span("words", code.source(place).text.nodes(lineOf(place), indent(place).length)),
      decisions.get(place)?.map(decisionChip),
      lettersAt(place).map((letter) => span("letter", letter)),
    );
    element.style.marginLeft = `min(${Math.max(margin, 0)}ch, 50%)`;
    return element;
  };

  // A line that the optimiser left no code of, as it often does a `return`, may have run or not.
  const state = (place) => (lit.has(place) ? "lit" : known.has(place) ? "passed" : "");
  const row = (place, i, places) => [
    i > 0 && place > places[i - 1] + 1 && div("gap", plural(place - places[i - 1] - 1, "line")),
    div(
      `line ${state(place)}`,
      span("number line-number", lineOf(place)),
      text(place, indentWidth(place) - indentWidth(places[0])),
    ),
  ];
  const sections = sectionsOf(code, known, lit, decisions, named !== id && code.definition(named));
  const section = ({ definition }, i) =>
    div(
      i === 0 ? "lines leading" : "lines",
      html(
        "h3",
        {},
        report.lineLink(fileOf(definition), lineOf(definition)),
        definition !== code.definition(code.id) && " · inlined",
      ),
      choosePlaces(code, sections[i], i === 0).map(row),
    );

  const heading = html("h2", {}, "Source", !path && html("small", {}, " · all that ran"));
  if (sections.length === 0)
    return [
      heading,
      empty("There are no source lines here. Lines need -g."),
      div(
        "scroll listing",
        told.map((outcome) => div("line", decisionChip(outcome))),
      ),
    ];
  const problem = code.source(sections[0].definition).problem;
  return [
    heading,
    warningList(problem ? [problem] : []),
    pair && pairBox(code, pair),
    html(
      "div",
      { class: "scroll listing", tabindex: 0, "aria-label": "Source" },
      sections.slice(0, MOST_SECTIONS).map(section),
      sections.length > MOST_SECTIONS &&
        div("gap", `${count(sections.length - MOST_SECTIONS)} more inlined functions`),
    ),
  ];
}
