// The patterns of the controls, which mean what those of the flags do (tools/shape/patterns.cpp).

import { Kind } from "../kinds.js";
import { escaped } from "../search.js";

const OPERATOR = /operator ?(?:new|delete)?(?:\(\)|\[\]|\+\+|\|\||[+*^]=?|\|=)/g;
const HAS_BRACKETS = /<|…|\\[([]/;

// A name that was copied from the page need be no regular expression.
function finder(source) {
  const ignoresCase = source.startsWith("(?i)");
  try {
    const regex = new RegExp(source.slice(ignoresCase ? 4 : 0), ignoresCase ? "i" : "");
    return (text) => regex.test(text);
  } catch {
    return () => false;
  }
}

/** Tests a function's id. */
export function functionPattern(pattern, { name, short, bare, kind }) {
  const finds = finder(pattern.replace(OPERATOR, escaped).replaceAll("…", ".*"));
  const hasBrackets = HAS_BRACKETS.test(pattern);
  return (id) => {
    if (kind[id] === Kind.OVERHEAD) return pattern.includes("pathprof") && finds(name[id]);
    if (finds(bare[id] ?? short[id]) || short[id] === pattern || name[id] === pattern) return true;
    return hasBrackets && (finds(short[id]) || (!pattern.includes("…") && finds(name[id])));
  };
}

export function threadPattern(pattern) {
  const finds = finder(pattern);
  return ({ name, tid }) => (tid !== 0 && pattern === `${tid}`) || finds(name);
}
