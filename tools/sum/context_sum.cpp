// Each run numbers its contexts in the order that it met them, so trees cannot be added index by
// index. A context is found by its parent in the sum and its frame, through a hash table:
//
//   main(1) > f(2)   +   main(1) > {g(5), f(3)}   =   main(2) > {f(5), g(5)}
//
// A parent always comes before its children, in the inputs and in the sum, so one pass is enough.
// Runs of one program mostly list their contexts in the same order, so the node after the last one
// found is tried before the table.
#include "tools/sum/context_sum.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace pathprof {

uint32_t ContextSum::internTarget(std::string_view target) {
  if (target.empty()) return 0;
  const auto [entry, is_new] = target_index_.try_emplace(std::string(target), targets_.size());
  if (is_new) targets_.emplace_back(target);
  return entry->second;
}

void ContextSum::addNode(const Key& key, const ContextFigures& figures, bool recursive,
                         std::vector<uint32_t>& placed) {
  uint32_t index = placed.empty() ? 0 : placed.back() + 1;
  if (index >= nodes_.size() || nodes_[index].key != key) {
    const auto [entry, is_new] = index_.try_emplace(key, nodes_.size());
    if (is_new) nodes_.push_back({.key = key});
    index = entry->second;
  }
  nodes_[index].figures.add(figures);
  nodes_[index].recursive |= recursive;
  placed.push_back(index);
}

std::vector<uint32_t> ContextSum::add(std::span<const ParsedContext> contexts, uint64_t weight) {
  std::vector<uint32_t> placed;
  placed.reserve(contexts.size());
  if (nodes_.empty()) {
    nodes_.reserve(contexts.size());
    index_.reserve(contexts.size());
  }
  for (const ParsedContext& context : contexts) {
    Key key;
    if (!placed.empty()) {
      key = {context.module, placed[context.parent],       context.body, context.slot,
             context.site,   internTarget(context.target), context.kind};
    }
    if (weight == 1) {
      addNode(key, context, context.recursive, placed);
    } else {
      ContextFigures figures = static_cast<const ContextFigures&>(context);
      figures.scale(weight);
      addNode(key, figures, context.recursive, placed);
    }
  }
  return placed;
}

std::vector<uint32_t> ContextSum::addCopy(const ContextSum& other) {
  std::vector<uint32_t> placed;
  placed.reserve(other.nodes_.size());
  for (const Node& node : other.nodes_) {
    Key key = node.key;
    if (!placed.empty()) key.parent = placed[key.parent];
    key.target = internTarget(other.targets_[key.target]);
    addNode(key, node.figures, node.recursive, placed);
  }
  return placed;
}

void ContextSum::add(ContextSum other) {
  if (other.nodes_.size() > nodes_.size()) std::swap(*this, other);
  addCopy(other);
}

template <typename Visit>
void ContextSum::inOrder(Visit visit) const {
  if (nodes_.empty()) return;

  // The children of node n are children[first[n]] up to children[first[n + 1]].
  std::vector<uint32_t> first(nodes_.size() + 1);
  for (size_t i = 1; i < nodes_.size(); ++i) ++first[nodes_[i].key.parent];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<uint32_t> children(nodes_.size() - 1);
  for (uint32_t i = 1; i < nodes_.size(); ++i) children[--first[nodes_[i].key.parent]] = i;

  const auto frame = [&](uint32_t index) {
    const Key& key = nodes_[index].key;
    return std::tie(key.kind, key.module, key.body, key.slot, key.site, targets_[key.target]);
  };
  std::vector<std::pair<uint32_t, uint32_t>> stack = {{0, 0}};
  for (uint32_t position = 0; !stack.empty(); ++position) {
    const auto [index, parent_position] = stack.back();
    stack.pop_back();
    visit(nodes_[index], parent_position);
    const auto begin = children.begin() + first[index];
    const auto end = children.begin() + first[index + 1];
    std::sort(begin, end, [&](uint32_t a, uint32_t b) { return frame(b) < frame(a); });
    for (auto child = begin; child != end; ++child) stack.emplace_back(*child, position);
  }
}

ContextSum ContextSum::only(Numbers& numbers) const {
  std::set<uint32_t> kept;
  for (const auto& [number, unset] : numbers) {
    for (uint32_t at = number; kept.insert(at).second;) at = nodes_[at].key.parent;
  }
  ContextSum part;
  for (const uint32_t number : kept) {
    numbers[number] = part.nodes_.size();
    Node& node = part.nodes_.emplace_back(nodes_[number]);
    node.key.parent = numbers[node.key.parent];
    node.key.target = part.internTarget(targets_[node.key.target]);
    part.index_[node.key] = numbers[number];
  }
  std::vector<uint32_t> positions(kept.size());
  uint32_t next = 0;
  part.inOrder([&](const Node& node, uint32_t) { positions[&node - part.nodes_.data()] = next++; });
  for (auto& [number, index] : numbers) index = positions[index];
  return part;
}

void ContextSum::writeTo(google::protobuf::RepeatedPtrField<proto::Context>& contexts) const {
  inOrder([&](const Node& node, uint32_t parent) {
    proto::Context& context = *contexts.Add();
    context.set_parent(parent);
    context.set_module(node.key.module);
    context.set_body(node.key.body);
    context.set_slot(node.key.slot);
    context.set_site(node.key.site);
    if (node.key.target != 0) context.set_target(targets_[node.key.target]);
    context.set_kind(node.key.kind);
    context.set_recursive(node.recursive);
    node.figures.writeTo(context);
  });
}

std::vector<RecordedContext> ContextSum::record(
    const absl::flat_hash_map<uint64_t, uint32_t>& index_of) const {
  std::vector<RecordedContext> contexts;
  contexts.reserve(nodes_.size());
  inOrder([&](const Node& node, uint32_t parent) {
    const Key& key = node.key;
    const uint32_t module = key.kind == proto::Context::FRAME ? index_of.at(key.module) : 0;
    contexts.push_back({node.figures, parent, module, key.body, key.slot, key.site,
                        targets_[key.target], key.kind, node.recursive});
  });
  return contexts;
}

}  // namespace pathprof
