// Writes a record for each source file that has counted lines.
#include "tools/export/lcov.h"

#include <algorithm>
#include <map>

#include <absl/strings/str_cat.h>

#include "proto/module.pb.h"
#include "tools/base/text.h"
#include "tools/model/line_table.h"

namespace pathprof {
namespace {

struct CoveredFunction {
  uint32_t line = 0;
  uint64_t calls = 0;
};

using CoveredFunctions = std::map<std::string, CoveredFunction>;  // One file's, by symbol.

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
std::vector<CoveredFunctions> functionsByFile(const Profile& profile, const LineTable& table) {
  std::vector<Count> first_line(profile.functions.size(), kUnknownCount);
  for (const std::vector<LineFigures>& lines : table) {
    for (const LineFigures& line : lines) {
      if (line.function == kNone || !line.count.known()) continue;
      if (first_line[line.function].value == 0) first_line[line.function] = line.count;
    }
  }
  std::vector<CoveredFunctions> files(profile.files.size());
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    const Function& function = profile.functions[id];
    if (!function.definition.known() || !(function.calls.known() || first_line[id].known()))
      continue;
    uint64_t calls = function.calls.value;
    if (!function.calls.exact())
      calls = std::max({calls, first_line[id].value, uint64_t{function.ran()}});

    std::string name = printable(function.symbol);
    std::ranges::replace(name, ',', ';');  // The format has no escapes.
    CoveredFunction& covered = files[function.definition.file][name];
    covered = {function.definition.line, saturatingAdd(covered.calls, calls)};
  }
  return files;
}

void writeFunctions(const CoveredFunctions& functions, std::string& out) {
  Tally tally;
  for (const auto& [name, function] : functions) {
    absl::StrAppend(&out, "FN:", function.line, ",", name, "\n");
  }
  for (const auto& [name, function] : functions) {
    absl::StrAppend(&out, "FNDA:", function.calls, ",", name, "\n");
    tally.add(function.calls);
  }
  out += tally.lines("FN");
}

void writeBranches(const std::vector<LineFigures>& lines, std::string& out) {
  Tally tally;
  for (const LineFigures& line : lines) {
    for (size_t block = 0; block < line.branches.size(); ++block) {
      const Branch& branch = line.branches[block];
      const bool reached = branch.count() > 0;
      for (size_t arm = 0; arm < branch.arms.size(); ++arm) {
        const uint64_t count = branch.arms[arm].count;
        absl::StrAppend(&out, "BRDA:", line.at.line, ",", block, ",", arm, ",",
                        reached ? absl::StrCat(count) : "-", "\n");
        tally.add(count);
      }
    }
  }
  out += tally.lines("BR");
}

// Readers expect the line that defines a function to have a count, as it has from gcov.
void writeLines(const std::vector<LineFigures>& lines, const CoveredFunctions& functions,
                std::string& out) {
  std::map<uint32_t, uint64_t> counts;
  for (const auto& [name, function] : functions) {
    addTo(counts[function.line], function.calls);
  }
  for (const LineFigures& line : lines) {
    if (!line.count.known()) continue;
    uint64_t& count = counts[line.at.line];
    if (line.count.value > 0) count = line.count.value;
  }
  Tally tally;
  for (const auto& [line, count] : counts) {
    absl::StrAppend(&out, "DA:", line, ",", count, "\n");
    tally.add(count);
  }
  out += tally.lines("L");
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
  if (!profile.summary.has_lines) {
    return absl::FailedPreconditionError(
        "The format lcov needs source lines, and this profile has none. Compile with -g.");
  }
  LineTable table = lineTable(profile);
  const size_t undecided = dropUndecided(table);
  const std::vector<CoveredFunctions> functions = functionsByFile(profile, table);
  Exported exported;
  std::string& out = exported.bytes;
  for (FileId file = 0; file < profile.files.size(); ++file) {
    const auto counted = [](const LineFigures& line) { return line.count.known(); };
    if (std::ranges::none_of(table[file], counted)) continue;
    absl::StrAppend(&out, "TN:\nSF:", pathOf(profile.files[file]), "\n");
    writeFunctions(functions[file], out);
    writeBranches(table[file], out);
    writeLines(table[file], functions[file], out);
    out += "end_of_record\n";
  }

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
  return exported;
}

}  // namespace pathprof
