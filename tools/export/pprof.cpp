// Writes the threads' call trees as pprof samples.
#include "tools/export/pprof.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <set>
#include <tuple>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "tools/base/saturating.h"
#include "tools/base/text.h"
#include "tools/export/distinct_names.h"
#include "tools/export/pprof.pb.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

// Each sample repeats its callers, so a deep tree's output is quadratic in the tree's size.
constexpr uint64_t kMostFrames = 200'000'000;

int64_t toSigned(uint64_t value) {
  return std::min<uint64_t>(value, std::numeric_limits<int64_t>::max());
}

// Calls, CPU time and wall time.
using Values = std::array<uint64_t, 3>;

Values valuesOf(const std::vector<Node>& nodes, NodeId id) {
  return {id > 0 ? nodes[id].calls.value : 0, nodes[id].self.cpu_ns, nodes[id].self.wall_ns};
}

bool hasSample(const std::vector<Node>& nodes, NodeId id) {
  return valuesOf(nodes, id) != Values{};
}

// For each thread, which of its nodes have a sample of their own.
using KeptNodes = std::vector<std::vector<bool>>;

// Each node that is kept can need a second sample, for the callees that are not. No node has more
// time than its parent, and on a tie the parent comes first, so the kept ones form trees.
KeptNodes keepHeaviest(const Profile& profile, const ExportOptions& options) {
  KeptNodes kept;
  std::vector<std::tuple<uint64_t, NodeId, size_t>> ranked;
  size_t samples = 0;
  for (const ThreadProfile& thread : profile.threads) {
    const std::vector<Node>& nodes = thread.tree.nodes;
    for (NodeId id = 0; id < nodes.size() && options.max_samples != 0; ++id) {
      const Time& total = nodes[id].total;
      const uint64_t ns = options.clock == Clock::kWall ? total.wall_ns : total.cpu_ns;
      ranked.emplace_back(id == 0 ? 0 : std::max<uint64_t>(~ns, 1), id, kept.size());
      samples += hasSample(nodes, id) ? 1 : 0;
    }
    kept.emplace_back(nodes.size(), true);
  }
  if (samples <= options.max_samples) return kept;
  std::ranges::sort(ranked);
  for (size_t i = options.max_samples / 2; i < ranked.size(); ++i) {
    const auto& [rank, id, thread] = ranked[i];
    kept[thread][id] = id == 0;
  }
  return kept;
}

uint64_t framesInSamples(const Profile& profile, const KeptNodes& kept) {
  uint64_t frames = 0;
  for (size_t i = 0; i < kept.size(); ++i) {
    if (profile.threads[i].tree.empty()) continue;
    walk(profile.threads[i].tree, [&](NodeId id, uint32_t depth) -> bool {
      frames += kept[i][id] ? depth : 0;
      return kept[i][id];
    });
  }
  return frames;
}

struct Span {
  uint64_t begin_unix_ns = 0;
  uint64_t ns = 0;
};

// A store divides a time by the duration to get the CPUs in use. So processes that ran side by side
// count their time once, and the gaps between those that ran in turn do not count.
Span spanOf(const Profile& profile) {
  uint64_t begin = std::numeric_limits<uint64_t>::max(), end = 0;
  for (const RunSummary& build : profile.recording->builds) {
    if (build.end_unix_ns == 0 || build.begin_unix_ns > build.end_unix_ns || profile.span) {
      return {profile.summary.start_unix_ns, profile.summary.elapsed_ns};
    }
    begin = std::min(begin, build.begin_unix_ns);
    end = std::max(end, build.end_unix_ns);
  }
  return {begin, std::min(end - begin, profile.summary.elapsed_ns)};
}

// The same wherever the same code was compiled and run.
std::string nameOfBuild(const Recording& recording) {
  std::set<uint64_t> units;
  for (const RecordedModule& module : recording.modules) {
    const uint64_t fingerprint = module.description->fingerprint();
    units.insert(fingerprint != 0 ? fingerprint : module.id);
  }
  return absl::StrCat(
      absl::Hex(std::accumulate(units.begin(), units.end(), uint64_t{0}), absl::kZeroPad16));
}

class Builder {
 public:
  Builder(const Profile& profile, Clock clock) : profile_(profile), names_(profile) {
    intern("");
    setType(out_.add_sample_type(), "calls", "count");
    setType(out_.add_sample_type(), "cpu", "nanoseconds");
    setType(out_.add_sample_type(), "wall", "nanoseconds");
    const char* chosen = clock == Clock::kWall ? "wall" : "cpu";
    out_.set_default_sample_type(intern(chosen));
    setType(out_.mutable_period_type(), chosen, "nanoseconds");
    out_.set_period(1);
    const Span span = spanOf(profile);
    out_.set_time_nanos(toSigned(span.begin_unix_ns));
    out_.set_duration_nanos(toSigned(span.ns));
    for (const Note& note : profile.summary.notes) out_.add_comment(intern(note.text));

    // These tell pprof not to look for the program and its symbols.
    pprof::Mapping& mapping = *out_.add_mapping();
    mapping.set_id(1);
    mapping.set_filename(intern(profile.recording->builds.front().program));
    mapping.set_has_functions(true);
    mapping.set_has_filenames(true);
    mapping.set_has_line_numbers(true);
    mapping.set_has_inline_frames(true);

    // Runs are summed, so a sample can be said to come from a host or a build only if all do.
    if (profile.summary.hosts.size() == 1) host_ = profile.summary.hosts.front();
    if (profile.recording->builds.size() == 1) build_ = nameOfBuild(*profile.recording);
  }

