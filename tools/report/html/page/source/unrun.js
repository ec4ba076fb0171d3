// The stretches of a file that never ran.

/** A count of 0 that is only a lower bound does not say so. */
export function neverRan({ count, certainty, ns }) {
  return count === 0 && !certainty && ns === 0;
}

/**
 * `lines` are those with code, in order. Each stretch is { first, last }, and takes in what lies
 * between its lines with no code of its own, such as declarations and braces.
 */
export function unrunStretches(lines) {
  const stretches = [];
  let open;
  for (const figures of lines) {
    if (figures.count === null && figures.ns === 0) continue;
    if (!neverRan(figures)) open = undefined;
    else if (open?.function === figures.function) open.last = figures.line;
    else {
      open = { first: figures.line, last: figures.line, function: figures.function };
      stretches.push(open);
    }
  }
  return stretches;
}
