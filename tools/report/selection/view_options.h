// What the user chose to see, and the functions that this selects.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tools/base/terminal.h"
#include "tools/model/profile.h"
#include "tools/model/source_text.h"

namespace pathprof {

inline constexpr size_t kNoLimit = SIZE_MAX;

// A whole bottom-up tree can be quadratic in size, so callers with a smaller share are never shown.
inline constexpr double kLeastBottomUpShare = 1e-5;

enum class SortKey : uint8_t { kSelf, kTotal, kCalls };

struct ViewOptions {
  // With none of these, the overview is shown.
  bool flat = false;
  bool tree = false;
  bool bottom_up = false;
  bool callgraph = false;
  bool threads = false;
  bool paths = false;
  bool loops = false;
  bool branches = false;
  bool edges = false;
  bool lines = false;
  bool annotate = false;
  bool latency = false;
  bool slowest = false;
  bool locks = false;

  std::optional<SortKey> sort;  // Each view has its own default, as it has for `top`.
  Clock clock = Clock::kWall;
  bool has_order = false;  // --sort was given, if only to choose the clock.
  std::optional<size_t> top;
  std::optional<double> min_percent;
  std::vector<bool> matches;  // By function, whether --function matches it. Empty without one.
  std::vector<bool> files;    // Likewise by file, for --file.
  bool show_system = false;
  bool full_names = false;
  bool full_paths = false;
  std::vector<SourceMapping> source_map;
  Terminal terminal;

  bool isOverview() const {
    return !(flat || tree || bottom_up || callgraph || threads || paths || loops || branches ||
             edges || lines || annotate || latency || slowest || locks);
  }

  // The overview has work and waiting apart, unless it is asked for one ranking.
  bool showsWork() const { return isOverview() && !has_order && !filtered(); }

  bool selectsFile(FileId file) const { return files.empty() || (file != kNone && files[file]); }
  bool filtered() const { return !matches.empty(); }
  bool selects(FunctionId id) const { return !filtered() || (id != kNone && matches[id]); }
};

enum class NeverRan : uint8_t { kLeaveOut, kKeep };

// The selected functions, greatest first. Where times tie or are absent, the instructions that they
// ran decide. `never_ran` is what to do with those that never ran.
std::vector<FunctionId> rankFunctions(const Profile& profile, const ViewOptions& options,
                                      SortKey default_key,
                                      NeverRan never_ran = NeverRan::kLeaveOut);

// The same for views of code, which rank the functions that have some by the time that was measured
// in them, however frames are joined.
std::vector<FunctionId> rankCode(const Profile& profile, const ViewOptions& options,
                                 NeverRan never_ran);

// The instructions that the function's graphs ran, as the compiler saw them before optimising.
double instructionsRun(const Function& function, const Profile& profile);

}  // namespace pathprof
