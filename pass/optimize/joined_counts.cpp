#include "pass/optimize/joined_counts.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "pass/ir/edges.h"
#include "pass/ir/llvm_versions.h"
#include "pass/ir/markers.h"
#include "pass/optimize/possible_values.h"

namespace pathprof {

using namespace llvm;

namespace {

// These bound the size of the description, and of the code.
constexpr size_t kLongestRow = 16;
constexpr size_t kMostMembers = 8;
constexpr unsigned kMostCopies = 2;

// Increments that were passed but are not made yet: those of the counters in row[variable +
// constant].
struct PendingCounts {
  Value* variable = nullptr;  // Null is 0.
  int64_t constant = 0;
  std::vector<SumMembers> row = {{}};
  bool always_counts = false;  // Every way here passed a marker, so one increment costs no more.
  unsigned copies = 0;         // How many side branches have had to make them on their own.

  bool isEmpty() const { return row.size() == 1 && row[0].empty(); }
  bool isSameAs(const PendingCounts& other) const {
    return variable == other.variable && constant == other.constant && row == other.row;
  }
  bool fitsWith(const PendingCounts& other) const {
    return row.size() * other.row.size() <= kLongestRow &&
           all_of(row, [](const SumMembers& members) { return members.size() < kMostMembers; });
  }
};

// Whether control will reach another increment before a barrier or a loop's head. If not, there is
// nothing to gain by putting one off.
enum class NextIncrement : uint8_t { kNone, kPossible, kCertain };

// Here the program might end, wait or write its profile, so no increment may still be pending.
bool isBarrier(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  const auto* copy = dyn_cast<MemIntrinsic>(&instruction);
  return instruction.isVolatile() || instruction.isAtomic() || isRealCall(instruction) ||
         (call != nullptr && (call->isInlineAsm() || call->doesNotReturn())) ||
         (copy != nullptr && !isa<Constant>(copy->getLength()));
}

SmallSetVector<BasicBlock*, 4> nextBlocks(BasicBlock& block) {
  return {succ_begin(&block), succ_end(&block)};
}

class Joiner {
 public:
  Joiner(CounterSums& sums, Function& function) : sums_(sums), function_(function) {}

  void run() {
    findIncrements();
    if (increments_.size() < 2) return;
    const std::vector<BasicBlock*> last_first(po_begin(&function_), po_end(&function_));
    findNextIncrements(last_first);
    for (BasicBlock* block : reverse(last_first)) joinWithin(*block, pendingOnEntry(*block));
  }

 private:
  void findIncrements() {
    // The reader adds sums to their members only later. A counter that is also subtracted from
    // would by then have fallen below 0, so its increments are left alone.
    SmallPtrSet<const Value*, 2> decremented;
    std::vector<CallInst*> markers;
    for (Instruction& instruction : instructions(function_)) {
      if (markerOf(instruction) != Marker::kCount) continue;
      markers.push_back(cast<CallInst>(&instruction));
      const auto* amount = dyn_cast<ConstantInt>(instruction.getOperand(1));
      if (amount != nullptr && amount->isNegative()) decremented.insert(instruction.getOperand(0));
    }
    erase_if(markers,
             [&](CallInst* marker) { return decremented.contains(marker->getOperand(0)); });
    for (CallInst* marker : markers) {
      if (std::optional<PendingCounts> pending = pendingAt(*marker))
        increments_[marker] = std::move(*pending);
    }
  }

  std::optional<PendingCounts> pendingAt(CallInst& marker) {
    using namespace PatternMatch;
    Value* counter = marker.getArgOperand(0);
    Value* amount = marker.getArgOperand(1);
    const std::vector<uint64_t> choices = possibleValuesOf(counter, kLongestRow);
    if (choices.empty() || choices.back() - choices[0] >= kLongestRow ||
        choices.back() >= sums_.firstSum()) {
      return std::nullopt;
    }
    const uint32_t first = choices[0];
    if (!match(amount, m_One())) {
      auto* widened = dyn_cast<ZExtInst>(amount);
      if (choices.size() > 1 || widened == nullptr || !widened->getSrcTy()->isIntegerTy(1)) {
        return std::nullopt;
      }
      // The condition becomes part of an address, which must not be poison. It can be, if the
      // program itself never uses it, so it is frozen.
      IRBuilder<> builder(widened);
      widened->setOperand(0, builder.CreateFreeze(widened->getOperand(0)));
      widened->dropPoisonGeneratingFlags();
      return PendingCounts{.variable = amount, .row = {{}, {first}}, .always_counts = true};
    }
    PendingCounts pending = {.row = {}, .always_counts = true};
    for (uint32_t each = first; each <= choices.back(); each++) pending.row.push_back({each});
    if (choices.size() == 1) return pending;
    const APInt* added = nullptr;
    if (!match(counter, m_Add(m_Value(pending.variable), m_APInt(added))))
      pending.variable = counter;
    pending.constant = (added != nullptr ? added->getSExtValue() : 0) - int64_t{first};
    return pending;
  }

