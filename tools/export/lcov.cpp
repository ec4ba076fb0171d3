// Writes a record for each source file that has counted lines, in a form that genhtml 1.x and 2.x
// both take. From 2.2 on it refuses a record whose parts disagree:
//  - A line with branches has a count, which is 0 if and only if none of them was taken.
//  - A name belongs to one function in a file.
//  - A function that never ran has no line that ran. The format says only where a function begins,
//    so it is taken to go on until the next one does, unless that is a lambda.
#include "tools/export/lcov.h"

#include <algorithm>
#include <map>
#include <optional>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include "proto/module.pb.h"
#include "tools/base/text.h"
#include "tools/model/line_table.h"
#include "tools/model/names.h"

namespace pathprof {
namespace {

struct CoveredFunction {
  uint32_t line = 0;
  std::string name;
  uint64_t calls = 0;
  bool lambda = false;  // As genhtml sees it.
};

using CoveredFunctions = std::vector<CoveredFunction>;  // One file's, by line.
using CoveredLines = std::map<uint32_t, uint64_t>;      // Their counts.

// Counts what was found and what was hit, for a record's summary lines.
class Tally {
 public:
  void add(uint64_t count) {
    ++found_;
    hit_ += count > 0;
  }

  std::string lines(const char* kind) const {
    return absl::StrCat(kind, "F:", found_, "\n", kind, "H:", hit_, "\n");
  }

