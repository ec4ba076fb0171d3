#include "tools/cli/output_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include <absl/strings/str_cat.h>

#include "tools/format/framing.h"
#include "tools/load/sources.h"

namespace pathprof {
namespace {

absl::Status cannotWrite(const std::string& path) {
  return absl::UnavailableError(absl::StrCat("cannot write ", path, ": ", std::strerror(errno)));
}

absl::Status fill(const std::string& file, const std::string& shown_path,
                  const std::function<absl::Status(std::ostream&)>& write) {
  std::ofstream out(file, std::ios::binary);
  if (!out) return cannotWrite(shown_path);
  if (absl::Status status = write(out); !status.ok()) return status;
  out.close();
  return out ? absl::OkStatus() : cannotWrite(shown_path);
}

mode_t modeOfNewFile() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

}  // namespace

std::string overwriteProblem(const std::string& path, const std::vector<Input>& inputs) {
  for (const Input& input : inputs) {
    if (std::error_code ignored; std::filesystem::equivalent(input.path, path, ignored))
      return path + " is an input, and would be overwritten.";
  }
  return fileBeginsWith(path, kMagicPacket) ? path + " is a profile, and would be overwritten."
                                            : "";
}

absl::Status writeOutput(const std::string& path,
                         const std::function<absl::Status(std::ostream&)>& write) {
  if (path.empty() || path == "-") return write(std::cout);
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) return fill(path, path, write);

  std::error_code error;
  std::string target = std::filesystem::canonical(path, error);
  if (error) target = path;
  // A command that is killed leaves its temporary file behind. The name is hidden, so that neither
  // a glob nor a merge of the folder takes it for a profile.
  std::string temporary = std::filesystem::path(target).replace_filename(".pathprof.XXXXXX");
  const int descriptor = mkstemp(temporary.data());
  if (descriptor < 0) return cannotWrite(path);

  absl::Status status = fill(temporary, path, write);
  if (status.ok() &&
      (fchmod(descriptor, exists ? old.st_mode & 0777 : modeOfNewFile()) != 0 ||
       fsync(descriptor) != 0 || std::rename(temporary.c_str(), target.c_str()) != 0)) {
    status = cannotWrite(path);
  }
  close(descriptor);
  if (!status.ok()) unlink(temporary.c_str());
  return status;
}

}  // namespace pathprof
