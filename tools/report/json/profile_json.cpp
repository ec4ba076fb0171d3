#include "tools/report/json/profile_json.h"

#include <algorithm>
#include <ostream>

#include "tools/base/first.h"
#include "tools/model/bottom_up.h"
#include "tools/model/call_graph.h"
#include "tools/model/flow_graph.h"
#include "tools/report/json/latency_json.h"
#include "tools/report/json/locks_json.h"
#include "tools/report/json/paths_json.h"
#include "tools/report/selection/line_ranking.h"
#include "tools/shape/shape.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

constexpr int kSchemaVersion = 1;

// By the value of each enum.
constexpr const char* kFunctionKinds[] = {"profiled", "library", "placeholder",
                                          "overhead", "system",  "group"};
constexpr const char* kFrameKinds[] = {"root",    "called",   "inlined",  "small_inlined",
                                       "library", "overflow", "overhead", "apportioned"};
constexpr const char* kEdgeKinds[] = {"jump", "case", "default", "unwind"};

template <typename Enum>
const char* nameIn(std::span<const char* const> names, Enum value) {
  return names[static_cast<size_t>(value)];
}

class JsonReport {
 public:
  JsonReport(const Profile& profile, const ViewOptions& options, std::ostream& out)
      : profile_(profile),
        options_(options),
        json_(out),
        paths_(profile, options, json_),
        latencies_(paths_, options, json_) {}

  void write() {
    json_.object([&] {
      json_.field("schema_version", kSchemaVersion);
      json_.field("pathprof_version", PATHPROF_VERSION);
      json_.object("summary", [&] { writeSummary(profile_.summary); });
      json_.array("notes", [&] {
        for (const Notice& notice : profile_.recording->notices) json_.value(notice.text);
        for (const Note& note : profile_.summary.notes) json_.value(note.whole());
        for (const std::string& note : latencyNotes(profile_)) json_.value(note);
      });
      json_.objects("shape", profile_.shape, [&](const ShapeStep& step) { writeStep(step); });
      json_.objects(
          "functions",
          keepOnlyFirst(rankFunctions(profile_, options_, SortKey::kSelf, NeverRan::kKeep), top()),
          [&](FunctionId id) { writeFunction(id); });
      json_.objects("threads", profile_.threads,
                    [&](const ThreadProfile& thread) { writeThread(thread); });
      latencies_.writeGlobs();
      if (options_.locks) writeLocks(json_, profile_, options_);
      if (options_.tree) writeTree("tree", profile_.tree);
      if (options_.bottom_up) writeBottomUp();
      if (options_.callgraph) writeArcs();
      if (options_.loops) paths_.writeLoops();
      if (options_.branches) paths_.writeBranches();
      if (options_.lines || options_.annotate) writeLines();
    });
  }

 private:
  size_t top() const { return options_.top.value_or(kNoLimit); }

  void writePlace(SourceLine at) { pathprof::writePlace(json_, profile_, at); }

  void writeId(const char* key, uint32_t id) { json_.fieldOrNull(key, id != kNone, id); }

  void writeCalls(Count calls) {
    json_.fieldOrNull("calls", calls.known(), calls.value);
    json_.field("calls_certainty", nameOf(calls.certainty));
    writeError(json_, "calls_error", calls);
  }

  void writeTimes(const Time& self, bool has_self, const Time& total, bool has_total) {
    json_.fieldOrNull("self_ns", has_self, self.wall_ns);
    json_.fieldOrNull("total_ns", has_total, total.wall_ns);
    json_.fieldOrNull("self_cpu_ns", has_self, self.cpu_ns);
    json_.fieldOrNull("cpu_ns", has_total, total.cpu_ns);
    json_.fieldOrNull("self_error_ns", has_self, wholeNumber(self.errorNs()));
    json_.fieldOrNull("total_error_ns", has_total, wholeNumber(total.errorNs()));
  }

  void writeSummary(const Summary& summary) {
    json_.values("commands", summary.commands);
    json_.values("hosts", summary.hosts);
    json_.values("modes", summary.modes);
    json_.values("compilers", summary.compilers);
    json_.values("endings", summary.endings);
    json_.field("runs", summary.runs);
    json_.field("runs_left_out", profile_.recording->runs_left_out);
    json_.field("processes", summary.processes);
    json_.field("threads", summary.threads);
    json_.field("start_unix_ns", summary.start_unix_ns);
    if (profile_.span) {
      json_.object("span", [&] {
        json_.field("from_ns", profile_.span->begin_ns);
        json_.field("to_ns", profile_.span->end_ns);
      });
    }
    json_.field("elapsed_ns", summary.elapsed_ns);
    json_.fieldOrNull("wall_ns", summary.has_times, summary.wall_ns);
    json_.fieldOrNull("cpu_ns", summary.has_times || summary.cpu_ns > 0, summary.cpu_ns);
    json_.fieldOrNull("outside_ns", summary.has_times, summary.outside_ns);
    json_.fieldOrNull("sampled_ns", summary.has_times, summary.sampled_ns);
    json_.fieldOrNull("samples", summary.has_times, summary.samples);
    json_.fieldOrNull("tick_ns", summary.tick_ns > 0, summary.tick_ns);
    json_.fieldOrNull("estimated_overhead_ns", !profile_.span && !summary.is_all_light,
                      summary.overhead_ns);
    json_.field("corrected", summary.corrected);
    json_.field("has_estimates", summary.has_estimates);
    json_.fieldOrNull("calls", !profile_.span && summary.calls.known(), summary.calls.value);
    writeError(json_, "calls_error", summary.calls);
    json_.fieldOrNull("distinct_paths", summary.has_paths, summary.paths_run);
    json_.fieldOrNull("unfinished_paths", summary.has_graphs && !summary.is_all_light,
                      summary.unfinished_paths);
  }

