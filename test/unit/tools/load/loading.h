// What the reader's tests share: a small run, and ways to look at what loading it gives.
#pragma once

#include <string>

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include "test/unit/support/text_profile.h"
#include "tools/load/load.h"

namespace pathprof {

// The text of a run whose one counter holds `count`.
inline std::string countingRun(uint64_t count, const std::string& header = "") {
  return absl::StrCat("--- run\n", header, "\n--- module 1\nsource: 'a.c' counters: 1\n",
                      "--- counts\nmodule: 1 gaps: 0 values: ", count, "\n");
}

inline absl::StatusOr<Recording> loadBytes(const std::string& bytes,
                                           const ReadOptions& options = {}) {
  return loadRecording({{.path = "p", .bytes = bytes}}, options);
}

inline absl::StatusOr<Recording> loadText(const std::string& text,
                                          const ReadOptions& options = {}) {
  return loadBytes(profileFromText(text), options);
}

inline uint64_t firstCounter(const absl::StatusOr<Recording>& recording) {
  return recording.value().modules.at(0).counters.at(0);
}

// The error, or else the notices, a line each.
inline std::string messages(const absl::StatusOr<Recording>& recording) {
  if (!recording.ok()) return absl::StrCat("error: ", recording.status().message());
  std::string text;
  for (const Notice& notice : recording->notices) text += notice.text + "\n";
  return text;
}

}  // namespace pathprof
