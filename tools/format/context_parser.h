// Parses calling contexts, which are nearly all that is new in each run of a program.
//
// Making a message of each would be half of the time of a merge. So a context that has only
// known numbers is read straight into a struct. Any other goes to the library, which stays the
// judge of what is malformed and what is unknown.
#pragma once

#include <cstdint>
#include <string_view>

#include <google/protobuf/arena.h>

#include "proto/profile.pb.h"
#include "tools/format/context_figures.h"
#include "tools/format/unknown_items.h"

namespace pathprof {

// A proto::Context.
struct ParsedContext : ContextFigures {
  uint64_t module = 0;
  uint32_t parent = 0;
  uint32_t body = 0;
  uint32_t slot = 0;
  uint32_t site = 0;
  proto::Context::Kind kind = proto::Context::FRAME;
  bool recursive = false;
  std::string_view target;
};

// Fills a fresh `context`, whose target then lies in `bytes` or in `arena`. Returns false if the
// message is malformed.
bool parseContext(std::string_view bytes, ParsedContext& context, google::protobuf::Arena& arena,
                  UnknownItems& unknowns);

}  // namespace pathprof
