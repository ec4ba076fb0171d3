// Draws the call graph, or functions' control flow, in Graphviz's language.
#include "tools/export/dot.h"

#include <algorithm>
#include <numeric>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "tools/base/text.h"
#include "tools/model/call_graph.h"
#include "tools/model/count_words.h"
#include "tools/model/flow_graph.h"
#include "tools/model/names.h"

namespace pathprof {
namespace {

constexpr const char* kStyle = R"(  graph [fontname="Helvetica"];
  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11];
  edge [fontname="Helvetica", fontsize=10, color="#555555"];
)";
constexpr size_t kLongestLine = 200;  // In bytes. Graphviz refuses very long strings.

// A label of several lines. Graphviz reads both backslash escapes and entities in one.
std::string label(const std::vector<std::string>& lines) {
  std::vector<std::string> escaped;
  for (const std::string& line : lines) {
    if (line.empty()) continue;
    std::string text = printable(line);
    if (size_t end = kLongestLine; text.size() > end) {
      while ((text[end] & 0xc0) == 0x80) --end;
      text = text.substr(0, end) + "…";
    }
    escaped.push_back(absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}}));
  }
  return "label=\"" + absl::StrJoin(escaped, "\\n") + "\"";
}

double shareOf(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : std::min(static_cast<double>(part) / whole, 1.0);
}

// From white to orange.
std::string fill(double share) {
  return absl::StrFormat("fillcolor=\"0.07 %.3f 1\"", 0.7 * std::sqrt(share));
}

std::string pen(double share) { return absl::StrFormat("penwidth=%.2f", 1 + 3 * share); }

// With no noun, only the number.
std::string countText(Count count, std::string_view noun) {
  const bool is_bare = noun.empty() || (count.estimated() && count.value == 0);
  return absl::StrReplaceAll(is_bare ? formatCount(count) : counted(count, noun), {{">=", "≥"}});
}

class CallGraphDrawing {
 public:
  CallGraphDrawing(const Profile& profile, Clock clock)
      : profile_(profile),
        clock_(clock),
        whole_(clock == Clock::kWall ? profile.summary.wall_ns : profile.summary.cpu_ns) {}

  Exported draw(size_t top) const {
    const CallGraph graph = callGraph(profile_);
    std::vector<FunctionId> shown(profile_.functions.size());
    std::iota(shown.begin(), shown.end(), 0);
    std::erase_if(shown, [&](FunctionId id) {
      return graph.callers[id].empty() || profile_.functions[id].isOverhead();
    });
    std::ranges::sort(shown, std::greater(), [&](FunctionId id) {
      return std::pair(profile_.functions[id].total.ns(clock_), id);
    });
    Exported exported;
    if (top != 0 && shown.size() > top) {
      exported.notes.push_back(absl::StrFormat(
          "The graph has the %d of %d functions with the most total time. --top=0 draws all.", top,
          shown.size()));
      shown.resize(top);
    }

    std::string& out = exported.bytes;
    absl::StrAppend(&out, "digraph calls {\n", kStyle, "  labelloc=t; ",
                    label({absl::StrFormat("%s time: %.3f ms",
                                           clock_ == Clock::kWall ? "Wall" : "CPU", whole_ / 1e6)}),
                    ";\n");
    for (const FunctionId id : shown) out += node(id);
    out += overheadNode();
    const absl::flat_hash_set<FunctionId> is_shown(shown.begin(), shown.end());
    for (const Arc& arc : graph.arcs) {
      if (is_shown.contains(arc.caller) && is_shown.contains(arc.callee)) out += edge(arc);
    }
    out += "}\n";
    return exported;
  }

 private:
  double share(const Time& time) const { return shareOf(time.ns(clock_), whole_); }

  std::string percent(const Time& time) const {
    return absl::StrFormat("%s%.1f%%", time.estimated() ? "~" : "", 100 * share(time));
  }

  // In mode LIGHT no frame has a count, inlined or not.
  bool isInlined(Count calls, FunctionId callee) const {
    return !calls.known() && !(profile_.summary.has_estimates && profile_.functions[callee].timed);
  }

  std::string callsText(Count calls, FunctionId callee) const {
    if (isInlined(calls, callee)) return "inlined";
    const bool is_unseen = calls.estimated() && calls.value == 0;
    return calls.known() && !is_unseen ? countText(calls, "call") : "";
  }

