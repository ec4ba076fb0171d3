// A symbol does not identify a function. A weak default and its override share one, as do the
// `main`s of two programs, and the two `pick`s of a file that is compiled with and without -DFAST.
// Yet one inline function is in many units, and an edit moves a function to another line.
//
// So a function is a symbol and the line that defines it, and isCopyOf has the exceptions. Units
// are taken from the newest build on, and a function has the place that the newest gives it.
// docs/format.md states the rules.
#include "tools/model/function_index.h"

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "tools/base/text.h"
#include "tools/model/names.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

// The compiler does not say which headers it took for the system's, so this goes by their folders.
bool isSystemHeader(std::string_view path) {
  const auto has = [&](std::string_view part) { return path.find(part) != std::string_view::npos; };
  return path.starts_with("/usr/include/") || path.starts_with("/usr/local/include/") ||
         path.starts_with("/usr/lib/") || has("/include/c++/") || has("/lib/clang/") ||
         has("/sysroot/usr/include/");
}

// A function that is a guest somewhere can take time there and have no frame for it.
void markSampled(const Unit& unit, std::vector<Function>& functions) {
  std::vector<uint32_t> guests;
  for (const proto::Body& body : unit.description->bodies()) {
    for (const proto::Slot& slot : body.slots()) {
      if (slot.kind() != proto::Slot::OWN && slot.kind() != proto::Slot::INLINED) continue;
      functions[unit.functions[slot.function()]].is_sampled = true;
      guests.insert(guests.end(), slot.guests().begin(), slot.guests().end());
    }
  }
  for (const uint32_t guest : guests) functions[unit.functions[guest]].is_sampled = false;
}

}  // namespace

bool unitHasTimers(const proto::Description& description) {
  return description.mode() == proto::Description::ALL ||
         description.mode() == proto::Description::TIME;
}

FunctionIndex::FunctionIndex(Profile& profile) : profile_(profile) {
  const std::vector<RecordedModule>& modules = profile.recording->modules;
  std::vector<uint32_t> order(modules.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t id) {
    const Lineage& lineage = modules[id].lineage;
    return std::tuple(lineage.moved_to.has_value(), lineage.builds.front(), id);
  });
  profile.units.resize(modules.size());
  for (const uint32_t id : order) {
    const Unit* moved_to = nullptr;
    if (const std::optional<uint64_t> later = modules[id].lineage.moved_to) {
      const auto module = std::ranges::lower_bound(modules, *later, {}, &RecordedModule::id);
      moved_to = &profile.units[module - modules.begin()];
    }
    addUnit(id, moved_to);
  }
}

void FunctionIndex::addUnit(uint32_t id, const Unit* moved_to) {
  const proto::Description& description = *profile_.recording->modules[id].description;
  Unit& unit = profile_.units[id];
  unit.description = &description;
  // Equal fingerprints give equal lists, unless the profile is forged.
  if (moved_to != nullptr && std::cmp_equal(moved_to->files.size(), description.files_size()) &&
      std::cmp_equal(moved_to->functions.size(), description.functions_size())) {
    unit.files = moved_to->files;
    unit.functions = moved_to->functions;
  } else {
    for (const proto::File& file : description.files()) {
      unit.files.push_back(addFile(file.path(), file.md5()));
    }
    std::vector<uint32_t> sources = {addSource(description.directory(), description.source())};
    for (const proto::Origin& origin : description.origins()) {
      sources.push_back(addSource(origin.directory(), origin.source()));
    }
    for (const proto::Function& described : description.functions()) {
      unit.functions.push_back(addFunction(id, sources[described.origin()], described));
    }
  }
  for (const proto::Alias& alias : description.aliases()) {
    aliases_[alias.symbol()].emplace_back(id, &alias);
  }
  for (int i = 0; i < description.functions_size(); ++i) {
    const proto::Function& described = description.functions(i);
    if (described.local() && described.origin() == 0)
      statics_of_unit_.try_emplace({id, described.symbol()}, unit.functions[i]);
    Traits& traits = traits_[unit.functions[i]];
    if (traits.units.back() != id) traits.units.push_back(id);
    if (described.entries() == proto::Function::ENTRIES_UNKNOWN) continue;
    Function& function = profile_.functions[unit.functions[i]];
    (unitHasTimers(description) ? function.has_timers : function.counted_without_timers) = true;
  }
  if (description.has_estimates()) markSampled(unit, profile_.functions);
}

uint32_t FunctionIndex::addSource(std::string_view directory, std::string_view source) {
  const std::filesystem::path path = std::filesystem::path(directory) / source;
  return sources_.try_emplace(path.lexically_normal().string(), sources_.size()).first->second;
}

FileId FunctionIndex::addFile(std::string_view path, std::string_view md5) {
  // Units can spell one header's path in several ways. And where each folder was mapped to ".",
  // several files have one path.
  const std::string normal = std::filesystem::path(path).lexically_normal();
  const auto [entry, is_new] =
      files_.try_emplace({normal, normal.starts_with('/') ? "" : md5}, profile_.files.size());
  if (is_new)
    profile_.files.push_back({toUtf8(normal), std::string(path), "", isSystemHeader(normal)});
  SourceFile& file = profile_.files[entry->second];
  if (file.md5.empty()) file.md5 = md5;
  return entry->second;
}

