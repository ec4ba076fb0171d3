// Questions about a function's graph and paths (see graph_json.cpp for their form).

/** A path's steps: each a `block` and the `edge` that it left by, undefined where it returned. */
export function stepsOf(graph, path) {
  return path.blocks.map((block, i) => ({ block, edge: graph.blocks[block].edges[path.edges[i]] }));
}

/** The steps at which a path could have gone another way. A call that could throw is not one. */
export function decisionsOf(graph, path) {
  const ways = (block) => graph.blocks[block].edges.filter((edge) => !edge.throws).length;
  return stepsOf(graph, path).filter(({ block, edge }) => edge && (edge.throws || ways(block) > 1));
}

export function takes(path, { block, edge }) {
  return path.blocks.some((candidate, i) => candidate === block && path.edges[i] === edge);
}

/** The count of all edges out of a block. */
export function outflow(block) {
  return block.edges.reduce((sum, edge) => sum + edge.count, 0);
}

export function correlationLetter(index) {
  return String.fromCharCode("A".charCodeAt(0) + index);
}

/** For each block in a pair of branches that go together, the letters of its pairs. */
export function correlationLetters(graph) {
  const letters = new Map();
  graph.correlations.forEach(({ first, second }, index) => {
    for (const { block } of [first, second]) {
      letters.set(block, [...(letters.get(block) ?? []), correlationLetter(index)]);
    }
  });
  return letters;
}
