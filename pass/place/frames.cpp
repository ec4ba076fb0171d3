#include "pass/place/frames.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PseudoProbe.h>

#include "pass/ir/edges.h"
#include "pass/ir/inlining.h"
#include "pass/ir/llvm_versions.h"
#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

// A probe's GUID is this plus the function's index, which tells ours from those of sample PGO.
constexpr uint64_t kProbeTag = 0x7061746800000000;
enum ProbeIndex : uint64_t { kEntryProbe = 1, kReturnProbe = 2 };

// Leaves out a return that follows a musttail call, since nothing may come between the two.
std::vector<Instruction*> returnsOf(Function& function) {
  std::vector<Instruction*> returns;
  for (BasicBlock& block : function) {
    if (isa<ReturnInst>(block.back()) && block.getTerminatingMustTailCall() == nullptr) {
      returns.push_back(&block.back());
    }
  }
  return returns;
}

void markOwn(Marker marker, uint32_t function, Instruction* before) {
  IRBuilder<> builder(before);
  builder.SetCurrentDebugLocation(ownLocation(*before->getFunction()));
  addMarker(builder, marker, function, proto::Slot::ENTRY);
}

// One pre-inlined copy of a substantial function.
struct PreinlinedCopy {
  uint32_t function = 0;
  DebugLoc location;  // Directly within it.
  SetVector<BasicBlock*> blocks;
  std::vector<Instruction*> entries;
};

class FrameRepair {
 public:
  FrameRepair(Unit& unit, Function& function) : unit_(unit), function_(function) {}

  void run() {
    findCopies();
    replaceProbes();
    for (auto& [copy, found] : copies_) {
      if (found.entries.empty()) restoreEntries(copy, found);
    }
    for (auto& [copy, found] : copies_) {
      if (!unit_.mayKeepFrame(found.function)) continue;
      restoreLeaves(copy, found);
      if (const auto host = unit_.indexOf(function_)) unit_.addHost(found.function, *host);
    }
  }

 private:
  void findCopies() {
    for (Instruction& instruction : instructions(function_)) {
      if (isa<PHINode, AllocaInst>(instruction) || isPgoSite(instruction)) continue;
      for (const DILocation* at = locationOf(instruction); at != nullptr && at->getInlinedAt();
           at = at->getInlinedAt()) {
        DISubprogram* subprogram = at->getScope()->getSubprogram();
        const uint32_t index = unit_.indexOf(*subprogram);
        if (!unit_.isSubstantial(index)) continue;
        PreinlinedCopy& copy = copies_[at->getInlinedAt()];
        if (copy.blocks.empty()) {
          copy.function = index;
          copy.location = DILocation::get(at->getContext(), 0, 0, subprogram, at->getInlinedAt());
        }
        copy.blocks.insert(instruction.getParent());
      }
    }
  }

  CallInst* mark(Marker marker, uint32_t function, const DebugLoc& location, Instruction* before) {
    if (unit_.function(function).entries() == proto::Function::ENTRIES_UNKNOWN) {
      unit_.countCalls(function, proto::Function::ENTRIES_COUNTED);
    }
    IRBuilder<> builder(before);
    builder.SetCurrentDebugLocation(location);
    return addMarker(builder, marker, function, proto::Slot::PREINLINED_ENTRY);
  }

