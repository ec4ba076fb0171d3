// Reads sources, decodes each of their runs, and adds it to totals.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <absl/status/status.h>

#include "tools/format/run_decoder.h"
#include "tools/load/sources.h"
#include "tools/sum/totals.h"

namespace pathprof {

// What is not chosen is numbered, but its figures are not added.
struct RunChoice {
  std::optional<uint64_t> run = std::nullopt;
  std::function<bool(const WholeRun&)> has_dump = nullptr;
  bool has_traces = true;
};

// One adder serves one thread. Several can share a cache, which must outlive the totals.
class SourceAdder {
 public:
  explicit SourceAdder(ModuleCache& cache, RunChoice choice = {})
      : cache_(cache), choice_(std::move(choice)) {}

  // After a failure other than DataLoss, `totals` may hold some of the source's runs.
  absl::Status add(const Source& source, Totals& totals, Findings& findings);

  // Adds each input, up to the first that fails. With `strict`, findings are a failure.
  absl::Status addAll(const std::vector<Input>& inputs, bool strict, Totals& totals,
                      Findings& findings);

  // Is told of each run and Part once it has been added, with its number.
  std::function<void(uint64_t, const WholeRun&, const DecodedRun&, const DecodedPart&,
                     const PartSum&)>
      on_added;

  // As SourceVisitor::segment.
  std::function<void(const Origin&, const Segment&)> on_segment;

 private:
  // A process can write many times, and only its last write says how it ended. So its ending is
  // added at the end of the source.
  struct OpenRun {
    PartSum* part = nullptr;
    proto::Ending ending;
    bool began_process = false;
  };

  absl::Status addRun(const WholeRun& run, uint64_t weight, Totals& totals, Findings& findings);

  ModuleCache& cache_;
  RunChoice choice_;
  uint64_t runs_numbered_ = 0;
  std::map<uint64_t, OpenRun> open_runs_;
  ModuleSets earlier_modules_;     // Of the current source.
  std::vector<char> arena_block_;  // Kept between runs, to spare the page faults.
};

}  // namespace pathprof