  void writeStep(const ShapeStep& step) {
    json_.field("flag", flagOf(step.kind));
    json_.values("arguments", step.arguments);
    json_.field("left_out", step.leavesOut());
    json_.field("wall_ns", step.time.wall_ns);
    json_.field("cpu_ns", step.time.cpu_ns);
  }

  void writeFunction(FunctionId id) {
    const Function& function = profile_.functions[id];
    json_.field("id", id);
    json_.field("name", function.name());
    json_.field("symbol", function.symbol);
    json_.field("kind", nameIn(kFunctionKinds, function.kind));
    json_.field("static", function.local);
    writePlace(function.definition);
    if (!function.library.empty()) json_.field("library", function.library);
    if (!function.skipped.empty()) json_.field("skipped", function.skipped);
    writeCalls(function.calls);
    writeTimes(function.self, function.timed, function.total, function.timed);
    json_.fieldOrNull("self_sampled_ns", function.timed, function.self.sampled_ns);
    const bool corrected = profile_.summary.corrected && function.timed && !function.isOverhead();
    json_.fieldOrNull("overhead_ns", corrected, function.overhead_ns);
    json_.fieldOrNull("clocked_calls", function.timed, function.clocked_calls);
    json_.fieldOrNull("longest_ns", function.longest.ns() > 0, function.longest.ns());
    json_.fieldOrNull("recursive", function.timed, function.recursive);
    latencies_.writeLatencyOf(id);
    if (function.variants.empty()) return;
    if (!profile_.summary.is_all_light) json_.field("unfinished_paths", function.unfinishedPaths());
    if (function.unfinishedPaths() > 0) {
      json_.array("cut_paths", [&] {
        for (uint32_t i = 0; i < function.variants.size(); ++i) writeCutPaths(function, i);
      });
    }
    if (std::ranges::any_of(function.variants, &Variant::possible_paths)) paths_.writePathsOf(id);
    if (options_.edges) {
      json_.objects("variants", function.variants,
                    [&](const Variant& variant) { writeVariant(variant); });
    }
  }

  void writeCutPaths(const Function& function, uint32_t index) {
    const Variant& variant = function.variants[index];
    for (const CutPath& cut : variant.counts.cuts) {
      json_.object([&] {
        json_.field("count", cut.count.value);
        json_.field("certainty", nameOf(cut.count.certainty));
        json_.field("variant", index);
        json_.field("block", cut.block);
        const std::vector<SourceLine> lines = routeOf(profile_, variant, cut).lines;
        writePlace(lines.empty() ? SourceLine() : lines.back());
        if (!cut.number) return;
        json_.array("blocks", [&] {
          for (const PathStep& step : stepsOf(profile_, variant, cut)) json_.value(step.block);
        });
      });
    }
  }

  void writeVariant(const Variant& variant) {
    json_.field("entries", variant.entries);
    json_.field("copies", variant.copies);
    json_.fieldOrNull("possible_paths", variant.possible_paths > 0, variant.possible_paths);
    json_.field("certainty", nameOf(variant.counts.certainty));
    json_.objects("blocks", flowGraph(profile_, variant).blocks, [&](const FlowBlock& block) {
      json_.field("count", block.count);
      json_.field("certainty", nameOf(block.certainty));
      writeError(json_, "count_error", block.entered());
      json_.objects("lines", block.lines, [&](SourceLine at) { writePlace(at); });
      json_.objects("edges", block.edges, [&](const FlowEdge& edge) {
        json_.field("to", edge.to);
        json_.field("count", edge.count);
        json_.field("certainty", nameOf(edge.certainty));
        writeError(json_, "count_error", edge.taken());
        json_.field("kind", nameIn(kEdgeKinds, edge.kind));
        if (!edge.cases.empty()) json_.values("cases", edge.cases);
      });
    });
  }

