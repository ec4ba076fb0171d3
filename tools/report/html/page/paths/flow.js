// Questions about a function's graph and paths (see explorer_json.cpp for their form).

/** A path's steps: each a `block` and the `edge` that it left by, undefined where it returned. */
export function stepsOf(graph, path) {
  return path.blocks.map((block, i) => ({ block, edge: graph.blocks[block].edges[path.edges[i]] }));
}

/** The count of all edges out of a block. */
export function outflow(block) {
  return block.edges.reduce((sum, edge) => sum + edge.count, 0);
}

export function correlationLetter(index) {
  return String.fromCharCode("A".charCodeAt(0) + index);
}

/** The letters of the pairs of branches that have an outcome for which `matches(index)` holds. */
export function correlationLetters({ correlations }, matches) {
  return correlations.flatMap(({ first, second }, index) =>
    matches(first) || matches(second) ? [correlationLetter(index)] : [],
  );
}
