// Renames static functions in PGO records, and makes indirect calls follow.
#include "tools/pgo/renaming.h"

#include <map>
#include <set>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <llvm/Support/MD5.h>

#include "tools/base/saturating.h"
#include "tools/base/text.h"

namespace pathprof {
namespace {

using NewHashes = absl::flat_hash_map<uint64_t, uint64_t>;

class Renamer {
 public:
  explicit Renamer(const StaticNaming& naming) : naming_(naming), used_(naming.prefixes.size()) {}

  NewHashes rename(UnitRecords& unit) {
    NewHashes hashes;
    for (PgoRecord& record : unit.records) {
      const size_t separator = record.name.rfind(';');
      if (separator == std::string::npos) continue;
      const std::string typed = record.name.substr(0, separator);
      const std::string& directory = record.directory.empty() ? unit.directory : record.directory;
      const std::string respelt = respellPath(naming_, typed, directory, used_);
      const uint64_t old_hash = llvm::MD5Hash(record.name);
      record.name.replace(0, separator, respelt);
      hashes[old_hash] = llvm::MD5Hash(record.name);
      origins_[{record.name, record.hash}].insert(printable(typed));
      example_ = typed;
    }
    return hashes;
  }

  std::vector<std::string> warnings() const {
    std::vector<std::string> warnings;
    for (size_t i = 0; i < used_.size(); ++i) {
      if (used_[i] || example_.empty()) continue;
      warnings.push_back(absl::StrCat("--static-prefix: no static function is under '",
                                      printable(naming_.prefixes[i].from), "'. One is in '",
                                      printable(example_), "'."));
    }
    std::set<std::set<std::string>> clashes;
    for (const auto& [key, paths] : origins_) {
      if (paths.size() > 1) clashes.insert(paths);
    }
    for (const auto& paths : clashes) {
      warnings.push_back(absl::StrCat("Static functions of ", absl::StrJoin(paths, " and "),
                                      " now have the same names, and their counts are summed."));
    }
    return warnings;
  }

 private:
  const StaticNaming& naming_;
  std::vector<bool> used_;
  std::string example_;
  std::map<std::pair<std::string, uint64_t>, std::set<std::string>> origins_;
};

// Two units can have one old name, when each was compiled as "util.c" in its own folder. A call is
// then taken to reach the function in its own unit.
void retarget(ValueSite& site, const NewHashes& own_unit, const NewHashes& all_units) {
  std::map<uint64_t, uint64_t> counts;
  for (auto [target, count] : site) {
    const NewHashes& hashes = own_unit.contains(target) ? own_unit : all_units;
    if (auto found = hashes.find(target); found != hashes.end()) target = found->second;
    addTo(counts[target], count);
  }
  site.clear();
  for (auto [target, count] : counts) site.push_back({target, count});
}

}  // namespace

std::vector<std::string> renameStatics(const StaticNaming& naming, std::span<UnitRecords> units) {
  if (!naming.basenames && naming.prefixes.empty()) return {};
  Renamer renamer(naming);
  std::vector<NewHashes> by_unit;
  NewHashes all_units;
  for (UnitRecords& unit : units) {
    const NewHashes& hashes = by_unit.emplace_back(renamer.rename(unit));
    all_units.insert(hashes.begin(), hashes.end());
  }
  for (size_t unit = 0; unit < units.size(); ++unit) {
    for (PgoRecord& record : units[unit].records) {
      for (ValueSite& site : record.call_sites) retarget(site, by_unit[unit], all_units);
    }
  }
  return renamer.warnings();
}

}  // namespace pathprof