  void writeThread(const ThreadProfile& thread) {
    const bool timed = !thread.tree.empty();
    json_.field("name", thread.name);
    json_.fieldOrNull("tid", thread.tid != 0, thread.tid);
    json_.field("count", thread.count);
    json_.field("main", thread.main);
    json_.fieldOrNull("wall_ns", timed, thread.wall_ns);
    json_.fieldOrNull("cpu_ns", timed, timed ? thread.tree.nodes[0].total.cpu_ns : 0);
    json_.field("kernel_cpu_ns", thread.cpu_ns);
    if (options_.tree && options_.threads && timed) writeTree("tree", thread.tree);
  }

  // A flat list, since parsers limit nesting and stacks can be deep.
  void writeTree(const char* key, const CallTree& tree) {
    json_.objects(key, tree.nodes, [&](const Node& node) {
      writeId("parent", node.parent);
      writeId("function", node.function);
      json_.field("name", profile_.name(node.function));
      json_.field("kind", nameIn(kFrameKinds, node.kind));
      writePlace(node.site);
      writeCalls(node.calls);
      writeTimes(node.self, node.kind != FrameKind::kSmallInlined || node.self.wall_ns > 0,
                 node.total, true);
      json_.fieldOrNull("longest_ns", node.longest.ns() > 0, node.longest.ns());
      json_.field("recursive", node.recursive);
      if (node.through != kNone) json_.field("through", profile_.name(node.through));
    });
  }

  void writeBottomUp() {
    const double least_share =
        std::max(options_.min_percent.value_or(0) / 100, kLeastBottomUpShare);
    BottomUpOptions inverting{1 +
                              wholeNumber(least_share * profile_.summary.wall_ns, UINT64_MAX - 1)};
    writeTree("bottom_up", bottomUp(profile_, profile_.tree, inverting));
    inverting.by_site = true;
    writeTree("bottom_up_by_site", bottomUp(profile_, profile_.tree, inverting));
  }

  void writeArcs() {
    std::vector<Arc> arcs = callGraph(profile_, ArcsBy::kSite).arcs;
    std::erase_if(arcs, [&](const Arc& arc) {
      return !options_.selects(arc.caller) && !options_.selects(arc.callee);
    });
    json_.objects("arcs", arcs, [&](const Arc& arc) {
      writeId("caller", arc.caller);
      writeId("callee", arc.callee);
      writePlace(arc.site);
      writeCalls(arc.calls);
      const bool has_self = arc.calls.known() || arc.self.wall_ns > 0;
      writeTimes(arc.self, has_self, arc.total, true);
      json_.field("recursive", arc.recursive);
    });
  }

  void writeLines() {
    const LineOrder order = options_.sort == SortKey::kSelf    ? LineOrder::kOwnCode
                            : options_.sort == SortKey::kCalls ? LineOrder::kCount
                                                               : LineOrder::kTotal;
    const LineTable table = lineTable(profile_);
    decisions_ = decisionsByLine(paths_.model());
    json_.objects("lines", keepOnlyFirst(rankLines(profile_, table, options_, order, top()), top()),
                  [&](const LineFigures* line) { writeLine(*line); });
  }

  void writeLine(const LineFigures& line) {
    const Summary& summary = profile_.summary;
    writePlace(line.at);
    writeId("function", line.function);
    json_.fieldOrNull("count", line.count.known(), line.count.value);
    json_.field("count_certainty", nameOf(line.count.certainty));
    writeError(json_, "count_error", line.count);
    json_.fieldOrNull("total_ns", summary.has_times, line.inclusive_wall_ns);
    json_.fieldOrNull("cpu_ns", summary.has_times, line.inclusive_cpu_ns);
    json_.fieldOrNull("in_calls_ns", summary.has_times, line.calls.wall_ns);
    json_.fieldOrNull("charged_ns", summary.has_times, line.charged.wall_ns);
    json_.fieldOrNull("estimated_self_ns", summary.has_times && line.count.known(),
                      line.own_wall_ns);
    if (const auto made = decisions_.find(line.at); made != decisions_.end()) {
      json_.objects("decisions", made->second,
                    [&](const DecisionCounts& counts) { paths_.writeDecision(counts); });
    }
    json_.objects("branches", line.branches, [&](const Branch& branch) {
      json_.field("column", branch.column);
      json_.field("certainty", nameOf(branch.certainty));
      json_.objects("arms", branch.arms, [&](const BranchArm& arm) {
        json_.field("count", arm.count);
        writeError(json_, "count_error", {arm.count, branch.certainty, arm.error});
        writePlace(arm.target);
        if (!arm.label.empty()) json_.field("label", arm.label);
      });
    });
  }

  const Profile& profile_;
  const ViewOptions& options_;
  JsonWriter json_;
  PathsJson paths_;
  LatencyJson latencies_;
  DecisionsByLine decisions_;
};

}  // namespace

void printJson(const Profile& profile, const ViewOptions& options, std::ostream& out) {
  JsonReport(profile, options, out).write();
  out << '\n';
}

}  // namespace pathprof