  std::string node(FunctionId id) const {
    const Function& function = profile_.functions[id];
    std::string times = "total " + percent(function.total) + ", self " + percent(function.self);
    if (function.overhead_ns > 0) {
      absl::StrAppendFormat(&times, ", probes ~%.1f%%",
                            100 * shareOf(function.overhead_ns, whole_));
    }
    return absl::StrFormat("  f%d [%s, %s];\n", id,
                           label({shortName(function.symbol), function.timed ? times : "",
                                  callsText(function.calls, id)}),
                           fill(share(function.self)));
  }

  // It stands apart, since nothing calls it and every function would have an edge to it.
  std::string overheadNode() const {
    const auto found = std::ranges::find_if(profile_.functions, &Function::isOverhead);
    if (found == profile_.functions.end()) return "";
    return absl::StrFormat("  probes [%s, style=\"rounded,dashed\"];\n",
                           label({found->symbol, "all probes " + percent(found->self)}));
  }

  std::string edge(const Arc& arc) const {
    const bool only_recursive = arc.recursive && arc.total.wall_ns == 0;
    return absl::StrFormat("  f%d -> f%d [%s, %s%s];\n", arc.caller, arc.callee,
                           label({only_recursive ? "recursive" : percent(arc.total),
                                  callsText(arc.calls, arc.callee)}),
                           pen(share(arc.total)),
                           isInlined(arc.calls, arc.callee) ? ", style=dashed" : "");
  }

  const Profile& profile_;
  Clock clock_;
  uint64_t whole_;
};

std::string linesText(const FlowBlock& block) {
  if (block.own_lines.empty()) return "";
  const auto [first, last] = std::ranges::minmax(block.own_lines, {}, &SourceLine::line);
  if (first.line == last.line) return absl::StrCat("line ", first.line);
  return absl::StrCat("lines ", first.line, "–", last.line);
}

void drawFlow(const FlowGraph& graph, const std::string& title, size_t cluster, std::string& out) {
  absl::StrAppendFormat(&out, "  subgraph cluster%d {\n    %s;\n", cluster, label({title}));
  const uint64_t peak = std::ranges::max_element(graph.blocks, {}, &FlowBlock::count)->count;
  for (size_t id = 0; id < graph.blocks.size(); ++id) {
    const FlowBlock& block = graph.blocks[id];
    absl::StrAppendFormat(
        &out, "    g%db%d [%s, %s];\n", cluster, id,
        label({absl::StrCat("block ", id), linesText(block), countText(block.entered(), "time")}),
        fill(shareOf(block.count, peak)));
    for (const FlowEdge& edge : block.edges) {
      absl::StrAppendFormat(&out, "    g%db%d -> g%db%d [%s, %s%s];\n", cluster, id, cluster,
                            edge.to, label({edge.label(), countText(edge.taken(), "")}),
                            pen(shareOf(edge.count, peak)), edge.count > 0 ? "" : ", style=dashed");
    }
  }
  out += "  }\n";
}

absl::StatusOr<Exported> drawFunction(const Profile& profile, const std::string& name) {
  std::string out = absl::StrCat("digraph flow {\n", kStyle);
  bool found = false;
  size_t clusters = 0;
  for (const Function& function : profile.functions) {
    if (function.symbol != name && function.name() != name && shortName(function.symbol) != name) {
      continue;
    }
    found = true;
    for (const Variant& variant : function.variants) {
      drawFlow(flowGraph(profile, variant), function.name(), clusters++, out);
    }
  }
  if (!found) {
    return absl::NotFoundError(absl::StrCat("No function is named ", printable(name),
                                            ". pathprof-show --flat lists them."));
  }
  if (clusters == 0) {
    return absl::FailedPreconditionError(
        absl::StrCat(printable(name),
                     " has no graph: it is not instrumented, was inlined everywhere, or was "
                     "built in mode time. PATHPROF_PREINLINE=0 keeps inlined functions' graphs."));
  }
  return Exported{out + "}\n"};
}

}  // namespace

absl::StatusOr<Exported> exportDot(const Profile& profile, const ExportOptions& options) {
  if (!options.function.empty()) return drawFunction(profile, options.function);
  if (!profile.summary.has_times) {
    return absl::FailedPreconditionError(
        "A call graph needs times, and this profile has none. Build the program with "
        "PATHPROF_MODE=all or time, or draw one function's graph with --function.");
  }
  return CallGraphDrawing(profile, options.clock).draw(options.top);
}

}  // namespace pathprof
