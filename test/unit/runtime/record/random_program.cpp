#include "test/unit/runtime/record/random_program.h"

#include <algorithm>

namespace pathprof::fake {
namespace {

constexpr uint32_t kRoutines = 32;
constexpr uint32_t kLongjmp = kRoutines;
constexpr uint32_t kSwapcontext = kRoutines + 1;
constexpr uint64_t kLongestLoopNs = 500 * kMicrosecond;

// Writes the routines from the last to the first. But for recursion, each calls only later ones, so
// it knows what they take, and can keep its loops from taking the whole run.
class Author {
 public:
  Author(const Features& features, Random& random) : features_(features), random_(random) {}

  Program write() && {
    routines_.resize(kRoutines);
    routines_.push_back({"longjmp", true, {{.ns = 50}}});
    routines_.push_back({"swapcontext", true, {{.ns = 100}}});
    for (uint32_t index = kRoutines; index-- > 0;) writeRoutine(index);
    Program program{std::move(routines_)};
    if (features_.fibers) program.fibers = {1, 2, 2};
    return program;
  }

 private:
  static bool isLibrary(uint32_t index) { return index % 4 == 3; }

  uint32_t laterThan(uint32_t index) { return index + 1 + random_.below(kRoutines - 1 - index); }

  uint32_t withTimers(uint32_t index) const { return isLibrary(index) ? index - 1 : index; }

  Step work() {
    const bool is_long = random_.oneIn(12);
    return {.ns = is_long ? random_.between(5000, 100000) : random_.between(100, 3000)};
  }

  Step call(uint32_t from) {
    const uint32_t callee = laterThan(from);
    const uint64_t choice = random_.below(6);
    if (isLibrary(from))
      return {.kind = Step::kCall, .callees = {std::max(withTimers(callee), from + 1)}};
    if (choice == 0)
      return {.kind = Step::kIndirect, .callees = {callee, laterThan(from), laterThan(from)}};
    if (choice == 1 || isLibrary(callee)) return {.kind = Step::kExternal, .callees = {callee}};
    if (choice == 2) return {.kind = Step::kInlined, .callees = {callee}};
    return {.kind = choice == 3 ? Step::kCatch : Step::kCall, .callees = {callee}};
  }

  uint64_t lengthOf(const Step& step) const {
    uint64_t ns = step.ns;
    for (const uint32_t callee : step.callees) ns += lengths_[callee] / step.callees.size();
    return ns * step.repeats / step.one_in;
  }

  void addFeatures(uint32_t index, std::vector<Step>& steps) {
    if (features_.stalls && random_.oneIn(3)) {
      steps.push_back({.kind = Step::kStall,
                       .ns = random_.between(100 * kMicrosecond, 20 * kMillisecond),
                       .one_in = 5000});
    }
    if (isLibrary(index)) {
      if (!features_.sleeps || !random_.oneIn(2)) return;
      steps.push_back({.kind = Step::kSleep,
                       .ns = random_.between(50 * kMicrosecond, 2 * kMillisecond),
                       .one_in = static_cast<uint32_t>(random_.between(20, 2000))});
      return;
    }
    if (features_.recursion && index > 0 && random_.oneIn(3)) {
      const uint32_t callee = withTimers(index - random_.below(std::min(index, 8U)));
      steps.push_back({.kind = random_.oneIn(3) ? Step::kIndirect : Step::kCall,
                       .callees = {callee},
                       .one_in = 4});
    }
    if (features_.jumps && random_.oneIn(5)) {
      steps.push_back({.kind = Step::kJump, .callees = {kLongjmp}, .one_in = 10});
    }
    if (features_.fibers && (index < 3 || random_.oneIn(5))) {
      steps.push_back({.kind = Step::kSwitch, .callees = {kSwapcontext}});
    }
  }

  void writeRoutine(uint32_t index) {
    std::vector<Step> steps = {work()};
    uint64_t calls = isLibrary(index) ? random_.below(2) : random_.below(4);
    if (index == 0) calls = 8;
    for (; calls > 0 && index < kRoutines - 1; calls--) {
      Step step = call(index);
      const uint64_t room = std::max<uint64_t>(kLongestLoopNs / lengthOf(step), 1);
      step.repeats = std::min(room, random_.oneIn(2) ? 1 : random_.between(1, 100));
      steps.push_back(step);
    }
    for (const Step& step : steps) lengths_[index] += lengthOf(step);
    addFeatures(index, steps);
    steps.push_back({.ns = 50});
    routines_[index] = {"f" + std::to_string(index), isLibrary(index), std::move(steps)};
  }

  const Features& features_;
  Random& random_;
  std::vector<Routine> routines_;
  std::vector<uint64_t> lengths_ = std::vector<uint64_t>(kRoutines);
};

}  // namespace

Program randomProgram(const Features& features, Random& random) {
  return Author(features, random).write();
}

}  // namespace pathprof::fake