 private:
  size_t found_ = 0;
  size_t hit_ = 0;
};

// A small inlined function has no count of calls, or only a part of it. Its first line that ran
// stands in for that.
std::vector<Count> callsOfFunctions(const Profile& profile, const LineTable& table) {
  std::vector<Count> calls(profile.functions.size(), kUnknownCount);
  for (const std::vector<LineFigures>& lines : table) {
    for (const LineFigures& line : lines) {
      if (line.function == kNone || !line.count.known()) continue;
      if (calls[line.function].value == 0) calls[line.function] = line.count;
    }
  }
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    const Function& function = profile.functions[id];
    if (!function.calls.known() && !calls[id].known()) continue;
    const uint64_t first_line = function.calls.exact() ? 0 : calls[id].value;
    // One that was running at a reset has run without a call.
    calls[id] = {std::max({function.calls.value, first_line, uint64_t{function.ran()}})};
  }
  return calls;
}

// genhtml knows a lambda by "{lambda(" in its name, and only in a file that is named like C or C++.
bool canHoldLambdas(const SourceFile& file) {
  static const RE2 extension(R"(\.(?:[chiCHI]|icc|cpp|cc|cxx|hh|hpp|hxx)$)");
  return RE2::PartialMatch(file.path, extension);
}

// The variants of a constructor are one function here, as they are in the source.
CoveredFunctions coverFunctions(const Profile& profile, std::vector<FunctionId> ids,
                                const std::vector<Count>& calls) {
  std::ranges::sort(ids, {}, [&](FunctionId id) {
    return std::tie(profile.functions[id].definition.line, profile.functions[id].symbol);
  });
  CoveredFunctions covered;
  absl::flat_hash_map<std::pair<uint32_t, std::string>, size_t> index_of;
  absl::flat_hash_set<std::string> names;
  for (const FunctionId id : ids) {
    const Function& function = profile.functions[id];
    const auto [file, line] = function.definition;
    const auto [entry, is_new] =
        index_of.try_emplace({line, baseVariant(function.symbol)}, covered.size());
    if (is_new) {
      std::string name = printable(entry->first.second);
      std::ranges::replace(name, ',', ';');  // The format has no escapes.
      if (!names.insert(name).second) absl::StrAppend(&name, ".", line);
      const bool lambda = isLambda(function.symbol) && canHoldLambdas(profile.files[file]);
      covered.push_back({line, lambda ? name + " {lambda()}" : name, 0, lambda});
    }
    addTo(covered[entry->second].calls, calls[id].value);
  }
  return covered;
}

// Readers expect the line that defines a function to have a count, as it has from gcov.
CoveredLines coverLines(const std::vector<LineFigures>& lines, const CoveredFunctions& functions) {
  CoveredLines counts;
  for (const CoveredFunction& function : functions) addTo(counts[function.line], function.calls);
  for (const LineFigures& line : lines) {
    if (!line.count.known()) continue;
    uint64_t& count = counts[line.at.line];
    if (line.count.value > 0) count = line.count.value;
  }
  return counts;
}

// Other code can follow a function that never ran, such as a variable's initialiser. If that ran,
// this gives the function's last line before it. Functions that begin on one line share their
// lines.
std::optional<uint32_t> endToState(const CoveredFunctions& functions, const CoveredLines& lines,
                                   uint32_t first) {
  const auto same_line = std::ranges::equal_range(functions, first, {}, &CoveredFunction::line);
  if (lines.at(first) > 0 || std::ranges::all_of(same_line, &CoveredFunction::lambda)) {
    return std::nullopt;
  }
  const auto next =
      std::ranges::find(same_line.end(), functions.end(), false, &CoveredFunction::lambda);
  const auto end = next == functions.end() ? lines.end() : lines.find(next->line);
  for (auto line = lines.find(first); line != end; ++line) {
    if (line->second > 0) return std::prev(line)->first;
  }
  return std::nullopt;
}

// Leaves out the functions that never ran but begin on a line that did, as a local class's can.
void dropContradicted(CoveredFunctions& functions, const CoveredLines& lines) {
  absl::flat_hash_set<uint32_t> called;
  for (const CoveredFunction& function : functions) {
    if (function.calls > 0) called.insert(function.line);
  }
  std::erase_if(functions, [&](const CoveredFunction& function) {
    return !function.lambda && lines.at(function.line) > 0 && !called.contains(function.line);
  });
}

void writeFunctions(const CoveredFunctions& functions, const CoveredLines& lines,
                    std::string& out) {
  Tally tally;
  std::string counts;
  for (const CoveredFunction& function : functions) {
    tally.add(function.calls);
    // genhtml 1.x takes an end line for the name, and would take a count for a second function.
    if (const std::optional<uint32_t> end = endToState(functions, lines, function.line)) {
      absl::StrAppend(&out, "FN:", function.line, ",", *end, ",", function.name, "\n");
    } else {
      absl::StrAppend(&out, "FN:", function.line, ",", function.name, "\n");
      absl::StrAppend(&counts, "FNDA:", function.calls, ",", function.name, "\n");
    }
  }
  absl::StrAppend(&out, counts, tally.lines("FN"));
}

// A line can run and have only branches that were never reached, as in the clean-up after an
// exception. genhtml has no place for those.
void writeBranches(const std::vector<LineFigures>& lines, const CoveredLines& counts,
                   std::string& out) {
  Tally tally;
  for (const LineFigures& line : lines) {
    const auto reached = [](const Branch& branch) { return branch.count() > 0; };
    const auto count = counts.find(line.at.line);
    if (count == counts.end() ||
        (count->second > 0) != std::ranges::any_of(line.branches, reached)) {
      continue;
    }
    for (size_t block = 0; block < line.branches.size(); ++block) {
      const Branch& branch = line.branches[block];
      for (size_t arm = 0; arm < branch.arms.size(); ++arm) {
        const uint64_t taken = branch.arms[arm].count;
        absl::StrAppend(&out, "BRDA:", line.at.line, ",", block, ",", arm, ",",
                        reached(branch) ? absl::StrCat(taken) : "-", "\n");
        tally.add(taken);
      }
    }
  }
  out += tally.lines("BR");
}

void writeLines(const CoveredLines& lines, std::string& out) {
  Tally tally;
  for (const auto& [line, count] : lines) {
    absl::StrAppend(&out, "DA:", line, ",", count, "\n");
    tally.add(count);
  }
  out += tally.lines("L");
}

bool hasApproximateLines(const Function& function) {
  return std::ranges::any_of(function.variants, [](const Variant& variant) {
    return variant.counts.certainty == Certainty::kApproximate;
  });
}

// The path must open the file, so its bytes are kept unless they would break the line.
std::string pathOf(const SourceFile& file) {
  const bool plain = std::ranges::none_of(file.raw_path, [](unsigned char c) { return c < ' '; });
  return plain ? file.raw_path : printable(file.raw_path);
}

// The format cannot say "perhaps", and a 0 would call the code untested. Returns how many lines go.
size_t dropUndecided(LineTable& table) {
  size_t dropped = 0;
  for (std::vector<LineFigures>& lines : table) {
    dropped += std::erase_if(lines, [](const LineFigures& line) { return line.count.undecided(); });
    for (LineFigures& line : lines) {
      std::erase_if(line.branches, [](const Branch& branch) {
        return std::ranges::any_of(branch.arms, [&](const BranchArm& arm) {
          return Count{arm.count, branch.certainty}.undecided();
        });
      });
    }
  }
  return dropped;
}

bool hasLowerBounds(const std::vector<LineFigures>& lines) {
  return std::ranges::any_of(lines, [](const LineFigures& line) {
    return line.count.certainty == Certainty::kLowerBound;
  });
}

}  // namespace

