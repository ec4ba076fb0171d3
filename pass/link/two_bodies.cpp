#include "pass/link/two_bodies.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/MD5.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "pass/ir/inlining.h"
#include "pass/ir/known_callees.h"
#include "pass/ir/markers.h"
#include "pass/link/callee_signs.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr StringLiteral kGate = "llvm.pathprof_gate";
constexpr StringLiteral kNoteKind = "pathprof.note";

// The twin may be null. Each table is followed by its marked form, and last come callees' signs.
enum GateOperand : uint8_t { kTest, kTwin, kTableCount, kTables };

// Lowering forbade the function's inlining. The value is "always" if it had to be inlined before.
constexpr StringLiteral kWasInlinable = "pathprof-was-inlinable";

// LLVM's -import-instr-limit.
constexpr unsigned kLargestImport = 100;

// Adds the variables that hold the constant. Returns false if code other than `function` has it.
bool findTables(Constant& constant, const Function& function, SetVector<GlobalVariable*>& tables) {
  return all_of(constant.users(), [&](User* user) {
    if (auto* table = dyn_cast<GlobalVariable>(user)) return tables.insert(table), true;
    if (auto* larger = dyn_cast<Constant>(user)) return findTables(*larger, function, tables);
    return cast<Instruction>(user)->getFunction() == &function;
  });
}

bool findTables(const Function& function, SetVector<GlobalVariable*>& tables) {
  return all_of(function, [&](const BasicBlock& block) {
    BlockAddress* label = BlockAddress::lookup(&block);
    return label == nullptr || findTables(*label, function, tables);
  });
}

bool canJumpToTwin(const Function& function) {
  const auto is_in_memory = [](const Argument& each) {
    return each.hasPassPointeeByValueCopyAttr();
  };
  const auto has = [&](StringRef attribute) { return function.hasFnAttribute(attribute); };
  return is_contained({CallingConv::C, CallingConv::Fast}, function.getCallingConv()) &&
         !function.isVarArg() && !function.hasSection() && none_of(function.args(), is_in_memory) &&
         none_of(function, std::mem_fn(&BasicBlock::hasAddressTaken)) &&
         !has("instrument-function-entry-inlined") && !has("patchable-function-entry") &&
         !has("function-instrument") && !has("xray-instruction-threshold") && !has("fentry-call");
}

bool mayBeImported(const Function& function) {
  return !function.isInterposable() && !function.hasFnAttribute(Attribute::NoInline) &&
         function.getInstructionCount() <= kLargestImport && function.getName() != "main";
}

// Unlike deleteBody, it keeps the function's linkage, personality and metadata.
void clearBody(Function& function) {
  for (BasicBlock& block : function) block.dropAllReferences();
  function.erase(function.begin(), function.end());
}

// Replaces the function's body by a jump.
void jumpTo(Function& function, Function& target) {
  clearBody(function);
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  builder.SetCurrentDebugLocation(ownLocation(function));
  CallInst* jump =
      builder.CreateCall(&target, SmallVector<Value*>(make_pointer_range(function.args())));
  jump->setAttributes(target.getAttributes().removeFnAttributes(function.getContext()));
  jump->setCallingConv(target.getCallingConv());
  jump->setTailCallKind(CallInst::TCK_MustTail);
  builder.CreateRet(jump->getType()->isVoidTy() ? nullptr : jump);
}

Function* addTwin(Function& function) {
  ValueToValueMapTy copies;
  Function* twin = CloneFunction(&function, copies);
  twin->setName(function.getName() + ".lowered");
  twin->setLinkage(GlobalValue::InternalLinkage);
  twin->eraseMetadata(LLVMContext::MD_type);
  twin->removeFnAttr(Attribute::AlwaysInline);
  twin->addFnAttr(Attribute::NoInline);
  return twin;
}

// Lowered code goes straight to a twin that is sure to be the one. It inlines no other jump, since
// a debugger would then show the function twice.
void settleCalls(Function& function, const DenseMap<const Function*, Function*>& twins) {
  for (Instruction& instruction : instructions(function)) {
    if (!isRealCall(instruction)) continue;
    auto& call = cast<CallBase>(instruction);
    const Function* callee = call.getCalledFunction();
    Function* twin = twins.lookup(callee);
    if (twin != nullptr && callee->hasExactDefinition() && callee->isDSOLocal())
      call.setCalledOperand(twin);
    call.removeFnAttr(Attribute::AlwaysInline);
    call.setIsNoInline();
  }
}

// Another unit may have come from ThinLTO's cache, and call the twin.
void retire(Function& twin, Function& function) {
  if (twin.hasLocalLinkage()) {
    twin.replaceAllUsesWith(&function);
    twin.eraseFromParent();
  } else if (!twin.isDeclaration()) {
    jumpTo(twin, function);
  }
}

