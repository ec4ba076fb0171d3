#include "pass/lower/unit_globals.h"

#include <dlfcn.h>
#include <zstd.h>

#include <array>
#include <bit>
#include <cstring>

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MD5.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "pass/embedded/assembly.h"
#include "pass/ir/known_callees.h"
#include "pass/pgo/sites.h"
#include "pass/target/processor.h"

namespace pathprof {

using namespace llvm;

namespace {

// Before the program's own constructors, and after the sanitizers'.
constexpr int kConstructorPriority = 2;
constexpr int kCompressionLevel = 3;

std::string compress(const std::string& bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(
      ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), kCompressionLevel));
  return packed;
}

const EmbeddedAssembly& assemblyOf(const Module& module) {
  return *assemblyFor(Processor::of(module).name());
}

std::string sharedRuntimePath(const EmbeddedAssembly& assembly) {
  Dl_info plugin = {};
  dladdr(assembly.stub, &plugin);
  SmallString<256> path;
  if (sys::fs::real_path(plugin.dli_fname, path)) path = plugin.dli_fname;
  sys::path::remove_filename(path);
  if (!isNative(assembly)) sys::path::append(path, assembly.processor + Twine("-linux-gnu"));
  sys::path::append(path, "libpathprof-rt.so");
  return path.str().str();
}

void exemptFromSanitizers(GlobalVariable& variable) {
  GlobalValue::SanitizerMetadata metadata;
  metadata.NoAddress = metadata.NoHWAddress = true;
  variable.setSanitizerMetadata(metadata);
}

// The bytes that the largest node could need before its abi::Node, and from there on. This allows
// each slot the largest site and a signpost.
std::pair<uint64_t, uint64_t> largestNode(const proto::Description& description) {
  int slots = 0;
  int64_t frames = 0;
  for (const proto::Body& body : description.bodies()) {
    slots = std::max(slots, body.slots_size());
    frames = std::max(frames, 1 + count_if(body.slots(), [](const proto::Slot& slot) {
                                return slot.kind() == proto::Slot::INLINED;
                              }));
  }
  return {frames * sizeof(abi::Frame),
          sizeof(abi::Node) + slots * (sizeof(abi::LockSite) + sizeof(uintptr_t))};
}

}  // namespace

bool definesMain(const Module& module) {
  const Function* main = module.getFunction("main");
  return main != nullptr && !main->isDeclaration() && !main->hasLocalLinkage();
}

UnitGlobals::UnitGlobals(Unit& unit, StringRef directory) : unit_(unit), module_(unit.module()) {
  for (const Function& function : module_) {
    if (!function.hasLocalLinkage() || function.hasAddressTaken()) {
      reachable_by_pointer_.insert(&function);
    }
  }
  for (const GlobalAlias& alias : module_.aliases()) {
    aliases_[alias.getAliaseeObject()].push_back(&alias);
  }
  const proto::Description& description = unit.description();
  const std::string encoded = description.SerializeAsString();
  const std::string packed = compress(encoded);
  id_ = xxh3_64bits(encoded);

  IRBuilder<> builder(module_.getContext());
  Type* word = builder.getInt64Ty();
  Type* pointer = builder.getPtrTy();
  Type* half = builder.getInt32Ty();
  auto* type = StructType::get(word, word, word, pointer, pointer, word, word, word, half, half,
                               pointer, pointer, pointer, pointer, word);
  variable_ = new GlobalVariable(module_, type, false, GlobalValue::InternalLinkage, nullptr,
                                 "__pathprof_unit");
  const auto inside = [&](GlobalVariable* base, uint64_t offset) {
    return cast<Constant>(builder.CreateConstGEP1_64(builder.getInt8Ty(), base, offset));
  };
  const uint64_t before = unit.keyedEntries() * sizeof(abi::KeyedEntry) + sizeof(abi::CountersHead);
  const uint64_t counters = description.counters();
  const auto [frames, node] = largestNode(description);
  variable_->setInitializer(ConstantStruct::get(
      type, builder.getInt64(0), builder.getInt64(0), builder.getInt64(id_),
      addText(description.source(), "source"), addText(packed, "description"),
      builder.getInt64(packed.size()), builder.getInt64(counters),
      builder.getInt64(unit.keyedEntries()), builder.getInt32(definesMain(module_)),
      builder.getInt32(unit.settings().isLight()),
      inside(addZeros(before + counters * sizeof(uint64_t), "spare_counters"), before),
      inside(addZeros(frames + node, "spare_node"), frames),
      addText(sharedRuntimePath(assemblyOf(module_)), "shared_runtime"),
      unit.settings().hasTimers() ? addText(directory, "directory")
                                  : Constant::getNullValue(pointer),
      builder.getInt64(directory.size())));
  // Link-time optimisation cannot see the runtime write to it, and would take its fields for
  // constants.
  variable_->setExternallyInitialized(true);
  exemptFromSanitizers(*variable_);
}

