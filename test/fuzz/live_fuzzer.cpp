// Fuzzes the reader of live files, in each layout, of a process that was killed or is running.
//
// A live file is large and nearly all zeros, so random changes to its bytes would meet nothing. An
// input is therefore a list of changes to a sample, at and beside the words that it uses.
#include <fuzzer/FuzzedDataProvider.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <absl/strings/str_cat.h>

#include "runtime/base/round_up.h"
#include "test/fuzz/require.h"
#include "tools/load/live_state.h"
#include "tools/load/load.h"

namespace pathprof {
namespace {

class Sample {
 public:
  explicit Sample(uint64_t layout) : file_(memfd_create("live", 0)) {
    gzFile packed = gzopen(absl::StrCat(PATHPROF_SAMPLES, "/live-", layout, ".gz").c_str(), "rb");
    require(packed != nullptr, "each layout has a sample");
    for (uint64_t word = 0; gzread(packed, &word, sizeof word) > 0;) words_.push_back(word);
    gzclose(packed);
    dropUnusedPages();
    constexpr size_t kReach = 4;
    for (size_t i = 0, since_used = kReach; i < words_.size(); ++i) {
      since_used = words_[i] != 0 ? 0 : since_used + 1;
      if (since_used < kReach) used_.push_back(i);
      store(i, words_[i]);
    }
  }

  // Copies the file with the changes that `input` asks for, and then takes them back.
  absl::Status copyChanged(FuzzedDataProvider& input, LiveCopy& copy) {
    std::vector<size_t> changed;
    while (input.remaining_bytes() > 0) {
      changed.push_back(pickWord(input));
      store(changed.back(), newValue(words_[changed.back()], input));
    }
    absl::Status status = copy.read(file_);
    for (const size_t index : changed) store(index, words_[index]);
    return status;
  }

 private:
  // Copying them would be most of the work for each input.
  void dropUnusedPages() {
    std::vector<uint64_t> kept;
    for (auto word = words_.begin(); word != words_.end();) {
      auto& chunk = reinterpret_cast<rt::Chunk&>(*word);
      const uint64_t size = chunk.size;
      chunk.size = std::min(size, rt::roundUp(chunk.used, rt::kChunkUnit));
      kept.insert(kept.end(), word, word + static_cast<ptrdiff_t>(chunk.size / sizeof *word));
      word += static_cast<ptrdiff_t>(size / sizeof *word);
    }
    words_ = std::move(kept);
  }

  size_t pickWord(FuzzedDataProvider& input) const {
    return used_[input.ConsumeIntegral<uint16_t>() % used_.size()];
  }

  uint64_t newValue(uint64_t old, FuzzedDataProvider& input) const {
    switch (input.ConsumeIntegral<uint8_t>() % 5) {
      case 0:
        return input.ConsumeIntegral<uint8_t>();
      case 1:
        return old + sizeof(uint64_t) * static_cast<uint64_t>(input.ConsumeIntegral<int8_t>());
      case 2:
        return old ^ uint64_t{1} << input.ConsumeIntegral<uint8_t>() % 64;
      case 3:
        return words_[pickWord(input)];  // Often a pointer, which makes cycles and mixes types.
      default:
        return input.ConsumeIntegral<uint64_t>();
    }
  }

  void store(size_t index, uint64_t word) const {
    const auto offset = static_cast<off_t>(index * sizeof word);
    require(pwrite(file_, &word, sizeof word, offset) == sizeof word, "the sample can be written");
  }

  int file_;
  std::vector<uint64_t> words_;
  std::vector<size_t> used_;
};

void fuzzLiveFile(FuzzedDataProvider input) {
  static std::vector<Sample> samples = [] {
    std::vector<Sample> all;
    for (uint64_t layout = 1; layout <= rt::kLayoutVersion; ++layout) all.emplace_back(layout);
    return all;
  }();
  Sample& sample = samples[input.ConsumeIntegral<uint8_t>() % samples.size()];
  const bool running = input.ConsumeBool();
  const bool has_cpu_clock = input.ConsumeBool();
  const bool is_decoded = input.remaining_bytes() % 32 == 7;  // The decoder has its own fuzzer.
  LiveCopy copy;
  if (!sample.copyChanged(input, copy).ok()) return;

  constexpr uint64_t kLongAfter = uint64_t{1} << 56;
  CpuClock cpu_clock = [&](uint32_t /*tid*/) {
    return has_cpu_clock ? std::optional(kLongAfter / 2) : std::nullopt;
  };
  const absl::StatusOr<std::string> runs = encodeLiveCopy(
      copy, running, running ? kLongAfter : 0, [&](uint32_t /*pid*/) { return cpu_clock; });
  if (runs.ok() && is_decoded) loadRecording({{"live", 1, *runs}}).IgnoreError();
}

}  // namespace
}  // namespace pathprof

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  pathprof::fuzzLiveFile({data, size});
  return 0;
}
