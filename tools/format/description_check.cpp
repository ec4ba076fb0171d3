// Checks each index of a description, and that every chain in it ends.
#include "tools/format/description_check.h"

#include <algorithm>
#include <vector>

#include <absl/strings/str_cat.h>

#include "tools/format/limits.h"

namespace pathprof {
namespace {

constexpr uint64_t kCountersPerSizeSite = 22;
constexpr uint64_t kMaxOperands = 1000;  // As in Decision.operands.

class DescriptionCheck {
 public:
  DescriptionCheck(proto::Description& description, UnknownItems& unknowns)
      : description_(description), unknowns_(unknowns) {}

  absl::Status run() {
    unknowns_.checkFields(description_);
    if (!unknowns_.checkValue(description_.mode(), proto::Description::Mode_IsValid)) {
      description_.set_mode(proto::Description::MODE_UNSPECIFIED);
    }
    if (description_.counters() > kMaxCounters) return pastLimit(kMaxCounters, "counters");
    for (const proto::File& file : description_.files()) unknowns_.checkFields(file);
    for (const proto::Origin& origin : description_.origins()) unknowns_.checkFields(origin);
    if (!hasSoundEstimates()) return absl::DataLossError("its estimates do not fit its counters");

    checkEach("location", *description_.mutable_locations(), &DescriptionCheck::checkLocation);
    checkEach("decision", *description_.mutable_decisions(), &DescriptionCheck::checkDecision);
    checkEach("function", *description_.mutable_functions(), &DescriptionCheck::checkFunction);
    checkEach("body", *description_.mutable_bodies(), &DescriptionCheck::checkBody);
    checkEach("sum", *description_.mutable_sums(), &DescriptionCheck::checkSum);
    if (deepest_ > kMaxInlineDepth) return pastLimit(kMaxInlineDepth, "levels of inlining");
    return status_;
  }

 private:
  bool hasSoundEstimates() {
    if (description_.mode() != proto::Description::LIGHT) {
      description_.clear_estimates();
      return true;
    }
    const proto::Estimates& estimates = description_.estimates();
    unknowns_.checkFields(estimates);
    return 3 * uint64_t{estimates.counters()} == description_.counters() && estimates.trips() > 0 &&
           uint64_t{estimates.bursts_counter()} + 1 < estimates.counters();
  }

  template <typename Item>
  void checkEach(const char* noun, google::protobuf::RepeatedPtrField<Item>& items,
                 void (DescriptionCheck::*check)(Item&)) {
    for (int i = 0; i < items.size() && status_.ok(); ++i) {
      unknowns_.checkFields(items[i]);
      (this->*check)(items[i]);
      if (fault_ != nullptr) {
        status_ = absl::DataLossError(absl::StrCat("the ", noun, " at index ", i, " has ", fault_));
      }
    }
  }

  bool require(bool condition, const char* fault) {
    if (!condition && fault_ == nullptr) fault_ = fault;
    return condition;
  }

  bool requireIndex(uint32_t index, int size, const char* fault) {
    return require(index < static_cast<uint32_t>(size), fault);
  }

  void requireCounters(uint64_t first, uint64_t count) {
    require(first + count <= description_.counters(), "a counter out of range");
  }

  bool requireLocation(uint32_t location) {
    return require(location < inline_depths_.size(), "a location out of range");
  }

  void requireFunction(uint32_t function) {
    requireIndex(function, description_.functions_size(), "a function out of range");
  }

  void checkLocation(proto::Location& location) {
    if (location.line() != 0) {
      requireIndex(location.file(), description_.files_size(), "a file out of range");
    }
    requireFunction(location.function());
    if (!require(location.inlined_at() < inline_depths_.size(), "a caller that is not earlier")) {
      return;
    }
    inline_depths_.push_back(inline_depths_[location.inlined_at()] + 1);
    deepest_ = std::max(deepest_, inline_depths_.back());
  }

  void checkSpan(const proto::Span& span) {
    unknowns_.checkFields(span);
    if (span.line() != 0)
      requireIndex(span.file(), description_.files_size(), "a file out of range");
  }

  // Returns how many of the source's decisions it stands for.
  uint32_t checkOutcome(const proto::Outcome& outcome) {
    unknowns_.checkFields(outcome);
    if (!require(outcome.decision() < operand_counts_.size(), "a decision out of range")) return 0;
    const proto::Decision& decision = description_.decisions(static_cast<int>(outcome.decision()));
    require(decision.kind() != proto::Decision::LOOP, "an outcome of a loop");
    require(!outcome.arms().empty(), "an outcome with no arm");
    for (const uint32_t arm : outcome.arms()) {
      requireIndex(arm, decision.kind() == proto::Decision::SWITCH ? decision.arms_size() : 2,
                   "an arm out of range");
    }
    return operand_counts_[outcome.decision()];
  }