GlobalVariable* UnitGlobals::addConstant(Constant* value, const Twine& name) const {
  auto* variable = new GlobalVariable(module_, value->getType(), true, GlobalValue::PrivateLinkage,
                                      value, "__pathprof_" + name);
  exemptFromSanitizers(*variable);
  variable->setAlignment(Align(alignof(uint64_t)));
  return variable;
}

GlobalVariable* UnitGlobals::addText(StringRef text, const Twine& name) const {
  return addConstant(ConstantDataArray::getString(module_.getContext(), text), name);
}

GlobalVariable* UnitGlobals::addZeros(uint64_t size, const Twine& name) const {
  auto* type = ArrayType::get(Type::getInt8Ty(module_.getContext()), size);
  GlobalVariable* variable = addConstant(ConstantAggregateZero::get(type), name);
  variable->setConstant(false);
  return variable;
}

uint64_t UnitGlobals::bodyId(uint32_t body) const { return id_ + (body + 1) * abi::kKeySpread; }

std::vector<uint32_t> UnitGlobals::wordsOfBody(const Function& function,
                                               const FramePlan& plan) const {
  std::vector<uint32_t> words(sizeof(abi::Body) / sizeof(uint32_t));
  for (const abi::SlotShape& shape : plan.shapes) {
    append_range(words,
                 std::bit_cast<std::array<uint32_t, sizeof shape / sizeof(uint32_t)>>(shape));
  }
  SmallVector<const GlobalValue*> names = {&function};
  append_range(names, aliases_.lookup(&function));
  if (names.size() > UINT16_MAX) names.resize(UINT16_MAX);
  for (const GlobalValue* name : names) {
    words.push_back(symbolHash(GlobalValue::dropLLVMManglingEscape(name->getName())));
  }
  const bool counts = unit_.description().bodies(plan.body).slots(0).tally() == proto::Slot::ENTRY;
  const abi::Body body = {
      .id = bodyId(plan.body),
      .name_hash = nameHash(plan.function),
      .unit = 0,
      .index = plan.body,
      .slots = static_cast<uint32_t>(plan.shapes.size()),
      .frames = static_cast<uint16_t>(plan.busy.size()),
      .symbols = static_cast<uint16_t>(names.size()),
      .node_size = plan.node_size,
      .spare_counter = counts ? unit_.function(plan.function).calls_counter() : abi::kNoCounter};
  std::memcpy(words.data(), &body, sizeof body);
  return words;
}

