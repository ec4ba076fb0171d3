// The tree's bounds, where no program that compiles quickly could reach them.
#include "runtime/record/tree.h"

#include <gtest/gtest.h>

#include "runtime/memory/arena.h"
#include "runtime/memory/this_process.h"
#include "runtime/system/settings.h"
#include "tools/format/limits.h"

namespace pathprof::rt {
namespace {

TEST(Tree, OverflowsBeforeItIsTooDeepToBeRead) {
  settings.tree_bytes = uint64_t{1} << 40;
  process = allocateProcess();
  setUpPlaceholders();
  Thread thread = {};
  ThreadProfile profile = {};
  profile.thread = &thread;
  abi::Record* frame = newBareNode(profile, nullptr, RecordKind::kRoot);
  while (frame->depth < kMaxCallDepth && overflowFor(*frame) == nullptr) {
    frame = newBareNode(profile, frame, RecordKind::kInlined);
  }
  EXPECT_GT(frame->depth, 10'000);
  EXPECT_LT(frame->depth + kMaxInlineDepth, kMaxCallDepth);
}

}  // namespace
}  // namespace pathprof::rt
