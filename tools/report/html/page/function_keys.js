// How an address names a function: `f` is its full name, and `n` says which of several that share
// it, as static functions can. So a link also holds in a later report of the same build.

export function functionKeys({ name, namesake }, id) {
  return { f: name[id], n: namesake[id] || null };
}

/** -1 if there is none. The name as it is shown will do too, for an address that is typed. */
export function findFunction({ name, namesake, short, listed }, { f, n }) {
  const isNamed = (id) => name[id] === f && namesake[id] === Number(n ?? 0);
  const found = [...name.keys()].filter((id) => isNamed(id) || (!n && short[id] === f));
  const fitness = (id) => 2 * isNamed(id) + !!listed?.[id];
  return found.sort((a, b) => fitness(b) - fitness(a))[0] ?? -1;
}

export function noSuchFunction({ f }) {
  return f !== undefined && `This report has no function named ${f}.`;
}
