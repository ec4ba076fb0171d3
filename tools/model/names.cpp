#include "tools/model/names.h"

#include <cstdlib>
#include <memory>
#include <optional>

#include <absl/strings/str_replace.h>
#include <llvm/Demangle/Demangle.h>
#include <re2/re2.h>

#include "tools/model/name_outline.h"

namespace pathprof {
namespace {

// The demangler recurses on the nesting of a name, so a longer one could overflow the stack.
constexpr size_t kLongestDemangled = 8192;

bool isDemangled(std::string_view symbol) {
  return symbol.starts_with("_Z") && symbol.size() <= kLongestDemangled;
}

// Says what the source says: "std::string", with no inline namespace or tag.
std::string tidy(std::string name) {
  static const RE2 noise(R"(\(anonymous namespace\)::|\[abi:\w+\]|\b(?:__cxx11|__1|_V2)::)");
  if (name.find_first_of("([_") != std::string::npos) RE2::GlobalReplace(&name, noise, "");
  absl::StrReplaceAll(
      {{"std::basic_string<char, std::char_traits<char>, std::allocator<char>>", "std::string"},
       {"std::basic_string_view<char, std::char_traits<char>>", "std::string_view"},
       {"std::basic_ostream<char, std::char_traits<char>>", "std::ostream"},
       {"std::basic_istream<char, std::char_traits<char>>", "std::istream"}},
      &name);
  absl::StrReplaceAll(
      {{"string::basic_string", "string::string"}, {"string::~basic_string", "string::~string"}},
      &name);
  return name;
}

// The digit of the D0, D1 or C1 that makes it a variant. Any name can hold those, but only that
// digit can change and leave the demangled name as it is.
std::optional<size_t> findVariant(std::string_view symbol) {
  for (size_t i = isDemangled(symbol) ? symbol.size() - 1 : 0; i > 1; --i) {
    const std::string_view code = symbol.substr(i - 1, 2);
    if (code != "D0" && code != "D1" && code != "C1") continue;
    std::string base(symbol);
    base[i] = '2';
    llvm::ItaniumPartialDemangler demangler;
    if (demangler.partialDemangle(base.c_str())) continue;
    if (!demangler.isCtorOrDtor()) return std::nullopt;
    if (demangle(base) == demangle(symbol)) return i;
  }
  return std::nullopt;
}

}  // namespace

std::string demangle(std::string_view symbol) {
  return isDemangled(symbol) ? llvm::demangle(symbol) : std::string(symbol);
}

NameParts nameParts(std::string_view symbol) {
  const std::string terminated(symbol);
  llvm::ItaniumPartialDemangler demangler;
  if (!isDemangled(symbol) || demangler.partialDemangle(terminated.c_str())) return {terminated};
  using Owned = std::unique_ptr<char, decltype(&std::free)>;
  const Owned name(demangler.getFunctionName(nullptr, nullptr), std::free);
  if (!name) return {tidy(demangle(symbol)), "", true};
  const Owned parameters(demangler.getFunctionParameters(nullptr, nullptr), std::free);
  return {tidy(name.get()), tidy(parameters ? parameters.get() : ""), true,
          demangler.isCtorOrDtor() || demangler.hasFunctionQualifiers()};
}

std::string shortName(std::string_view symbol) {
  const NameParts parts = nameParts(symbol);
  return parts.is_demangled ? NameOutline(parts.name).shown() : parts.name;
}

std::string baseVariant(std::string_view symbol) {
  std::string base(symbol);
  if (const std::optional<size_t> digit = findVariant(symbol)) base[*digit] = '2';
  return base;
}

std::string_view structorVariant(std::string_view symbol) {
  const std::optional<size_t> digit = findVariant(symbol);
  if (!digit) return "";
  return symbol[*digit] == '0' ? "deleting" : "complete";
}

bool isForwarder(std::string_view symbol) {
  if (symbol.starts_with("_ZTh") || symbol.starts_with("_ZTv") || symbol.starts_with("_ZTc")) {
    return true;
  }
  const std::optional<size_t> digit = findVariant(symbol);
  return digit && symbol[*digit - 1] == 'D';
}

bool isLambda(std::string_view symbol) {
  static const RE2 call_of_closure(R"((?:\$_\d+|'lambda\d*'(?:<…>)?)::operator\(\)(?:<…>)?$)");
  return (symbol.find("$_") != std::string_view::npos ||
          symbol.find("Ul") != std::string_view::npos) &&
         RE2::PartialMatch(shortName(symbol), call_of_closure);
}

}  // namespace pathprof
