// Code that is folded or hidden belongs to the line that it was inlined at, which its location
// gives. But a function that was inlined after the counters were placed has locations of its own
// alone. Its time in a host goes to the host's lines that call such functions, by how often they
// do.
#include "tools/model/line_shares.h"

#include <algorithm>
#include <string_view>

#include <absl/container/flat_hash_set.h>

#include "proto/module.pb.h"
#include "tools/model/code_costs.h"

namespace pathprof {
namespace {

class LineSharer {
 public:
  explicit LineSharer(const Profile& profile)
      : profile_(profile), costs_(profile), homeless_(profile.functions.size()) {
    result_.by_file.resize(profile.files.size());
    result_.placed.resize(profile.functions.size());
  }

  LineShares share() && {
    for (const Function& function : profile_.functions) {
      for (const Variant& variant : function.variants) {
        costs_.forEachShare(variant, [&](uint32_t location, CodeCosts::Payer payer) {
          if (location == 0 || credit(profile_.units[variant.unit], location, payer)) return;
          homeless_[payer.function] += payer.share;
          guests_.emplace(payer.function, function.symbol);
        });
      }
    }
    for (FunctionId id = 0; id < homeless_.size(); ++id) {
      if (homeless_[id] > 0 && !profile_.functions[id].charged_to_caller) creditCallers(id);
    }
    return std::move(result_);
  }

 private:
  // Credits the line of `location`, and each line of the payer's that it was inlined at. Returns
  // false if all of those are folded or hidden.
  bool credit(const Unit& unit, uint32_t location, CodeCosts::Payer payer) {
    credited_.clear();
    bool has_owner = false;
    bool is_shown = false;
    while (location != 0) {
      const proto::Location& at = unit.description->locations(location - 1);
      const FunctionId source = unit.functions[at.function()];
      const SourceLine line = unit.line(location);
      is_shown |= !profile_.functions[source].charged_to_caller;
      if (line.known() && std::ranges::find(credited_, line) == credited_.end()) {
        const bool owns = !has_owner && !profile_.functions[source].charged_to_caller;
        add(line, source, payer, owns);
        has_owner |= owns;
        credited_.push_back(line);
      }
      location = source == payer.function ? 0 : at.inlined_at();
    }
    return is_shown;
  }

  void add(SourceLine line, FunctionId source, CodeCosts::Payer payer, bool owns) {
    LineShare& share = result_.by_file[line.file][{line.line, payer.function}];
    share.source = std::min(share.source, source);
    share.inclusive += payer.share;
    if (!owns) return;
    share.own += payer.share;
    result_.placed[payer.function] += payer.share;
  }

  void creditCallers(FunctionId host) {
    struct Call {
      const Unit* unit;
      uint32_t location;
      double count;
    };
    const Function& function = profile_.functions[host];
    std::vector<Call> calls;
    double all = 0;
    for (const Variant& variant : function.variants) {
      const Unit& unit = profile_.units[variant.unit];
      for (size_t i = 0; i < variant.counts.blocks.size(); ++i) {
        const proto::Block& block = profile_.graph(variant).blocks(i);
        for (int k = 0; k < block.sites_size() && variant.counts.blocks[i] > 0; ++k) {
          if (block.sites(k) == 0 || block.callees(k) == 0) continue;
          const std::string_view callee = unit.description->callees(block.callees(k) - 1);
          if (!guests_.contains(std::pair(host, callee))) continue;
          calls.push_back({&unit, block.sites(k), static_cast<double>(variant.counts.blocks[i])});
          all += calls.back().count;
        }
      }
    }
    for (const Call& call : calls) {
      credit(*call.unit, call.location, {host, homeless_[host] * call.count / all});
    }
    if (calls.empty() && function.definition.known()) {
      add(function.definition, host, {host, homeless_[host]}, /*owns=*/true);
    }
  }

  const Profile& profile_;
  const CodeCosts costs_;
  LineShares result_;
  std::vector<double> homeless_;  // By host: the part of its self time that has no line to show.
  absl::flat_hash_set<std::pair<FunctionId, std::string_view>> guests_;  // Whose code that is.
  std::vector<SourceLine> credited_;                                     // Kept for its capacity.
};

}  // namespace

LineShares shareAmongLines(const Profile& profile) {
  if (profile.summary.has_times) return LineSharer(profile).share();
  LineShares none;
  none.by_file.resize(profile.files.size());
  return none;
}

}  // namespace pathprof