  void addThread(const ThreadProfile& thread, const std::vector<bool>& kept) {
    const std::vector<Node>& nodes = thread.tree.nodes;
    std::vector<Values> of_callees(
        nodes.size());  // Of those that are not kept, and all below them.
    for (NodeId id = nodes.size(); id-- > 1;) {
      const Values own = valuesOf(nodes, id);
      for (size_t i = 0; i < own.size() && !kept[id]; ++i) {
        addTo(of_callees[nodes[id].parent][i], saturatingAdd(own[i], of_callees[id][i]));
      }
    }

    std::vector<uint64_t> call_sites(nodes.size());  // The location in each node's caller.
    for (NodeId id = 0; id < nodes.size(); ++id) {
      const Node& node = nodes[id];
      if (!kept[id]) continue;
      if (id > 0 && node.parent > 0)
        call_sites[id] = location(nodes[node.parent].function, node.site);
      for (const bool is_own : {true, false}) {
        const Values values = is_own ? valuesOf(nodes, id) : of_callees[id];
        if (values == Values{}) continue;
        pprof::Sample& sample = addSample(thread, values);
        if (!is_own) sample.add_location_id(location(kOtherCallees, {}));
        if (is_own || id > 0) sample.add_location_id(location(node.function, {}));
        for (NodeId at = id; call_sites[at] != 0; at = nodes[at].parent) {
          sample.add_location_id(call_sites[at]);
        }
      }
    }
  }

  const pprof::Profile& result() const { return out_; }

 private:
  // Like kNone, it stands for a frame that is no function.
  static constexpr FunctionId kOtherCallees = kNone - 1;

  pprof::Sample& addSample(const ThreadProfile& thread, const Values& values) {
    pprof::Sample& sample = *out_.add_sample();
    for (const uint64_t value : values) sample.add_value(toSigned(value));
    addLabel(sample, "thread", thread.name);
    addLabel(sample, "host", host_);
    addLabel(sample, "build", build_);
    return sample;
  }

  void addLabel(pprof::Sample& sample, const std::string& key, const std::string& value) {
    if (value.empty()) return;
    pprof::Label& label = *sample.add_label();
    label.set_key(intern(key));
    label.set_str(intern(value));
  }

  int64_t intern(const std::string& text) {
    const auto [entry, added] = strings_.try_emplace(text, strings_.size());
    if (added) out_.add_string_table(printable(text));
    return entry->second;
  }

  void setType(pprof::ValueType* value, const char* type, const char* unit) {
    value->set_type(intern(type));
    value->set_unit(intern(unit));
  }

  // A function of pprof's lies in one file. So where #line or #include puts some of its code in
  // another, it has an entry for each, with one name.
  uint64_t function(FunctionId id, FileId file) {
    const auto [entry, added] = functions_.try_emplace({id, file}, functions_.size() + 1);
    if (!added) return entry->second;
    pprof::Function& out = *out_.add_function();
    out.set_id(entry->second);
    out.set_name(id == kOtherCallees ? intern("[other callees]") : intern(names_.of(id)));
    if (id >= kOtherCallees) return entry->second;
    const Function& function = profile_.functions[id];
    // pprof trims a name that equals its system name, as if it were demangled C++.
    if (function.name() != function.symbol) out.set_system_name(intern(function.symbol));
    if (file != kNone) out.set_filename(intern(profile_.files[file].path));
    if (file == function.definition.file) out.set_start_line(function.definition.line);
    return entry->second;
  }

  uint64_t location(FunctionId id, SourceLine site) {
    const SourceLine at =
        site.known() || id >= kOtherCallees ? site : profile_.functions[id].definition;
    const auto [entry, added] = locations_.try_emplace({id, at}, locations_.size() + 1);
    if (!added) return entry->second;
    pprof::Location& out = *out_.add_location();
    out.set_id(entry->second);
    out.set_mapping_id(1);
    pprof::Line& place = *out.add_line();
    place.set_function_id(function(id, at.file));
    place.set_line(at.line);
    return entry->second;
  }

  const Profile& profile_;
  const DistinctNames names_;
  std::string host_, build_;
  pprof::Profile out_;
  absl::flat_hash_map<std::string, int64_t> strings_;
  absl::flat_hash_map<std::pair<FunctionId, FileId>, uint64_t> functions_;
  absl::flat_hash_map<std::pair<FunctionId, SourceLine>, uint64_t> locations_;
};

}  // namespace

absl::StatusOr<Exported> exportPprof(const Profile& profile, const ExportOptions& options) {
  const KeptNodes kept = keepHeaviest(profile, options);
  if (framesInSamples(profile, kept) > kMostFrames) {
    return absl::ResourceExhaustedError(
        absl::StrCat("The pprof samples would hold over ", kMostFrames,
                     " frames. The format callgrind does not repeat each frame's callers."));
  }
  Builder builder(profile, options.clock);
  for (size_t i = 0; i < kept.size(); ++i) builder.addThread(profile.threads[i], kept[i]);

  Exported exported;
  google::protobuf::io::StringOutputStream bytes(&exported.bytes);
  google::protobuf::io::GzipOutputStream gzip(&bytes);
  if (!builder.result().SerializeToZeroCopyStream(&gzip) || !gzip.Close()) {
    return absl::ResourceExhaustedError("The profile is too large for pprof's format.");
  }
  return exported;
}

}  // namespace pathprof
