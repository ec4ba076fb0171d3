// A description holds graphs and lines, and so is the same for `i < 1000` and `i < 3000`. To tell
// such builds apart, this hashes the optimised module: every operand, initialiser and attribute.
//
// The invariant is that nothing in the hash depends on where the source lay or was compiled, which
// rules out hashing the bitcode. So debug information and the names of local values are left out,
// and a string that is the path of a source file, as __FILE__ is, counts as that file's base name.
// LLVM's own StructuralHash leaves out too much: initialisers, callees and attributes.
#include "pass/ir/fingerprint.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace pathprof {

using namespace llvm;

namespace {

class Digest {
 public:
  template <typename... Parts>
  Digest& add(const Parts&... parts) {
    (words_.push_back(wordFor(parts)), ...);
    return *this;
  }

  uint64_t finish() const { return hashOfArray(ArrayRef(words_)); }

 private:
  template <typename Element>
  static uint64_t hashOfArray(ArrayRef<Element> array) {
    return xxh3_64bits(
        ArrayRef(reinterpret_cast<const uint8_t*>(array.data()), array.size() * sizeof(Element)));
  }

  template <typename Part>
  static uint64_t wordFor(const Part& part) {
    if constexpr (std::is_convertible_v<Part, StringRef>) {
      return xxh3_64bits(StringRef(part));
    } else if constexpr (std::is_same_v<Part, APInt>) {
      return hashOfArray(ArrayRef(part.getRawData(), part.getNumWords()));
    } else if constexpr (std::is_scalar_v<Part>) {
      return static_cast<uint64_t>(part);
    } else {
      return hashOfArray(part);
    }
  }

  SmallVector<uint64_t, 16> words_;
};

class Fingerprinter {
 public:
  Fingerprinter(const Module& module, const proto::Description& description) : module_(module) {
    whole_.add(description.mode(), description.llvm_version(), description.optimization(),
               description.preinlined(), description.has_lines(), description.for_executable(),
               module.getModuleInlineAsm());
    file_names_.insert(sys::path::filename(description.source()));
    for (const proto::File& file : description.files()) {
      file_names_.insert(sys::path::filename(file.path()));
      whole_.add(file.md5());
    }
    for (const proto::Function& function : description.functions()) whole_.add(function.symbol());
    for (const GlobalValue& global : module.global_values()) {
      const uint64_t position = values_.size();
      values_[&global] = global.hasLocalLinkage() ? position : xxh3_64bits(global.getName());
    }
  }

  uint64_t finish() && {
    for (const GlobalValue& global : module_.global_values()) {
      whole_.add(of(&global), global.getLinkage(), global.getVisibility(),
                 global.getThreadLocalMode());
      if (const auto* object = dyn_cast<GlobalObject>(&global)) whole_.add(object->getSection());
      if (const auto* function = dyn_cast<Function>(&global)) {
        whole_.add(ofCode(*function));
      } else if (global.getNumOperands() > 0) {
        whole_.add(of(global.getOperand(0)));  // Its initialiser, or what it is an alias of.
      }
      if (const auto* data = dyn_cast<GlobalVariable>(&global)) {
        whole_.add(data->getAlign().valueOrOne().value(), data->isConstant());
      }
    }
    return whole_.finish();
  }

 private:
  uint64_t ofCode(const Function& function) {
    Digest code;
    code.add(of(function.getFunctionType()), of(function.getAttributes()),
             function.getCallingConv(), function.getAlign().valueOrOne().value());
    uint64_t position = 0;
    for (const Argument& argument : function.args()) values_[&argument] = position++;
    for (const BasicBlock& block : function) {
      values_[&block] = position++;
      for (const Instruction& each : block) values_[&each] = position++;
    }
    for (const Instruction& each : instructions(function)) {
      if (each.isDebugOrPseudoInst()) continue;
      addOperation(each, code);
      addDetails(each, code);
    }
    return code.finish();
  }

  void addOperation(const User& user, Digest& digest) {
    digest.add(Operator::getOpcode(&user), of(user.getType()), user.getRawSubclassOptionalData());
    for (const Value* operand : user.operands()) digest.add(of(operand));
    if (const auto* address = dyn_cast<GEPOperator>(&user)) {
      digest.add(of(address->getSourceElementType()));
    }
  }

