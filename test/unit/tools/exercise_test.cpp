// A short, seeded run of the fuzzer's own steps, with no libFuzzer.
#include "test/fuzz/exercise.h"

#include <filesystem>
#include <fstream>
#include <iterator>

#include <gtest/gtest.h>

#include "test/fuzz/fuzz_input.h"
#include "test/unit/support/text_profile.h"

namespace pathprof {
namespace {

std::string readFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void exerciseMutantsOf(const std::string& sample) {
  ASSERT_TRUE(exerciseTools(sample));
  constexpr int kMutants = 200;
  int shown = 0;
  for (uint32_t seed = 1; seed <= kMutants; ++seed) {
    shown +=
        exerciseTools(mutateProfile(sample, seed, [](std::string& bytes) { bytes += '\033'; }));
  }
  EXPECT_GT(shown, kMutants / 2);
}

TEST(Fuzz, MutantsOfARealProfileReachTheViews) {
  exerciseMutantsOf(readFile(PATHPROF_TEST_DIR "/lit/tools/load/Inputs/sample-1.0.profpb"));
}

TEST(Fuzz, MutantsOfTheSeedReachTheViews) {
  exerciseMutantsOf(profileFromText(readFile(PATHPROF_TEST_DIR "/fuzz/seed.txt")));
}

TEST(Fuzz, MutantsOfEstimatesReachTheViews) {
  exerciseMutantsOf(
      profileFromText(readFile(PATHPROF_TEST_DIR "/lit/tools/report/text/Inputs/light.txt")));
}

}  // namespace
}  // namespace pathprof