GlobalVariable* UnitGlobals::addBody(const Function& function, const FramePlan& plan) const {
  constexpr size_t kUnitWord = offsetof(abi::Body, unit) / sizeof(uint32_t);
  const std::vector<uint32_t> words = wordsOfBody(function, plan);
  IRBuilder<> builder(module_.getContext());
  SmallVector<Constant*> fields = {
      ConstantDataArray::get(module_.getContext(), ArrayRef(words).take_front(kUnitWord)),
      builder.getInt32(0),
      ConstantDataArray::get(module_.getContext(), ArrayRef(words).drop_front(kUnitWord + 1))};
  GlobalVariable* variable = addConstant(ConstantStruct::getAnon(fields), "body");
  Constant* distance =
      ConstantExpr::getSub(ConstantExpr::getPtrToInt(variable_, builder.getInt64Ty()),
                           ConstantExpr::getPtrToInt(variable, builder.getInt64Ty()));
  fields[1] = ConstantExpr::getTrunc(distance, builder.getInt32Ty());
  variable->setInitializer(ConstantStruct::getAnon(fields));
  return variable;
}

GlobalVariable* UnitGlobals::addCallee(Function& function) const {
  IRBuilder<> builder(module_.getContext());
  GlobalVariable* variable =
      addConstant(ConstantStruct::getAnon(
                      {&function, addText(function.getName(), "name"), builder.getInt64(0)}),
                  "callee");
  variable->setConstant(false);
  // Among the unit's other data, it would make --gc-sections need a function that only discarded
  // code calls. With setSection, ThinLTO could not import the callers.
  variable->addAttribute("data-section", (".data.pathprof." + function.getName()).str());
  return variable;
}

GlobalVariable* UnitGlobals::sizeClasses() const {
  if (GlobalVariable* table = module_.getNamedGlobal("__pathprof_size_classes")) return table;
  std::vector<uint8_t> classes;
  for (uint64_t size = 0; size <= kLargestSize; size++) classes.push_back(sizeClass(size));
  return addConstant(ConstantDataArray::get(module_.getContext(), classes), "size_classes");
}

uint64_t UnitGlobals::nameHash(uint32_t function) const {
  const std::string& name = unit_.function(function).pgo().name();
  return name.empty() ? 0 : MD5Hash(name);
}

uint64_t UnitGlobals::nameHash(const Function& function) const {
  const std::optional<uint32_t> index = unit_.indexOf(function);
  return index ? nameHash(*index) : statedNameHash(function);
}

Value* UnitGlobals::selfAddress(Function& function) const {
  if (reachable_by_pointer_.contains(&function)) return &function;
  return ConstantInt::get(Type::getInt64Ty(module_.getContext()), 0);
}

FunctionCallee UnitGlobals::stubFunction(StringRef name, FunctionType* type) const {
  FunctionCallee callee = module_.getOrInsertFunction(name, type);
  auto* function = cast<Function>(callee.getCallee());
  function->setVisibility(GlobalValue::HiddenVisibility);
  function->setDoesNotThrow();
  // DataFlowSanitizer would rename it.
  function->addFnAttr(Attribute::DisableSanitizerInstrumentation);
  return callee;
}

Function& UnitGlobals::addConstructor() const {
  LLVMContext& context = module_.getContext();
  IRBuilder<> builder(context);
  Function* constructor = Function::createWithDefaultAttr(
      FunctionType::get(builder.getVoidTy(), false), GlobalValue::InternalLinkage, 0,
      "__pathprof_construct", &module_);
  constructor->setDoesNotThrow();
  constructor->addFnAttr(Attribute::NoInline);
  constructor->addFnAttr(Attribute::DisableSanitizerInstrumentation);
  builder.SetInsertPoint(BasicBlock::Create(context, "", constructor));
  auto* type = FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false);
  builder.CreateCall(stubFunction(PATHPROF_STUB("construct"), type), {variable_});
  builder.CreateRetVoid();
  appendToGlobalCtors(module_, constructor, kConstructorPriority);
  return *constructor;
}

void UnitGlobals::addStubAndRuntime() const {
  module_.appendModuleInlineAsm(assemblyOf(module_).stub);
  if (definesMain(module_)) module_.appendModuleInlineAsm(assemblyOf(module_).runtime);
}

}  // namespace pathprof
