#include "pass/ir/unit.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "pass/ir/aliases.h"
#include "pass/ir/path_map.h"
#include "runtime/abi/light.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr StringLiteral kIndexKind = "pathprof.function";

// In instructions, before inlining.
constexpr int kSubstantialSize = 60;
constexpr int kLargeSize = 200;

// Whether it calls a function that switches stacks.
bool usesFibers(const Module& module) {
  return any_of(ArrayRef<StringRef>{"swapcontext", "jump_fcontext", "ontop_fcontext"},
                [&](StringRef name) { return module.getFunction(name) != nullptr; });
}

}  // namespace

std::optional<uint32_t> indexMarkOf(const Function& function) {
  const MDNode* node = function.isDeclaration() ? nullptr : function.getMetadata(kIndexKind);
  if (node == nullptr) return std::nullopt;
  return mdconst::extract<ConstantInt>(node->getOperand(0))->getZExtValue();
}

void setIndexMark(Function& function, uint32_t index) {
  LLVMContext& context = function.getContext();
  Constant* value = ConstantInt::get(Type::getInt32Ty(context), index);
  function.setMetadata(kIndexKind, MDNode::get(context, ConstantAsMetadata::get(value)));
}

Unit::Unit(Module& module, Settings settings) : module_(module), settings_(std::move(settings)) {
  settings_.fibers |= usesFibers(module);
  const PathMap& paths = PathMap::get();
  const auto units = module.debug_compile_units();
  const StringRef directory = units.empty() ? "" : units.begin()->getDirectory();
  description_.set_has_lines(module.getNamedMetadata("llvm.dbg.cu") != nullptr);
  description_.set_source(paths.mapped(module.getSourceFileName()));
  description_.set_source_is_mapped(description_.source() != module.getSourceFileName());
  description_.set_directory(directory.empty() ? paths.mappedFolder() : directory.str());
  // By its digest, a reader can find the source again.
  if (description_.source_is_mapped()) file(nullptr);
  description_.set_mode(settings_.mode);
  description_.set_llvm_version(LLVM_VERSION_STRING);
  description_.set_for_executable(module.getPICLevel() == PICLevel::NotPIC ||
                                  module.getPIELevel() != PIELevel::Default);
}

Unit::Unit(Module& module, const Saved& saved)
    : module_(module),
      description_(saved.description),
      keyed_entries_(saved.keyed_entries),
      traits_(saved.traits),
      hosts_(saved.hosts.begin(), saved.hosts.end()) {
  settings_.mode = description_.mode();
  settings_.fibers = saved.fibers;
  for (const auto [index, block, call] : saved.tagged_calls) {
    tagged_calls_.push_back(
        function(index).mutable_graph()->mutable_blocks(block)->mutable_calls(call));
  }
  for (const auto [index, file] : enumerate(description_.files())) {
    files_by_contents_[file.md5() + file.path()] = index;
  }
  for (const auto [index, at] : enumerate(description_.locations()))
    locations_[keyOf(at)] = index + 1;
  for (const auto [index, symbol] : enumerate(description_.callees())) callees_[symbol] = index + 1;
}

Unit::Saved Unit::save() const {
  Saved saved = {
      description_, settings_.fibers, keyed_entries_, traits_, {hosts_.begin(), hosts_.end()}, {}};
  sort(saved.hosts);
  DenseMap<const proto::Call*, CallPlace> places;
  for (const auto [index, function] : enumerate(description_.functions())) {
    for (const auto [block_index, block] : enumerate(function.graph().blocks())) {
      for (const auto [call_index, call] : enumerate(block.calls())) {
        places[&call] = {uint32_t(index), uint32_t(block_index), uint32_t(call_index)};
      }
    }
  }
  for (const proto::Call* call : tagged_calls_) saved.tagged_calls.push_back(places[call]);
  return saved;
}

Unit::Traits Unit::traitsOf(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(function, back_edges);
  const auto size = count_if(instructions(function), [](const Instruction& each) {
    return !each.isDebugOrPseudoInst() && !each.isLifetimeStartOrEnd();
  });
  return {.is_substantial = !back_edges.empty() || size >= kSubstantialSize,
          .has_loop = !back_edges.empty(),
          .is_large = size >= kLargeSize};
}

void Unit::addFunctions() {
  for (Function& each : module_) {
    if (each.isDeclaration()) continue;
    const uint32_t index = addFunction(GlobalValue::dropLLVMManglingEscape(each.getName()),
                                       each.hasLocalLinkage(), each.getSubprogram());
    setIndexMark(each, index);
    const bool replicated = each.hasLinkOnceLinkage() || each.hasWeakODRLinkage() ||
                            each.hasAvailableExternallyLinkage();
    function(index).set_replicated(replicated);
    function(index).set_weak(each.hasWeakAnyLinkage());
    function(index).set_skipped(reasonToSkip(each));
    if (isInstrumented(each)) traits_[index] = traitsOf(each);
    traits_[index].wants_detail =
        settings_.detail_for.empty() || settings_.detail_for.matchAny(namesOf(each));
  }
  describeAliases(module_, description_);
}

