// Works out, from how each unit was compiled, what the release build needs.
#include "tools/pgo/release_build.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "proto/module.pb.h"
#include "tools/base/text.h"
#include "tools/model/estimates.h"

namespace pathprof {
namespace {

using Sources = std::set<std::string>;

// "a.c, b.c, c.c and 4 more"
std::string nameSome(const Sources& sources) {
  constexpr size_t kShown = 3;
  const size_t shown = std::min(kShown, sources.size());
  std::string text = absl::StrJoin(sources.begin(), std::next(sources.begin(), shown), ", ");
  if (shown < sources.size()) absl::StrAppend(&text, " and ", sources.size() - shown, " more");
  return text;
}

// Why the unit is of no use, or nothing.
std::string whyUnusable(const proto::Description& unit) {
  if (unit.mode() == proto::Description::TIME) {
    return "mode time counts no blocks; build with PATHPROF_MODE=all, paths or edges";
  }
  return printable(unit.pgo_obstacle());
}

// Whether the unit was itself compiled with -static-func-full-module-prefix=false.
bool namesStaticsByBasename(const proto::Description& unit) {
  const std::string basename = std::filesystem::path(unit.source()).filename();
  return basename != unit.source() &&
         std::ranges::any_of(unit.functions(), [&](const proto::Function& function) {
           return function.pgo().name().starts_with(basename + ';');
         });
}

// The units' sources, by what sets them apart.
struct UnitSurvey {
  std::map<std::string, Sources> left_out;  // By the reason.
  std::map<std::string, Sources> compilers;
  std::set<std::string> levels;
  Sources unoptimised;
  Sources preinlined;
  Sources not_preinlined;
  bool basenames = false;
  bool needs_locations = false;

  // Returns whether the unit is of use.
  bool add(const proto::Description& unit) {
    const std::string source = printable(unit.source());
    if (std::string reason = whyUnusable(unit); !reason.empty()) {
      left_out[reason].insert(source);
      return false;
    }
    compilers["clang " + printable(unit.llvm_version())].insert(source);
    levels.insert("-" + printable(unit.optimization()));
    if (unit.optimization() == "O0") {
      unoptimised.insert(source);
    } else {
      (unit.preinlined() ? preinlined : not_preinlined).insert(source);
    }
    basenames |= namesStaticsByBasename(unit);
    needs_locations |= unit.pgo_needs_locations();
    return true;
  }
};

void addMismatchWarnings(const UnitSurvey& survey, std::vector<std::string>& warnings) {
  if (!survey.unoptimised.empty()) {
    warnings.push_back(
        absl::StrCat("Code that is profiled at -O0 does not match an optimised build: ",
                     nameSome(survey.unoptimised), ". Profile it at the release build's level."));
  }
  if (!survey.preinlined.empty() && !survey.not_preinlined.empty()) {
    warnings.push_back(absl::StrCat(
        "Only some units were built with PATHPROF_PREINLINE=0. Those, and no others, need "
        "-mllvm -disable-preinline in the release build: ",
        nameSome(survey.not_preinlined), "."));
  }
  if (survey.compilers.size() > 1) {
    const auto describe = [](std::string* out, const auto& entry) {
      absl::StrAppend(out, entry.first, " (", nameSome(entry.second), ")");
    };
    warnings.push_back(absl::StrCat("The units were built by different compilers: ",
                                    absl::StrJoin(survey.compilers, " and ", describe),
                                    ". Each unit matches its own compiler best."));
  }
}

}  // namespace

absl::StatusOr<ReleaseBuild> planReleaseBuild(const Profile& profile, bool static_basenames) {
  ReleaseBuild build;
  UnitSurvey survey;
  for (uint32_t unit = 0; unit < profile.units.size(); ++unit) {
    if (survey.add(*profile.units[unit].description)) build.units.push_back(unit);
  }
  for (const auto& [reason, sources] : survey.left_out) {
    build.warnings.push_back(absl::StrCat("Left out ", nameSome(sources), ": ", reason, "."));
  }
  if (const Sampling sampling = samplingOf(*profile.recording);
      sampling.units == build.units.size() && sampling.units > 0 && sampling.bursts == 0) {
    build.warnings.emplace_back("Mode light counted nothing; run with a PATHPROF_RATE above 0.");
    build.units.clear();
  }
  if (build.units.empty()) {
    build.warnings.insert(build.warnings.begin(), "No unit of this profile can be used for PGO.");
    return absl::FailedPreconditionError(absl::StrJoin(build.warnings, " "));
  }
  addMismatchWarnings(survey, build.warnings);

  const auto key = [](std::string* out, const auto& entry) { *out += entry.first; };
  build.compiler = absl::StrCat(absl::StrJoin(survey.compilers, " and ", key), " at ",
                                absl::StrJoin(survey.levels, " and "));
  if (survey.preinlined.empty() && !survey.not_preinlined.empty()) {
    build.flags.insert(build.flags.end(), {"-mllvm", "-disable-preinline"});
  }
  if (static_basenames || survey.basenames) {
    build.flags.insert(build.flags.end(), {"-mllvm", "-static-func-full-module-prefix=false"});
  }
  // Any pattern for remarks makes clang track locations. This one matches none, and leaves -Rpass
  // free.
  if (survey.needs_locations) build.flags.emplace_back("-Rpass-analysis=pathprof");
  return build;
}

}  // namespace pathprof
