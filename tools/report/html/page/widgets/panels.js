// Small pieces that several views are made of.

import { div, html, span } from "../dom.js";
import { count } from "../format.js";

export function card(title, ...content) {
  return html("section", { class: "card" }, html("h2", {}, title), content);
}

export function figure(label, value, note) {
  return div("figure", div("label", label), div("value", value), note && div("note", note));
}

/** `content` over a bar that fills `share` of its width. */
export function bar(share, ...content) {
  const element = span("bar", content);
  element.style.setProperty("--share", `${(100 * Math.min(share || 0, 1)).toFixed(2)}%`);
  return element;
}

/** A function's name. Where room is short it loses its start, and so keeps its method. */
export function nameOf(text, title) {
  return html("span", { class: "name code", title }, html("bdi", { dir: "ltr" }, text));
}

/** A name and where it is defined, which is left out where room is short. */
export function nameAndPlace(name, place) {
  return span("named", name, " ", span("place", place));
}

/** A sentence in which the source is quoted between backticks. */
export function withQuotations(text) {
  const piece = (words, i) => (i % 2 ? html("b", {}, words) : words);
  return span("", text.split("`").map(piece));
}

export function empty(...message) {
  return html("p", { class: "empty" }, message);
}

/** Says what a list of loops or decisions leaves out: `rest`, and those of the colder files. */
export function moreInTerminal({ leavesFilesOut }, flag, rest) {
  if (leavesFilesOut)
    return div("muted", `These are of only the hottest files. pathprof-show ${flag} has them all.`);
  return rest > 0 && div("muted", `pathprof-show ${flag} lists ${count(rest)} more.`);
}

export function warningList(warnings) {
  if (!warnings.length) return null;
  const items = warnings.map((warning) => html("li", {}, warning));
  return html("ul", { class: "warnings", "aria-label": "Warnings" }, items);
}

/** A short table. Its first column is text and the others are numbers. */
export function table(headings, rows) {
  const line = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, cell)),
    );
  return html(
    "table",
    { class: "brief" },
    html("thead", {}, line("th", headings)),
    html(
      "tbody",
      {},
      rows.map((cells) => line("td", cells)),
    ),
  );
}

/** A list of [term, description] pairs. */
export function facts(pairs) {
  const items = pairs.map(([term, value]) => [html("dt", {}, term), html("dd", {}, value)]);
  return html("dl", { class: "facts" }, items);
}

/** A view that only says why there is nothing to see. */
export function emptyView(message) {
  return { element: div("view", empty(message)), show() {} };
}
