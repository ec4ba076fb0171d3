// Adds context to an error on its way up to `main`.
#pragma once

#include <string>

#include <absl/status/status.h>
#include <absl/strings/str_cat.h>

namespace pathprof {

// `status` with `context` and a colon before its message.
inline absl::Status within(const std::string& context, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(context, ": ", status.message())};
}

}  // namespace pathprof
