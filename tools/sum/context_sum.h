// The sum of trees of calling contexts. Two contexts are the same if their parents are, and they
// agree in the fields that name a frame.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "proto/profile.pb.h"
#include "tools/format/context_parser.h"
#include "tools/sum/recording.h"

namespace pathprof {

class ContextSum {
 public:
  using Numbers = absl::flat_hash_map<uint32_t, uint32_t>;

  // The first two return the number of each added context in this sum. The last, which is quicker,
  // may change the numbers.
  std::vector<uint32_t> add(std::span<const ParsedContext> contexts, uint64_t weight);
  std::vector<uint32_t> addCopy(const ContextSum& other);
  void add(ContextSum other);

  bool empty() const { return nodes_.empty(); }

  // The contexts whose numbers are the keys of `numbers`, and their ancestors. Each key is given
  // the index that its context has when the result is written or recorded.
  ContextSum only(Numbers& numbers) const;

  // Both give the contexts depth first with sorted siblings, whatever order they were added in.
  void writeTo(google::protobuf::RepeatedPtrField<proto::Context>& contexts) const;
  std::vector<RecordedContext> record(
      const absl::flat_hash_map<uint64_t, uint32_t>& index_of) const;

 private:
  struct Key {
    uint64_t module = 0;
    uint32_t parent = 0;
    uint32_t body = 0;
    uint32_t slot = 0;
    uint32_t site = 0;
    uint32_t target = 0;  // An index into `targets_`.
    proto::Context::Kind kind = proto::Context::ROOT;

    bool operator==(const Key&) const = default;

    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Key& key) {
      return Hash::combine_contiguous(std::move(hash), reinterpret_cast<const char*>(&key),
                                      sizeof key);
    }
  };
  static_assert(std::has_unique_object_representations_v<Key>);

  struct Node {
    Key key;
    ContextFigures figures = {};
    bool recursive = false;
  };

  uint32_t internTarget(std::string_view target);

  // Adds to the node with that key, and appends its index to `placed`.
  void addNode(const Key& key, const ContextFigures& figures, bool recursive,
               std::vector<uint32_t>& placed);

  // Calls `visit(node, its parent's position in the order)`.
  template <typename Visit>
  void inOrder(Visit visit) const;

  std::vector<Node> nodes_;
  absl::flat_hash_map<Key, uint32_t> index_;
  std::vector<std::string> targets_ = {""};
  absl::flat_hash_map<std::string, uint32_t> target_index_;
};

}  // namespace pathprof
