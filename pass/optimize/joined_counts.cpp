#include "pass/optimize/joined_counts.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "pass/ir/edges.h"
#include "pass/ir/markers.h"
#include "pass/optimize/possible_values.h"

namespace pathprof {

using namespace llvm;

namespace {

// These bound the size of the description, and of the code.
constexpr size_t kLongestRow = 16;
constexpr size_t kMostMembers = 8;
constexpr unsigned kMostCopies = 2;

// Increments that are due: those of row[variable + constant].
struct Due {
  Value* variable = nullptr;  // Null is 0.
  int64_t constant = 0;
  std::vector<Members> row = {{}};
  bool is_sure = false;  // That at least one was passed.
  unsigned copies = 0;   // How often they were made on a side branch, and put off on the other.

  bool isNone() const { return row.size() == 1 && row[0].empty(); }
  bool isSameAs(const Due& other) const {
    return variable == other.variable && constant == other.constant && row == other.row;
  }
  bool fitsWith(const Due& other) const {
    return row.size() * other.row.size() <= kLongestRow &&
           all_of(row, [](const Members& members) { return members.size() < kMostMembers; });
  }
};

// Whether another increment comes in time to be joined.
enum class Prospect : uint8_t { kNone, kPossible, kCertain };

bool separates(const Instruction& instruction) {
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
    findProspects(last_first);
    for (BasicBlock* block : reverse(last_first)) pass(*block, arriveAt(*block));
  }

 private:
  void findIncrements() {
    // A counter that is also subtracted from must stay whole, or it would fall below 0.
    SmallPtrSet<const Value*, 2> kept_whole;
    std::vector<CallInst*> markers;
    for (Instruction& instruction : instructions(function_)) {
      if (markerOf(instruction) != Marker::kCount) continue;
      markers.push_back(cast<CallInst>(&instruction));
      const auto* amount = dyn_cast<ConstantInt>(instruction.getOperand(1));
      if (amount != nullptr && amount->isNegative()) kept_whole.insert(instruction.getOperand(0));
    }
    erase_if(markers, [&](CallInst* marker) { return kept_whole.contains(marker->getOperand(0)); });
    for (CallInst* marker : markers) {
      if (std::optional<Due> due = dueAt(*marker)) increments_[marker] = std::move(*due);
    }
  }

  std::optional<Due> dueAt(CallInst& marker) {
    using namespace PatternMatch;
    Value* counter = marker.getArgOperand(0);
    Value* amount = marker.getArgOperand(1);
    const std::vector<uint64_t> choices = choicesOf(counter, kLongestRow);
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
      // The program may not use this condition, so it can be poison, which no address may be.
      IRBuilder<> builder(widened);
      widened->setOperand(0, builder.CreateFreeze(widened->getOperand(0)));
      widened->dropPoisonGeneratingFlags();
      return Due{.variable = amount, .row = {{}, {first}}, .is_sure = true};
    }
    Due due = {.row = {}, .is_sure = true};
    for (uint32_t each = first; each <= choices.back(); each++) due.row.push_back({each});
    if (choices.size() == 1) return due;
    const APInt* added = nullptr;
    if (!match(counter, m_Add(m_Value(due.variable), m_APInt(added)))) due.variable = counter;
    due.constant = (added != nullptr ? added->getSExtValue() : 0) - int64_t{first};
    return due;
  }

  // A loop's head has no prospect: one of its ways in is not known in time.
  void findProspects(ArrayRef<BasicBlock*> last_first) {
    SmallPtrSet<BasicBlock*, 32> seen;
    for (BasicBlock* block : last_first) {
      const auto first = find_if(*block, [&](const Instruction& each) {
        return increments_.contains(&each) || separates(each);
      });
      if (any_of(predecessors(block),
                 [&](BasicBlock* from) { return from == block || seen.contains(from); })) {
        prospects_[block] = Prospect::kNone;
      } else if (first == block->end()) {
        prospects_[block] = prospectAfter(*block);
      } else {
        prospects_[block] = separates(*first) ? Prospect::kNone : Prospect::kCertain;
      }
      seen.insert(block);
    }
  }

  // There is none if an edge between a branch and a join would need a block of its own.
  Prospect prospectAfter(BasicBlock& block) const {
    if (!isa<BranchInst, SwitchInst>(block.back())) return Prospect::kNone;
    Prospect least = Prospect::kCertain, most = Prospect::kNone;
    for (BasicBlock* next : successors(&block)) {
      const Prospect prospect = prospects_.lookup(next);
      if (prospect != Prospect::kCertain && block.getUniqueSuccessor() == nullptr &&
          next->getUniquePredecessor() == nullptr) {
        return Prospect::kNone;
      }
      least = std::min(least, prospect), most = std::max(most, prospect);
    }
    return least == most ? least : Prospect::kPossible;
  }

  void pass(BasicBlock& block, Due due) {
    BasicBlock::iterator earliest = block.getFirstInsertionPt();
    for (Instruction& instruction : make_early_inc_range(block)) {
      const auto found = increments_.find(&instruction);
      if (found != increments_.end()) {
        if (!due.fitsWith(found->second)) make(std::exchange(due, {}), &*earliest);
        due = followedBy(due, found->second, instruction);
        increments_.erase(found);
        earliest = instruction.eraseFromParent();
      } else if (separates(instruction)) {
        make(std::exchange(due, {}), &*earliest);
      }
    }
    if (due.isNone()) return;
    due.copies += count_if(nextBlocks(block), [&](BasicBlock* next) {
      return prospects_.lookup(next) == Prospect::kNone;
    });
    if (prospectAfter(block) == Prospect::kNone || due.copies > kMostCopies) {
      return make(due, &*earliest);
    }
    leaving_[&block] = std::move(due);
  }