  // What an instruction holds besides its operands.
  void addDetails(const Instruction& instruction, Digest& code) {
    if (const auto* call = dyn_cast<CallBase>(&instruction)) {
      code.add(of(call->getAttributes()), call->isTailCall());
    } else if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
      code.add(load->isVolatile(), load->getOrdering(), load->getAlign().value());
    } else if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
      code.add(store->isVolatile(), store->getOrdering(), store->getAlign().value());
    } else if (const auto* comparison = dyn_cast<CmpInst>(&instruction)) {
      code.add(comparison->getPredicate());
    } else if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
      for (const BasicBlock* from : phi->blocks()) code.add(of(from));
    } else if (const auto* choice = dyn_cast<SwitchInst>(&instruction)) {
      for (const auto& each : choice->cases()) code.add(of(each.getCaseValue()));
    } else if (const auto* local = dyn_cast<AllocaInst>(&instruction)) {
      code.add(of(local->getAllocatedType()), local->getAlign().value());
    } else if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
      code.add(shuffle->getShuffleMask());
    } else if (const auto* extract = dyn_cast<ExtractValueInst>(&instruction)) {
      code.add(extract->getIndices());
    } else if (const auto* insert = dyn_cast<InsertValueInst>(&instruction)) {
      code.add(insert->getIndices());
    } else if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      code.add(update->getOperation(), update->getOrdering());
    } else if (const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      code.add(exchange->getMergedOrdering(), exchange->isWeak());
    } else if (const auto* fence = dyn_cast<FenceInst>(&instruction)) {
      code.add(fence->getOrdering());
    }
    if (const MDNode* odds = instruction.getMetadata(LLVMContext::MD_prof)) {
      for (const Metadata* each : odds->operands()) {
        if (const auto* weight = mdconst::dyn_extract<ConstantInt>(each)) code.add(of(weight));
      }
    }
  }

  uint64_t of(const Value* value) {
    if (const auto found = values_.find(value); found != values_.end()) return found->second;
    Digest digest;
    digest.add(value->getValueID());
    if (const auto* data = dyn_cast<ConstantDataSequential>(value)) {
      const StringRef name = data->isCString() ? sys::path::filename(data->getAsCString()) : "";
      const bool is_path = !name.empty() && file_names_.contains(name);
      is_path ? digest.add(name) : digest.add(of(data->getType()), data->getRawDataValues());
    } else if (const auto* integer = dyn_cast<ConstantInt>(value)) {
      digest.add(of(value->getType()), integer->getValue());
    } else if (const auto* real = dyn_cast<ConstantFP>(value)) {
      digest.add(of(value->getType()), real->getValueAPF().bitcastToAPInt());
    } else if (const auto* assembly = dyn_cast<InlineAsm>(value)) {
      digest.add(assembly->getAsmString(), assembly->getConstraintString());
    } else if (const auto* label = dyn_cast<BlockAddress>(value)) {
      const Function& function = *label->getFunction();
      digest.add(
          of(&function),
          std::distance(function.begin(), std::as_const(*label->getBasicBlock()).getIterator()));
    } else if (const auto* constant = dyn_cast<Constant>(value)) {
      addOperation(*constant, digest);
    }
    return values_[value] = digest.finish();
  }

  uint64_t of(const Type* type) {
    if (const auto found = types_.find(type); found != types_.end()) return found->second;
    Digest digest;
    digest.add(type->getTypeID(), type->getPrimitiveSizeInBits().getKnownMinValue());
    if (type->isArrayTy()) digest.add(type->getArrayNumElements());
    if (const auto* record = dyn_cast<StructType>(type)) digest.add(record->isPacked());
    for (const Type* part : type->subtypes()) digest.add(of(part));
    return types_[type] = digest.finish();
  }

  // Those of a function say what processor it is for, and much else that flags can change.
  uint64_t of(AttributeList list) {
    const auto [place, added] = attributes_.try_emplace(list.getFnAttrs());
    if (added) place->second = xxh3_64bits(list.getFnAttrs().getAsString());
    return place->second;
  }

  const Module& module_;
  Digest whole_;
  DenseSet<StringRef> file_names_;
  DenseMap<const Value*, uint64_t> values_;
  DenseMap<const Type*, uint64_t> types_;
  DenseMap<AttributeSet, uint64_t> attributes_;
};

}  // namespace

uint64_t fingerprintOf(const Module& module, const proto::Description& description) {
  return Fingerprinter(module, description).finish();
}

}  // namespace pathprof
