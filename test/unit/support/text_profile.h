// Makes valid profiles for tests out of text. A line that starts with "---" opens a section, whose
// body is a message in protobuf's text format:
//
//   --- run           A Header. It begins a run, and may be left out for the first.
//   --- run bare      The same, for a run with no schema.
//   --- module 7      The Description of the module whose id is 7.
//   --- counts        Counts. Likewise each other packet, by its name in Packet.
//   --- raw 40        A packet of type 40 that holds the body's bytes, given in hexadecimal.
//
// A run gets its magic, version, schema and checksum. Unless the text says otherwise it is the
// program /bin/app, is a process of its own, starts after the run before it, and exits with 0.
// Lines before the first section are ignored. Malformed text aborts the test.
#pragma once

#include <string>
#include <string_view>

#include "tools/sum/recording.h"

namespace pathprof {

std::string profileFromText(const std::string& text);

// An encoded Description, as a Module holds it.
std::string packDescription(std::string_view description);

// Loads that profile with the default options, or aborts.
Recording recordingFromText(const std::string& text);

}  // namespace pathprof
