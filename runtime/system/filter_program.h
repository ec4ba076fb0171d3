// Runs a seccomp filter, which is a program in classic BPF, as the kernel would.
//
// The machine has two registers and sixteen words of memory. Jumps only go forwards, so a program
// ends. This one permits `write` and kills for anything else:
//
//   ld [0]                  the call's number
//   jeq #SYS_write, 0, 1    skip 0 instructions if so, and 1 if not
//   ret #SECCOMP_RET_ALLOW
//   ret #SECCOMP_RET_KILL
//
// The program may be one that the kernel is about to refuse. Whatever is malformed yields a kill.
#pragma once

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdint.h>

namespace pathprof::rt {

class FilterMachine {
 public:
  explicit FilterMachine(const seccomp_data& call) : call_(call) {}

  uint32_t run(const sock_filter* program, size_t size) {
    for (size_t at = 0; at < size; at++) {
      const sock_filter& step = program[at];
      if (BPF_CLASS(step.code) == BPF_RET) return BPF_RVAL(step.code) == BPF_A ? a_ : step.k;
      if (BPF_CLASS(step.code) == BPF_JMP) {
        at += distance(step);
      } else if (!execute(step)) {
        break;
      }
    }
    return SECCOMP_RET_KILL;
  }

 private:
  uint32_t operand(const sock_filter& step) const {
    return BPF_SRC(step.code) == BPF_X ? x_ : step.k;
  }

  uint32_t distance(const sock_filter& step) const {
    const uint32_t value = operand(step);
    switch (BPF_OP(step.code)) {
      case BPF_JEQ:
        return a_ == value ? step.jt : step.jf;
      case BPF_JGT:
        return a_ > value ? step.jt : step.jf;
      case BPF_JGE:
        return a_ >= value ? step.jt : step.jf;
      case BPF_JSET:
        return (a_ & value) != 0 ? step.jt : step.jf;
      default:
        return step.k;
    }
  }

  bool execute(const sock_filter& step) {
    switch (BPF_CLASS(step.code)) {
      case BPF_LD:
        return fetch(step, a_);
      case BPF_LDX:
        return fetch(step, x_);
      case BPF_ALU:
        return calculate(BPF_OP(step.code), operand(step));
      case BPF_MISC:
        return (BPF_MISCOP(step.code) == BPF_TAX ? x_ = a_ : a_ = x_), true;
      default:
        if (step.k >= BPF_MEMWORDS) return false;
        return memory_[step.k] = BPF_CLASS(step.code) == BPF_ST ? a_ : x_, true;
    }
  }

  bool fetch(const sock_filter& step, uint32_t& to) const {
    switch (BPF_MODE(step.code)) {
      case BPF_IMM:
        return to = step.k, true;
      case BPF_LEN:
        return to = sizeof call_, true;
      case BPF_MEM:
        return step.k < BPF_MEMWORDS && (to = memory_[step.k], true);
      case BPF_ABS:
        if (step.k > sizeof call_ - sizeof to) return false;
        return __builtin_memcpy(&to, reinterpret_cast<const char*>(&call_) + step.k, sizeof to),
               true;
      default:
        return false;
    }
  }

  bool calculate(unsigned operation, uint32_t value) {
    switch (operation) {
      case BPF_ADD:
        return a_ += value, true;
      case BPF_SUB:
        return a_ -= value, true;
      case BPF_MUL:
        return a_ *= value, true;
      case BPF_DIV:
        return value != 0 && (a_ /= value, true);
      case BPF_AND:
        return a_ &= value, true;
      case BPF_OR:
        return a_ |= value, true;
      case BPF_XOR:
        return a_ ^= value, true;
      case BPF_LSH:
        return a_ <<= value % 32, true;
      case BPF_RSH:
        return a_ >>= value % 32, true;
      case BPF_NEG:
        return a_ = -a_, true;
      default:
        return false;
    }
  }

  const seccomp_data& call_;
  uint32_t a_ = 0, x_ = 0;
  uint32_t memory_[BPF_MEMWORDS];  // The kernel refuses a program that reads before it writes.
};

}  // namespace pathprof::rt
