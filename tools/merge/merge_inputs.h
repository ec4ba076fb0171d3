// Turns what the user named, which may be folders and lists, into the files to merge.
#pragma once

#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "tools/load/input.h"

namespace pathprof {

// One input a line, as FILE or WEIGHT,FILE. Empty lines and those that begin with # are skipped.
absl::StatusOr<std::vector<Input>> readInputList(const std::string& path);

// Replaces each folder by the profiles in it and below it, less those that are named as well. A
// file is taken for a profile if it is called *.profpb or *.profpb.gz, or begins like one. It is an
// error for a folder to hold no profile, or to hold `output` unless that is named.
absl::StatusOr<std::vector<Input>> expandFolders(const std::vector<Input>& named,
                                                 const std::string& output);

}  // namespace pathprof
