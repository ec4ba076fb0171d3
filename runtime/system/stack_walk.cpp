#include "runtime/system/stack_walk.h"

#include "runtime/base/text.h"
#include "runtime/system/libc.h"
#include "runtime/system/system.h"

namespace pathprof::rt {

StackWalk::~StackWalk() {
  if (memory_ >= 0) sys(SYS_close, memory_);
}

// The file ends in the stack pointer and the instruction pointer, in hexadecimal, or is "running".
bool StackWalk::beginInThread(uint32_t tid) {
  Text<48> path;
  (path << "/proc/self/task/").number(tid) << "/syscall";
  char text[192];
  const size_t size = readFile(path.string(), text, sizeof text);
  if (size == 0 || text[0] == 'r') return false;
  uintptr_t& last = values_[kReturnAddress];
  for (size_t i = 0; i < size && text[i] != '\n'; i++) {
    if (text[i] == ' ') values_[kStackPointer] = last;
    last = text[i] == 'x' ? 0 : last << 4 | (text[i] >= 'a' ? text[i] - 'a' + 10 : text[i] & 15);
  }
  known_ = 1U << kStackPointer | 1U << kReturnAddress;
  memory_ = openFile("/proc/self/mem", O_RDONLY);
  return memory_ >= 0;
}

bool StackWalk::read(uintptr_t address, uintptr_t& value) {
  if (memory_ >= 0) return sys(SYS_pread64, memory_, &value, sizeof value, address) == sizeof value;
  const uintptr_t page = address / kSmallestPage * kSmallestPage;
  if (address % sizeof value != 0 || page == 0) return false;
  if (page != readable_page_ && !isReadable(reinterpret_cast<void*>(page))) return false;
  readable_page_ = page;
  value = *reinterpret_cast<const uintptr_t*>(address);
  return true;
}

bool StackWalk::apply(Rule rule, uintptr_t& value) {
  const bool has_base = rule.kind == Rule::Kind::kSum || rule.kind == Rule::Kind::kStored;
  if (!has_base || (known_ >> rule.base & 1) == 0) return false;
  value = values_[rule.base] + rule.offset;
  return rule.kind == Rule::Kind::kSum || read(value, value);
}

bool StackWalk::leave(const Rules& rules) {
  is_complete_ = rules.registers[kReturnAddress].kind == Rule::Kind::kUndefined;
  if (is_complete_ || !apply(rules.frame_address, values_[Rule::kFrameAddress])) return false;
  known_ |= 1U << Rule::kFrameAddress;
  uintptr_t callers[kFollowedCount];
  unsigned known = 0;
  for (unsigned i = 0; i < kFollowedCount; i++) {
    callers[i] = values_[i];
    const bool is_same = rules.registers[i].kind == Rule::Kind::kSame && i != kReturnAddress;
    known |= (is_same ? known_ >> i & 1 : apply(rules.registers[i], callers[i])) << i;
  }
  callers[kReturnAddress] = plainReturnAddress(callers[kReturnAddress]);
  // A function that never returns need not save its link register, and then seems its own caller.
  if (!was_interrupted_ && rules.registers[kReturnAddress].kind == Rule::Kind::kSum &&
      callers[kReturnAddress] == values_[kReturnAddress]) {
    return false;
  }
  for (unsigned i = 0; i < kFollowedCount; i++) values_[i] = callers[i];
  known_ = known;
  if ((known >> kReturnAddress & 1) == 0) return false;
  is_complete_ = values_[kReturnAddress] == 0;
  return !is_complete_;
}

// A return address may be the first of another function, so the call before it is looked up.
const FrameRules* StackWalk::rulesHere() {
  const uintptr_t here = values_[kReturnAddress], address = was_interrupted_ ? here : here - 1;
  Remembered& entry = remembered_[address * abi::kKeySpread >> 32 & (kRemembered - 1)];
  if (entry.address == address) return &entry.rules;
  entry.address = address;
  if (findFrameRules(address, entry.rules)) return &entry.rules;
  uintptr_t words[3];
  const uintptr_t aligned = here / sizeof *words * sizeof *words;
  for (unsigned i = 0; i < 3; i++) {
    if (!read(aligned + i * sizeof *words, words[i])) return nullptr;
  }
  if (!isSignalReturn(reinterpret_cast<const char*>(words) + (here - aligned))) return nullptr;
  clearBytes(&entry.rules, sizeof entry.rules);
  entry.rules.is_signal_frame = true;
  entry.rules.rules.frame_address = {Rule::Kind::kSum, kStackPointer, 0};
  for (unsigned i = 0; i < kFollowedCount; i++) {
    entry.rules.rules.registers[i] = {Rule::Kind::kStored, kStackPointer, kSavedBySignal[i]};
  }
  return &entry.rules;
}

// musl has no unwind tables, so every walk stops in it, short of the outermost frame. Nothing is
// missing if no word further up can be a return address in a marked function. A thread's stack ends
// below its thread pointer, and the first one's below what the kernel passed to it.
bool StackWalk::hasOnlyMuslAbove() {
  constexpr uintptr_t kLongestSearch = 256 << 10;
  static thread_local uintptr_t last_found;
  const uintptr_t from = values_[kStackPointer];
  if (libc.kind != LibcKind::kMusl || memory_ >= 0) return false;
  if (from == last_found) return true;
  auto top = reinterpret_cast<uintptr_t>(threadPointer());
  if (top - from > kLongestSearch) top = libc.getauxval(AT_RANDOM);
  if (top - from > kLongestSearch) return false;
  for (uintptr_t at = from; at + sizeof at <= top; at += sizeof at) {
    uintptr_t word;
    if (!read(at, word)) return false;
    FrameRules rules;
    if (word == 0 || !findFrameRules(word - 1, rules) || rules.mark == nullptr) continue;
    const bool is_next_function = findFrameRules(word, rules) && rules.function == word;
    if (!is_next_function && word != libc.getauxval(AT_ENTRY)) return false;
  }
  return last_found = from, true;
}

const FrameRules* StackWalk::next() {
  if (current_ != nullptr) {
    was_interrupted_ = current_->is_signal_frame;
    if (!leave(current_->rules)) return nullptr;
  }
  current_ = rulesHere();
  if (current_ == nullptr) is_complete_ = hasOnlyMuslAbove();
  return current_;
}

}  // namespace pathprof::rt
