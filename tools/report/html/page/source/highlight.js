// Colours C and C++ with Prism. Only its tokens are used, never its HTML. A file is coloured a
// stretch at a time, as its lines come into sight.

import Prism from "prismjs/components/prism-core.js";
import "prismjs/components/prism-clike.js";
import "prismjs/components/prism-c.js";
import "prismjs/components/prism-cpp.js";

import { span } from "../dom.js";

Prism.manual = true;

const STRETCH_LINES = 120;
const MAX_LINE_LENGTH = 1000;
const COMMENT_OR_LITERAL = /\/\*|\/\/.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;

function endsInComment(line, beginsInComment) {
  for (let at = 0, inComment = beginsInComment; ; inComment = !inComment) {
    if (inComment) {
      at = line.indexOf("*/", at) + 2;
      if (at === 1) return true;
      continue;
    }
    COMMENT_OR_LITERAL.lastIndex = at;
    let match;
    do match = COMMENT_OR_LITERAL.exec(line);
    while (match && match[0] !== "/*");
    if (!match) return false;
    at = COMMENT_OR_LITERAL.lastIndex;
  }
}

// Appends [text, type] pieces to the last of `lines`, and starts a new line at each line break.
function splitIntoLines(token, type, lines) {
  if (Array.isArray(token)) {
    for (const part of token) splitIntoLines(part, type, lines);
  } else if (typeof token !== "string") {
    splitIntoLines(token.content, token.type, lines);
  } else {
    token.split("\n").forEach((text, i) => {
      if (i > 0) lines.push([]);
      if (text) lines.at(-1).push([text, type]);
    });
  }
}

export class HighlightedSource {
  #lines;
  #stretches = new Map();
  #beginsInComment = [false]; // For each stretch, as far as is known.

  constructor(lines) {
    const cut = (line) => `${line.slice(0, MAX_LINE_LENGTH)} …`;
    this.#lines = lines.map((line) => (line.length > MAX_LINE_LENGTH ? cut(line) : line));
  }

  get length() {
    return this.#lines.length;
  }

  /** Lines are numbered from 1. */
  text(line) {
    return this.#lines[line - 1] ?? "";
  }

  /** The line's coloured text, less its first `skipped` characters. */
  nodes(line, skipped = 0) {
    if (line < 1 || line > this.length) return [];
    const stretch = Math.floor((line - 1) / STRETCH_LINES);
    if (!this.#stretches.has(stretch)) this.#stretches.set(stretch, this.#colour(stretch));
    const pieces = this.#stretches.get(stretch)[(line - 1) % STRETCH_LINES];
    return pieces.map(([whole, type]) => {
      const text = whole.slice(skipped);
      skipped = Math.max(skipped - whole.length, 0);
      return type ? span(`token-${type}`, text) : text;
    });
  }

  #linesOf(stretch) {
    return this.#lines.slice(stretch * STRETCH_LINES, (stretch + 1) * STRETCH_LINES);
  }

  #colour(stretch) {
    const known = this.#beginsInComment;
    while (known.length <= stretch) {
      const lines = this.#linesOf(known.length - 1);
      known.push(lines.reduce((inComment, line) => endsInComment(line, inComment), known.at(-1)));
    }
    // An extra first line reopens a comment that the stretch begins in.
    const text = [known[stretch] ? "/*" : "", ...this.#linesOf(stretch)].join("\n");
    const lines = [[]];
    splitIntoLines(Prism.tokenize(text, Prism.languages.cpp), null, lines);
    return lines.slice(1);
  }
}
