#include "tools/shape/shape.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/base/text.h"
#include "tools/model/shown_names.h"
#include "tools/model/tally.h"
#include "tools/shape/groups.h"
#include "tools/shape/patterns.h"
#include "tools/shape/system_frames.h"
#include "tools/shape/tree_edits.h"

namespace pathprof {
namespace {

using StepKind = ShapeStep::Kind;

Time timeOf(const std::vector<ThreadProfile>& threads) {
  Time time;
  for (const ThreadProfile& thread : threads) time += thread.total();
  return time;
}

class Shaper {
 public:
  Shaper(Profile& profile, const Shape& shape) : profile_(profile), shape_(shape) {}

  std::vector<Unmatched> run() && {
    const bool folds = shape_.fold_system && addSystemStandIns(profile_);
    if (profile_.summary.has_times) {
      chooseThreads(StepKind::kThread, shape_.threads);
      chooseThreads(StepKind::kSkipThread, shape_.skipped_threads);
      if (folds) apportionInlinedCallbacks(profile_);
      chooseStacks(StepKind::kFocus, shape_.focus);
      chooseStacks(StepKind::kIgnore, shape_.ignore);
    }
    const bool joins = folds || !shape_.hide.empty() || shape_.group_by;
    if (!profile_.shape.empty()) retally();
    if (joins) joinFrames(folds);
    return std::move(unmatched_);
  }

 private:
  void recordLoss(StepKind kind, const std::vector<std::string>& patterns, Time before) {
    before -= timeOf(profile_.threads);
    profile_.shape.push_back({kind, patterns, before});
  }

  void chooseThreads(StepKind kind, const std::vector<std::string>& patterns) {
    if (patterns.empty()) return;
    const Time before = timeOf(profile_.threads);
    for (const std::string& pattern : patterns) {
      const auto matches = [&](const ThreadProfile& thread) {
        return matchesThread(pattern, thread);
      };
      if (std::ranges::none_of(profile_.threads, matches)) unmatched_.push_back({kind, pattern});
    }
    std::erase_if(profile_.threads, [&](const ThreadProfile& thread) {
      const auto matches = [&](const std::string& pattern) {
        return matchesThread(pattern, thread);
      };
      return std::ranges::any_of(patterns, matches) != (kind == StepKind::kThread);
    });
    recordLoss(kind, patterns, before);
  }

  std::vector<bool> matchFrames(StepKind kind, const std::vector<std::string>& patterns) {
    if (!names_) names_.emplace(profile_);
    std::vector<bool> has_frame(profile_.functions.size());
    for (const ThreadProfile& thread : profile_.threads) {
      for (const Node& node : thread.tree.nodes) {
        if (node.function != kNone) has_frame[node.function] = true;
      }
    }
    std::vector<bool> matches(has_frame.size());
    for (const std::string& pattern : patterns) {
      const NamePattern compiled(pattern, NamePattern::Sees::kWhatIsShown);
      bool any = false;
      for (FunctionId id = 0; id < matches.size(); ++id) {
        if (has_frame[id] && compiled.matches(profile_, *names_, id)) matches[id] = any = true;
      }
      if (!any) unmatched_.push_back({kind, pattern});
    }
    return matches;
  }

  void chooseStacks(StepKind kind, const std::vector<std::string>& patterns) {
    if (patterns.empty()) return;
    const Time before = timeOf(profile_.threads);
    const std::vector<bool> matches = matchFrames(kind, patterns);
    for (ThreadProfile& thread : profile_.threads) {
      keepStacks(thread, matches, kind == StepKind::kFocus ? Stacks::kThrough : Stacks::kAvoiding);
    }
    std::erase_if(profile_.threads, [](const ThreadProfile& thread) {
      return thread.tree.nodes.size() <= 1 && thread.wall_ns == 0;
    });
    recordLoss(kind, patterns, before);
    profile_.shape.back().matches = matches;
  }

  // The figures of the time that is left, by the frames in which it was measured.
  void retally() {
    std::vector<ThreadProfile> apportioned = profile_.threads;
    for (ThreadProfile& thread : profile_.threads) {
      joinToCallers(thread,
                    [](Node& frame, const Node&) { return frame.kind == FrameKind::kApportioned; });
    }
    // With no thread left there are still times, all of them 0.
    if (profile_.threads.empty()) {
      profile_.threads.emplace_back().tree.nodes.resize(1);
      profile_.threads[0].count = 0;
    }
    tallyChosenTime(profile_);
    profile_.threads = std::move(apportioned);
  }

