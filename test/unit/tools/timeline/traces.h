// Makes traced profiles for tests, from events such as "20 SAMPLE main/f 5": the time, the kind,
// the stack and any amount. The functions are main, f, g and h. A prime marks a recursive frame:
// f/f'.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "test/unit/support/text_profile.h"
#include "tools/model/profile.h"

namespace pathprof {

inline constexpr uint64_t kTraceOrigin = 1'000'000;

struct TraceText {
  uint64_t start = 0;
  uint64_t end = 0;
  std::vector<std::string> events = {};
  std::string last = {};                      // The stack at the end.
  std::map<std::string, uint64_t> open = {};  // The clocked calls on it, and when each began.
  std::string more = {};                      // Further fields of the packet.
  uint32_t tid = 1;
};

class TraceFrameList {
 public:
  // The index of a stack.
  size_t operator()(const std::string& stack) {
    if (stack.empty() || stack == "-") return 0;
    if (const auto found = indices_.find(stack); found != indices_.end()) return found->second;
    const size_t slash = stack.rfind('/');
    const size_t parent = slash == std::string::npos ? 0 : (*this)(stack.substr(0, slash));
    absl::StrAppend(&text, " frames { module: 1 parent: ", parent,
                    " body: ", std::string("mfgh").find(stack[slash + 1]),
                    stack.ends_with('\'') ? " recursive: true }" : " }");
    return indices_.emplace(stack, indices_.size() + 1).first->second;
  }

  std::string text = " frames { kind: ROOT }";

 private:
  std::map<std::string, size_t> indices_;
};

inline std::string textOf(const TraceText& trace) {
  TraceFrameList frame;
  std::string text = absl::StrCat("\n--- trace\ntick_ns: 10 thread_name: 'app' tid: ", trace.tid,
                                  " process_start_unix_ns: ", kTraceOrigin,
                                  " start_unix_ns: ", kTraceOrigin + trace.start,
                                  " end_unix_ns: ", kTraceOrigin + trace.end, " ", trace.more);
  uint64_t now = trace.start;
  for (const std::string& event : trace.events) {
    const std::vector<std::string> words = absl::StrSplit(event, ' ');
    const uint64_t at = std::stoull(words[0]);
    absl::StrAppend(&text, " gaps_ns: ", at - std::exchange(now, at), " kinds: ", words[1],
                    " event_frames: ", frame(words[2]),
                    " amounts: ", words.size() > 3 ? words[3] : "0");
  }
  for (const auto& [stack, at] : trace.open) {
    absl::StrAppend(&text, " open_frames: ", frame(stack), " open_unix_ns: ", kTraceOrigin + at);
  }
  absl::StrAppend(&text, " last_frame: ", frame(trace.last));
  return text + frame.text + "\n";
}

// In the whole profile main and f were always clocked, and g, which f calls, was not.
inline Profile tracedProfile(const std::vector<TraceText>& traces, const std::string& more = "") {
  std::string text = R"(
--- run
tick_ns: 10
--- module 1
mode: TIME counters: 2
functions { symbol: "main" } functions { symbol: "f" entries: ENTRIES_COUNTED calls_counter: 0 }
functions { symbol: "g" } functions { symbol: "h" }
bodies { slots { function: 0 } } bodies { slots { function: 1 } }
bodies { slots { function: 2 } } bodies { slots { function: 3 } }
--- thread
name: "app" tid: 1 threads: 1 contexts { kind: ROOT }
contexts { module: 1 parent: 0 body: 0 calls: 1 clocked_calls: 1 clocked_ns: 500 }
contexts { module: 1 parent: 1 body: 1 calls: 3 clocked_calls: 3 clocked_ns: 500 }
contexts { module: 1 parent: 2 body: 2 calls: 90 clocked_calls: 8 }
)";
  for (const TraceText& trace : traces) text += textOf(trace);
  return buildProfile(recordingFromText(text + more));
}

}  // namespace pathprof
