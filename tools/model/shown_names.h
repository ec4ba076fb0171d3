// The names that reports show: as short as they can be while no two functions share one.
//
//     kernel<30>, kernel<3>            Templates and overloads show the arguments that differ,
//     Table::find(int), Table::find(char const*)
//     main::{lambda:12}                a lambda its line,
//     File::~File [deleting]           and the rest a label.
//     init [io.c:12]
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "tools/model/profile.h"

namespace pathprof {

class ShownNames {
 public:
  struct Entry {
    std::string symbol;
    std::string file = {};  // Its definition's, or else its unit's source. It may be empty.
    uint32_t line = 0;
    bool is_stand_in = false;  // Its symbol is its name.
  };

  static Entry entryOf(const Profile& profile, FunctionId id);

  // The first is indexed by FunctionId.
  explicit ShownNames(const Profile& profile);
  explicit ShownNames(std::vector<Entry> entries);

  const std::string& of(uint32_t index);

  // Without the label that gives its place, for where that follows anyway.
  std::string_view besidePlace(uint32_t index);

  // With no arguments and no label, so that all instances of a template share it.
  const std::string& bare(uint32_t index) const { return bare_[index]; }

 private:
  struct Name {
    std::string text;
    size_t place_label = std::string::npos;  // Where that begins.
  };

  void tellApart(const std::vector<uint32_t>& namesakes);
  void revealArguments(const std::vector<uint32_t>& namesakes);

  std::vector<Entry> entries_;
  std::vector<std::string> bare_;
  absl::flat_hash_map<std::string_view, std::vector<uint32_t>> namesakes_;  // By bare name.
  std::vector<Name> names_;  // Each is worked out when it or a namesake is first asked for.
};

// As ShownNames::bare. `line` is where it is defined, or 0.
std::string bareName(std::string_view symbol, uint32_t line = 0);

}  // namespace pathprof
