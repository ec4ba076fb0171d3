// Hands PGO records to LLVM's own writer, which sums them by name and hash.
#include "tools/export/profdata.h"

#include <sys/mman.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include <absl/strings/str_cat.h>
#include <llvm/ProfileData/InstrProfWriter.h>
#include <llvm/Support/MemoryBuffer.h>

#include "tools/base/text.h"
#include "tools/export/response_file.h"
#include "tools/pgo/mapped_sources.h"
#include "tools/pgo/release_build.h"
#include "tools/pgo/renaming.h"

namespace pathprof {
namespace {

absl::Status toStatus(llvm::Error error) {
  if (!error) return absl::OkStatus();
  return absl::InternalError(
      "LLVM could not write the profile: " + printable(llvm::toString(std::move(error))) + ".");
}

void addSites(llvm::InstrProfRecord& record, llvm::InstrProfValueKind kind,
              const std::vector<ValueSite>& sites) {
  for (uint32_t index = 0; index < sites.size(); ++index) {
    std::vector<InstrProfValueData> values;
    values.reserve(sites[index].size());
    for (auto [value, count] : sites[index]) values.push_back({value, count});
    record.addValueData(kind, index, values, nullptr);
  }
}

llvm::NamedInstrProfRecord toLlvm(const PgoRecord& from) {
  llvm::NamedInstrProfRecord record(from.name, from.hash, from.counters);
  // LLVM reserves the two greatest values as marks, so a saturated count must stay below them.
  for (uint64_t& count : record.Counts) count = std::min(count, llvm::getInstrMaxCountValue());
  addSites(record, llvm::IPVK_IndirectCallTarget, from.call_sites);
  addSites(record, llvm::IPVK_MemOPSize, from.size_sites);
  return record;
}

void addRecords(std::span<const UnitRecords> units, llvm::InstrProfWriter& writer,
                Exported& exported) {
  std::set<std::string_view> inexact;
  for (const UnitRecords& unit : units) {
    for (const PgoRecord& record : unit.records) {
      if (!record.exact) inexact.insert(record.name);
      writer.addRecord(toLlvm(record), [&](llvm::Error error) {
        exported.warnings.push_back(
            printable(record.name + ": " + llvm::toString(std::move(error)) + "."));
      });
    }
  }
  if (!inexact.empty()) {
    exported.notes.push_back(absl::StrCat(
        "The counts of ", counted(inexact.size(), "function"),
        " are approximate, because some calls never returned (exit, longjmp or an exception)."));
  }
}

std::string describeEstimates(std::span<const UnitRecords> units) {
  std::set<std::string_view> unseen;
  for (const UnitRecords& unit : units) {
    unseen.insert(unit.left_to_clang.begin(), unit.left_to_clang.end());
  }
  for (const UnitRecords& unit : units) {
    for (const PgoRecord& record : unit.records) unseen.erase(record.name);
  }
  std::string text = "The counts of mode light are estimates.";
  if (unseen.empty()) return text;
  return absl::StrCat(text, " Not seen, and given no profile so as not to be made cold: ",
                      counted(unseen.size(), "function"), ".");
}

size_t countSkipped(const Profile& profile) {
  return std::ranges::count_if(profile.functions,
                               [](const Function& function) { return !function.skipped.empty(); });
}

// Fills the writer, and returns all of the export but its bytes. `indexed_path` is the file that
// clang will be given.
absl::StatusOr<Exported> prepare(const Profile& profile, const ExportOptions& options,
                                 const std::string& indexed_path, llvm::InstrProfWriter& writer) {
  std::vector<std::string> naming_warnings;
  const StaticNaming naming = undoPrefixMaps(profile, options.static_naming, naming_warnings);
  absl::StatusOr<ReleaseBuild> build = planReleaseBuild(profile, naming.basenames);
  if (!build.ok()) return build.status();
  Exported exported{.bytes = {}, .warnings = build->warnings};

  std::vector<UnitRecords> units = pgoRecords(profile, build->units);
  if (profile.summary.has_estimates) exported.notes.push_back(describeEstimates(units));
  std::ranges::move(naming_warnings, std::back_inserter(exported.warnings));
  std::ranges::move(renameStatics(naming, units), std::back_inserter(exported.warnings));
  llvm::cantFail(writer.mergeProfileKind(llvm::InstrProfKind::IRInstrumentation));
  addRecords(units, writer, exported);
  if (const size_t skipped = countSkipped(profile); skipped > 0) {
    exported.notes.push_back(absl::StrCat(
        "Not instrumented, and so given no profile: ", counted(skipped, "function"), "."));
  }

  exported.compiler_flags = build->flags;
  exported.compiler_flags.insert(exported.compiler_flags.begin(), "-fprofile-use=" + indexed_path);
  exported.notes.push_back(absl::StrCat("Build the release with ", build->compiler, ", and add: ",
                                        printable(quoteFlags(exported.compiler_flags))));
  return exported;
}

// The text format has a name to a line, no escapes, and lines that begin with '#' as comments.
bool fitsText(llvm::StringRef name) {
  return !name.starts_with("#") && !name.starts_with(":") && toUtf8(name) == printable(name);
}

// LLVM writes text only to a file descriptor.
absl::StatusOr<std::string> writeText(llvm::InstrProfWriter& writer) {
  const int descriptor = memfd_create("proftext", MFD_CLOEXEC);
  if (descriptor < 0) return absl::ErrnoToStatus(errno, "Cannot make a temporary file");
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  if (absl::Status status = toStatus(writer.writeText(stream)); !status.ok()) return status;
  stream.flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  auto text = error ? error : llvm::MemoryBuffer::getOpenFile(descriptor, "", stream.tell());
  if (!text) return toStatus(llvm::errorCodeToError(text.getError()));
  return (*text)->getBuffer().str();
}

}  // namespace

absl::StatusOr<Exported> exportProfdata(const Profile& profile, const ExportOptions& options) {
  // The previous version of the format lacks nothing that is written here, and every supported
  // clang reads it, whichever LLVM this is linked with.
  llvm::InstrProfWriter writer(/*Sparse=*/false, 0, 0, /*WritePrevVersion=*/true);
  const std::string path =
      options.output.empty() ? "FILE" : std::filesystem::absolute(options.output).string();
  absl::StatusOr<Exported> exported = prepare(profile, options, path, writer);
  if (!exported.ok()) return exported;
  {
    llvm::raw_string_ostream stream(exported->bytes);
    if (absl::Status status = toStatus(writer.write(stream)); !status.ok()) return status;
  }
  return exported;
}

absl::StatusOr<Exported> exportProftext(const Profile& profile, const ExportOptions& options) {
  llvm::InstrProfWriter writer;
  absl::StatusOr<Exported> exported = prepare(profile, options, "FILE", writer);
  if (!exported.ok()) return exported;
  for (llvm::StringRef name : writer.getProfileData().keys()) {
    if (fitsText(name)) continue;
    return absl::InvalidArgumentError("The text format cannot hold the name '" + printable(name) +
                                      "'. Use --format=profdata.");
  }
  absl::StatusOr<std::string> text = writeText(writer);
  if (!text.ok()) return text.status();
  exported->bytes = *std::move(text);
  exported->notes.emplace_back("Make FILE from this text with: llvm-profdata merge -o FILE TEXT");
  return exported;
}

}  // namespace pathprof
