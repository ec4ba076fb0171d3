#include "tools/model/shown_names.h"

#include <filesystem>
#include <map>
#include <numeric>
#include <utility>

#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include "proto/module.pb.h"
#include "tools/base/text.h"
#include "tools/model/name_outline.h"
#include "tools/model/names.h"

namespace pathprof {
namespace {

// A name that needs more arguments than this is too long to be read, and gets a number instead.
constexpr int kMostRevealed = 12;

// "main::$_0::operator()" gives "main::{lambda:12}".
std::string nameLambdas(std::string name, uint32_t line) {
  static const RE2 call_of_closure(R"((?:\$_\d+|'lambda\d*'(?:<…>)?)::operator\(\))");
  if (name.find("::operator()") == std::string::npos) return name;
  RE2::GlobalReplace(&name, call_of_closure, "{lambda}");
  constexpr std::string_view kLambda = "::{lambda";
  const size_t last = name.rfind(kLambda);
  if (last != std::string::npos && line != 0 && name.substr(last + kLambda.size(), 3) != "}::") {
    name.insert(last + kLambda.size(), absl::StrCat(":", line));
  }
  return name;
}

// The sets of two or more that `name_of` gives one name.
template <typename NameOf>
std::vector<std::vector<uint32_t>> alikeAmong(const std::vector<uint32_t>& all, NameOf name_of) {
  std::map<std::string_view, std::vector<uint32_t>> by_name;
  for (const uint32_t each : all) by_name[name_of(each)].push_back(each);
  std::vector<std::vector<uint32_t>> sets;
  for (auto& [name, set] : by_name) {
    if (set.size() > 1) sets.push_back(std::move(set));
  }
  return sets;
}

// " const", " &&" or the like.
std::string qualifiersOf(std::string_view symbol) {
  const std::string name = demangle(symbol);
  const size_t last = name.rfind(')');
  return last == std::string::npos ? "" : name.substr(last + 1);
}

std::string labelled(std::string_view label) {
  return label.empty() ? "" : " [" + std::string(label) + "]";
}

std::vector<ShownNames::Entry> entriesOf(const Profile& profile) {
  std::vector<ShownNames::Entry> entries;
  entries.reserve(profile.functions.size());
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    entries.push_back(ShownNames::entryOf(profile, id));
  }
  return entries;
}

}  // namespace

std::string bareName(std::string_view symbol, uint32_t line) {
  const NameParts parts = nameParts(symbol);
  return parts.is_demangled ? nameLambdas(NameOutline(parts.name).bare(), line) : parts.name;
}

ShownNames::Entry ShownNames::entryOf(const Profile& profile, FunctionId id) {
  const Function& function = profile.functions[id];
  Entry entry{function.symbol, "", function.definition.line, function.isStandIn()};
  if (function.definition.known()) {
    entry.file = profile.files[function.definition.file].path;
  } else if (function.unit != kNone) {
    entry.file = toUtf8(profile.units[function.unit].description->source());
  }
  return entry;
}

ShownNames::ShownNames(const Profile& profile) : ShownNames(entriesOf(profile)) {}

ShownNames::ShownNames(std::vector<Entry> entries)
    : entries_(std::move(entries)), names_(entries_.size()) {
  bare_.reserve(entries_.size());
  for (uint32_t i = 0; i < entries_.size(); ++i) {
    const Entry& entry = entries_[i];
    bare_.push_back(entry.is_stand_in ? entry.symbol : bareName(entry.symbol, entry.line));
    if (!entry.is_stand_in) namesakes_[bare_[i]].push_back(i);
  }
}

const std::string& ShownNames::of(uint32_t index) {
  if (entries_[index].is_stand_in) return bare_[index];
  if (names_[index].text.empty()) tellApart(namesakes_.at(bare_[index]));
  return names_[index].text;
}

std::string_view ShownNames::besidePlace(uint32_t index) {
  const std::string_view name = of(index);
  return entries_[index].line == 0 ? name : name.substr(0, names_[index].place_label);
}

void ShownNames::revealArguments(const std::vector<uint32_t>& namesakes) {
  std::map<uint32_t, std::string> wholes;
  std::map<uint32_t, NameOutline> outlines;
  const auto show = [&](uint32_t i) {
    names_[i].text = nameLambdas(outlines.at(i).shown(), entries_[i].line);
  };
  std::vector<uint32_t> demangled;
  for (const uint32_t i : namesakes) {
    const NameParts parts = nameParts(entries_[i].symbol);
    names_[i].text = parts.name;
    if (!parts.is_demangled) continue;
    outlines.emplace(i, wholes[i] = parts.name + parts.parameters);
    demangled.push_back(i);
    show(i);
  }
  const auto name_of = [&](uint32_t i) -> std::string_view { return names_[i].text; };
  for (int round = 0, revealed = 1; round < kMostRevealed && revealed > 0; ++round) {
    revealed = 0;
    for (const std::vector<uint32_t>& set : alikeAmong(demangled, name_of)) {
      std::vector<NameOutline*> alike;
      alike.reserve(set.size());
      for (const uint32_t i : set) alike.push_back(&outlines.at(i));
      if (!NameOutline::revealDifference(alike)) continue;
      ++revealed;
      for (const uint32_t i : set) show(i);
    }
  }
}

void ShownNames::tellApart(const std::vector<uint32_t>& namesakes) {
  revealArguments(namesakes);
  // Adds an ending to those that still share a name, if that makes some of them differ.
  const auto append = [&](bool is_place, auto ending_of) {
    const auto name_of = [&](uint32_t i) -> std::string_view { return names_[i].text; };
    for (const std::vector<uint32_t>& set : alikeAmong(namesakes, name_of)) {
      std::vector<std::string> endings;
      endings.reserve(set.size());
      for (const uint32_t i : set) endings.push_back(ending_of(entries_[i], endings.size()));
      if (std::cmp_equal(std::ranges::count(endings, endings[0]), set.size())) continue;
      for (size_t k = 0; k < set.size(); ++k) {
        Name& name = names_[set[k]];
        name.place_label = is_place ? name.text.size() : std::string::npos;
        name.text += endings[k];
      }
    }
  };
  append(false, [](const Entry& entry, size_t) { return qualifiersOf(entry.symbol); });
  append(false, [](const Entry& entry, size_t) { return labelled(structorVariant(entry.symbol)); });
  append(true, [](const Entry& entry, size_t) {
    const std::string file = std::filesystem::path(entry.file).filename();
    return labelled(entry.line == 0 ? file : absl::StrCat(file, ":", entry.line));
  });
  append(false, [](const Entry&, size_t rank) { return labelled(absl::StrCat(rank + 1)); });
}

}  // namespace pathprof
