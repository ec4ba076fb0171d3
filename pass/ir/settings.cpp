#include "pass/ir/settings.h"

#include <unistd.h>

#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/WithColor.h>

#include "pass/ir/llvm_versions.h"

namespace pathprof {

using namespace llvm;

namespace {

struct Setting {
  Setting(const char* variable, const char* flag, const char* help)
      : variable(variable), flag(StringRef(flag), cl::desc(help)) {}

  std::string value() const {
    return flag.getNumOccurrences() != 0 ? flag.getValue()
                                         : sys::Process::GetEnv(variable).value_or("");
  }

  // Returns the value's place among `valid`, or `otherwise` if it is empty.
  Expected<size_t> choice(ArrayRef<StringRef> valid, size_t otherwise) const {
    const std::string text = value();
    return text.empty() ? otherwise : placeOf(text, valid);
  }

  Expected<size_t> placeOf(StringRef text, ArrayRef<StringRef> valid) const {
    if (const auto* found = find(valid, text); found != valid.end()) return found - valid.begin();
    const std::string name = flag.getNumOccurrences() != 0 ? "-" + flag.ArgStr.str() : variable;
    return makeError(name + (text == value() ? " is '" : " has '") + text +
                     "'; the valid values are " + join(valid, ", "));
  }

  const char* variable;
  cl::opt<std::string> flag;
};

Setting mode_setting("PATHPROF_MODE", "pathprof-mode",
                     "What to record: all, paths, edges, time or light");
Setting preinline_setting("PATHPROF_PREINLINE", "pathprof-preinline",
                          "0 counts every source function, however small");
Setting fibers_setting("PATHPROF_FIBERS", "pathprof-fibers",
                       "1 keeps counts exact where fibers move between threads");
Setting cuts_setting("PATHPROF_CUT_PATHS", "pathprof-cut-paths",
                     "1 counts each path that exit, longjmp or an exception cuts short");
Setting include_setting("PATHPROF_INCLUDE", "pathprof-include",
                        "Instrument only the functions and files that match these globs");
Setting exclude_setting("PATHPROF_EXCLUDE", "pathprof-exclude",
                        "Skip the functions and files that match these globs");
Setting detail_setting("PATHPROF_DETAIL", "pathprof-detail",
                       "What more to count of loops: trips, pairs, or both");
Setting detail_for_setting("PATHPROF_DETAIL_FOR", "pathprof-detail-for",
                           "Count that only in the functions and files that match these globs");

// Whether `name` is likely to be a misspelling: it has the letters in another order, or up to two
// wrong. In a name as short as PATHPROF_MODE only one may be, or PATHPROF_HOME would be one.
bool isNearly(StringRef name, StringRef known) {
  return name.edit_distance_insensitive(known) <=
             (known.size() <= sizeof "PATHPROF_MODE" - 1 ? 1 : 2) ||
         std::ranges::is_permutation(name.upper(), known);
}

// A variable whose name is nearly that of a setting would otherwise be ignored in silence. It may
// as well be the build's own, so this is no diagnostic of clang's, which -Werror would make fatal.
void warnOfMisspellings() {
  const StringRef names[] = {mode_setting.variable,    preinline_setting.variable,
                             fibers_setting.variable,  include_setting.variable,
                             exclude_setting.variable, cuts_setting.variable,
                             detail_setting.variable,  detail_for_setting.variable,
                             "PATHPROF_FILE",          "PATHPROF_LIVE",
                             "PATHPROF_SECCOMP",       "PATHPROF_SIGNALS",
                             "PATHPROF_TREE_KB",       "PATHPROF_CLOCK",
                             "PATHPROF_TRACE",         "PATHPROF_TRACE_KB"};
  for (char** entry = environ; *entry != nullptr; entry++) {
    const StringRef name = StringRef(*entry).split('=').first;
    if (!name.starts_with_insensitive("PATHPROF") || is_contained(names, name)) continue;
    const StringRef nearest = *std::ranges::min_element(names, {}, [&](StringRef known) {
      return std::pair(!isNearly(name, known), name.edit_distance_insensitive(known));
    });
    if (!isNearly(name, nearest)) continue;
    WithColor::warning() << "pathprof: " << name
                         << " is not a setting, and is ignored; did you mean " << nearest << "?\n";
  }
}

Error readDetail(Settings& settings) {
  const std::string list = detail_setting.value();
  for (const StringRef part : split(list, ',')) {
    if (part.trim().empty()) continue;
    Expected<size_t> detail = detail_setting.placeOf(part.trim(), {"trips", "pairs"});
    if (!detail) return detail.takeError();
    (*detail == 0 ? settings.trips : settings.pairs) = true;
  }
  const bool is_exact = settings.hasGraphs() && !settings.isLight();
  if (settings.pairs && (!is_exact || settings.mode == proto::Description::EDGES)) {
    return makeError("PATHPROF_DETAIL=pairs needs paths, so the mode must be all or paths");
  }
  if (settings.trips && !is_exact) {
    return makeError("PATHPROF_DETAIL=trips needs the mode all, paths or edges");
  }
  return settings.detail_for.parse(detail_for_setting.variable, detail_for_setting.value());
}

}  // namespace

Error Globs::parse(StringRef setting, StringRef list) {
  for (const StringRef part : split(list, ',')) {
    if (part.trim().empty()) continue;
    Expected<GlobPattern> pattern = GlobPattern::create(texts_.emplace_back(part.trim()));
    if (!pattern) {
      return makeError(setting + " has '" + part + "': " + toString(pattern.takeError()));
    }
    patterns_.push_back(std::move(*pattern));
  }
  return Error::success();
}

bool Globs::matchAny(ArrayRef<std::string> names) const {
  return any_of(patterns_, [&](const GlobPattern& pattern) {
    return any_of(names, [&](StringRef name) { return pattern.match(name); });
  });
}

Expected<Settings> Settings::read() {
  warnOfMisspellings();
  Settings settings;
  Expected<size_t> mode = mode_setting.choice({"all", "paths", "edges", "time", "light"}, 0);
  if (!mode) return mode.takeError();
  settings.mode = static_cast<Description::Mode>(Description::ALL + *mode);
  Expected<size_t> preinline = preinline_setting.choice({"0", "1"}, 1);
  if (!preinline) return preinline.takeError();
  settings.preinline = *preinline == 1;
  Expected<size_t> fibers = fibers_setting.choice({"0", "1"}, 0);
  if (!fibers) return fibers.takeError();
  settings.fibers = *fibers == 1;
  Expected<size_t> cuts = cuts_setting.choice({"0", "1"}, 2);
  if (!cuts) return cuts.takeError();
  if (*cuts != 2) settings.cut_paths = *cuts == 1;
  if (Error error = settings.include.parse(include_setting.variable, include_setting.value())) {
    return error;
  }
  if (Error error = settings.exclude.parse(exclude_setting.variable, exclude_setting.value())) {
    return error;
  }
  if (Error error = readDetail(settings)) return error;
  return settings;
}

}  // namespace pathprof
