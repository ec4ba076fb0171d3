// Tells of the pairs of branches that go together, which edge counts alone cannot show.

import { div, html, span } from "../dom.js";
import { count, percent } from "../format.js";
import { correlationLetter, takes } from "./flow.js";

function way(code, graph, { block: id, edge }) {
  const block = graph.blocks[id];
  const taken = block.edges[edge];
  const from = html("b", { title: `Block ${id}` }, code.blockName(id, block.branch));
  if (taken.throws) return [from, " throws"];
  return [from, " goes to ", html("b", {}, code.destination(block, taken))];
}

/** Each pair links to the most frequent path that takes both ways. */
export function correlationList(code, graph, chosenPath, pathRoute) {
  if (graph.correlations.length === 0) return null;
  const item = (pair, index) => {
    const takesBoth = (path) => takes(path, pair.first) && takes(path, pair.second);
    const example = graph.paths.find(takesBoth);
    return html(
      "a",
      {
        class: takesBoth(chosenPath) ? "pair lit" : "pair",
        href: example && pathRoute(example),
        title: `${count(pair.both)} of ${count(pair.withFirst)}, against ${count(pair.secondAlone)} of ${count(pair.withoutFirst)}`,
      },
      span("letter", correlationLetter(index)),
      span(
        "",
        ["When ", way(code, graph, pair.first), ", ", way(code, graph, pair.second)],
        ` in ${percent(pair.both, pair.withFirst)} of runs;`,
        ` otherwise in ${percent(pair.secondAlone, pair.withoutFirst)}.`,
      ),
    );
  };
  return [html("h2", {}, "Branches that go together"), div("scroll", graph.correlations.map(item))];
}
