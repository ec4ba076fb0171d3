#include "tools/report/text/report.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "tools/base/text.h"
#include "tools/model/names.h"

namespace pathprof {
namespace {

Style heat(double share) {
  if (share >= 0.2) return Style::kHot;
  return share >= 0.05 ? Style::kWarm : Style::kPlain;
}

}  // namespace

std::string formatDuration(double ns) {
  if (ns < 999.5) return absl::StrFormat("%.0f ns", ns);
  double value = ns / 1000;
  const char* unit = "µs";
  for (const char* larger : {"ms", "s"}) {
    if (value < 999.5) break;
    value /= 1000;
    unit = larger;
  }
  const int decimals = (value < 9.995 ? 1 : 0) + (value < 99.95 ? 1 : 0);
  return absl::StrFormat("%.*f %s", decimals, value, unit);
}

Report::Report(const Profile& profile, const ViewOptions& options, std::ostream& out)
    : Printer(out, options.terminal),
      profile_(profile),
      options_(options),
      paths_(profile, pathOptionsOf(options)) {}

double Report::share(double ns) const {
  return fraction(
      ns, options_.clock == Clock::kWall ? profile_.summary.wall_ns : profile_.summary.cpu_ns);
}

Span Report::time(const Time& time) {
  if (ns(time) == 0) return {"0", Style::kFaint};
  if (!time.estimated()) return formatDuration(ns(time));
  if (!time.rough()) return estimate(ns(time));
  used_rough_ = true;
  return "~~" + formatDuration(ns(time));
}

Span Report::estimate(double ns) {
  if (ns <= 0) return "";
  used_estimate_ = true;
  return "~" + formatDuration(ns);
}

Span Report::marked(const std::string& words, Style style) {
  const auto has = [&](std::string_view mark) {
    return words.starts_with(mark) || words.find(" " + std::string(mark)) != std::string::npos;
  };
  used_estimate_ |= has("~");
  used_lower_bound_ |= has("entered >=");
  return {words, style};
}

Span Report::error(const Time& time) const {
  return {time.estimated() ? "±" + formatDuration(time.errorNs()) : "", Style::kFaint};
}

Span Report::waiting(const Time& time) const {
  const bool matters =
      time.waitingNs() > 0.05 * time.wall_ns && time.waitingNs() > 0.001 * profile_.summary.wall_ns;
  return {matters ? formatDuration(time.waitingNs()) : "", Style::kWaiting};
}

Span Report::percent(double ns) const { return {formatPercent(share(ns)), heat(share(ns))}; }

Span Report::bar(double ns, size_t width) const {
  if (!options_.terminal.interactive) return "";
  constexpr std::string_view kEighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const size_t eighths = std::lround(std::min(1.0, share(ns)) * 8 * width);
  std::string text;
  for (size_t i = 0; i < eighths / 8; ++i) text += "█";
  return {text.append(kEighths[eighths % 8]), heat(share(ns))};
}

Span Report::count(Count count) {
  used_undecided_ |= count.undecided();
  if (count.undecided()) return {"?", Style::kFaint};
  const std::string digits = withCommas(count.value);
  switch (count.certainty) {
    case Certainty::kExact:
      return digits;
    case Certainty::kLowerBound:
      used_lower_bound_ = true;
      return ">=" + digits;
    case Certainty::kApproximate:
      used_estimate_ = true;
      return "~" + digits;
    case Certainty::kUnknown:
      break;
  }
  return {"-", Style::kFaint};
}

Span Report::probes(uint64_t ns) {
  used_probes_ |= ns > 0;
  return {estimate(ns).text, Style::kFaint};
}

Span Report::correctionMark(const Function& function) {
  used_correction_mark_ |= function.muchCorrected();
  return function.muchCorrected() ? "*" : "";
}

Span Report::name(FunctionId id) const {
  if (id == kNone) return {profile_.name(id), Style::kFaint};
  const Function& function = profile_.functions[id];
  if (function.isOverhead()) return {function.symbol, Style::kFaint};
  const bool shorten = options_.terminal.interactive && !options_.full_names;
  return {shorten ? shortName(function.symbol) : function.name(), Style::kName};
}

Span Report::tag(FrameKind kind, bool recursive) const {
  std::string text;
  if (kind == FrameKind::kInlined || kind == FrameKind::kSmallInlined) text = " [inlined]";
  if (kind == FrameKind::kLibrary) text = " [library]";
  return {recursive ? text + " [recursive]" : text, Style::kFaint};
}

Text Report::nameAndPlace(FunctionId id) const {
  const Function& function = profile_.functions[id];
  if (function.isOverhead()) {
    return {name(id), "  ", {"the probes' cost, taken out of self times", Style::kFaint}};
  }
  FrameKind kind = FrameKind::kCalled;
  if (!function.calls.exact() && function.skipped.empty()) kind = FrameKind::kSmallInlined;
  if (function.kind == Function::Kind::kLibrary) kind = FrameKind::kLibrary;
  if (function.kind == Function::Kind::kPlaceholder) kind = FrameKind::kOverflow;
  Span tags = tag(kind, function.recursive);
  if (kind == FrameKind::kSmallInlined && function.calls.value > 0) tags.text.insert(2, "partly ");
  return {name(id), tags, "  ", {place(function.definition), Style::kFaint}};
}

void Report::more(size_t hidden, std::string_view noun) {
  if (hidden == 0) return;
  line({{absl::StrCat("  and ", counted(hidden, "more " + std::string(noun)),
                      " (--top=0 shows all)"),
         Style::kFaint}});
}

void Report::printLegend() {
  std::vector<std::string> marks;
  if (used_estimate_) marks.emplace_back("~ estimate");
  if (used_rough_) {
    marks.push_back(absl::StrCat("~~ rough estimate: too few samples",
                                 profile_.summary.corrected ? ", or a large correction" : ""));
  }
  if (used_lower_bound_) marks.emplace_back(">= some were not counted");
  if (used_undecided_) marks.emplace_back("? may or may not have run");
  if (!marks.empty()) paragraph(absl::StrJoin(marks, "   "), Style::kFaint);
  if (used_correction_mark_) {
    paragraph("* the probes' cost that was taken out is more than the self time that is left",
              Style::kFaint);
  }
  if (used_probes_) {
    paragraph("probes: pathprof's own cost, which is in total and not in self", Style::kFaint);
  }
}

}  // namespace pathprof