  void checkDecision(proto::Decision& decision) {
    if (!unknowns_.checkValue(decision.kind(), proto::Decision::Kind_IsValid)) {
      decision.set_kind(decision.arms().empty() ? proto::Decision::CONDITION
                                                : proto::Decision::SWITCH);
    }
    requireFunction(decision.function());
    checkSpan(decision.text());
    for (const proto::Arm& arm : decision.arms()) {
      unknowns_.checkFields(arm);
      for (const proto::Span& label : arm.labels()) checkSpan(label);
      checkSpan(arm.code());
    }
    uint64_t operands = 1;
    for (const proto::Outcome& operand : decision.operands()) operands += checkOutcome(operand);
    require((decision.kind() == proto::Decision::ALL_OF) == (operands > 1),
            "operands out of place");
    require(operands <= kMaxOperands, "too many operands");
    operand_counts_.push_back(operands);
  }

  void checkLoopHead(proto::Block& block, int blocks) {
    requireIndex(block.pair_anchor(), blocks, "an anchor in no block");
    if (!block.has_loop()) return;
    if (!requireIndex(block.loop(), description_.decisions_size(), "a decision out of range"))
      return;
    require(description_.decisions(static_cast<int>(block.loop())).kind() == proto::Decision::LOOP,
            "a loop that is named by a choice");
  }

  void checkFunction(proto::Function& function) {
    requireLocation(function.location());
    requireIndex(function.origin(), description_.origins_size() + 1, "an origin out of range");
    if (!unknowns_.checkValue(function.entries(), proto::Function::Entries_IsValid)) {
      function.set_entries(proto::Function::ENTRIES_UNKNOWN);
    }
    if (function.entries() != proto::Function::ENTRIES_UNKNOWN) {
      requireCounters(function.calls_counter(), 2);
    }
    if (function.has_graph()) checkGraph(*function.mutable_graph());
    if (function.has_pgo()) checkPgo(function.pgo(), function.graph().blocks_size());
  }

  void checkSum(proto::Sum& sum) {
    requireCounters(sum.counter(), 1);
    for (const uint32_t member : sum.members()) requireCounters(member, 1);
  }

  void checkGraph(proto::Graph& graph) {
    unknowns_.checkFields(graph);
    require(!graph.blocks().empty(), "a graph with no blocks");
    require(graph.array_paths() <= graph.paths(), "counters for more paths than there are");
    if (graph.array_paths() > 0) requireCounters(graph.array_counter(), graph.array_paths());
    for (proto::Block& block : *graph.mutable_blocks()) checkBlock(block, graph.blocks_size());
    for (const proto::Block& block : graph.blocks()) checkCalls(block, graph.paths());
    if (fault_ == nullptr && graph.paths() > 0) checkPathsEnd(graph);
  }

  void checkCalls(const proto::Block& block, uint64_t paths) {
    uint32_t position = 0;
    for (const proto::Call& call : block.calls()) {
      unknowns_.checkFields(call);
      require(call.position() >= position, "calls out of order");
      position = call.position();
      requireIndex(position, block.locations_size() + 1, "a call past the end of its block");
      if (call.has_callee()) requireFunction(call.callee());
      require(call.bodies_size() == call.slots_size(), "bodies and slots that differ");
      for (int i = 0; i < call.bodies_size() && fault_ == nullptr; ++i) {
        if (!requireIndex(call.bodies(i), description_.bodies_size(), "a body out of range")) break;
        const proto::Body& body = description_.bodies(static_cast<int>(call.bodies(i)));
        requireIndex(call.slots(i), body.slots_size(), "a slot out of range");
      }
      const uint64_t ways = std::max<uint64_t>(paths, 1);
      require(call.numbers() <= ways && call.first_number() <= ways - call.numbers(),
              "counts for more ways to a call than there are");
      if (call.has_first_counter()) {
        requireCounters(call.first_counter(), std::min<uint64_t>(call.numbers(), UINT32_MAX));
      }
    }
  }

  void checkBlock(proto::Block& block, int blocks) {
    unknowns_.checkFields(block);
    for (const uint32_t location : block.locations()) requireLocation(location);
    requireLocation(block.branch());
    require(block.weights_size() == block.locations_size(), "lines and weights that differ");
    if (block.has_counter()) requireCounters(block.counter(), 1);
    if (block.has_restarts_counter()) requireCounters(block.restarts_counter(), 1);
    if (!unknowns_.checkValue(block.exit(), proto::Block::Exit_IsValid)) block.clear_exit();
    require(block.sites_size() == block.callees_size(), "sites and callees that differ");
    for (const uint32_t location : block.sites()) requireLocation(location);
    for (const uint32_t callee : block.callees()) {
      requireIndex(callee, description_.callees_size() + 1, "a callee out of range");
    }
    for (const proto::Select& select : block.selects()) {
      unknowns_.checkFields(select);
      requireCounters(select.counter(), 1);
      checkOutcome(select.outcome());
    }
    checkLoopHead(block, blocks);
    for (proto::Edge& edge : *block.mutable_edges()) {
      unknowns_.checkFields(edge);
      for (const proto::Outcome& outcome : edge.outcomes()) checkOutcome(outcome);
      requireIndex(edge.to(), blocks, "an edge to no block");
      if (edge.has_counter()) requireCounters(edge.counter(), 1);
      if (!unknowns_.checkValue(edge.kind(), proto::Edge::Kind_IsValid)) {
        edge.set_kind(proto::Edge::JUMP);
      }
    }
  }

