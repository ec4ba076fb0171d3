// The table of the formats that pathprof-export writes.
#pragma once

#include <span>
#include <string_view>

#include "tools/export/export.h"

namespace pathprof {

struct Format {
  enum class Needs : uint8_t { kNothing, kTimes, kGraphs, kTrace };

  std::string_view name;
  std::string_view summary;  // One line of --help.
  absl::StatusOr<Exported> (*write)(const Profile&, const ExportOptions&) = nullptr;
  Needs needs = Needs::kNothing;  // A profile without it is refused, with the mode to use.
  bool binary = false;            // It is not written to a terminal.
};

std::span<const Format> exportFormats();

absl::StatusOr<Exported> exportProfile(const Format& format, const Profile& profile,
                                       const ExportOptions& options);

}  // namespace pathprof
