// Calls are pairs of "B" and "E" events. One "X" event would be shorter, but readers add its start
// and length as floating-point microseconds, which can put a call's end after its caller's.
//
// speedscope takes calls with different `args` for different functions, so what is known of a call
// is in its category. Waits are placed only to within a tick and need not nest with the calls, so
// they are asynchronous events, which get tracks of their own.
#include "tools/export/trace_events.h"

#include <map>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <nlohmann/json.hpp>

#include "tools/model/shown_names.h"
#include "tools/timeline/locks.h"
#include "tools/timeline/timeline.h"

namespace pathprof {
namespace {

std::string jsonText(const nlohmann::json& value) {
  return value.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

// Readers know a process or a thread by its number alone, which a profile can hold twice.
class DistinctIds {
 public:
  uint32_t take(uint32_t id) {
    while (id == 0 || !taken_.insert(id).second) id = next_spare_++;
    return id;
  }

 private:
  absl::flat_hash_set<uint32_t> taken_;
  uint32_t next_spare_ = 1 << 22;  // Linux gives none as high.
};

class TraceEventWriter {
 public:
  explicit TraceEventWriter(const Profile& profile) : profile_(profile), names_(profile) {}

  std::string write(const Timeline& timeline) && {
    absl::StrAppend(&out_, R"({"displayTimeUnit":"ns","otherData":{"start_unix_ns":")",
                    timeline.origin_unix_ns, R"("},"traceEvents":[)");
    for (const ThreadTimeline& thread : timeline.threads) {
      beginThread(thread);
      addCalls(thread.calls);
      addWaits(thread);
    }
    if (out_.back() == ',') out_.pop_back();
    return std::move(out_) + "\n]}\n";
  }

 private:
  // `name` and `more` are JSON already.
  void add(const char* phase, const std::string& name, uint64_t ns, const std::string& more = "") {
    absl::StrAppend(&out_, "\n{\"ph\":\"", phase, R"(","name":)", name, R"(,"ts":)", ns / 1000, ".",
                    absl::Dec(ns % 1000, absl::kZeroPad3), place_, more, "},");
  }

  static std::string arguments(const nlohmann::json& fields) {
    return R"(,"args":)" + jsonText(fields);
  }

  void beginThread(const ThreadTimeline& thread) {
    const auto [process, is_new] = pids_.try_emplace(thread.process_id);
    if (is_new) process->second = process_ids_.take(thread.pid);
    tid_ = thread_ids_.take(thread.tid);
    place_ = absl::StrCat(R"(,"pid":)", process->second, R"(,"tid":)", tid_);
    const std::string name = arguments({{"name", thread.name.empty() ? "unnamed" : thread.name}});
    if (is_new) add("M", R"("process_name")", 0, name);
    add("M", R"("thread_name")", 0, name);
  }

  const std::string& nameOf(NodeId stack) {
    const FunctionId function = profile_.stacks.nodes[stack].function;
    const auto [entry, is_new] = quoted_names_.try_emplace(function);
    if (is_new) entry->second = jsonText(names_.of(function));
    return entry->second;
  }

  void addCalls(const std::vector<TracedCall>& calls) {
    std::vector<const TracedCall*> open;
    const auto close_to = [&](size_t depth) {
      for (; !open.empty() && open.back()->depth >= depth; open.pop_back()) {
        add("E", nameOf(open.back()->stack), open.back()->time.end);
      }
    };
    for (const TracedCall& call : calls) {
      close_to(call.depth);
      if (call.stack == 0 || call.time.ns() == 0) continue;
      const bool is_whole = call.begin_seen && call.end_seen;
      const char* category = !call.measured ? "sampled" : is_whole ? "call" : "cut";
      add("B", nameOf(call.stack), call.time.begin, absl::StrCat(R"(,"cat":")", category, "\""));
      open.push_back(&call);
    }
    close_to(0);
  }

  void addAsynchronous(const char* category, const std::string& name, TimeSpan time,
                       const nlohmann::json& fields) {
    const std::string track =
        absl::StrCat(R"(,"cat":")", category, R"(","id2":{"local":")", category, tid_, "\"}");
    add("b", jsonText(name), time.begin, track + arguments(fields));
    add("e", jsonText(name), time.end, track);
  }

  std::string wordsFor(const std::vector<StackLine>& stack) {
    return absl::StrJoin(stack, " < ", [&](std::string* out, const StackLine& line) {
      absl::StrAppend(out, names_.of(line.function));
      if (!line.at.known()) return;
      absl::StrAppend(out, " (", profile_.files[line.at.file].path, ":", line.at.line, ")");
    });
  }

  void addWaits(const ThreadTimeline& thread) {
    const std::string title = threadTitle(thread.name, thread.tid);
    for (const TimeSpan lost : thread.lost) {
      addAsynchronous("lost", title + " overwritten in the ring", lost, nlohmann::json::object());
    }
    for (const TracedWait& wait : thread.waits) {
      const FunctionId function = profile_.stacks.nodes[wait.stack].function;
      addAsynchronous("wait", title + (wait.preempted ? " preempted" : " blocked"), wait.time,
                      {{"in", function == kNone ? profile_.name(kNone) : names_.of(function)}});
    }
    for (const auto& [time, wait, ended] : thread.lock_waits) {
      nlohmann::json fields = {{"lock", lockName(wait->lock())}, {"ended", ended}};
      if (wait->has_releaser_frame()) {
        fields["holder"] = threadTitle(wait->releaser_name(), wait->releaser_tid());
        fields["released_in"] = wordsFor(callersOf(profile_, wait->releaser_frame()));
      }
      addAsynchronous("lock", title + " waits for a lock", time, fields);
    }
  }

  const Profile& profile_;
  ShownNames names_;
  absl::flat_hash_map<FunctionId, std::string> quoted_names_;
  std::map<uint64_t, uint32_t> pids_;
  DistinctIds process_ids_;
  DistinctIds thread_ids_;
  uint32_t tid_ = 0;
  std::string place_;  // The fields that name the thread.
  std::string out_;
};

}  // namespace

absl::StatusOr<Exported> exportTraceEvents(const Profile& profile,
                                           const ExportOptions& /*options*/) {
  const Timeline timeline = chosenTimeline(profile);
  Exported exported{TraceEventWriter(profile).write(timeline)};
  const std::string loss = describeLoss(timeline, {0, UINT64_MAX});
  if (!loss.empty() && !profile.span) exported.warnings.push_back(loss);
  return exported;
}

}  // namespace pathprof
