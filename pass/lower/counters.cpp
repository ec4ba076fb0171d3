#include "pass/lower/counters.h"

#include <llvm/IR/InstIterator.h>

#include "pass/ir/markers.h"
#include "pass/ir/repetition.h"
#include "pass/pgo/sites.h"
#include "pass/target/machine.h"
#include "pass/target/waiting_calls.h"

namespace pathprof {

using namespace llvm;

namespace {

class Counters {
 public:
  Counters(Unit& unit, const UnitGlobals& globals, Function& function, Instruction* node)
      : unit_(unit), globals_(globals), function_(function), node_(node) {}

  void run() {
    std::vector<std::pair<CallInst*, Repetition>> markers;
    const DenseMap<const BasicBlock*, Repetition> repetitions = repetitionsOf(function_);
    std::vector<Instruction*> waits;
    bool has_calls = false;
    for (Instruction& instruction : instructions(function_)) {
      if (markerOf(instruction)) {
        markers.emplace_back(cast<CallInst>(&instruction),
                             repetitions.lookup(instruction.getParent()));
      }
      has_calls |= isRealCall(instruction);
      if (isWaitingCall(instruction) &&
          repetitions.lookup(instruction.getParent()) == Repetition::kInLoop) {
        waits.push_back(&instruction);
      }
    }
    if (markers.empty()) return;

    // Counters belong to a thread, and after a call a fiber or a coroutine may be on another. Then
    // they are found afresh at each marker.
    const bool may_change_thread =
        function_.isPresplitCoroutine() || (unit_.settings().fibers && has_calls);
    Displaced counters = {};
    if (node_ == nullptr) {
      MachineBuilder builder(afterAllocas(function_));
      counters = untag(builder, findCounters(builder, globals_.selfAddress(function_)));
    } else {
      MachineBuilder builder(&*node_->getParent()->getFirstInsertionPt());
      counters = untag(builder, builder.loadPointer(node_, offsetof(abi::Node, counters)));
    }
    for (const auto& [marker, repetition] : reverse(markers)) {
      MachineBuilder builder(marker);
      lower(
          builder, *marker,
          may_change_thread ? untag(builder, findCounters(builder, builder.getInt64(0))) : counters,
          repetition);
      marker->eraseFromParent();
    }
    // Without timers, PATHPROF_EVERY gets its turn where counters are found. A server's loop may
    // enter no function, once all that it calls is inlined.
    if (node_ != nullptr) return;
    for (Instruction* wait : waits) {
      MachineBuilder builder(wait);
      findCounters(builder, builder.getInt64(0));
    }
  }

 private:
  static Displaced untag(MachineBuilder& builder, Value* counters) {
    return builder.displace({counters, -int64_t{abi::kCountersTag}});
  }

  Value* findCounters(MachineBuilder& builder, Value* self) const {
    GlobalVariable* unit = globals_.unit();
    Value* place =
        builder.loadWord(unit, offsetof(abi::Unit, counters_offset), /*is_volatile=*/true);
    Value* offset = builder.loadWord(unit, offsetof(abi::Unit, tls_offset), /*is_volatile=*/true);
    Value* counters =
        builder.loadPointer(builder.CreatePtrAdd(builder.loadThreadWord(offset), place), 0);
    Value* tag = builder.CreateAnd(builder.CreatePtrToInt(counters, builder.getInt64Ty()),
                                   abi::kCountersTag);
    builder.beginRarely(builder.CreateIsNull(tag));
    Value* name_hash = builder.getInt64(isa<ConstantInt>(self) ? 0 : globals_.nameHash(function_));
    Value* found = builder.callStub(PATHPROF_STUB("find_counters"), {unit, name_hash, self});
    builder.endRarely();
    return builder.merge(counters, found);
  }