  void join(StepKind kind, const std::vector<std::string>& arguments, JoinRule rule) {
    Time moved;
    for (ThreadProfile& thread : profile_.threads) moved += joinToCallers(thread, rule);
    profile_.shape.push_back({kind, arguments, moved});
  }

  void hide() {
    const std::vector<bool> hidden = matchFrames(StepKind::kHide, shape_.hide);
    for (FunctionId id = 0; id < hidden.size(); ++id) {
      profile_.functions[id].charged_to_caller |= hidden[id];
      if (hidden[id]) profile_.functions[id].presence = Function::Presence::kJoined;
    }
    join(StepKind::kHide, shape_.hide,
         [&](Node& frame, const Node&) { return hidden[frame.function]; });
    profile_.shape.back().matches = hidden;
  }

  void group(Grouping by) {
    const std::vector<FunctionId> groups = addGroups(profile_, by);
    join(StepKind::kGroup, {groupingNames()[static_cast<size_t>(by)]},
         [&](Node& frame, const Node& caller) {
           frame.function = groups[frame.function];
           frame.site = {};
           frame.recursive = false;
           return frame.function == caller.function;
         });
  }

  void joinFrames(bool folds) {
    profile_.before_joining = {std::exchange(profile_.tree, {}),
                               {profile_.functions.begin(), profile_.functions.end()}};
    for (ThreadProfile& thread : profile_.threads) thread.unjoined = thread.tree;
    if (folds) {
      join(StepKind::kFold, {},
           [&](Node& frame, const Node& caller) { return foldFrame(profile_, frame, caller); });
      countFoldedCalls(profile_);
    }
    if (!shape_.hide.empty() && profile_.summary.has_times) hide();
    if (shape_.group_by) group(*shape_.group_by);

    profile_.tree = mergeThreads(profile_.threads);
    if (profile_.tree.empty()) profile_.tree = profile_.measuredTree();
    sumFunctionTimes(profile_);
    if (!profile_.tree.empty()) profile_.summary.outside_ns = profile_.tree.nodes[0].self.wall_ns;
    for (Function& function : profile_.functions) {
      function.recursive &= function.kind != Function::Kind::kGroup;
    }
    for (const Node& node : profile_.tree.nodes) {
      if (node.function != kNone) {
        profile_.functions[node.function].presence = Function::Presence::kShown;
      }
    }
  }

  Profile& profile_;
  const Shape& shape_;
  std::optional<ShownNames> names_;
  std::vector<Unmatched> unmatched_;
};

}  // namespace

std::vector<Unmatched> applyShape(Profile& profile, const Shape& shape) {
  return Shaper(profile, shape).run();
}

std::string flagOf(ShapeStep::Kind kind) {
  constexpr const char* kFlags[] = {"--thread", "--skip-thread", "--focus",   "--ignore",
                                    "--system", "--hide",        "--group-by"};
  return kFlags[static_cast<size_t>(kind)];
}

const std::vector<std::string>& groupingNames() {
  static const std::vector<std::string> names{"file", "folder", "class", "namespace", "library"};
  return names;
}

std::vector<std::string> describeShape(const Profile& profile) {
  double whole_ns = profile.summary.wall_ns;
  for (const ShapeStep& step : profile.shape) whole_ns += step.leavesOut() ? step.time.wall_ns : 0;
  std::vector<std::string> sentences;
  for (const ShapeStep& step : profile.shape) {
    if (!step.leavesOut() && step.kind != StepKind::kHide) continue;
    const std::string flag = flagOf(step.kind) + "=";
    const std::string asked = absl::StrCat(flag, absl::StrJoin(step.arguments, " " + flag));
    const std::string time = formatDuration(step.time.wall_ns);
    sentences.push_back(
        step.leavesOut()
            ? absl::StrCat(asked, " leaves out ", time, " of the ", formatDuration(whole_ns), " (",
                           formatPercent(fraction(step.time.wall_ns, whole_ns)),
                           "). Percentages are of the rest.")
            : absl::StrCat(asked, " charges ", time, " (",
                           formatPercent(fraction(step.time.wall_ns, profile.summary.wall_ns)),
                           ") to the callers."));
  }
  return sentences;
}

}  // namespace pathprof