void Unit::addClones() {
  DenseSet<uint32_t> seen;
  for (Function& each : module_) {
    const std::optional<uint32_t> original = indexOf(each);
    if (!original) continue;
    const bool renamed =
        GlobalValue::dropLLVMManglingEscape(each.getName()) != function(*original).symbol();
    if (seen.insert(*original).second && !renamed) continue;
    const proto::Function& model = function(*original);
    const uint32_t index = addFunction(model.symbol(), model.local(), each.getSubprogram());
    function(index).set_replicated(model.replicated());
    function(index).set_weak(model.weak());
    function(index).set_skipped(model.skipped());
    function(index).set_partial(model.partial());
    traits_[index] = traits_[*original];
    setIndexMark(each, index);
  }
}

uint32_t Unit::addFunction(StringRef symbol, bool local, const DISubprogram* subprogram) {
  const uint32_t index = description_.functions_size();
  proto::Function& added = *description_.add_functions();
  added.set_symbol(symbol.str());
  added.set_local(local);
  traits_.emplace_back();
  if (subprogram == nullptr) return index;
  subprograms_[subprogram] = index;
  added.set_artificial(subprogram->isArtificial());
  if (subprogram->getLine() != 0) {
    added.set_location(
        addLocation({file(subprogram->getFile()), subprogram->getLine(), 0, index, 0}));
  }
  return index;
}

// What a glob can match it by.
std::vector<std::string> Unit::namesOf(const Function& function) {
  std::vector<std::string> names = {function.getName().str(), demangle(function.getName())};
  if (char* bare = itaniumDemangle(function.getName(), /*ParseParams=*/false)) {
    names.emplace_back(bare);
    std::free(bare);
  }
  const DISubprogram* subprogram = function.getSubprogram();
  const DIFile* file =
      description_.has_lines() && subprogram != nullptr ? subprogram->getFile() : nullptr;
  const PathMap& paths = PathMap::get();
  const StringRef path = file != nullptr ? file->getFilename() : module_.getSourceFileName();
  names.insert(names.end(),
               {sys::path::remove_leading_dotslash(path).str(), sys::path::filename(path).str(),
                file != nullptr ? paths.real(*file) : paths.real(path)});
  if (file != nullptr) names.push_back(description_.files(this->file(file)).path());
  return names;
}

std::string Unit::reasonToSkip(const Function& function) {
  if (function.hasFnAttribute(Attribute::Naked)) return "it is naked";
  if (function.getCallingConv() == CallingConv::X86_INTR) return "it is an interrupt handler";
  if (function.hasFnAttribute(Attribute::NoProfile) ||
      function.hasFnAttribute(Attribute::SkipProfile)) {
    return "it has the attribute no_profile_instrument_function";
  }
  if (settings_.include.empty() && settings_.exclude.empty()) return "";

  const std::vector<std::string> names = namesOf(function);
  if (settings_.exclude.matchAny(names)) return "it matches PATHPROF_EXCLUDE";
  if (settings_.include.empty() || settings_.include.matchAny(names)) return "";
  return "it does not match PATHPROF_INCLUDE";
}

uint32_t Unit::addImport(proto::Function function, Traits traits) {
  *description_.add_functions() = std::move(function);
  traits_.push_back(traits);
  return traits_.size() - 1;
}

void Unit::setIndex(const DIScope& scope, uint32_t index) {
  if (const auto* subprogram = dyn_cast<DISubprogram>(&scope)) subprograms_[subprogram] = index;
  if (const auto* file = dyn_cast<DIFile>(&scope)) files_[file] = index;
}

std::optional<uint32_t> Unit::indexOf(const Function& function) const {
  return function.getParent() == &module_ ? indexMarkOf(function) : std::nullopt;
}

uint32_t Unit::indexOf(const DISubprogram& subprogram) {
  if (const auto found = subprograms_.find(&subprogram); found != subprograms_.end()) {
    return found->second;
  }
  // Cloning a function copies its subprogram, so an unknown one may be the twin of a known one.
  uint32_t original = UINT32_MAX;
  for (const auto& [known, index] : subprograms_) {
    if (known->getName() == subprogram.getName() && known->getLine() == subprogram.getLine() &&
        known->getFile() == subprogram.getFile() && known->getType() == subprogram.getType()) {
      original = std::min(original, index);
    }
  }
  if (original != UINT32_MAX) return subprograms_[&subprogram] = original;
  const StringRef linkage_name = subprogram.getLinkageName();
  return addFunction(linkage_name.empty() ? subprogram.getName() : linkage_name,
                     subprogram.isLocalToUnit(), &subprogram);
}

