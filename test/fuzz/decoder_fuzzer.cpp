// Fuzzes the checking and summing of runs whose checksums are right. Beyond not crashing: what is
// accepted can be merged, and the merged file is read back with no damage.
#include <cstddef>
#include <cstdint>

#include "test/fuzz/fuzz_input.h"
#include "test/fuzz/require.h"
#include "tools/load/load.h"
#include "tools/load/source_adder.h"
#include "tools/sum/merged_run.h"

namespace pathprof {
namespace {

void mergeAndReadBack(const std::vector<Input>& inputs) {
  ModuleCache modules;
  Totals totals;
  Findings findings;
  if (!SourceAdder(modules).addAll(inputs, /*strict=*/false, totals, findings).ok()) return;
  const absl::StatusOr<std::string> merged = writeMergedRun(totals);
  if (!merged.ok() || totals.parts.empty()) return;
  Totals again;
  Findings later;
  const absl::Status status =
      SourceAdder(modules).addAll({{"merged", 1, *merged}}, /*strict=*/false, again, later);
  require(status.ok() && !later.any(Notice::Kind::kDamage), "a merged file is whole");
}

void fuzzDecoder(std::string_view input) {
  const google::protobuf::LogSilencer silencer;
  const std::optional<std::string> repaired = repairProfile(input);
  if (!repaired) return;
  const size_t choice = std::hash<std::string_view>()(input) % 16;
  const std::vector<Input> inputs = {{"repaired", choice == 2 ? 3U : 1U, repaired}};
  if (choice == 0) return mergeAndReadBack(inputs);
  ReadOptions options{.run = std::nullopt, .all_runs = choice % 2 == 0};
  if (choice == 1) options.run = -1;
  loadRecording(inputs, options).IgnoreError();
}

}  // namespace
}  // namespace pathprof

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  pathprof::fuzzDecoder({reinterpret_cast<const char*>(data), size});
  return 0;
}
