#include "tools/format/figure_check.h"

#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "tools/format/limits.h"

namespace pathprof {
namespace {

using proto::Context;

class ContextCheck {
 public:
  ContextCheck(const ModuleSet& modules, google::protobuf::Arena& arena, UnknownItems& unknowns)
      : modules_(modules), arena_(arena), unknowns_(unknowns) {}

  absl::Status run(std::span<ParsedContext> contexts) {
    checked_.reserve(contexts.size());
    for (ParsedContext& context : contexts) {
      if (const char* fault = check(context)) {
        return absl::DataLossError(absl::StrCat("context ", checked_.size(), " ", fault));
      }
      if (checked_.back().depth > kMaxCallDepth) return pastLimit(kMaxCallDepth, "nested calls");
    }
    return absl::OkStatus();
  }

 private:
  struct Checked {
    uint32_t depth = 0;
    uint32_t slots = 0;  // Of its body.
  };

  const char* check(ParsedContext& context) {
    if (checked_.empty()) {
      checked_.emplace_back();
      return context.kind == Context::ROOT ? nullptr : "is missing its root";
    }
    if (context.kind == Context::ROOT) return "is a second root";
    if (context.parent >= checked_.size()) return "has a parent that is not earlier";
    const Checked parent = checked_[context.parent];

    // A signal handler's context has the site of the last call before the signal, which can be in
    // another function. Such a site means nothing here, and is dropped.
    if (context.site >= parent.slots) context.site = 0;
    if (context.kind == Context::FRAME) return checkFrame(context, parent);

    if (!unknowns_.checkValue(context.kind, Context::Kind_IsValid)) {
      context.target = *google::protobuf::Arena::Create<std::string>(
          &arena_, absl::StrCat("[unknown kind of frame ", context.kind, "]"));
      context.kind = Context::LIBRARY_TARGET;
    }
    context.module = context.body = context.slot = 0;
    checked_.push_back({parent.depth + 1, 0});
    return nullptr;
  }

  const char* checkFrame(const ParsedContext& context, Checked parent) {
    if (module_ == nullptr || module_->id != context.module) {
      const auto found = modules_.find(context.module);
      if (found == modules_.end()) return "is in a module that is not in the run";
      module_ = found->second;
    }
    const std::vector<uint32_t>& first_slots = module_->first_slots;
    if (context.body >= first_slots.size() - 1) return "has a body out of range";
    const uint32_t slots = first_slots[context.body + 1] - first_slots[context.body];
    if (context.slot >= slots) return "has a slot out of range";
    if (!module_->slot_is_frame[first_slots[context.body] + context.slot]) return "is of no frame";
    checked_.push_back({parent.depth + 1, slots});
    return nullptr;
  }

  const ModuleSet& modules_;
  google::protobuf::Arena& arena_;
  UnknownItems& unknowns_;
  const KnownModule* module_ = nullptr;  // The latest that was looked up.
  std::vector<Checked> checked_;
};

}  // namespace

absl::Status unknownModule(uint64_t id) {
  return absl::DataLossError(absl::StrFormat("module %016x is not in the run", id));
}

absl::Status checkCounts(const proto::Counts& counts, const KnownModule& module,
                         UnknownItems& unknowns) {
  if (counts.gaps_size() != counts.values_size()) {
    return absl::DataLossError("counters and values differ in number");
  }
  uint64_t last = 0;
  for (const uint32_t gap : counts.gaps()) last += gap;
  if (!counts.gaps().empty() && last >= module.description->counters()) {
    return absl::DataLossError("a counter is out of range");
  }
  for (const proto::Counts::Keyed& keyed : counts.keyed()) {
    unknowns.checkFields(keyed);
    const auto table = module.paths_of_table.find(keyed.table());
    if (table != module.paths_of_table.end() && (keyed.key() == 0 || keyed.key() > table->second)) {
      return absl::DataLossError("a path number is out of range");
    }
  }
  return absl::OkStatus();
}

absl::Status checkContexts(std::span<ParsedContext> contexts, const ModuleSet& modules,
                           google::protobuf::Arena& arena, UnknownItems& unknowns) {
  return ContextCheck(modules, arena, unknowns).run(contexts);
}

}  // namespace pathprof