bool Unit::isInstrumented(const Function& function) const {
  const std::optional<uint32_t> index = indexOf(function);
  return index && description_.functions(*index).skipped().empty();
}

bool Unit::wantsDetail(const Function& function, const DILocation* location) const {
  for (; location != nullptr; location = location->getInlinedAt()) {
    const auto found = subprograms_.find(location->getScope()->getSubprogram());
    if (found != subprograms_.end() && traits_[found->second].wants_detail) return true;
  }
  return traits_[*indexOf(function)].wants_detail;
}

void Unit::countCalls(uint32_t index, proto::Function::Entries entries) {
  proto::Function& counted = function(index);
  if (counted.entries() == proto::Function::ENTRIES_UNKNOWN) {
    counted.set_calls_counter(addCounters(2));
  }
  counted.set_entries(entries);
}

uint32_t Unit::file(const DIFile* file) {
  if (const auto found = files_.find(file); found != files_.end()) return found->second;
  if (file == nullptr)
    return this->file(DIFile::get(module_.getContext(), description_.source(), ""));
  SmallString<256> path(PathMap::get().mapped(*file));
  const std::string real = PathMap::get().real(*file);
  // Through a symbolic link, ".." may lead elsewhere than it seems to.
  SmallString<256> plain(real);
  sys::path::remove_dots(plain, /*remove_dot_dot=*/true);
  if (plain == real || sys::fs::equivalent(plain, real) || !sys::fs::exists(real)) {
    sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  }

  proto::File described;
  described.set_path(path.str().str());
  const auto checksum = file->getChecksum();
  if (checksum && checksum->Kind == DIFile::CSK_MD5) {
    described.set_md5(fromHex(checksum->Value));
  } else if (sys::fs::is_regular_file(real)) {
    if (const auto md5 = sys::fs::md5_contents(real)) described.set_md5(md5->data(), md5->size());
  }
  return files_[file] = this->file(described);
}

uint32_t Unit::file(const proto::File& file) {
  const auto [place, added] =
      files_by_contents_.try_emplace(file.md5() + file.path(), description_.files_size());
  if (added) *description_.add_files() = file;
  return place->second;
}

Unit::LocationKey Unit::keyOf(const proto::Location& at) {
  return {at.file(), at.line(), at.column(), at.function(), at.inlined_at()};
}

uint32_t Unit::location(const proto::Location& location) { return addLocation(keyOf(location)); }

uint32_t Unit::location(const DILocation* location) {
  if (location == nullptr) return 0;
  const uint32_t inlined_at = this->location(location->getInlinedAt());
  const uint32_t index = indexOf(*location->getScope()->getSubprogram());
  // clang moves part of each co_await into a function, with which the line would count twice.
  const bool is_part = StringRef(function(index).symbol()).contains("__await_suspend_wrapper");
  const uint32_t line = is_part ? 0 : location->getLine();
  return addLocation(
      {line != 0 ? file(location->getFile()) : 0, line, location->getColumn(), index, inlined_at});
}

uint32_t Unit::callee(StringRef symbol) {
  const auto [place, added] = callees_.try_emplace(symbol, description_.callees_size() + 1);
  if (added) description_.add_callees(symbol.str());
  return place->second;
}

uint32_t Unit::addLocation(const LocationKey& key) {
  const auto [place, added] = locations_.try_emplace(key, description_.locations_size() + 1);
  if (added) {
    proto::Location& location = *description_.add_locations();
    const auto [file, line, column, function, inlined_at] = key;
    location.set_file(file);
    location.set_line(line);
    location.set_column(column);
    location.set_function(function);
    location.set_inlined_at(inlined_at);
  }
  return place->second;
}

uint32_t Unit::addCounters(uint32_t count) {
  const uint32_t first = description_.counters();
  description_.set_counters(first + count);
  return first;
}

Unit::Space Unit::addSpace(Space size) {
  return {addCounters(size.counters),
          std::exchange(keyed_entries_, keyed_entries_ + size.keyed_entries)};
}

void Unit::giveToGraph(uint32_t index, Space begin) {
  traits_[index].graph_begin = begin;
  traits_[index].graph_end = space();
}

void Unit::addEstimates() {
  proto::Estimates& estimates = *description_.mutable_estimates();
  estimates.set_bursts_counter(addCounters(2));
  estimates.set_counters(description_.counters());
  estimates.set_tables(keyed_entries_);
  estimates.set_trips(abi::kTrips);
  addCounters(2 * description_.counters());
  keyed_entries_ *= 3;
}

abi::KeyedTable Unit::addTable(unsigned bits, bool holds_targets) {
  const abi::KeyedTable table = {keyed_entries_, static_cast<uint16_t>(bits), holds_targets};
  keyed_entries_ += 1U << bits;
  return table;
}

}  // namespace pathprof