  void lower(MachineBuilder& builder, CallInst& marker, Displaced counters,
             Repetition repetition) const {
    Value* first = marker.getArgOperand(0);
    Value* second = marker.getArgOperand(1);
    switch (*markerOf(marker)) {
      case Marker::kCount:
        return add(builder, counters, first, second, repetition);
      case Marker::kSize:
        return add(builder, counters,
                   builder.CreateAdd(classOfSize(builder, globals_, second), first),
                   builder.getInt64(1), repetition);
      case Marker::kPath:
        return addKeyed(builder, counters, marker, second, 0);
      default: {
        // A target is normally named when it is entered. If the call has become direct, it may be
        // inlined and never entered, so the name's hash is passed here.
        const auto* target = dyn_cast<Function>(second->stripPointerCastsAndAliases());
        return addKeyed(builder, counters, marker,
                        builder.CreatePtrToInt(second, builder.getInt64Ty()),
                        target != nullptr ? globals_.nameHash(*target) : 0);
      }
    }
  }

  static void add(MachineBuilder& builder, Displaced counters, Value* index, Value* amount,
                  Repetition repetition) {
    if (const auto* constant = dyn_cast<ConstantInt>(amount); constant && constant->isZero())
      return;
    int64_t offset = counters.offset;
    // The constant part of the index belongs in the instruction's displacement.
    if (auto* sum = dyn_cast<AddOperator>(index); sum && isa<ConstantInt>(sum->getOperand(1))) {
      const int64_t constant = cast<ConstantInt>(sum->getOperand(1))->getSExtValue();
      if (isInt<24>(constant)) offset += constant * 8, index = sum->getOperand(0);
    }
    builder.add(builder.at(builder.CreateGEP(builder.getInt64Ty(), counters.base, index), offset),
                amount, repetition);
  }

  static void addKeyed(MachineBuilder& builder, Displaced counters, CallInst& marker, Value* key,
                       uint64_t name_hash) {
    const abi::KeyedTable table = tableOf(marker);
    Value* hash = builder.CreateMul(key, builder.getInt64(abi::spreadOf(table)));
    Value* place = builder.CreateLShr(hash, 64 - table.bits);
    Value* entry = builder.CreatePtrAdd(
        counters.base, builder.CreateMul(place, builder.getInt64(sizeof(abi::KeyedEntry))));
    const int64_t offset = abi::offsetOf(table) + counters.offset;
    const auto call_stub = [&] {
      builder.callStub(
          PATHPROF_STUB("count_keyed"),
          {builder.at(entry, offset), key, marker.getArgOperand(0), builder.getInt64(name_hash)});
    };
    // In unoptimised code, each value that lives across a new branch would enlarge the stack frame.
    if (marker.getFunction()->hasOptNone()) return call_stub();

    Value* held = builder.loadWord(entry, offset + offsetof(abi::KeyedEntry, key), true);
    builder.beginRarely(builder.CreateICmpNE(held, key));
    call_stub();
    builder.otherwise();
    builder.add(builder.at(entry, offset + offsetof(abi::KeyedEntry, count)), builder.getInt64(1),
                Repetition::kInLoop);
    builder.endRarely();
  }

  Unit& unit_;
  const UnitGlobals& globals_;
  Function& function_;
  Instruction* node_;
};

}  // namespace

Value* classOfSize(MachineBuilder& builder, const UnitGlobals& globals, Value* size) {
  if (auto* constant = dyn_cast<ConstantInt>(size)) {
    return builder.getInt64(sizeClass(constant->getZExtValue()));
  }
  Value* capped =
      builder.CreateBinaryIntrinsic(Intrinsic::umin, size, builder.getInt64(kLargestSize));
  Value* place = builder.CreatePtrAdd(globals.sizeClasses(), capped);
  return builder.CreateZExt(builder.load(builder.getInt8Ty(), place, 0), builder.getInt64Ty());
}

void emitCounters(Unit& unit, const UnitGlobals& globals, Function& function, Instruction* node) {
  Counters(unit, globals, function, node).run();
}

}  // namespace pathprof