void useMarkedTables(CallInst& gate) {
  for (unsigned i = 0; i < constantArgument(gate, kTableCount); i++) {
    auto* table = cast<GlobalVariable>(gate.getArgOperand(kTables + 2 * i));
    auto* marked = cast<GlobalVariable>(gate.getArgOperand(kTables + 2 * i + 1));
    if (table->hasInitializer()) table->setInitializer(marked->getInitializer());
  }
}

}  // namespace

// A sanitizer adds its calls after the compilation's last step, and the link would time those. The
// reader of a sampled profile inlines before the link's first.
bool canHaveTwoBodies(const Module& module) {
  SetVector<GlobalVariable*> all_tables;
  return all_of(module, [&](const Function& function) {
    const auto has = [&](auto... attributes) {
      return (function.hasFnAttribute(attributes) || ...);
    };
    SetVector<GlobalVariable*> tables;
    return !has(Attribute::SanitizeAddress, Attribute::SanitizeHWAddress, Attribute::SanitizeMemory,
                Attribute::SanitizeThread, "use-sample-profile") &&
           findTables(function, tables) &&
           all_of(tables, [&](GlobalVariable* table) { return all_tables.insert(table); });
  });
}

MarkedBodies::MarkedBodies(Unit& unit, bool is_thin) : unit_(unit), is_thin_(is_thin) {
  for (Function* function : SmallVector<Function*>(make_pointer_range(unit.module()))) {
    if (!function->isDeclaration() && !function->hasFnAttribute(Attribute::Naked))
      addBody(*function);
  }
  saved_ = unit.save();
}

// LLVM's own cloning would give the copy debug information of its own.
void MarkedBodies::addBody(Function& function) {
  Module& module = unit_.module();
  Function* copy =
      Function::Create(function.getFunctionType(), GlobalValue::ExternalLinkage, "", module);
  copy->addFnAttr(Attribute::NoInline);
  copy->addFnAttr(Attribute::OptimizeNone);
  ValueToValueMapTy copies;
  for (auto [original, argument] : zip(function.args(), copy->args()))
    copies[&original] = &argument;
  SmallVector<BasicBlock*> blocks;
  for (BasicBlock& block : function) {
    copies[&block] = blocks.emplace_back(CloneBasicBlock(&block, copies, "", copy));
    if (BlockAddress* label = BlockAddress::lookup(&block))
      copies[label] = BlockAddress::get(blocks.back());
  }
  remapInstructionsInBlocks(blocks, copies);

  Body& body =
      bodies_.emplace_back(Body{&function,
                                copy,
                                function.getAttributes(),
                                scopesOf(unit_, function),
                                is_thin_ && mayBeImported(function) && canJumpToTwin(function),
                                {}});
  SetVector<GlobalVariable*> tables;
  findTables(function, tables);
  for (GlobalVariable* table : tables) {
    // Like the copy, it is external for now, so that the optimiser leaves it alone.
    body.tables.emplace_back(
        table, new GlobalVariable(module, table->getValueType(), true, GlobalValue::ExternalLinkage,
                                  MapValue(table->getInitializer(), copies), "__pathprof_labels"));
  }
}

std::vector<Function*> MarkedBodies::copies() const {
  std::vector<Function*> copies;
  copies.reserve(bodies_.size());
  for (const Body& body : bodies_) copies.push_back(body.copy);
  return copies;
}

void MarkedBodies::join(Function& constructor) {
  Module& module = unit_.module();
  saved_.description.set_fingerprint(unit_.description().fingerprint());
  MDNode* record = writeRecord(module, saved_);
  constructor.setMetadata(kNoteKind, record);
  // Without this flag, the reader of bitcode would drop stand-in locations.
  if (module.getModuleFlag("Debug Info Version") == nullptr) {
    module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  }

  const Twins twins = is_thin_ ? addTwins() : Twins();
  for (const Body& body : bodies_) {
    if (auto* function = cast_or_null<Function>(body.function)) {
      joinBody(body, twins.lookup(function), *record);
      stateWhatIsKnown(*function);
      body.copy->replaceAllUsesWith(function);  // In the addresses of its labels.
    }
    body.copy->eraseFromParent();
    for (const auto& [table, marked] : body.tables) marked->setLinkage(GlobalValue::PrivateLinkage);
  }
  if (is_thin_) addSigns(module);
}

MarkedBodies::Twins MarkedBodies::addTwins() const {
  Twins twins;
  SmallPtrSet<const Value*, 32> originals, copies;
  for (const Body& body : bodies_) {
    originals.insert(body.function), copies.insert(body.copy);
    auto* function = cast_or_null<Function>(body.function);
    if (function != nullptr && body.gets_twin) twins[function] = addTwin(*function);
  }
  for (Function& function : unit_.module()) {
    if (copies.contains(&function)) continue;
    settleCalls(function, twins);
    // A twin, and what it calls, must outlive a function that is inlined and then discarded.
    if (!originals.contains(&function) && function.hasLocalLinkage()) function.setComdat(nullptr);
  }
  return twins;
}

