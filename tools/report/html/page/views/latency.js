// The calls that PATHPROF_CLOCK chose: each function's percentiles and histogram, what sets its slow
// calls apart, and the very slowest.

import "../styles/latency.css";

import { div, html, span } from "../dom.js";
import { count, duration, percent, plural } from "../format.js";
import { loadPart } from "../parts.js";
import { routeTo } from "../route.js";
import { spanKeys } from "../timeline/address.js";
import { card, figure, warningList } from "../widgets/panels.js";

const FIGURES = { p50: "Median", p90: "90%", p99: "99%", p999: "99.9%", max: "Longest" };
const AXIS_LABELS = 6;

// On a linear scale the tail, which is what matters, would have no columns at all.
function histogram({ bars, calls, tiers }) {
  const most = Math.max(...bars.map((bar) => bar.calls));
  const column = (bar) => {
    const what = `${plural(bar.calls, "call")} (${percent(bar.calls, calls)})`;
    const element = html("span", {
      class: bar.to > tiers.at(-1)?.from ? "slow" : null,
      title: `${duration(bar.from)} to ${duration(bar.to)}: ${what}`,
    });
    element.style.setProperty("--height", `${(100 * Math.log1p(bar.calls)) / Math.log1p(most)}%`);
    return element;
  };
  const step = Math.ceil(bars.length / AXIS_LABELS);
  const label = (bar, i) => span("", i % step === 0 && duration(bar.from));
  const caption = "Calls by their length. Both scales are logarithmic.";
  return html(
    "figure",
    { class: "histogram" },
    html("div", { class: "columns", role: "img", "aria-label": caption }, bars.map(column)),
    div("axis", bars.map(label)),
    html("figcaption", { class: "muted" }, caption),
  );
}

function section(title, items) {
  const heading = html("h3", {}, title[0].toUpperCase() + title.slice(1));
  return items.length > 0 && html("section", {}, heading, html("ul", {}, items));
}

function difference({ subject, text, place, remarks }) {
  return html(
    "li",
    {},
    span("code", subject),
    `: ${text} `,
    span("muted", place),
    remarks.map((remark) => div("muted", remark)),
  );
}

function slowCall(call) {
  const when = `${duration(call.ns)} at ${call.start}`;
  const href = call.span && routeTo("timeline", spanKeys(call.span, `${call.pid}.${call.tid}`));
  return html(
    "li",
    {},
    href ? html("a", { href, title: "Show it in the timeline" }, when) : html("b", {}, when),
    ` in ${call.thread || "thread"} ${call.tid}`,
    call.callers && [", from ", span("code", call.callers)],
    div("muted", call.times),
    call.decisions.length > 0 && div("code", call.decisions.join("; ")),
  );
}

function latencyCard(report, latency) {
  return card(
    report.functionLink(latency.function),
    div(
      "figures",
      figure("Calls", count(latency.calls)),
      Object.entries(FIGURES).map(([key, label]) => figure(label, duration(latency[key]))),
    ),
    histogram(latency),
    warningList(latency.cautions),
    latency.tiers.map((tier) => section(tier.title, tier.differences.map(difference))),
    section("one by one", latency.slowest.map(slowCall)),
  );
}

export async function latencyView(report) {
  const { functions, count: all, notes } = await loadPart("latency");
  const more = all - functions.length;
  const element = div(
    "view overview latency",
    warningList(notes),
    all === 0 && div("empty", "No call was clocked to its end."),
    functions.map((latency) => latencyCard(report, latency)),
    more > 0 && div("muted", `pathprof-show --latency lists ${plural(more, "more function")}.`),
  );
  return { element, show() {} };
}
