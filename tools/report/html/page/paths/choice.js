// What an address of the path explorer names: a function, its graph, a path and a pair of branches.

import { noSuchFunction } from "../function_keys.js";
import { correlationLetter } from "./flow.js";

function whyNoGraph(report, id, parameters) {
  if (id < 0) return noSuchFunction(parameters);
  const { short, ran } = report.functions;
  if (ran[id]) return `This page holds no paths of ${short[id]}.`;
  return `${short[id]} ${report.summary.hasEstimates ? "was not seen" : "never ran"}.`;
}

/**
 * Gives { named, id, details, graph, path, pair, problem }. A function that was inlined everywhere
 * is shown in the graph that ran it most, so `id` may be the host of the one that is `named`.
 * There is no `graph` if there is nothing to show, and no `path` if all that ran is to be shown.
 */
export async function chosenBy(report, parameters, usual) {
  const named = parameters.f === undefined ? usual : report.findFunction(parameters);
  const [id, hostGraph, block] = report.functions.host[named] ?? [named];
  const details = id >= 0 ? await report.details(id) : {};
  const { graphs, paths, correlations } = details;
  if (!graphs) return { problem: whyNoGraph(report, named, parameters) };

  const graphIndex = Number(parameters.graph ?? 0);
  const asked = paths.find(
    ({ graph, numbers }) => graph === graphIndex && numbers.includes(parameters.path),
  );
  const runsGuest = ({ graph, blocks }) => graph === hostGraph && blocks.includes(block);
  const path = asked ?? (id === named ? paths[0] : paths.find(runsGuest));
  const wanted = path?.graph ?? hostGraph ?? graphIndex;
  return {
    named,
    id,
    details,
    graph: graphs.find(({ index }) => index === wanted) ?? graphs[0],
    path,
    pair: correlations.find((_, index) => correlationLetter(index) === parameters.pair),
    problem:
      parameters.path !== undefined &&
      !asked &&
      `This page has no path of ${report.functions.short[id]} with the number ${parameters.path}.`,
  };
}

export function pathKeys(path) {
  return { graph: path.graph || null, path: path.numbers[0], pair: null };
}