absl::StatusOr<Exported> exportLcov(const Profile& profile, const ExportOptions& /*options*/) {
  if (profile.summary.has_estimates) {
    return absl::FailedPreconditionError(
        "The format lcov says which lines did not run, and mode light cannot: it counts in bursts, "
        "and misses code that runs seldom. Build every unit with PATHPROF_MODE=all, paths or "
        "edges.");
  }
  if (!profile.summary.has_lines) {
    return absl::FailedPreconditionError(
        "The format lcov needs source lines, and this profile has none. Compile with -g.");
  }
  LineTable table = lineTable(profile);
  const size_t undecided = dropUndecided(table);
  const std::vector<Count> calls = callsOfFunctions(profile, table);
  std::vector<std::vector<FunctionId>> defined_in(profile.files.size());
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    const Function& function = profile.functions[id];
    if (!function.definition.known() || !calls[id].known() || function.isCompilerMade()) continue;
    defined_in[function.definition.file].push_back(id);
  }
  Exported exported;
  std::string& out = exported.bytes;
  for (FileId file = 0; file < profile.files.size(); ++file) {
    const auto counted = [](const LineFigures& line) { return line.count.known(); };
    if (std::ranges::none_of(table[file], counted)) continue;
    CoveredFunctions functions = coverFunctions(profile, std::move(defined_in[file]), calls);
    const CoveredLines lines = coverLines(table[file], functions);
    dropContradicted(functions, lines);
    absl::StrAppend(&out, "TN:\nSF:", pathOf(profile.files[file]), "\n");
    writeFunctions(functions, lines, out);
    writeBranches(table[file], lines, out);
    writeLines(lines, out);
    out += "end_of_record\n";
  }

  exported.notes.emplace_back(
      "Unused inline, member and static functions are not listed, since clang does not emit them.");
  const auto optimized = [](const Unit& unit) { return unit.description->optimization() != "O0"; };
  if (std::ranges::any_of(profile.units, optimized)) {
    exported.notes.emplace_back(
        "Lines and branches that the optimiser removed or merged are not listed. For coverage, "
        "build with -O0, or at least with PATHPROF_PREINLINE=0.");
  }
  if (profile.summary.unfinished_paths > 0 &&
      (undecided > 0 || std::ranges::any_of(table, hasLowerBounds))) {
    exported.warnings.push_back(
        absl::StrCat("Unfinished paths (", profile.summary.unfinished_paths,
                     ") make some counts lower bounds. Left out: ", counted(undecided, "line"),
                     " that may or may not have run."));
  }
  if (const size_t count = std::ranges::count_if(profile.functions, hasApproximateLines)) {
    exported.warnings.push_back(absl::StrCat(
        "The line counts of ", counted(count, "function"),
        " are approximate. A function that is running at a pathprof_reset() or a fork can also "
        "count the lines that it had run before."));
  }
  return exported;
}

}  // namespace pathprof
