// A function's control-flow graph, with one path lit up.

import { countText, timesText } from "../counts.js";
import { div, html, svg } from "../dom.js";
import { count, percent, shortCount } from "../format.js";
import { correlationLetters, outflow, stepsOf } from "./flow.js";
import { BLOCK_HEIGHT, BLOCK_WIDTH, layOut } from "./graph_layout.js";

const CODE_LENGTH = 23;
const ANSWER_LENGTH = 14;
const LEAST_SCALE = 0.78;

function clip(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

function curve(points) {
  const at = ({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`;
  const between = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  const bends = points
    .slice(1, -1)
    .map((point, i) => `Q${at(point)} ${at(between(point, points[i + 2]))}`);
  return `M${at(points[0])} ${bends.join(" ")} L${at(points.at(-1))}`;
}

function arrowHead(id) {
  const size = { markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse" };
  const place = { viewBox: "0 0 8 8", refX: 7, refY: 4, orient: "auto" };
  return svg("marker", { id, ...size, ...place }, svg("path", { d: "M0,0 L8,4 L0,8 z" }));
}

function state(lit, runs) {
  if (lit) return "lit";
  return runs > 0 ? "" : "unrun";
}

function drawEdge({ outcomes }, graph, edge, lit) {
  const told = edge.outcomes.map((index) => outcomes[index]);
  const share =
    edge.share ??
    (edge.certainty ? "~" : "") + percent(edge.count, outflow(graph.blocks[edge.from]));
  const label = told.length > 0 ? `${clip(told.at(-1).answer, ANSWER_LENGTH)} ${share}` : share;
  return svg(
    "g",
    { class: `edge ${state(lit, edge.count)}` },
    svg("title", {}, [...told.map(({ text }) => text), timesText(edge)].join("\n")),
    svg("path", { d: curve(edge.points), "marker-end": `url(#${lit ? "arrow-lit" : "arrow"})` }),
    edge.labelled && edge.count > 0 && svg("text", { x: edge.x, y: edge.y + 4 }, label),
  );
}

function drawBlock({ block: id, x, y }, { graph, code, lit, onPick }) {
  const block = graph.blocks[id];
  const place = code.headline(block);
  const text = code.text(place).trim() || (block.edges.length > 0 ? "" : "exit");
  const where = place ? code.name(place) : "";
  const corner = `translate(${x - BLOCK_WIDTH / 2},${y - BLOCK_HEIGHT / 2})`;
  const isMadeHere = (outcome) => block.edges.some((edge) => edge.outcomes.includes(outcome));
  const marks = correlationLetters(code.details, isMadeHere).slice(0, 3);
  return svg(
    "g",
    {
      class: `block ${state(lit.has(id), block.count)}`,
      transform: corner,
      "data-block": id,
      onclick: () => onPick(id),
    },
    svg("title", {}, `${where} ${timesText(block)}\n${text}`.trim()),
    svg("rect", { width: BLOCK_WIDTH, height: BLOCK_HEIGHT, rx: 6 }),
    svg("text", { class: "about", x: 8, y: 15 }, clip(where, 20)),
    svg(
      "text",
      { class: "about runs", x: BLOCK_WIDTH - 8, y: 15 },
      countText(block, (value) => shortCount(value, 1e5)),
    ),
    svg("text", { class: "code", x: 8, y: 31 }, clip(text, CODE_LENGTH)),
    marks.map((letter, i) =>
      svg(
        "g",
        { class: "letter", transform: `translate(${BLOCK_WIDTH - 4 - 17 * i},${BLOCK_HEIGHT})` },
        svg("circle", { r: 8 }),
        svg("text", { y: 3.5 }, letter),
      ),
    ),
  );
}

/** `path` may be undefined. `onPick(block)` is called when a block is clicked. */
export function graphPane(code, graph, path, onPick) {
  const { width, height, blocks, edges } = layOut(graph, path);
  const steps = path ? stepsOf(graph, path) : [];
  const litEdges = new Set(steps.map(({ block, edge }) => `${block} ${edge?.to}`));
  const isLit = (edge) => litEdges.has(`${edge.from} ${edge.to}`);
  const context = {
    graph,
    code,
    lit: new Set(path?.blocks),
    onPick,
  };
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      style: `max-width: ${width}px; min-width: ${width * LEAST_SCALE}px`,
      role: "img",
      "aria-label": `Control-flow graph${path ? `, with path ${path.name} lit` : ""}`,
    },
    svg("defs", {}, arrowHead("arrow"), arrowHead("arrow-lit")),
    edges
      .sort((a, b) => isLit(a) - isLit(b))
      .map((edge) => drawEdge(code.details, graph, edge, isLit(edge))),
    blocks.map((block) => drawBlock(block, context)),
  );
  const part =
    blocks.length < graph.blocks.length &&
    ` · ${blocks.length} of ${count(graph.blocks.length)} blocks`;
  return [
    html("h2", {}, "Control flow", part && html("small", {}, part)),
    html(
      "div",
      { class: "scroll graph", tabindex: 0, "aria-label": "Control flow" },
      div("picture", picture),
    ),
  ];
}