void MarkedBodies::joinBody(const Body& body, Function* twin, MDNode& record) const {
  auto& function = cast<Function>(*body.function);
  if (twin != nullptr) {
    jumpTo(function, *twin);
    function.setAttributes(body.attributes);
    function.removeFnAttr(Attribute::Memory);
    function.removeFnAttr(Attribute::Speculatable);
  } else if (function.hasFnAttribute(Attribute::NoInline) &&
             !body.attributes.hasFnAttr(Attribute::NoInline)) {
    function.addFnAttr(kWasInlinable,
                       body.attributes.hasFnAttr(Attribute::AlwaysInline) ? "always" : "");
  }

  SmallVector<Value*> held;
  for (const auto& [table, marked] : body.tables) {
    if (table != nullptr) held.append({table, marked});
  }
  const unsigned tables = held.size() / 2;
  if (is_thin_) append_range(held, signsOfCallees(*body.copy));

  BasicBlock& entry = function.getEntryBlock();
  BasicBlock* lowered = entry.splitBasicBlock(afterAllocas(function));
  BasicBlock* marked = &body.copy->getEntryBlock();
  function.splice(function.end(), body.copy);
  for (auto [argument, own] : zip(body.copy->args(), function.args()))
    argument.replaceAllUsesWith(&own);

  entry.back().eraseFromParent();
  IRBuilder<> builder(&entry);
  builder.SetCurrentDebugLocation(ownLocation(function));
  Value* test = builder.CreateIntrinsic(Intrinsic::is_constant, {builder.getInt32Ty()},
                                        {builder.getInt32(0)});
  builder.CreateCondBr(test, lowered, marked);

  builder.SetInsertPoint(marked, marked->begin());
  builder.SetCurrentDebugLocation(ownLocation(function));
  Value* twin_or_null = twin != nullptr ? twin : Constant::getNullValue(builder.getPtrTy());
  held.insert(held.begin(), {test, twin_or_null, builder.getInt32(tables)});
  CallInst* gate = builder.CreateCall(
      unit_.module().getOrInsertFunction(kGate, FunctionType::get(builder.getVoidTy(), true)),
      held);
  gate->setDoesNotThrow();
  gate->setMetadata(kNoteKind, writeNote(record, body.scopes));
}

void MarkedBodies::stateWhatIsKnown(Function& function) const {
  const Frames frames = unit_.isInstrumented(function) ? framesOf(unit_.settings()) : Frames::kNone;
  if (frames != Frames::kNone || function.hasLocalLinkage()) stateFrames(function, frames);
  if (const std::optional<uint32_t> index = unit_.indexOf(function)) {
    const std::string& name = unit_.function(*index).pgo().name();
    if (!name.empty()) stateNameHash(function, MD5Hash(name));
  }
}

std::vector<Gate> Gate::allIn(Module& module) {
  std::vector<Gate> gates;
  const Function* callee = module.getFunction(kGate);
  if (callee == nullptr) return gates;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (call == nullptr || call->getCalledOperand() != callee) continue;
      if (isa<Instruction>(call->getArgOperand(kTest))) gates.push_back(Gate(*call));
      break;
    }
  }
  return gates;
}

const MDNode& Gate::note() const { return *call_->getMetadata(kNoteKind); }

void Gate::open() const {
  Function& function = this->function();
  BasicBlock* marked = call_->getParent();
  auto* test = cast<Instruction>(call_->getArgOperand(kTest));
  auto* twin = dyn_cast<Function>(call_->getArgOperand(kTwin));
  useMarkedTables(*call_);
  call_->eraseFromParent();

  BasicBlock* chooser = test->getParent();
  test->replaceAllUsesWith(ConstantInt::getFalse(function.getContext()));
  test->eraseFromParent();
  ConstantFoldTerminator(chooser);
  EliminateUnreachableBlocks(function);
  MergeBlockIntoPredecessor(marked);
  for (Instruction& each : make_early_inc_range(function.getEntryBlock())) {
    if (isa<AllocaInst>(each) && each.use_empty()) each.eraseFromParent();
  }

  if (const Attribute before = function.getFnAttribute(kWasInlinable); before.isValid()) {
    function.removeFnAttr(Attribute::NoInline);
    if (!before.getValueAsString().empty()) function.addFnAttr(Attribute::AlwaysInline);
  }
  if (twin != nullptr) retire(*twin, function);
}

const MDNode* recordOfConstructor(const Function& function) {
  return function.isDeclaration() ? nullptr : function.getMetadata(kNoteKind);
}

void emptyConstructor(Function& constructor) {
  clearBody(constructor);
  IRBuilder<>(BasicBlock::Create(constructor.getContext(), "", &constructor)).CreateRetVoid();
  constructor.setMetadata(kNoteKind, nullptr);
}

}  // namespace pathprof
