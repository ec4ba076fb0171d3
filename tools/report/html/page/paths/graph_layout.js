// Chooses the blocks to draw, and places them with dagre. A small graph is drawn whole; of a large
// one, only the chosen path and the likeliest ways off it.

import { Graph, layout } from "@dagrejs/dagre";

import { sumOf } from "../counts.js";

export const BLOCK_WIDTH = 168;
export const BLOCK_HEIGHT = 40;
const WHOLE_GRAPH = 24;
const MOST_BLOCKS = 60;
const MOST_PATH_BLOCKS = 200;
const SIDE_EDGES = 2;

function chooseBlocks({ blocks }, path) {
  const all = [...blocks.keys()];
  if (all.length <= WHOLE_GRAPH) return all;
  const ran = all.filter((block) => blocks[block].count > 0);
  if (!path) return ran.sort((a, b) => blocks[b].count - blocks[a].count).slice(0, MOST_BLOCKS);
  if (ran.length <= WHOLE_GRAPH) return ran;

  const onPath = path.blocks.slice(0, MOST_PATH_BLOCKS);
  const chosen = new Set(onPath);
  for (const block of onPath) {
    const ways = blocks[block].edges.filter((edge) => edge.count > 0 && !chosen.has(edge.to));
    for (const edge of ways.sort((a, b) => b.count - a.count).slice(0, SIDE_EDGES)) {
      if (chosen.size < MOST_BLOCKS) chosen.add(edge.to);
    }
  }
  return [...chosen];
}

/** Gives the `width` and `height`, the `blocks` with their centres and the `edges` with `points`. */
export function layOut(graph, path) {
  const chosen = new Set(chooseBlocks(graph, path).sort((a, b) => a - b));
  const drawing = new Graph();
  drawing.setGraph({ nodesep: 18, edgesep: 12, ranksep: 22, marginx: 14, marginy: 14 });
  for (const block of chosen) {
    drawing.setNode(`${block}`, { block, width: BLOCK_WIDTH, height: BLOCK_HEIGHT });
  }
  for (const from of chosen) {
    // The cases of a switch that lead to one block are drawn as one edge.
    const byTarget = Map.groupBy(graph.blocks[from].edges, (edge) => edge.to);
    for (const [to, edges] of byTarget) {
      if (!chosen.has(to)) continue;
      const { count, certainty, error } = edges.reduce(sumOf);
      const room = byTarget.size > 1 ? { width: 64, height: 12, labelpos: "c" } : {};
      drawing.setEdge(`${from}`, `${to}`, {
        from,
        to,
        count,
        certainty,
        error,
        share: edges.length === 1 ? edges[0].share : undefined,
        outcomes: edges.flatMap((edge) => edge.outcomes),
        weight: count > 0 ? 3 : 1,
        labelled: byTarget.size > 1,
        ...room,
      });
    }
  }
  layout(drawing);
  return {
    width: drawing.graph().width,
    height: drawing.graph().height,
    blocks: drawing.nodes().map((node) => drawing.node(node)),
    edges: drawing.edges().map((edge) => drawing.edge(edge)),
  };
}
