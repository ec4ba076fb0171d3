// What a search finds. C++ names are full of the signs of regular expressions, so a query is plain
// text wherever that finds something.

const ENDS_IN_OPERATOR = /operator[^\w.]+$/;
const PART_OF_SIGNATURE = /[(<]/;

function testsFor(query) {
  const text = query.toLowerCase();
  const tests = [(name) => name.toLowerCase().includes(text)];
  try {
    const pattern = new RegExp(query, "i");
    if (!ENDS_IN_OPERATOR.test(query)) tests.push((name) => pattern.test(name));
  } catch {
    // It is only text.
  }
  return tests;
}

/**
 * For each of the `shown` names, whether the query finds it. The types in the `full` names are out
 * of sight, so they are searched only for a query that plainly asks for them.
 */
export function matching(query, shown, full) {
  for (const names of full && PART_OF_SIGNATURE.test(query) ? [shown, full] : [shown]) {
    for (const test of testsFor(query)) {
      const found = names.map(test);
      if (found.includes(true)) return found;
    }
  }
  return shown.map(() => false);
}

/** A regular expression for just this text. */
export function escaped(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

export function exactly(text) {
  return `^${escaped(text)}$`;
}
