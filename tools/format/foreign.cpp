// Most foreign files have a signature. pprof's and LLVM 3.3's are told by their structure.
#include "tools/format/foreign.h"

#include <cstring>

#include <absl/strings/str_cat.h>

#include "tools/format/wire.h"

namespace pathprof {
namespace {

struct ForeignKind {
  std::string_view signature;
  std::string_view other_signature;  // For the other byte order, word size or version.
  const char* description;
};

constexpr ForeignKind kForeignKinds[] = {
    {"gmon", "", "gprof's data (gmon.out). Read it with `gprof PROGRAM FILE`"},
    {"\x81rforpl\xff", "\x81Rforpl\xff",
     "a raw profile from clang's own instrumentation (.profraw). Read it with `llvm-profdata "
     "show`"},
    {"\xfflprofi\x81", "",
     "an indexed LLVM profile (.profdata). Read it with `llvm-profdata show`, or give it to "
     "clang's -fprofile-use"},
    {"adcg", "gcda", "gcov's counts (.gcda). Read them with `gcov` or `llvm-cov gcov`"},
    {"oncg", "gcno", "gcov's notes (.gcno). Read them with `gcov` or `llvm-cov gcov`"},
    {"PERFILE2", "2ELIFREP", "a recording by Linux perf (perf.data). Read it with `perf report`"},
    {"\177ELF", "",
     "an executable, library or object file. Run the program, then name the default.profpb that it "
     "writes: the program itself is not needed"},
    {"# callgrind format", "",
     "a callgrind profile. Read it with `callgrind_annotate` or KCachegrind"},
    {"\x28\xb5\x2f\xfd", "", "a zstd file. Pipe it through `zstd -dc`, and give - as the file"},
    {"\3757zXZ", "", "an xz file. Pipe it through `xz -dc`, and give - as the file"},
    {"BZh", "", "a bzip2 file. Pipe it through `bzip2 -dc`, and give - as the file"},
    {"PK\3\4", "", "a zip archive. Unpack it with `unzip` first"},
};

// Its packets are a 32-bit type from 1 to 7, then a 32-bit count. The first, of type 1, holds the
// command line, padded to whole words.
bool isLlvmProfOut(std::string_view head) {
  constexpr uint32_t kArguments = 1;
  constexpr uint32_t kLastType = 7;
  constexpr uint32_t kLikelyMaxCount = 1 << 22;
  uint32_t words[2];
  if (head.size() < sizeof words) return false;
  std::memcpy(words, head.data(), sizeof words);
  const auto [type, count] = words;
  if (type == 0 || type > kLastType || count > kLikelyMaxCount) return false;
  if (type != kArguments) return count > 0;
  const size_t next = sizeof words + (count + 3) / 4 * 4;
  return next + sizeof words > head.size() ? next <= head.size()
                                           : head[next] > 0 && head[next] <= char{kLastType};
}

// Whether `payload` is a pprof ValueType, which is two indices into the string table.
bool isPprofValueType(std::string_view payload) {
  constexpr uint32_t kTypeField = 1;
  constexpr uint32_t kUnitField = 2;
  const std::optional<WireField> type = takeField(payload);
  const std::optional<WireField> unit = takeField(payload);
  return type && unit && payload.empty() && type->number == kTypeField &&
         unit->number == kUnitField && type->type == WireType::kVarint &&
         unit->type == WireType::kVarint;
}

bool isPprof(std::string_view head) {
  constexpr uint32_t kSampleType = 1;
  constexpr uint32_t kPeriodType = 11;
  constexpr uint32_t kLastField = 15;
  while (const std::optional<WireField> field = takeField(head)) {
    if (field->number > kLastField) return false;
    if (field->number == kSampleType || field->number == kPeriodType) {
      return isPprofValueType(field->payload);
    }
  }
  return false;
}

const char* findDescription(std::string_view head) {
  for (const ForeignKind& kind : kForeignKinds) {
    if (head.starts_with(kind.signature) ||
        (!kind.other_signature.empty() && head.starts_with(kind.other_signature))) {
      return kind.description;
    }
  }
  if (isLlvmProfOut(head)) {
    return "an llvmprof.out from LLVM 3.3 or older. That release's `llvm-prof` reads its edge "
           "counts, but stops with \"Unknown packet type #5!\" because packet 5 is path data, "
           "which only its `opt -path-profile-loader` reads. To see paths today, rebuild with "
           "-fpass-plugin=libpathprof.so";
  }
  return isPprof(head) ? "a pprof profile. Read it with `pprof` or `go tool pprof`" : nullptr;
}

}  // namespace

std::optional<std::string> describeForeignFile(std::string_view head) {
  const char* description = findDescription(head);
  if (description == nullptr) return std::nullopt;
  return absl::StrCat("this is not a pathprof profile but ", description);
}

}  // namespace pathprof
