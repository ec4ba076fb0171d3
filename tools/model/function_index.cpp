#include "tools/model/function_index.h"

#include <filesystem>

#include "tools/base/text.h"
#include "tools/model/names.h"
#include "tools/sum/recording.h"

namespace pathprof {

bool unitHasTimers(const proto::Description& description) {
  return description.mode() == proto::Description::ALL ||
         description.mode() == proto::Description::TIME;
}

FunctionIndex::FunctionIndex(Profile& profile) : profile_(profile) {
  for (const RecordedModule& module : profile.recording->modules) addUnit(*module.description);
}

void FunctionIndex::addUnit(const proto::Description& description) {
  Unit unit;
  unit.description = &description;
  for (const proto::File& file : description.files()) {
    unit.files.push_back(addFile(file.path(), file.md5()));
  }
  for (int i = 0; i < description.functions_size(); ++i) {
    const FunctionId id = addFunction(unit, i);
    unit.functions.push_back(id);
    if (description.functions(i).entries() == proto::Function::ENTRIES_UNKNOWN) continue;
    (unitHasTimers(description) ? traits_[id].has_timers : traits_[id].counted_without_timers) =
        true;
  }
  profile_.units.push_back(std::move(unit));
}

FileId FunctionIndex::addFile(std::string_view path, std::string_view md5) {
  // Units can spell one header's path in several ways.
  const std::string normal = std::filesystem::path(path).lexically_normal();
  const auto [entry, is_new] = files_.try_emplace(normal, profile_.files.size());
  if (is_new) profile_.files.push_back({toUtf8(normal), std::string(path), ""});
  SourceFile& file = profile_.files[entry->second];
  if (file.md5.empty()) file.md5 = md5;
  return entry->second;
}

FunctionId FunctionIndex::addFunction(const Unit& unit, uint32_t index) {
  const proto::Description& description = *unit.description;
  const proto::Function& described = description.functions(index);
  const std::string_view symbol = described.symbol();
  const SourceLine definition = unit.line(described.location());
  const uint32_t unit_id = profile_.units.size();

  FunctionId id = profile_.functions.size();
  if (described.local()) {
    const StaticKey key =
        definition.known() ? StaticKey(symbol, definition, "", "")
                           : StaticKey(symbol, {}, description.directory(), description.source());
    id = statics_.try_emplace(key, id).first->second;
    statics_of_unit_.try_emplace({unit_id, symbol}, id);
  } else {
    id = globals_.try_emplace(symbol, id).first->second;
  }
  if (id == profile_.functions.size()) {
    Function& added = profile_.functions.emplace_back();
    added.symbol = toUtf8(symbol);
    added.local = described.local();
    added.unit = unit_id;
    traits_.emplace_back();
  }
  Function& function = profile_.functions[id];
  if (!function.definition.known()) function.definition = definition;
  if (function.skipped.empty()) function.skipped = toUtf8(described.skipped());
  return id;
}

FunctionId FunctionIndex::find(uint32_t unit, std::string_view symbol) const {
  if (const auto local = statics_of_unit_.find({unit, symbol}); local != statics_of_unit_.end()) {
    return local->second;
  }
  const auto global = globals_.find(symbol);
  return global == globals_.end() ? kNone : global->second;
}

FunctionId FunctionIndex::callee(uint32_t unit, std::string_view symbol) {
  if (const FunctionId id = find(unit, symbol); id != kNone) return id;

  // A constructor's or destructor's complete form (C1, D1) is often an alias of its base form.
  for (size_t i = 1; symbol.starts_with("_Z") && i < symbol.size(); ++i) {
    if (symbol[i] != '1' || (symbol[i - 1] != 'C' && symbol[i - 1] != 'D')) continue;
    std::string base(symbol);
    base[i] = '2';
    if (const FunctionId id = find(unit, base); id != kNone && demangle(base) == demangle(symbol)) {
      return id;
    }
  }

  const FunctionId id = profile_.functions.size();
  globals_[symbol] = id;
  Function& function = profile_.functions.emplace_back();
  function.symbol = symbol.empty() ? "[unknown function]" : toUtf8(symbol);
  function.kind = Function::Kind::kLibrary;
  return id;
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