  // Decoding a path number in a corrupt graph could find no way on, or go round for ever. It always
  // finds a start and an edge if the least of each is 0, and it ends if every cycle that it can
  // reach passes through a start.
  void checkPathsEnd(const proto::Graph& graph) {
    require(graph.blocks(0).has_start(), "no path from its entry");
    marks_.assign(graph.blocks_size(), Mark::kUnseen);
    bool starts_at_zero = false;
    for (int block = 0; block < graph.blocks_size(); ++block) {
      if (!graph.blocks(block).has_start()) continue;
      starts_at_zero |= graph.blocks(block).start() == 0;
      searchFrom(graph, block);
    }
    require(starts_at_zero, "path numbers that do not decode");
  }

  void searchFrom(const proto::Graph& graph, int start) {
    stack_.assign(1, {start, 0});
    while (!stack_.empty()) {
      const auto [block, next_edge] = stack_.back();
      const auto& edges = graph.blocks(block).edges();
      if (next_edge == edges.size()) {
        const auto is_zero = [](const proto::Edge& edge) { return edge.value() == 0; };
        require(edges.empty() || std::any_of(edges.begin(), edges.end(), is_zero),
                "path numbers that do not decode");
        marks_[block] = Mark::kDone;
        stack_.pop_back();
        continue;
      }
      ++stack_.back().second;
      const int to = static_cast<int>(edges[next_edge].to());
      if (graph.blocks(to).has_start()) continue;
      require(marks_[to] != Mark::kOpen, "a path that never ends");
      if (marks_[to] != Mark::kUnseen) continue;
      marks_[to] = Mark::kOpen;
      stack_.emplace_back(to, 0);
    }
  }

  void checkPgo(const proto::Pgo& pgo, int blocks) {
    unknowns_.checkFields(pgo);
    for (const proto::Pgo::Source& source : pgo.counters()) {
      unknowns_.checkFields(source);
      if (source.has_block()) requireIndex(source.block(), blocks, "a PGO counter in no block");
      if (source.has_counter()) requireCounters(source.counter(), 1);
    }
    for (const uint32_t first : pgo.size_counters()) requireCounters(first, kCountersPerSizeSite);
  }

  void checkBody(proto::Body& body) {
    require(!body.slots().empty(), "no slots");
    for (int i = 0; i < body.slots_size(); ++i) {
      proto::Slot& slot = *body.mutable_slots(i);
      checkSlot(slot);
      require((slot.kind() == proto::Slot::OWN) == (i == 0), "its own frame out of place");
      if (i == 0) {
        slot.clear_parent();
      } else if (requireIndex(slot.parent(), i, "a slot whose parent is not earlier")) {
        require(hasFunction(body.slots(static_cast<int>(slot.parent()))), "a slot within a call");
      }
    }
  }

  static bool hasFunction(const proto::Slot& slot) {
    return slot.kind() == proto::Slot::OWN || slot.kind() == proto::Slot::INLINED;
  }

  void checkSlot(proto::Slot& slot) {
    unknowns_.checkFields(slot);
    if (!unknowns_.checkValue(slot.kind(), proto::Slot::Kind_IsValid)) {
      slot.set_kind(proto::Slot::EXTERNAL);
      slot.set_callee("[unknown kind of frame]");
    }
    if (!unknowns_.checkValue(slot.tally(), proto::Slot::Tally_IsValid)) {
      slot.set_tally(proto::Slot::CONTINUATION);
    }
    if (hasFunction(slot)) requireFunction(slot.function());
    for (const uint32_t guest : slot.guests()) requireFunction(guest);
    for (const proto::Increment& increment : slot.increments()) {
      unknowns_.checkFields(increment);
      requireCounters(increment.first_counter(), increment.counters());
    }
    if (requireLocation(slot.location())) {
      require(slot.inlined_depth() <= inline_depths_[slot.location()],
              "more inlined frames than locations");
    }
  }

  enum class Mark : uint8_t { kUnseen, kOpen, kDone };

  proto::Description& description_;
  UnknownItems& unknowns_;
  absl::Status status_;
  const char* fault_ = nullptr;
  std::vector<uint32_t> inline_depths_ = {0};  // The length of each location's chain.
  std::vector<uint32_t> operand_counts_;       // By decision, with itself.
  uint32_t deepest_ = 0;
  std::vector<Mark> marks_;
  std::vector<std::pair<int, int>> stack_;  // Blocks, each with its next edge.
};

}  // namespace

absl::Status checkDescription(proto::Description& description, UnknownItems& unknowns) {
  return DescriptionCheck(description, unknowns).run();
}

}  // namespace pathprof
