#include "runtime/system/filter_program.h"

#include <vector>

#include <gtest/gtest.h>

namespace pathprof::rt {
namespace {

using Program = std::vector<sock_filter>;

constexpr sock_filter kReturnA = BPF_STMT(BPF_RET | BPF_A, 0);

uint32_t resultOf(const Program& program) {
  const seccomp_data call = {
      .nr = 12, .arch = 0, .instruction_pointer = 0, .args = {0, 0x700000009}};
  return FilterMachine(call).run(program.data(), program.size());
}

TEST(FilterMachine, ReadsTheCallInWords) {
  EXPECT_EQ(resultOf({BPF_STMT(BPF_LD | BPF_ABS, 0), kReturnA}), 12U);
  EXPECT_EQ(resultOf({BPF_STMT(BPF_LD | BPF_ABS, 24), kReturnA}), 9U);
  EXPECT_EQ(resultOf({BPF_STMT(BPF_LD | BPF_ABS, 28), kReturnA}), 7U);
  EXPECT_EQ(resultOf({BPF_STMT(BPF_LD | BPF_LEN, 0), kReturnA}), 64U);
}

TEST(FilterMachine, Calculates) {
  const std::pair<uint16_t, uint32_t> with_five[] = {
      {BPF_ADD, 17}, {BPF_SUB, 7}, {BPF_MUL, 60},  {BPF_DIV, 2}, {BPF_AND, 4},
      {BPF_OR, 13},  {BPF_XOR, 9}, {BPF_LSH, 384}, {BPF_RSH, 0}, {BPF_NEG, -12}};
  for (const auto& [operation, result] : with_five) {
    const sock_filter step = BPF_STMT(BPF_ALU | operation, 5);
    EXPECT_EQ(resultOf({BPF_STMT(BPF_LD | BPF_ABS, 0), step, kReturnA}), result);
  }
}

TEST(FilterMachine, MovesValuesThroughMemoryAndX) {
  EXPECT_EQ(
      resultOf({BPF_STMT(BPF_LD | BPF_IMM, 3), BPF_STMT(BPF_ST, 15), BPF_STMT(BPF_LD | BPF_ABS, 0),
                BPF_STMT(BPF_MISC | BPF_TAX, 0), BPF_STMT(BPF_LD | BPF_MEM, 15),
                BPF_STMT(BPF_ALU | BPF_MUL | BPF_X, 0), kReturnA}),
      36U);
}

TEST(FilterMachine, Jumps) {
  const auto is_taken = [](uint16_t test, uint32_t value) {
    return resultOf({BPF_STMT(BPF_LD | BPF_ABS, 0), BPF_JUMP(BPF_JMP | test, value, 1, 0),
                     BPF_STMT(BPF_RET, 0), BPF_STMT(BPF_RET, 1)}) == 1;
  };
  EXPECT_TRUE(is_taken(BPF_JEQ, 12) && is_taken(BPF_JGE, 12) && is_taken(BPF_JGT, 11));
  EXPECT_FALSE(is_taken(BPF_JEQ, 11) || is_taken(BPF_JGE, 13) || is_taken(BPF_JGT, 12));
  EXPECT_TRUE(is_taken(BPF_JSET, 6) && is_taken(BPF_JA, 1));
  EXPECT_FALSE(is_taken(BPF_JSET, 3) || is_taken(BPF_JA, 0));
}

TEST(FilterMachine, KillsForWhatIsMalformed) {
  const Program steps = {BPF_STMT(BPF_LD | BPF_ABS, 61), BPF_STMT(BPF_LD | BPF_MEM, 16),
                         BPF_STMT(BPF_ST, 16), BPF_STMT(BPF_ALU | BPF_DIV, 0),
                         BPF_STMT(BPF_JMP | BPF_JA, UINT32_MAX)};
  for (const sock_filter& step : steps) {
    EXPECT_EQ(resultOf({step, BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)}), SECCOMP_RET_KILL);
  }
}

}  // namespace
}  // namespace pathprof::rt
