// Writes a record for each function: its own lines' costs, then its calls.
#include "tools/export/callgrind.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/export/distinct_names.h"
#include "tools/model/call_graph.h"
#include "tools/model/line_table.h"

namespace pathprof {
namespace {

struct LineWeight {
  SourceLine at;
  uint64_t weight = 0;
};

// For each function, the estimated time of its own lines, with the small functions inlined there.
std::vector<std::vector<LineWeight>> lineWeights(const Profile& profile) {
  std::vector<std::vector<LineWeight>> weights(profile.functions.size());
  for (const std::vector<LineFigures>& lines : lineTable(profile)) {
    for (const LineFigures& line : lines) {
      const uint64_t weight = excess(line.inclusive_wall_ns, line.calls.wall_ns);
      if (weight == 0 || line.function == kNone) continue;
      weights[line.function].push_back({line.at, weight});
    }
  }
  return weights;
}

class Writer {
 public:
  Writer(const Profile& profile, Clock clock) : profile_(profile), names_(profile), clock_(clock) {}

  void header() {
    const Summary& summary = profile_.summary;
    out_ = "# callgrind format\nversion: 1\ncreator: pathprof " PATHPROF_VERSION "\n";
    if (!summary.commands.empty())
      absl::StrAppend(&out_, "cmd: ", printable(summary.commands[0]), "\n");
    if (summary.has_estimates) {
      out_ += "desc: Mode light: times are sampled, and calls=1 stands for an unknown number\n";
    }
    absl::StrAppend(&out_,
                    "positions: line\n"
                    "event: Wall : Wall time (ns)\n"
                    "event: CPU : CPU time (ns)\n"
                    "events: ",
                    clock_ == Clock::kWall ? "Wall CPU" : "CPU Wall", "\nsummary:");
    costs(summary.wall_ns, summary.cpu_ns);
  }

  // `id` is kNone for the time outside profiled code, which is the caller of the outermost frames.
  void function(FunctionId id, const Time& self, const std::vector<LineWeight>& lines) {
    own_file_ = file_ = definition(id).file;
    absl::StrAppend(&out_, "\nfl=", fileName(file_), "\nfn=", functionName(id), "\n");
    double weight_left = 0;
    for (const LineWeight& line : lines) weight_left += line.weight;
    Time left = self;
    for (const LineWeight& line : lines) {
      const double share = line.weight / weight_left;
      const auto part = [&](uint64_t ns) -> uint64_t {
        return share < 1 && share > 0 ? ns * share : ns;
      };
      const uint64_t wall_ns = part(left.wall_ns);
      const uint64_t cpu_ns = part(left.cpu_ns);
      enter(line.at.file);
      absl::StrAppend(&out_, line.at.line);
      costs(wall_ns, cpu_ns);
      left.wall_ns -= wall_ns;
      left.cpu_ns -= cpu_ns;
      weight_left -= line.weight;
    }
    enter(own_file_);
    absl::StrAppend(&out_, definition(id).line);
    costs(left.wall_ns, left.cpu_ns);
  }

  void call(const Arc& arc) {
    const SourceLine site = arc.site.known() ? arc.site : definition(arc.caller);
    const SourceLine callee = definition(arc.callee);
    enter(site.file);
    if (callee.file != file_) absl::StrAppend(&out_, "cfi=", fileName(callee.file), "\n");
    // Viewers take the cost after "calls=0" for the caller's own, so a call is never given the
    // count 0.
    absl::StrAppend(&out_, "cfn=", functionName(arc.callee),
                    "\ncalls=", std::max<uint64_t>(arc.calls.value, 1), " ", callee.line, "\n",
                    site.line);
    costs(arc.total.wall_ns, arc.total.cpu_ns);
  }

  std::string take() { return std::move(out_); }

 private:
  SourceLine definition(FunctionId id) const {
    return id == kNone ? SourceLine{} : profile_.functions[id].definition;
  }

  // #line and #include can put some of a function's code in another file.
  void enter(FileId file) {
    if (std::exchange(file_, file) == file) return;
    absl::StrAppend(&out_, file == own_file_ ? "fe=" : "fi=", fileName(file), "\n");
  }

  // A name is spelt out once, after its number. With kNone, the numbers wrap round to 1.
  //
  // callgrind_annotate strips its current folder from the paths after fl=, but not from those after
  // cfi=, and then takes one function for two. No folder is a prefix of a path that begins with
  // "/./".
  std::string fileName(FileId file) {
    std::string number = absl::StrCat("(", file + 2, ")");
    if (!named_files_.insert(file).second) return number;
    if (file == kNone) return number + " ???";
    const std::string& path = profile_.files[file].path;
    return absl::StrCat(number, path.starts_with('/') ? " /." : " ", printable(path));
  }

  std::string functionName(FunctionId id) {
    std::string number = absl::StrCat("(", id + 2, ")");
    if (!named_functions_.insert(id).second) return number;
    return number + " " + printable(names_.of(id));
  }

  void costs(uint64_t wall_ns, uint64_t cpu_ns) {
    if (clock_ == Clock::kCpu) std::swap(wall_ns, cpu_ns);
    absl::StrAppend(&out_, " ", wall_ns, " ", cpu_ns, "\n");
  }

  const Profile& profile_;
  const DistinctNames names_;
  Clock clock_;
  std::string out_;
  FileId own_file_ = kNone;  // Of the function that is being written,
  FileId file_ = kNone;      // and of its last cost.
  absl::flat_hash_set<FileId> named_files_;
  absl::flat_hash_set<FunctionId> named_functions_;
};

}  // namespace

absl::StatusOr<Exported> exportCallgrind(const Profile& profile, const ExportOptions& options) {
  const CallGraph graph = callGraph(profile, ArcsBy::kSite);
  const std::vector<std::vector<LineWeight>> weights = lineWeights(profile);
  Writer writer(profile, options.clock);
  writer.header();
  writer.function(kNone, profile.tree.empty() ? Time{} : profile.tree.nodes[0].self, {});
  for (const Arc& arc : graph.arcs) {
    if (arc.caller == kNone) writer.call(arc);
  }
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    if (graph.callers[id].empty()) continue;
    writer.function(id, profile.functions[id].self, weights[id]);
    for (const uint32_t arc : graph.callees[id]) writer.call(graph.arcs[arc]);
  }
  return Exported{writer.take()};
}

}  // namespace pathprof
