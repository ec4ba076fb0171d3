// What one run of each block costs, with the calls that it makes.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <tuple>
#include <vector>

#include "tools/model/code_costs.h"

namespace pathprof {

struct BlockTime {
  double own_ns = 0;
  double calls_ns = 0;
  bool shares_calls = false;  // Another block has a call that cannot be told from one of its own.

  double ns() const { return own_ns + calls_ns; }
};

class BlockTimes {
 public:
  BlockTimes(const Profile& profile, Clock clock);
  ~BlockTimes();

  // By variant and block.
  const std::vector<std::vector<BlockTime>>& of(FunctionId id);

  // No path or loop of the function has more time than this, or more time in its own code than
  // that.
  double mostNs(FunctionId id) const;
  double mostOwnNs(FunctionId id) const;

 private:
  class Sites;

  struct Timed {
    std::vector<std::vector<BlockTime>> blocks;
    double frameless_ns = 0;  // Of one call: the part that is in its caller's self time.
  };

  // Where a node's children are looked for: one function's sites, within some inlined copy.
  struct Context {
    FunctionId function = kNone;
    uint32_t copy = 0;
  };

  struct CallTime {
    double ns = 0;
    bool has_frame = false;
  };
  using CallTimes = std::map<std::tuple<uint32_t, SourceLine, FunctionId>, CallTime>;  // And copy.

  CallTimes callsOf(FunctionId id);
  FunctionId guestNamed(std::string_view symbol, const Variant& caller) const;
  const Timed& timed(FunctionId id, int depth);
  const Sites& sitesOf(FunctionId id);
  Context contextOf(NodeId id);
  bool hasHosts(FunctionId id) const;

  const Profile& profile_;
  const Clock clock_;
  const CodeCosts costs_;
  std::vector<std::vector<NodeId>> frames_;             // By function, in depth-first order.
  std::vector<uint32_t> first_;                         // A node's place in that order,
  std::vector<uint32_t> end_;                           // and the end of those beneath it.
  std::multimap<std::string_view, FunctionId> guests_;  // Some of their calls have no frame.
  std::vector<Context> contexts_;
  std::vector<std::unique_ptr<Sites>> sites_;
  std::vector<std::unique_ptr<Timed>> timed_;
};

}  // namespace pathprof
