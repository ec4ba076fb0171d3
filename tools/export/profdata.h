// LLVM's IR-level instrumentation profile, for clang's -fprofile-use.
#pragma once

#include "tools/export/export.h"

namespace pathprof {

// The indexed form, which clang reads.
absl::StatusOr<Exported> exportProfdata(const Profile& profile, const ExportOptions& options);

// The text form, which llvm-profdata of any version turns into the indexed one.
absl::StatusOr<Exported> exportProftext(const Profile& profile, const ExportOptions& options);

}  // namespace pathprof
