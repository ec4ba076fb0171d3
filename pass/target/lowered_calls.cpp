#include "pass/target/lowered_calls.h"

#include <map>
#include <memory>

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

#include "pass/ir/llvm_versions.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr StringLiteral kFeatures[] = {
    "target-cpu",      "target-features",         "tune-cpu",
    "use-soft-float",  "unsafe-fp-math",          "no-nans-fp-math",
    "no-infs-fp-math", "no-signed-zeros-fp-math", "approx-func-fp-math"};
constexpr Attribute::AttrKind kLevels[] = {Attribute::OptimizeNone, Attribute::NoInline,
                                           Attribute::OptimizeForSize, Attribute::MinSize,
                                           Attribute::StrictFP};

// A formula may have thousands of coefficients, which should all make one question.
bool isMereCoefficient(const Instruction& instruction, const Value& operand) {
  const auto is_constant = [](const Value* each) { return isa<Constant>(each); };
  const auto* number = dyn_cast<ConstantFP>(&operand);
  if (number == nullptr || all_of(instruction.operands(), is_constant)) return false;
  if (instruction.getOpcode() == Instruction::FMul) return number->getValue().getExactLog2Abs() < 0;
  return instruction.getOpcode() == Instruction::FAdd ||
         instruction.getOpcode() == Instruction::FSub;
}

bool staysInQuestion(const Instruction& instruction, const Value& operand) {
  return isa<ConstantInt, ConstantFP, ConstantDataVector, MetadataAsValue>(operand) &&
         !isMereCoefficient(instruction, operand);
}

// `loaded` holds the stand-in for each operand so far. All memory is at the function's argument.
void addCopy(IRBuilder<>& builder, const Instruction& instruction,
             SmallDenseMap<Value*, Value*>& loaded) {
  Function& function = *builder.GetInsertBlock()->getParent();
  Instruction* copy = instruction.clone();
  copy->dropUnknownNonDebugMetadata();
  copy->setDebugLoc({});
  for (Use& operand : copy->operands()) {
    if (auto* call = dyn_cast<CallInst>(copy); call != nullptr && call->isCallee(&operand)) {
      call->setCalledFunction(
          function.getParent()->getOrInsertFunction(operand->getName(), call->getFunctionType()));
    } else if (!staysInQuestion(instruction, *operand)) {
      Value*& value = loaded[operand];
      if (value == nullptr) {
        value = builder.CreateLoad(operand->getType(), function.getArg(0), /*isVolatile=*/true);
      }
      operand = value;
    }
  }
  builder.Insert(copy);
  if (!copy->getType()->isVoidTy())
    builder.CreateStore(copy, function.getArg(0), /*isVolatile=*/true);
}

// A module whose one function loads the operands, runs the instructions and stores the results.
std::string questionAbout(ArrayRef<const Instruction*> instructions) {
  const Function& original = *instructions[0]->getFunction();
  Module module("", original.getContext());
  module.setTargetTriple(original.getParent()->getTargetTriple());
  module.setDataLayout(original.getParent()->getDataLayout());
  IRBuilder<> builder(module.getContext());
  Function* function =
      Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                       GlobalValue::ExternalLinkage, "question", module);
  function->setDoesNotThrow();
  const auto inherit = [&](auto kind) {
    if (original.hasFnAttribute(kind)) function->addFnAttr(original.getFnAttribute(kind));
  };
  for_each(kFeatures, inherit);
  for_each(kLevels, inherit);

  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  SmallDenseMap<Value*, Value*> loaded;
  for (const Instruction* instruction : instructions) addCopy(builder, *instruction, loaded);
  builder.CreateRetVoid();

  std::string text;
  raw_string_ostream(text) << module;
  return text;
}

// If the instruction cannot be compiled, the real compilation will say so.
struct Silence : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo& /*diagnostic*/) override { return true; }
};

// A context of its own keeps its remarks and errors from the user. Returns an object file, or
// nothing.
SmallString<0> compile(StringRef question, bool optimizes) {
  LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<Silence>());
  SMDiagnostic syntax_error;
  const std::unique_ptr<Module> module = parseAssemblyString(question, syntax_error, context);
  if (module == nullptr) return {};
  std::string error;
  const Target* target = TargetRegistry::lookupTarget(module->getTargetTriple(), error);
  if (target == nullptr) return {};
  const std::unique_ptr<TargetMachine> machine(target->createTargetMachine(
      module->getTargetTriple(), "", "", TargetOptions(), Reloc::Static, std::nullopt,
      optimizes ? CodeGenOptLevel::Default : CodeGenOptLevel::None));
  SmallString<0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile)) return {};
  passes.run(*module);
  return object;
}

std::vector<std::string> callsIn(StringRef bytes) {
  const auto file = expectedToOptional(object::ObjectFile::createObjectFile({bytes, ""}));
  if (!file) return {};
  std::vector<std::string> names;
  for (const object::SectionRef& section : (*file)->sections()) {
    for (const object::RelocationRef& relocation : section.relocations()) {
      const object::symbol_iterator symbol = relocation.getSymbol();
      if (symbol != (*file)->symbol_end() &&
          (cantFail(symbol->getFlags()) & object::SymbolRef::SF_Undefined) != 0) {
        names.push_back(cantFail(symbol->getName()).str());
      }
    }
  }
  return names;
}

}  // namespace

std::vector<std::string> loweredCalls(ArrayRef<const Instruction*> instructions) {
  // A question holds all that its answer depends on, so one thread's answers serve all its modules.
  static thread_local std::map<std::string, std::vector<std::string>> answers;
  const auto [answer, is_new] = answers.try_emplace(questionAbout(instructions));
  if (is_new) {
    answer->second = callsIn(compile(answer->first, !instructions[0]->getFunction()->hasOptNone()));
  }
  return answer->second;
}

}  // namespace pathprof
