#include "tools/report/text/report.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "tools/base/text.h"
#include "tools/report/text/shorten.h"

namespace pathprof {
namespace {

Style heat(double share) {
  if (share >= 0.2) return Style::kHot;
  return share >= 0.05 ? Style::kWarm : Style::kPlain;
}

ViewOptions withItsClock(ViewOptions options) {
  if (options.showsWork()) options.clock = Clock::kCpu;
  return options;
}

std::string urlOf(const std::string& path, uint32_t line) {
  if (!path.starts_with('/')) return "";
  std::string url = "file://";
  for (const unsigned char byte : path) {
    const bool is_plain = absl::ascii_isalnum(byte) || absl::StrContains("/-._~", byte);
    url += is_plain ? std::string(1, byte) : absl::StrFormat("%%%02X", byte);
  }
  return absl::StrCat(url, "#", line);
}

}  // namespace

std::string ofAll(size_t shown, size_t all) {
  return shown < all ? absl::StrCat(", ", shown, " of ", withCommas(all)) : "";
}

Report::Report(const Profile& profile, const ViewOptions& options, std::ostream& out)
    : Printer(out, options.terminal, options.full_names),
      profile_(profile),
      options_(withItsClock(options)),
      paths_(profile, pathOptionsOf(options_)) {}

double Report::share(double ns) const {
  return fraction(
      ns, options_.clock == Clock::kWall ? profile_.summary.wall_ns : profile_.summary.cpu_ns);
}

bool Report::isGrouped() const {
  return !profile_.shape.empty() && profile_.shape.back().kind == ShapeStep::Kind::kGroup;
}

std::string Report::rowNoun() const {
  return isGrouped() ? profile_.shape.back().arguments[0] : "function";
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
  used_rough_ |= has("~~");
  used_lower_bound_ |= has("entered >=");
  return {words, style};
}

void Report::none(std::string_view noun, std::string_view verb) {
  line({"  No " + std::string(noun) + " " +
        std::string(profile_.summary.has_estimates ? "was seen" : verb) + "."});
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
  if (!count.known()) return {"-", Style::kFaint};
  if (count.undecided()) {
    used_undecided_ |= !count.estimated();
    return {count.estimated() ? kNotSeen : "?", Style::kFaint};
  }
  used_lower_bound_ |= leavesSomeOut(count.certainty);
  used_estimate_ |= count.estimated() || count.certainty == Certainty::kApproximate;
  used_rough_ |= count.rough();
  return formatCount(count);
}

Span Report::calls(FunctionId id) {
  const Function& function = profile_.functions[id];
  return count(function.calls.undecided() && function.total.wall_ns > 0 ? kUnknownCount
                                                                        : function.calls);
}

Span Report::probes(uint64_t ns) {
  used_probes_ |= ns > 0;
  return {estimate(ns).text, Style::kFaint};
}

Span Report::correctionMark(const Function& function) {
  used_correction_mark_ |= function.muchCorrected();
  return function.muchCorrected() ? "*" : "";
}

ShownNames& Report::names() { return names_ ? *names_ : names_.emplace(profile_); }

Span Report::name(FunctionId id) {
  if (id == kNone) return {profile_.name(id), Style::kFaint};
  const Function& function = profile_.functions[id];
  if (function.isOverhead()) return {function.symbol, Style::kFaint};
  has_folded_ |= function.kind == Function::Kind::kSystem;
  return {options_.full_names ? function.name() : names().of(id), Style::kName};
}

Span Report::narrowName(FunctionId id) {
  constexpr size_t kWidest = 40;
  const std::string whole = name(id).text;
  return options_.full_names ? whole : cutMiddle(dropScopes(whole, kWidest), kWidest, 0.25);
}

Span Report::at(SourceLine line, Style style) const {
  Span span(place(line), style);
  if (line.known() && options_.terminal.hyperlinks) {
    span.link = urlOf(presentPath(profile_.files[line.file], options_.source_map), line.line);
  }
  return span;
}

Span Report::tag(FunctionId id, FrameKind kind, bool recursive) const {
  const Function& function = profile_.functions[id];
  std::string text;
  if (function.isStandIn()) {
    if (function.kind == Function::Kind::kSystem && function.members.empty()) text = " [system]";
  } else if (kind == FrameKind::kLibrary) {
    text = " [library]";
  } else if (kind == FrameKind::kInlined || kind == FrameKind::kSmallInlined ||
             kind == FrameKind::kApportioned) {
    text = " [inlined]";
  }
  return {recursive ? text + " [recursive]" : text, Style::kTag};
}

Text Report::nameAndPlace(FunctionId id) {
  const Function& function = profile_.functions[id];
  if (function.isOverhead()) {
    return {name(id), "  ", {"the probes' cost, taken out of self times", Style::kTag}};
  }
  const bool has_uncounted = leavesSomeOut(function.calls.certainty) && !profile_.is_partial;
  FrameKind kind = FrameKind::kCalled;
  if ((has_uncounted || !function.calls.known()) && function.skipped.empty()) {
    kind = FrameKind::kSmallInlined;
  }
  if (function.kind == Function::Kind::kLibrary) kind = FrameKind::kLibrary;
  if (function.kind == Function::Kind::kPlaceholder) kind = FrameKind::kOverflow;
  Span tags = tag(id, kind, function.recursive);
  if (tags.text.starts_with(" [inlined") && function.calls.value > 0)
    tags.text.insert(2, "partly ");
  Span named = name(id);
  if (!options_.full_names) named = {names().besidePlace(id), Style::kName};
  return {named, tags, "  ", at(function.definition)};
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
