// Writes the threads' call trees as pprof samples.
#include "tools/export/pprof.h"

#include <algorithm>
#include <limits>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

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

uint64_t framesInSamples(const Profile& profile) {
  uint64_t frames = 0;
  for (const ThreadProfile& thread : profile.threads) {
    if (thread.tree.empty()) continue;
    walk(thread.tree, [&](NodeId, uint32_t depth) {
      frames += depth;
      return true;
    });
  }
  return frames;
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
    out_.set_time_nanos(toSigned(profile.summary.start_unix_ns));
    out_.set_duration_nanos(toSigned(profile.summary.elapsed_ns));
    for (const Note& note : profile.summary.notes) out_.add_comment(intern(note.text));

    // These tell pprof not to look for the program and its symbols.
    pprof::Mapping& mapping = *out_.add_mapping();
    mapping.set_id(1);
    mapping.set_filename(intern(profile.recording->builds.front().program));
    mapping.set_has_functions(true);
    mapping.set_has_filenames(true);
    mapping.set_has_line_numbers(true);
    mapping.set_has_inline_frames(true);
  }

  void addThread(const ThreadProfile& thread) {
    const std::vector<Node>& nodes = thread.tree.nodes;
    std::vector<uint64_t> call_sites(nodes.size());  // The location in each node's caller.
    for (NodeId id = 0; id < nodes.size(); ++id) {
      const Node& node = nodes[id];
      if (id > 0 && node.parent > 0)
        call_sites[id] = location(nodes[node.parent].function, node.site);
      const uint64_t calls = id > 0 ? node.calls.value : 0;
      if (calls == 0 && node.self.wall_ns == 0) continue;

      pprof::Sample& sample = *out_.add_sample();
      sample.add_location_id(location(node.function, {}));
      for (NodeId at = id; call_sites[at] != 0; at = nodes[at].parent) {
        sample.add_location_id(call_sites[at]);
      }
      for (const uint64_t value : {calls, node.self.cpu_ns, node.self.wall_ns}) {
        sample.add_value(toSigned(value));
      }
      if (thread.name.empty()) continue;
      pprof::Label& label = *sample.add_label();
      label.set_key(intern("thread"));
      label.set_str(intern(thread.name));
    }
  }

  const pprof::Profile& result() const { return out_; }

 private:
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
    out.set_name(intern(names_.of(id)));
    if (id == kNone) return entry->second;
    const Function& function = profile_.functions[id];
    // pprof trims a name that equals its system name, as if it were demangled C++.
    if (function.name() != function.symbol) out.set_system_name(intern(function.symbol));
    if (file != kNone) out.set_filename(intern(profile_.files[file].path));
    if (file == function.definition.file) out.set_start_line(function.definition.line);
    return entry->second;
  }

  uint64_t location(FunctionId id, SourceLine site) {
    const SourceLine at = site.known() || id == kNone ? site : profile_.functions[id].definition;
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
  pprof::Profile out_;
  absl::flat_hash_map<std::string, int64_t> strings_;
  absl::flat_hash_map<std::pair<FunctionId, FileId>, uint64_t> functions_;
  absl::flat_hash_map<std::pair<FunctionId, SourceLine>, uint64_t> locations_;
};

}  // namespace

absl::StatusOr<Exported> exportPprof(const Profile& profile, const ExportOptions& options) {
  if (framesInSamples(profile) > kMostFrames) {
    return absl::ResourceExhaustedError(
        absl::StrCat("The pprof samples would hold over ", kMostFrames,
                     " frames. The format callgrind does not repeat each frame's callers."));
  }
  Builder builder(profile, options.clock);
  for (const ThreadProfile& thread : profile.threads) builder.addThread(thread);

  Exported exported;
  google::protobuf::io::StringOutputStream bytes(&exported.bytes);
  google::protobuf::io::GzipOutputStream gzip(&bytes);
  if (!builder.result().SerializeToZeroCopyStream(&gzip) || !gzip.Close()) {
    return absl::ResourceExhaustedError("The profile is too large for pprof's format.");
  }
  return exported;
}

}  // namespace pathprof