  void replaceProbes() {
    const std::optional<uint32_t> own = unit_.indexOf(function_);
    for (Instruction& instruction : make_early_inc_range(instructions(function_))) {
      auto* probe = dyn_cast<PseudoProbeInst>(&instruction);
      if (probe == nullptr || (probe->getFuncGuid()->getZExtValue() ^ kProbeTag) >> 32 != 0)
        continue;
      const uint32_t index = probe->getFuncGuid()->getZExtValue() ^ kProbeTag;
      const bool is_entry = probe->getIndex()->getZExtValue() == kEntryProbe;
      const auto found = copies_.find(copyOf(*probe));
      if (found != copies_.end() && sameSymbol(found->second.function, index)) {
        PreinlinedCopy& copy = found->second;
        if (is_entry) {
          copy.entries.push_back(mark(Marker::kEnter, copy.function, copy.location, probe));
        } else if (unit_.mayKeepFrame(copy.function)) {
          mark(Marker::kLeave, copy.function, copy.location, probe);
        }
      } else if (is_entry && !(own && sameSymbol(*own, index))) {
        // The caller or the callee has no locations, so the copy's code cannot be told. It gets a
        // count but no frame.
        mark(Marker::kEnter, index, probe->getDebugLoc(), probe);
      }
      probe->eraseFromParent();
    }
  }

  bool sameSymbol(uint32_t a, uint32_t b) {
    return unit_.function(a).symbol() == unit_.function(b).symbol();
  }

  // An entry probe is lost when it was alone in a block before a join, which as a rule is the head
  // of the function's first loop. Then the edges into that loop are the entries. In any other shape
  // the copy's code may begin after its first tests, and a marker there would miss the calls that
  // failed them, so the count is marked as partial.
  void restoreEntries(InlinedCopy inlined, PreinlinedCopy& copy) {
    const DominatorTree dominators(function_);
    BasicBlock* head = nullptr;
    for (BasicBlock* block : copy.blocks) {
      if (!dominators.isReachableFromEntry(block)) continue;
      head = head == nullptr ? block : dominators.findNearestCommonDominator(head, block);
    }
    SetVector<BasicBlock*> outside;
    bool is_loop = false;
    for (BasicBlock* from : head != nullptr ? SmallVector<BasicBlock*>(predecessors(head))
                                            : SmallVector<BasicBlock*>()) {
      if (dominators.dominates(head, from) && isBackEdgeOf(inlined, *from)) {
        is_loop = true;
      } else {
        outside.insert(from);
      }
    }
    const bool exact = is_loop && copy.blocks.contains(head) &&
                       all_of(outside, [&](BasicBlock* from) { return carriesCode(*from, *head); });
    if (!exact) return unit_.function(copy.function).set_partial(true);
    for (BasicBlock* from : outside) {
      Instruction* place = placeOnEdge(*from, *head);
      copy.entries.push_back(mark(Marker::kEnter, copy.function, copy.location, place));
    }
  }

  // Blocks that were made to split an edge have the location of the branch before them, or none.
  static bool isBackEdgeOf(InlinedCopy inlined, const BasicBlock& from) {
    const bool bare = locationOf(from.back()) == nullptr && from.getUniquePredecessor() != nullptr;
    return isWithin(bare ? from.getUniquePredecessor()->back() : from.back(), inlined);
  }

  // A block's own locations may have been merged away. But if it leads to a branch or a return of
  // the copy, and not by way of an entry, then it begins inside the copy.
  static SmallPtrSet<BasicBlock*, 16> blocksSurelyInside(InlinedCopy inlined,
                                                         const PreinlinedCopy& copy) {
    const auto first_marker = [&](const BasicBlock& block) -> std::optional<Marker> {
      const auto found = find_if(block, [&](const Instruction& each) {
        const std::optional<Marker> marker = markerOf(each);
        return (marker == Marker::kEnter || marker == Marker::kLeave) && copyOf(each) == inlined;
      });
      return found != block.end() ? markerOf(*found) : std::nullopt;
    };
    std::vector<BasicBlock*> pending;
    for (BasicBlock* block : copy.blocks) {
      const bool branches = succ_size(block) > 1 && isWithin(block->back(), inlined);
      if (branches || first_marker(*block) == Marker::kLeave) pending.push_back(block);
    }
    SmallPtrSet<BasicBlock*, 16> inside;
    while (!pending.empty()) {
      BasicBlock* block = pending.back();
      pending.pop_back();
      if (first_marker(*block) == Marker::kEnter || !inside.insert(block).second) continue;
      append_range(pending, predecessors(block));
    }
    return inside;
  }

