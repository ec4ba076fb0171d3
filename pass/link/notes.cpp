#include "pass/link/notes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/xxhash.h>

#include "pass/embedded/assembly.h"
#include "pass/ir/inlining.h"
#include "pass/target/processor.h"

namespace pathprof {

using namespace llvm;

namespace {

// The link makes code for the stub that the compilation added, so that must be its own. Raise the
// number with any change to what a compilation leaves for the link.
std::string recordVersion(const Module& module) {
  const EmbeddedAssembly* assembly = assemblyFor(Processor::of(module).name());
  const StringRef stub = assembly != nullptr ? assembly->stub : "";
  return PATHPROF_VERSION " 1 " + std::to_string(xxh3_64bits(stub));
}

Metadata* number(LLVMContext& context, uint32_t value) {
  return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value));
}

// The words of a record, in one order for writing and reading.
template <typename Saved, typename Word, typename Size>
void forEachWord(Saved& unit, Word word, Size size) {
  word(unit.fibers), word(unit.keyed_entries);
  size(unit.traits), size(unit.hosts), size(unit.tagged_calls);
  for (auto& each : unit.traits) {
    word(each.graph_begin.counters), word(each.graph_begin.keyed_entries);
    word(each.graph_end.counters), word(each.graph_end.keyed_entries);
    word(each.has_loop), word(each.is_large), word(each.is_coroutine);
  }
  for (auto& [function, host] : unit.hosts) word(function), word(host);
  for (auto& [function, block, call] : unit.tagged_calls) word(function), word(block), word(call);
}

}  // namespace

MDNode* writeRecord(const Module& module, const Unit::Saved& unit) {
  LLVMContext& context = module.getContext();
  std::vector<uint32_t> words;
  forEachWord(
      unit, [&](uint32_t word) { words.push_back(word); },
      [&](const auto& list) { words.push_back(list.size()); });
  const StringRef bytes(reinterpret_cast<const char*>(words.data()),
                        words.size() * sizeof words[0]);
  return MDNode::get(context, {MDString::get(context, recordVersion(module)),
                               MDString::get(context, unit.description.SerializeAsString()),
                               MDString::get(context, bytes)});
}

std::optional<Unit::Saved> readRecord(const Module& module, const MDNode& record) {
  const auto text = [&](unsigned index) {
    return cast<MDString>(record.getOperand(index))->getString();
  };
  Unit::Saved unit;
  if (text(0) != recordVersion(module) ||
      !unit.description.ParseFromArray(text(1).data(), text(1).size())) {
    return std::nullopt;
  }
  const char* at = text(2).data();
  const auto next = [&] {
    return support::endian::read32le(std::exchange(at, at + sizeof(uint32_t)));
  };
  forEachWord(unit, [&](auto& word) { word = next(); }, [&](auto& list) { list.resize(next()); });
  return unit;
}

ScopeIndices scopesOf(Unit& unit, const Function& function) {
  MapVector<DIScope*, uint32_t> scopes;
  const auto add = [&](DISubprogram* subprogram) {
    if (!scopes.contains(subprogram)) scopes[subprogram] = unit.indexOf(*subprogram);
  };
  if (function.getSubprogram() != nullptr) add(function.getSubprogram());
  DenseSet<const DILocation*> seen;
  for (const Instruction& instruction : instructions(function)) {
    for (const DILocation* at = locationOf(instruction); at != nullptr && seen.insert(at).second;
         at = at->getInlinedAt()) {
      add(at->getScope()->getSubprogram());
      if (at->getLine() != 0 && at->getFile() != nullptr)
        scopes[at->getFile()] = unit.file(at->getFile());
    }
  }
  return {scopes.begin(), scopes.end()};
}

MDNode* writeNote(MDNode& record, const ScopeIndices& scopes) {
  SmallVector<Metadata*> operands = {&record};
  for (const auto& [scope, index] : scopes)
    operands.append({scope, number(record.getContext(), index)});
  return MDNode::get(record.getContext(), operands);
}

const MDNode& recordIn(const MDNode& note) { return *cast<MDNode>(note.getOperand(0)); }

ScopeIndices scopesIn(const MDNode& note) {
  ScopeIndices scopes;
  for (unsigned i = 1; i < note.getNumOperands(); i += 2) {
    scopes.emplace_back(cast<DIScope>(note.getOperand(i)),
                        mdconst::extract<ConstantInt>(note.getOperand(i + 1))->getZExtValue());
  }
  return scopes;
}

}  // namespace pathprof
