// Gives each function and file of a recording one id, however many units it appears in.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "proto/module.pb.h"
#include "tools/model/profile.h"

namespace pathprof {

class FunctionIndex {
 public:
  // Fills in the profile's files and units, and the identity of its functions.
  explicit FunctionIndex(Profile& profile);

  // The function that a call to `symbol` from `unit` (or kNone) reaches. If it is in no unit, it is
  // added as a library function. The functions must have their counts by now.
  FunctionId callee(uint32_t unit, std::string_view symbol);

  FunctionId overflow();
  FunctionId overhead();

 private:
  // What tells a function from the others of its symbol.
  struct Definition {
    SourceLine at;
    std::string_view md5;     // Of that line's file, when the unit was compiled.
    uint32_t source = kNone;  // Without a line: a number for the path of the unit's source.
    bool replicated = false;
    bool imported = false;  // Link-time optimisation brought it from another unit.
  };

  struct Traits {
    Definition definition;
    absl::InlinedVector<uint32_t, 2> units;  // Those that define it.
    bool weak = false;
  };

  using Namesakes = absl::InlinedVector<FunctionId, 2>;

  void addUnit(uint32_t id, const Unit* moved_to);
  uint32_t addSource(std::string_view directory, std::string_view source);
  FileId addFile(std::string_view path, std::string_view md5);
  FunctionId addFunction(uint32_t unit, uint32_t source, const proto::Function& described);
  bool isCopyOf(FunctionId known, uint32_t unit, const Definition& copy) const;
  bool isInBuildWith(FunctionId function, uint32_t unit) const;
  FunctionId standIn(FunctionId& id, std::string_view name, Function::Kind kind);
  FunctionId find(uint32_t unit, std::string_view symbol) const;
  FunctionId findByAlias(uint32_t unit, std::string_view symbol) const;

  Profile& profile_;
  std::vector<Traits> traits_;
  FunctionId overflow_ = kNone;
  FunctionId overhead_ = kNone;
  absl::flat_hash_map<std::pair<std::string, std::string_view>, FileId> files_;
  absl::flat_hash_map<std::string, uint32_t> sources_;

  // The symbols point into the recording.
  absl::flat_hash_map<std::string_view, Namesakes> globals_;
  absl::flat_hash_map<std::tuple<std::string_view, FileId, uint32_t>, Namesakes> statics_;
  absl::flat_hash_map<std::pair<uint32_t, std::string_view>, FunctionId> statics_of_unit_;
  absl::flat_hash_map<std::string_view, FunctionId> library_functions_;

  // With the unit that defines each.
  absl::flat_hash_map<std::string_view, std::vector<std::pair<uint32_t, const proto::Alias*>>>
      aliases_;
};

bool unitHasTimers(const proto::Description& description);

}  // namespace pathprof