  static Due followedBy(const Due& first, const Due& second, Instruction& place) {
    const int64_t width = std::ssize(second.row);
    Due both = {.variable = first.variable,
                .constant = first.constant * width + second.constant,
                .row = {},
                .is_sure = true,
                .copies = first.copies};
    if (second.variable != nullptr) {
      IRBuilder<> builder(&place);
      both.variable =
          first.variable == nullptr
              ? second.variable
              : builder.CreateAdd(builder.CreateMul(first.variable, builder.getInt64(width)),
                                  second.variable);
    }
    for (const Members& earlier : first.row) {
      for (const Members& later : second.row) append_range(both.row.emplace_back(earlier), later);
    }
    return both;
  }

  Due arriveAt(BasicBlock& block) {
    MapVector<BasicBlock*, Due> ways;
    for (BasicBlock* from : predecessors(&block)) ways[from] = leaving_.lookup(from);
    const auto all_ways = [&](auto test) { return all_of(make_second_range(ways), test); };
    if (ways.empty()) return {};
    if (all_ways([&](const Due& due) { return due.isSameAs(ways.front().second); })) {
      return ways.front().second;
    }
    // A way with nothing due must not come to pay for an increment.
    const Prospect prospect = prospects_.lookup(&block);
    if (prospect != Prospect::kCertain &&
        (!all_ways(std::mem_fn(&Due::is_sure)) || lengthOf(ways) > kLongestRow)) {
      for (const auto& [from, due] : ways) makeOn(*from, block, due);
      return {};
    }
    // The longest rows are the first to go.
    size_t length = lengthOf(ways);
    bool any_is_none = !all_ways([](const Due& due) { return !due.isNone(); });
    for (size_t size = kLongestRow; length > kLongestRow; size--) {
      for (auto& [from, due] : ways) {
        if (length <= kLongestRow || due.isNone() || due.row.size() != size) continue;
        makeOn(*from, block, std::exchange(due, {}));
        length -= std::exchange(any_is_none, true) ? size : size - 1;
      }
    }
    return merged(block, ways);
  }

  // The ways with nothing due share one place.
  static size_t lengthOf(const MapVector<BasicBlock*, Due>& ways) {
    size_t length = 0;
    bool any_is_none = false;
    for (const auto& [from, due] : ways) {
      any_is_none |= due.isNone();
      length += due.isNone() ? 0 : due.row.size();
    }
    return length + (any_is_none ? 1 : 0);
  }

  // Lays the rows of the ways end to end. The first with a variable needs no addition.
  static Due merged(BasicBlock& block, const MapVector<BasicBlock*, Due>& ways) {
    SmallVector<std::pair<BasicBlock*, Due>> ordered;
    for (BasicBlock* from : SmallSetVector<BasicBlock*, 4>(pred_begin(&block), pred_end(&block))) {
      const Due& due = ordered.emplace_back(from, ways.lookup(from)).second;
      if (due.variable != nullptr && ordered[0].second.variable == nullptr) {
        std::swap(ordered.front(), ordered.back());
      }
    }
    Due all = {.constant = ordered[0].second.constant, .row = {}, .is_sure = true};
    SmallDenseMap<BasicBlock*, Value*> incoming;
    for (const auto& [from, due] : ordered) {
      const auto start = std::ranges::search(all.row, due.row).begin() - all.row.begin();
      if (start == std::ssize(all.row)) append_range(all.row, due.row);
      IRBuilder<> builder(&from->back());
      incoming[from] = plus(builder, due.variable, start + due.constant - all.constant);
      all.is_sure &= due.is_sure;
      all.copies = std::max(all.copies, due.copies);
    }
    if (all.row.size() == 1) return {.row = all.row, .is_sure = all.is_sure, .copies = all.copies};
    PHINode* phi = PHINode::Create(incoming.begin()->second->getType(), 2, "due", block.begin());
    for (BasicBlock* from : predecessors(&block)) phi->addIncoming(incoming[from], from);
    all.variable = phi;
    return all;
  }

  void makeOn(BasicBlock& from, BasicBlock& to, const Due& due) {
    if (!due.isNone()) make(due, placeOnEdge(from, to));
  }

  void make(const Due& due, Instruction* before) {
    if (due.isNone()) return;
    IRBuilder<> builder(before);
    if (due.row.size() == 2 && due.row[0].empty() && due.constant == 0) {
      addMarker(builder, Marker::kCount, builder.getInt64(sums_.rowFor({due.row[1]})),
                due.variable);
    } else {
      addMarker(builder, Marker::kCount,
                plus(builder, due.variable, sums_.rowFor(due.row) + due.constant),
                builder.getInt64(1));
    }
  }

  CounterSums& sums_;
  Function& function_;
  DenseMap<const Instruction*, Due> increments_;
  DenseMap<const BasicBlock*, Prospect> prospects_;  // From the start of each block.
  DenseMap<const BasicBlock*, Due> leaving_;
};

}  // namespace

void joinCounts(CounterSums& sums, Function& function) {
  if (!function.hasOptNone() && !function.isPresplitCoroutine()) Joiner(sums, function).run();
}

}  // namespace pathprof