FunctionId FunctionIndex::addFunction(uint32_t unit, uint32_t source,
                                      const proto::Function& described) {
  const proto::Description& description = *profile_.units[unit].description;
  // Format 1.0 does not say which functions are replicated, so any may be that is not static.
  Definition copy{
      .at = profile_.units[unit].line(described.location()),
      .md5 = {},
      .replicated = description.fingerprint() != 0 ? described.replicated() : !described.local(),
      .imported = described.origin() != 0};
  if (copy.at.known()) {
    copy.md5 = description.files(description.locations(described.location() - 1).file()).md5();
  } else {
    copy.source = source;
  }

  const std::string_view symbol = described.symbol();
  Namesakes& namesakes =
      described.local() ? statics_[{symbol, copy.at.file, copy.source}] : globals_[symbol];
  FunctionId id = kNone;
  for (const FunctionId known : namesakes) {
    const bool is_better = id == kNone || traits_[known].definition.at == copy.at;
    if (is_better && isCopyOf(known, unit, copy)) id = known;
  }
  if (id == kNone) {
    id = namesakes.emplace_back(profile_.functions.size());
    Function& added = profile_.functions.emplace_back();
    added.symbol = toUtf8(symbol);
    added.local = described.local();
    added.unit = unit;
    traits_.push_back({.definition = copy, .units = {unit}, .weak = described.weak()});
  }
  Function& function = profile_.functions[id];
  if (!function.definition.known() && copy.at.known()) {
    function.definition = copy.at;
    function.artificial = described.artificial();
    traits_[id].definition = copy;
  }
  if (traits_[id].definition.imported && !copy.imported) {
    function.unit = unit;
    traits_[id].definition.imported = false;
  }
  if (function.skipped.empty()) function.skipped = toUtf8(described.skipped());
  return id;
}

bool FunctionIndex::isCopyOf(FunctionId known, uint32_t unit, const Definition& copy) const {
  const Definition& first = traits_[known].definition;
  const bool has_lines = first.at.known() && copy.at.known();
  const bool same_path = first.at.file == copy.at.file && first.source == copy.source;
  // A header can be reached by several paths, so its contents stand for it too.
  const bool replicated = first.replicated || copy.replicated;
  if (has_lines && first.md5 == copy.md5) {
    return first.at.line == copy.at.line && (same_path || (replicated && !copy.md5.empty()));
  }
  if (replicated) return same_path || !has_lines;
  if (first.imported || copy.imported) return same_path;
  // No line can be compared. The unit may have a clone, and another build an earlier version.
  return same_path && (traits_[known].units.back() == unit || !isInBuildWith(known, unit));
}

bool FunctionIndex::isInBuildWith(FunctionId function, uint32_t unit) const {
  const std::vector<RecordedModule>& modules = profile_.recording->modules;
  return std::ranges::any_of(traits_[function].units, [&](uint32_t other) {
    return std::ranges::any_of(modules[unit].lineage.builds, [&](uint32_t build) {
      return std::ranges::binary_search(modules[other].lineage.builds, build);
    });
  });
}

// A weak default that never ran was overridden, if need be by code that is not instrumented.
FunctionId FunctionIndex::find(uint32_t unit, std::string_view symbol) const {
  if (const auto local = statics_of_unit_.find({unit, symbol}); local != statics_of_unit_.end()) {
    return local->second;
  }
  const auto namesakes = globals_.find(symbol);
  if (namesakes == globals_.end()) return kNone;
  FunctionId found = kNone;
  for (const FunctionId id : namesakes->second) {
    if (unit != kNone && !isInBuildWith(id, unit)) continue;
    const Function& function = profile_.functions[id];
    if (function.ran()) return id;
    if (!traits_[id].weak || (found == kNone && !function.calls.known())) found = id;
  }
  return found;
}

// If none of the targets ran, a weak alias was overridden by code that is not instrumented.
FunctionId FunctionIndex::findByAlias(uint32_t unit, std::string_view symbol) const {
  const auto namesakes = aliases_.find(symbol);
  if (namesakes == aliases_.end()) return kNone;
  for (const auto& [home, alias] : namesakes->second) {
    if (alias->local() && home != unit) continue;
    for (const std::string& target : alias->targets()) {
      const FunctionId id = find(home, target);
      if (id != kNone && profile_.functions[id].ran()) return id;
    }
  }
  return kNone;
}

FunctionId FunctionIndex::callee(uint32_t unit, std::string_view symbol) {
  if (const FunctionId id = find(unit, symbol); id != kNone) return id;

  if (const FunctionId id = findByAlias(unit, symbol); id != kNone) return id;

  // Format 1.0 lists no aliases. The commonest is a constructor's or destructor's complete form
  // (C1, D1), for its base form.
  if (const FunctionId id = find(unit, baseVariant(symbol)); id != kNone) return id;

  FunctionId& id = library_functions_.try_emplace(symbol, kNone).first->second;
  if (id != kNone) return id;
  return standIn(id, symbol.empty() ? "[unknown function]" : toUtf8(symbol),
                 Function::Kind::kLibrary);
}

FunctionId FunctionIndex::standIn(FunctionId& id, std::string_view name, Function::Kind kind) {
  if (id != kNone) return id;
  id = profile_.functions.size();
  Function& function = profile_.functions.emplace_back();
  function.symbol = name;
  function.kind = kind;
  return id;
}

FunctionId FunctionIndex::overflow() {
  return standIn(overflow_, "[callers unknown: tree full]", Function::Kind::kPlaceholder);
}

FunctionId FunctionIndex::overhead() {
  return standIn(overhead_, "[pathprof]", Function::Kind::kOverhead);
}

}  // namespace pathprof
