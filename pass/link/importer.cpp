#include "pass/link/importer.h"

namespace pathprof {

using namespace llvm;

namespace {

bool hasCallsCounters(const proto::Function& function) {
  return function.entries() != proto::Function::ENTRIES_UNKNOWN;
}

// The function whose graph has that counter or keyed entry.
std::optional<uint32_t> ownerOf(const Unit::Saved& unit, uint32_t Unit::Space::* kind,
                                uint32_t number) {
  for (const auto [index, traits] : enumerate(unit.traits)) {
    if (traits.graph_begin.*kind <= number && number < traits.graph_end.*kind) return index;
  }
  return std::nullopt;
}

}  // namespace

// Changes each number in a graph that belongs to its unit.
class Importer::GraphCopier {
 public:
  GraphCopier(Importer& importer, Unit::Space before, Unit::Space after)
      : importer_(importer),
        counters_(after.counters - before.counters),
        tables_(after.keyed_entries - before.keyed_entries) {}

  void translate(proto::Graph& graph) {
    graph.set_array_counter(graph.array_paths() != 0 ? graph.array_counter() + counters_ : 0);
    if (graph.has_table()) graph.set_table(graph.table() + tables_);
    if (graph.has_calls_table()) graph.set_calls_table(graph.calls_table() + tables_);
    if (graph.has_trips_table()) graph.set_trips_table(graph.trips_table() + tables_);
    if (graph.has_pairs_table()) graph.set_pairs_table(graph.pairs_table() + tables_);
    for (proto::Block& block : *graph.mutable_blocks()) translate(block);
  }

  void translate(proto::Pgo& pgo) const {
    for (proto::Pgo::Source& source : *pgo.mutable_counters()) {
      if (source.has_counter()) source.set_counter(source.counter() + counters_);
    }
    for (uint32_t& table : *pgo.mutable_call_tables()) table += tables_;
    for (uint32_t& first : *pgo.mutable_size_counters()) first += counters_;
  }

 private:
  void translate(proto::Block& block) {
    for (uint32_t& location : *block.mutable_locations()) location = importer_.location(location);
    for (uint32_t& site : *block.mutable_sites()) site = importer_.location(site);
    block.set_branch(importer_.location(block.branch()));
    for (uint32_t& callee : *block.mutable_callees()) {
      if (callee != 0)
        callee = importer_.to_.callee(importer_.from_.description.callees(callee - 1));
    }
    if (block.has_counter()) block.set_counter(block.counter() + counters_);
    if (block.has_restarts_counter())
      block.set_restarts_counter(block.restarts_counter() + counters_);
    if (block.has_loop()) block.set_loop(importer_.decision(block.loop()));
    for (proto::Edge& edge : *block.mutable_edges()) {
      if (edge.has_counter()) edge.set_counter(edge.counter() + counters_);
      for (proto::Outcome& outcome : *edge.mutable_outcomes()) translate(outcome);
    }
    for (proto::Select& select : *block.mutable_selects()) {
      select.set_counter(select.counter() + counters_);
      translate(*select.mutable_outcome());
    }
    for (proto::Call& call : *block.mutable_calls()) {
      call.clear_callee();  // Its entries may be counted in its own unit.
      if (call.has_targets()) call.set_targets(call.targets() + tables_);
      if (call.has_first_counter()) call.set_first_counter(call.first_counter() + counters_);
    }
  }

  void translate(proto::Outcome& outcome) {
    outcome.set_decision(importer_.decision(outcome.decision()));
  }

