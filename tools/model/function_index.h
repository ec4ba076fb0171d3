// Gives each function and file of a recording one id, however many units it appears in.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "tools/model/profile.h"

namespace pathprof {

class FunctionIndex {
 public:
  // Fills in the profile's files and units, and the identity of its functions.
  explicit FunctionIndex(Profile& profile);

  // The function that a call to `symbol` from `unit` (or kNone) reaches. If no unit defines it, it
  // is added as a library function.
  FunctionId callee(uint32_t unit, std::string_view symbol);

  FunctionId overflow();
  FunctionId overhead();

  // Whether some unit gives the function frames of its own.
  bool hasTimers(FunctionId id) const { return id < traits_.size() && traits_[id].has_timers; }

  // Whether a unit with no timers counts its calls.
  bool countedWithoutTimers(FunctionId id) const {
    return id < traits_.size() && traits_[id].counted_without_timers;
  }

 private:
  struct Traits {
    bool has_timers = false;
    bool counted_without_timers = false;
  };

  void addUnit(const proto::Description& description);
  FileId addFile(std::string_view path, std::string_view md5);
  FunctionId addFunction(const Unit& unit, uint32_t index);
  FunctionId standIn(FunctionId& id, std::string_view name, Function::Kind kind);
  FunctionId find(uint32_t unit, std::string_view symbol) const;

  Profile& profile_;
  std::vector<Traits> traits_;
  FunctionId overflow_ = kNone;
  FunctionId overhead_ = kNone;
  absl::flat_hash_map<std::string, FileId> files_;

  // The keys point into the recording. A static function is known by its symbol and its definition
  // or, without lines, by its unit's folder and source.
  using StaticKey = std::tuple<std::string_view, SourceLine, std::string_view, std::string_view>;
  absl::flat_hash_map<std::string_view, FunctionId> globals_;
  absl::flat_hash_map<StaticKey, FunctionId> statics_;
  absl::flat_hash_map<std::pair<uint32_t, std::string_view>, FunctionId> statics_of_unit_;
};

bool unitHasTimers(const proto::Description& description);

}  // namespace pathprof
