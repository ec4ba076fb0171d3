// Pairs each input with the live state that processes keep beside it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/load/input.h"

namespace pathprof {

struct Source {
  const Input* input = nullptr;
  std::string name;               // For messages.
  bool is_live = false;           // The input itself is a live file.
  std::vector<std::string> live;  // The files <path>.live.<pid>-<id>, sorted.
};

// A live file that is named as well as its profile is read only with that profile.
std::vector<Source> findSources(const std::vector<Input>& inputs);

// The profile that a live file belongs to, or "" if `path` is not named like one.
std::string_view profileOfLiveFile(std::string_view path);

// False for anything but a regular file, since looking would use up a pipe's bytes.
bool fileBeginsWith(const std::string& path, std::string_view bytes);

// The same for every spelling of one file's path, whether or not the file exists.
std::string identityOf(const std::string& path);

}  // namespace pathprof
