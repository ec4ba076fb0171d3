// Checks counts and calling contexts against the modules that they refer to.
#pragma once

#include <map>
#include <span>

#include <absl/status/status.h>

#include "tools/format/context_parser.h"
#include "tools/format/module_cache.h"

namespace pathprof {

// By id.
using ModuleSet = std::map<uint64_t, const KnownModule*>;

absl::Status unknownModule(uint64_t id);

absl::Status checkCounts(const proto::Counts& counts, const KnownModule& module,
                         UnknownItems& unknowns);

// In each context, it clears the fields that its kind gives no meaning.
absl::Status checkContexts(std::span<ParsedContext> contexts, const ModuleSet& modules,
                           google::protobuf::Arena& arena, UnknownItems& unknowns);

}  // namespace pathprof