  Importer& importer_;
  const uint32_t counters_, tables_;  // How far they move, modulo 2^32.
};

uint32_t Importer::function(uint32_t index, bool with_graph) {
  const uint32_t copy = entry(index);
  if (with_graph) addGraph(index);
  return copy;
}

uint32_t Importer::entry(uint32_t index) {
  if (const auto found = functions_.find(index); found != functions_.end()) return found->second;
  if (origin_ == 0) {
    proto::Origin& origin = *to_.description().add_origins();
    origin.set_source(from_.description.source());
    origin.set_directory(from_.description.directory());
    origin_ = to_.description().origins_size();
  }
  const proto::Function& original = from_.description.functions(index);
  proto::Function named = original;
  named.clear_graph(), named.clear_pgo(), named.clear_entries(), named.clear_all_calls_are_listed();
  named.set_origin(origin_);
  const uint32_t copy = functions_[index] = to_.addImport(std::move(named), from_.traits[index]);
  if (hasCallsCounters(original)) to_.countCalls(copy, proto::Function::ENTRIES_COUNTED);
  const uint32_t defined_at = location(original.location());
  to_.function(copy).set_location(defined_at);
  return copy;
}

void Importer::addGraph(uint32_t index) {
  const proto::Function& original = from_.description.functions(index);
  if (!original.has_graph() || graph_begins_.contains(index)) return;
  const Unit::Space begin = from_.traits[index].graph_begin, end = from_.traits[index].graph_end;
  const Unit::Space new_begin = graph_begins_[index] =
      to_.addSpace({end.counters - begin.counters, end.keyed_entries - begin.keyed_entries});
  proto::Function& copy = to_.function(entry(index));
  copy.set_entries(original.entries());
  GraphCopier copier(*this, begin, new_begin);
  copier.translate(*copy.mutable_graph() = original.graph());
  if (original.has_pgo()) copier.translate(*copy.mutable_pgo() = original.pgo());
}

std::optional<uint32_t> Importer::counter(uint32_t counter) {
  if (const std::optional<uint32_t> owner = ownerOf(from_, &Unit::Space::counters, counter)) {
    addGraph(*owner);
    return graph_begins_[*owner].counters + (counter - from_.traits[*owner].graph_begin.counters);
  }
  for (const auto [index, original] : enumerate(from_.description.functions())) {
    const uint32_t tally = counter - original.calls_counter();
    if (!hasCallsCounters(original) || tally > proto::Slot::PREINLINED_ENTRY) continue;
    return to_.function(function(index, tally == proto::Slot::ENTRY)).calls_counter() + tally;
  }
  return std::nullopt;
}

uint32_t Importer::table(uint32_t first_entry) {
  const uint32_t owner = ownerOf(from_, &Unit::Space::keyed_entries, first_entry).value_or(0);
  addGraph(owner);
  return graph_begins_[owner].keyed_entries +
         (first_entry - from_.traits[owner].graph_begin.keyed_entries);
}

uint32_t Importer::tag(uint32_t tag) {
  if (const auto found = tags_.find(tag); found != tags_.end()) return found->second;
  const auto [index, block, call] = from_.tagged_calls[tag];
  proto::Graph& graph = *to_.function(function(index, /*with_graph=*/true)).mutable_graph();
  to_.taggedCalls().push_back(graph.mutable_blocks(block)->mutable_calls(call));
  return tags_[tag] = to_.taggedCalls().size() - 1;
}

void Importer::copyHosts() {
  for (const auto& [guest, host] : from_.hosts) {
    if (functions_.contains(guest) && functions_.contains(host))
      to_.addHost(functions_[guest], functions_[host]);
  }
}

uint32_t Importer::location(uint32_t location) {
  if (location == 0) return 0;
  if (const auto found = locations_.find(location); found != locations_.end()) return found->second;
  proto::Location at = from_.description.locations(location - 1);
  at.set_inlined_at(this->location(at.inlined_at()));
  at.set_function(entry(at.function()));
  if (at.line() != 0) at.set_file(file(at.file()));
  const uint32_t copy = to_.location(at);
  return locations_[location] = copy;
}

void Importer::translate(proto::Span& span) {
  if (span.line() != 0) span.set_file(file(span.file()));
}

uint32_t Importer::decision(uint32_t index) {
  if (const auto found = decisions_.find(index); found != decisions_.end()) return found->second;
  proto::Decision copy = from_.description.decisions(index);
  // One of the optimiser's own is in no function's source.
  if (copy.kind() != proto::Decision::ALL_OF) copy.set_function(entry(copy.function()));
  if (copy.has_text()) translate(*copy.mutable_text());
  for (proto::Arm& arm : *copy.mutable_arms()) {
    for (proto::Span& label : *arm.mutable_labels()) translate(label);
    if (arm.has_code()) translate(*arm.mutable_code());
  }
  for (proto::Outcome& operand : *copy.mutable_operands())
    operand.set_decision(decision(operand.decision()));
  *to_.description().add_decisions() = std::move(copy);
  return decisions_[index] = to_.description().decisions_size() - 1;
}

}  // namespace pathprof