  // Blocks are joined in one pass, so what is pending on a back edge is not known in time. Nothing
  // is therefore carried into a loop's head.
  void findNextIncrements(ArrayRef<BasicBlock*> last_first) {
    SmallPtrSet<BasicBlock*, 32> seen;
    for (BasicBlock* block : last_first) {
      const auto first = find_if(*block, [&](const Instruction& each) {
        return increments_.contains(&each) || isBarrier(each);
      });
      if (any_of(predecessors(block),
                 [&](BasicBlock* from) { return from == block || seen.contains(from); })) {
        next_increments_[block] = NextIncrement::kNone;
      } else if (first == block->end()) {
        next_increments_[block] = nextIncrementAfter(*block);
      } else {
        next_increments_[block] =
            isBarrier(*first) ? NextIncrement::kNone : NextIncrement::kCertain;
      }
      seen.insert(block);
    }
  }

  // Pending counts may have to be made on an edge. If that edge would need a block of its own,
  // which costs a jump, the answer is kNone, and they are made before the branch.
  NextIncrement nextIncrementAfter(BasicBlock& block) const {
    if (!isa<BranchInst, SwitchInst>(block.back())) return NextIncrement::kNone;
    NextIncrement least = NextIncrement::kCertain, most = NextIncrement::kNone;
    for (BasicBlock* next : successors(&block)) {
      const NextIncrement next_increment = next_increments_.lookup(next);
      if (next_increment != NextIncrement::kCertain && block.getUniqueSuccessor() == nullptr &&
          next->getUniquePredecessor() == nullptr) {
        return NextIncrement::kNone;
      }
      least = std::min(least, next_increment), most = std::max(most, next_increment);
    }
    return least == most ? least : NextIncrement::kPossible;
  }

  void joinWithin(BasicBlock& block, PendingCounts pending) {
    BasicBlock::iterator earliest = block.getFirstInsertionPt();
    for (Instruction& instruction : make_early_inc_range(block)) {
      const auto found = increments_.find(&instruction);
      if (found != increments_.end()) {
        if (!pending.fitsWith(found->second)) emit(std::exchange(pending, {}), &*earliest);
        pending = followedBy(pending, found->second, instruction);
        increments_.erase(found);
        earliest = instruction.eraseFromParent();
      } else if (isBarrier(instruction)) {
        emit(std::exchange(pending, {}), &*earliest);
      }
    }
    if (pending.isEmpty()) return;
    pending.copies += count_if(nextBlocks(block), [&](BasicBlock* next) {
      return next_increments_.lookup(next) == NextIncrement::kNone;
    });
    if (nextIncrementAfter(block) == NextIncrement::kNone || pending.copies > kMostCopies) {
      return emit(pending, &*earliest);
    }
    pending_at_end_[&block] = std::move(pending);
  }

  static PendingCounts followedBy(const PendingCounts& first, const PendingCounts& second,
                                  Instruction& place) {
    const int64_t width = std::ssize(second.row);
    PendingCounts both = {.variable = first.variable,
                          .constant = first.constant * width + second.constant,
                          .row = {},
                          .always_counts = true,
                          .copies = first.copies};
    if (second.variable != nullptr) {
      IRBuilder<> builder(&place);
      both.variable =
          first.variable == nullptr
              ? second.variable
              : builder.CreateAdd(builder.CreateMul(first.variable, builder.getInt64(width)),
                                  second.variable);
    }
    for (const SumMembers& earlier : first.row) {
      for (const SumMembers& later : second.row)
        append_range(both.row.emplace_back(earlier), later);
    }
    return both;
  }

