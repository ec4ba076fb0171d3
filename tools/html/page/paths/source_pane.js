// A function's source, with one path lit up and its decisions beside the lines that made them.

import { div, html, span } from "../dom.js";
import { percent, plural } from "../format.js";
import { empty, warningList } from "../widgets/panels.js";
import { correlationLetters, decisionsOf, destination, lastLine, outflow } from "./flow.js";

const WHOLE_FUNCTION = 120;
const CONTEXT = 3;
const MOST_LINES = 3000;

// The lines to show, in order: a short function whole, and of a long one what is near the path.
function chooseLines(first, last, lit) {
  const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);
  if (last - first < WHOLE_FUNCTION) return range(first, last);
  const near = (line) => range(Math.max(first, line - CONTEXT), Math.min(last, line + CONTEXT));
  return [...new Set([first, ...lit].flatMap(near))].sort((a, b) => a - b).slice(0, MOST_LINES);
}

function decisionChip(report, file, graph, { block: id, edge }) {
  const block = graph.blocks[id];
  const elsewhere = block.branchFile !== file || block.branchLine !== lastLine(block);
  const inlined =
    block.branchLine > 0 && elsewhere && report.lineName(block.branchFile, block.branchLine);
  const share = percent(edge.count, outflow(block));
  const title = `Block ${id} goes this way ${share} of the time${inlined ? `. It is inlined from ${inlined}` : ""}`;
  return html(
    "span",
    { class: "chip", title },
    `→ ${destination(graph, id, edge)} `,
    span("share", share),
  );
}

/** `path` may be undefined, and then all that ran is lit. */
export function sourcePane(report, id, graph, path, source) {
  const file = report.functions.file[id];
  const defined = report.functions.line[id];
  const heading = html(
    "h2",
    {},
    "Source",
    defined > 0 && html("small", {}, " · ", report.lineLink(file, defined)),
  );
  if (!source)
    return [heading, empty("This function has no source lines. Compile with -g to get them.")];

  const litBlocks =
    path?.blocks.map((block) => graph.blocks[block]) ??
    graph.blocks.filter((block) => block.count > 0);
  const lit = new Set(litBlocks.flatMap((block) => block.lines));
  const all = graph.blocks.flatMap((block) => block.lines);
  const first = all.reduce((a, b) => Math.min(a, b), defined);
  let last = all.reduce((a, b) => Math.max(a, b), defined);
  if (source.text.text(last + 1).trim() === "}") last++;

  const lineOf = (block) => lastLine(graph.blocks[block]);
  const decisions = Map.groupBy(path ? decisionsOf(graph, path) : [], ({ block }) => lineOf(block));
  const letters = Map.groupBy(correlationLetters(graph), ([block]) => lineOf(block));
  const indentOf = (line) => source.text.text(line).match(/^\s*/)[0].length;
  const row = (line, i, lines) => [
    i > 0 && line > lines[i - 1] + 1 && div("gap", plural(line - lines[i - 1] - 1, "line")),
    div(
      lit.has(line) ? "line lit" : "line",
      span("number line-number", line),
      span(
        "text",
        span("words", source.text.nodes(line, Math.min(indentOf(line), indentOf(first)))),
        decisions.get(line)?.map((decision) => decisionChip(report, file, graph, decision)),
        [...new Set(letters.get(line)?.flatMap(([, marks]) => marks))].map((letter) =>
          span("letter", letter),
        ),
      ),
    ),
  ];
  return [
    heading,
    warningList(source.problem ? [source.problem] : []),
    html(
      "div",
      { class: "scroll listing", tabindex: 0, "aria-label": "Source" },
      div("lines", chooseLines(first, last, lit).map(row)),
    ),
  ];
}