  // Follows the code from the entries, and marks each way out that has no marker.
  void restoreLeaves(InlinedCopy inlined, const PreinlinedCopy& copy) {
    std::vector<Instruction*> pending = copy.entries;
    if (pending.empty()) return;
    const SmallPtrSet<BasicBlock*, 16> inside = blocksSurelyInside(inlined, copy);
    SmallPtrSet<BasicBlock*, 16> seen;
    while (!pending.empty()) {
      Instruction* first = pending.back();
      pending.pop_back();
      BasicBlock& block = *first->getParent();
      if (any_of(make_range(first->getIterator(), block.end()), [&](const Instruction& each) {
            return markerOf(each) == Marker::kLeave && copyOf(each) == inlined;
          })) {
        continue;
      }
      for (BasicBlock* to : SetVector<BasicBlock*>(succ_begin(&block), succ_end(&block))) {
        if (to->isEHPad() && !copy.blocks.contains(to)) continue;
        if (inside.contains(to) || staysInside(copy, inlined, *to)) {
          if (seen.insert(to).second) pending.push_back(&to->front());
        } else if (carriesCode(block, *to) && !isa<UnreachableInst>(to->back())) {
          mark(Marker::kLeave, copy.function, copy.location, placeOnEdge(block, *to));
        }
      }
    }
  }

  static bool staysInside(const PreinlinedCopy& copy, InlinedCopy inlined, BasicBlock& block) {
    const bool has_leave = any_of(block, [&](const Instruction& each) {
      return markerOf(each) == Marker::kLeave && copyOf(each) == inlined;
    });
    if (has_leave || isWithin(block.back(), inlined)) return true;
    // A jump's location says little, so it is judged by where it leads.
    BasicBlock* next = block.getUniqueSuccessor();
    return next != nullptr && copy.blocks.contains(next) && isWithin(next->back(), inlined) &&
           (copy.blocks.contains(&block) || locationOf(block.back()) == nullptr);
  }

  Unit& unit_;
  Function& function_;
  MapVector<InlinedCopy, PreinlinedCopy> copies_;
};

}  // namespace

void addProbes(Unit& unit) {
  for (Function& function : unit.module()) {
    const std::optional<uint32_t> index = unit.indexOf(function);
    if (!index || !unit.isSubstantial(*index) || function.isPresplitCoroutine()) continue;
    const auto add = [&](Instruction* before, ProbeIndex which) {
      IRBuilder<> builder(before);
      builder.SetCurrentDebugLocation(ownLocation(function));
      builder.CreateIntrinsic(
          Intrinsic::pseudoprobe, {},
          {builder.getInt64(kProbeTag + *index), builder.getInt64(which), builder.getInt32(0),
           builder.getInt64(PseudoProbeFullDistributionFactor)});
    };
    add(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), kEntryProbe);
    for (Instruction* exit : returnsOf(function)) add(exit, kReturnProbe);
  }
}

void turnProbesIntoMarkers(Unit& unit, Function& function) { FrameRepair(unit, function).run(); }

void markEntry(Unit& unit, Function& function) {
  const uint32_t index = *unit.indexOf(function);
  unit.countCalls(index, proto::Function::ENTRIES_COUNTED);
  if (function.isPresplitCoroutine()) {
    // It will be split into several functions, of which none has the whole of a call.
    IRBuilder<> builder(afterAllocas(function));
    addMarker(builder, Marker::kCount, unit.function(index).calls_counter(), 1);
    unit.addCoroutine(index);
    return;
  }
  markOwn(Marker::kEnter, index, afterAllocas(function));
  if (!unit.mayKeepFrame(index)) return;
  for (Instruction* exit : returnsOf(function)) markOwn(Marker::kLeave, index, exit);
}

}  // namespace pathprof