  PendingCounts pendingOnEntry(BasicBlock& block) {
    MapVector<BasicBlock*, PendingCounts> ways;
    for (BasicBlock* from : predecessors(&block)) ways[from] = pending_at_end_.lookup(from);
    const auto all_ways = [&](auto test) { return all_of(make_second_range(ways), test); };
    if (ways.empty()) return {};
    if (all_ways(
            [&](const PendingCounts& pending) { return pending.isSameAs(ways.front().second); })) {
      return ways.front().second;
    }
    // Merging makes every way in pay for an increment, even one that had none pending. So unless
    // another increment is certain to follow, such ways are kept apart.
    const NextIncrement next_increment = next_increments_.lookup(&block);
    if (next_increment != NextIncrement::kCertain &&
        (!all_ways(std::mem_fn(&PendingCounts::always_counts)) ||
         mergedLength(ways) > kLongestRow)) {
      for (const auto& [from, pending] : ways) emitOnEdge(*from, block, pending);
      return {};
    }
    // If the merged row would be too long, the ways with the longest rows make their counts now.
    size_t length = mergedLength(ways);
    bool any_is_empty = !all_ways([](const PendingCounts& pending) { return !pending.isEmpty(); });
    for (size_t size = kLongestRow; length > kLongestRow; size--) {
      for (auto& [from, pending] : ways) {
        if (length <= kLongestRow || pending.isEmpty() || pending.row.size() != size) continue;
        emitOnEdge(*from, block, std::exchange(pending, {}));
        length -= std::exchange(any_is_empty, true) ? size : size - 1;
      }
    }
    return merged(block, ways);
  }

  // The ways with nothing pending share one place.
  static size_t mergedLength(const MapVector<BasicBlock*, PendingCounts>& ways) {
    size_t length = 0;
    bool any_is_empty = false;
    for (const auto& [from, pending] : ways) {
      any_is_empty |= pending.isEmpty();
      length += pending.isEmpty() ? 0 : pending.row.size();
    }
    return length + (any_is_empty ? 1 : 0);
  }

  // Lays the rows of the ways end to end. The first with a variable needs no addition.
  static PendingCounts merged(BasicBlock& block,
                              const MapVector<BasicBlock*, PendingCounts>& ways) {
    SmallVector<std::pair<BasicBlock*, PendingCounts>> ordered;
    for (BasicBlock* from : SmallSetVector<BasicBlock*, 4>(pred_begin(&block), pred_end(&block))) {
      const PendingCounts& pending = ordered.emplace_back(from, ways.lookup(from)).second;
      if (pending.variable != nullptr && ordered[0].second.variable == nullptr) {
        std::swap(ordered.front(), ordered.back());
      }
    }
    PendingCounts all = {.constant = ordered[0].second.constant, .row = {}, .always_counts = true};
    SmallDenseMap<BasicBlock*, Value*> incoming;
    for (const auto& [from, pending] : ordered) {
      const auto start = std::ranges::search(all.row, pending.row).begin() - all.row.begin();
      if (start == std::ssize(all.row)) append_range(all.row, pending.row);
      IRBuilder<> builder(&from->back());
      incoming[from] = plus(builder, pending.variable, start + pending.constant - all.constant);
      all.always_counts &= pending.always_counts;
      all.copies = std::max(all.copies, pending.copies);
    }
    if (all.row.size() == 1)
      return {.row = all.row, .always_counts = all.always_counts, .copies = all.copies};
    PHINode* phi = addPhi(block, incoming.begin()->second->getType(), "pending");
    for (BasicBlock* from : predecessors(&block)) phi->addIncoming(incoming[from], from);
    all.variable = phi;
    return all;
  }

  void emitOnEdge(BasicBlock& from, BasicBlock& to, const PendingCounts& pending) {
    if (!pending.isEmpty()) emit(pending, placeOnEdge(from, to));
  }

  void emit(const PendingCounts& pending, Instruction* before) {
    if (pending.isEmpty()) return;
    IRBuilder<> builder(before);
    if (pending.row.size() == 2 && pending.row[0].empty() && pending.constant == 0) {
      addMarker(builder, Marker::kCount, builder.getInt64(sums_.rowFor({pending.row[1]})),
                pending.variable);
    } else {
      addMarker(builder, Marker::kCount,
                plus(builder, pending.variable, sums_.rowFor(pending.row) + pending.constant),
                builder.getInt64(1));
    }
  }

  CounterSums& sums_;
  Function& function_;
  DenseMap<const Instruction*, PendingCounts> increments_;
  DenseMap<const BasicBlock*, NextIncrement> next_increments_;  // From the start of each block.
  DenseMap<const BasicBlock*, PendingCounts> pending_at_end_;
};

}  // namespace

void joinCounts(CounterSums& sums, Function& function) {
  if (!function.hasOptNone() && !function.isPresplitCoroutine()) Joiner(sums, function).run();
}

}  // namespace pathprof
