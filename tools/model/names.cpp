#include "tools/model/names.h"

#include <cstdlib>
#include <memory>
#include <optional>

#include <llvm/Demangle/Demangle.h>
#include <re2/re2.h>

namespace pathprof {
namespace {

// The demangler recurses on the nesting of a name, so a longer one could overflow the stack.
constexpr size_t kLongestDemangled = 8192;

bool isDemangled(std::string_view symbol) {
  return symbol.starts_with("_Z") && symbol.size() <= kLongestDemangled;
}

// The length of the operator's name at the start of `text`, if its brackets are not a pair.
size_t operatorLength(std::string_view text) {
  constexpr std::string_view kKeyword = "operator";
  if (!text.starts_with(kKeyword)) return 0;
  for (const std::string_view name :
       {"<=>", "<<=", ">>=", "->*", "()", "<<", ">>", "<=", ">=", "->", "<", ">"}) {
    if (text.substr(kKeyword.size()).starts_with(name)) return kKeyword.size() + name.size();
  }
  return 0;
}

// Empties each <...> and (...), and drops the [abi:...] tags.
std::string elideBrackets(std::string_view name) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  std::string result;
  int depth = 0;
  for (size_t length = 0; !name.empty(); name.remove_prefix(length)) {
    length = operatorLength(name);
    if (length > 0) {
      if (depth == 0) result += name.substr(0, length);
    } else if (name.starts_with(kAnonymous)) {
      length = kAnonymous.size();
    } else if (name.starts_with("[abi:") && name.find(']') != std::string_view::npos) {
      length = name.find(']') + 1;
    } else {
      length = 1;
      if (name[0] == '<' || name[0] == '(') {
        if (depth++ == 0 && name[0] == '<') result += "<…>";
      } else if ((name[0] == '>' || name[0] == ')') && depth > 0) {
        --depth;
      } else if (depth == 0) {
        result += name[0];
      }
    }
  }
  return result;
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

std::string shortName(std::string_view symbol) {
  const std::string terminated(symbol);
  llvm::ItaniumPartialDemangler demangler;
  if (!isDemangled(symbol) || demangler.partialDemangle(terminated.c_str()))
    return demangle(symbol);
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionName(nullptr, nullptr), std::free);
  return elideBrackets(name ? name.get() : demangle(symbol));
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
