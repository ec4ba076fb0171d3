#include "pass/lower/directory.h"

#include <algorithm>
#include <map>

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/LEB128.h>
#include <llvm/Support/raw_ostream.h>

#include "pass/ir/inlining.h"
#include "runtime/abi/directory.h"

namespace pathprof {

using namespace llvm;

namespace {

// Two spans of counters with a gap up to this are cheaper as one.
constexpr uint32_t kSmallGap = 4;

// It is empty for a thunk and the like.
std::string bareNameOf(const std::string& symbol, ItaniumPartialDemangler& demangler) {
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(symbol.c_str())) {
    return symbol.substr(0, abi::kLongestName);
  }
  std::string name;
  if (char* whole = demangler.getFunctionName(nullptr, nullptr)) {
    abi::eachLetterOfBareName(whole, [&](char letter) { name += letter; });
    std::free(whole);
  }
  return name.substr(0, abi::kLongestName);
}

// Most functions of a C++ unit are the standard library's, and inlined. Nobody needs to be told
// that those cannot be clocked.
bool isOfImplementation(StringRef symbol) {
  if (!symbol.consume_front("_Z")) return symbol.starts_with("__");
  symbol = symbol.ltrim("ZNKRO");
  return symbol.starts_with("S") || symbol.ltrim("0123456789").starts_with("__");
}

class DirectoryMaker {
 public:
  DirectoryMaker(Unit& unit, const FramePlans& plans) : unit_(unit), plans_(plans) {}

  std::string run() {
    for (Function& function : unit_.module()) findFramelessCopies(function);
    for (const auto& [function, plan] : plans_) addFrames(plan);
    findSpans();
    std::map<std::string, SmallVector<uint32_t, 1>> by_name;
    ItaniumPartialDemangler demangler;
    for (const auto [index, function] : enumerate(unit_.description().functions())) {
      if (!groups_.contains(index) && isOfImplementation(function.symbol())) continue;
      by_name[bareNameOf(function.symbol(), demangler)].push_back(index);
    }
    by_name.erase("");
    StringRef previous;
    for (const auto& [name, functions] : by_name) {
      const size_t shared = std::ranges::mismatch(name, previous).in1 - name.begin();
      put(shared);
      out_ << StringRef(name).drop_front(shared) << '\0';
      writeEntry(functions);
      previous = name;
    }
    return std::move(bytes_);
  }

 private:
  // For each graph, as the directory names them: its frames' bodies and slots.
  using Groups = std::map<uint32_t, std::vector<std::pair<uint32_t, uint32_t>>>;

  void put(uint64_t number) { encodeULEB128(number, out_); }

  void findFramelessCopies(Function& function) {
    const auto plan = plans_.find(&function);
    DenseSet<InlinedCopy> seen;
    for (const Instruction& instruction : instructions(function)) {
      for (const DILocation* at = locationOf(instruction); at != nullptr; at = at->getInlinedAt()) {
        const InlinedCopy copy = at->getInlinedAt();
        if (copy == nullptr || !seen.insert(copy).second) break;
        // The inliner makes each copy's location distinct. Any other comes of merging two
        // locations.
        if (!copy->isDistinct()) continue;
        if (plan != plans_.end() && plan->second.inlined_frames.contains(copy)) continue;
        frameless_.insert(unit_.indexOf(*at->getScope()->getSubprogram()));
      }
    }
  }

  uint32_t graphNumber(uint32_t function) const {
    return unit_.function(function).graph().paths() != 0 ? function + 1 : 0;
  }

  uint32_t graphOfCopy(const proto::Slot& slot, InlinedCopy copy, const FramePlan& plan) {
    if (frameless_.contains(slot.function()) || slot.function() == plan.function) return 0;
    if (slot.tally() != proto::Slot::PREINLINED_ENTRY) return graphNumber(slot.function());
    SmallVector<uint32_t, 1> hosts;
    for (; copy != nullptr; copy = copy->getInlinedAt()) {
      const uint32_t caller = unit_.indexOf(*copy->getScope()->getSubprogram());
      if (unit_.hasHost(slot.function(), caller)) hosts.push_back(caller);
    }
    return hosts.size() == 1 ? graphNumber(hosts[0]) : 0;
  }

  void addFrames(const FramePlan& plan) {
    const proto::Body& body = unit_.description().bodies(plan.body);
    if (body.slots(0).tally() != proto::Slot::CONTINUATION) {
      groups_[plan.function][graphNumber(plan.function)].emplace_back(plan.body, 0);
    }
    std::map<std::pair<uint32_t, uint32_t>, std::vector<uint32_t>> copies;
    for (const auto& [copy, index] : plan.inlined_frames) {
      const proto::Slot& slot = body.slots(index);
      copies[{slot.function(), graphOfCopy(slot, copy, plan)}].push_back(index);
    }
    for (auto& [key, slots] : copies) {
      const auto [function, graph] = key;
      sort(slots);
      // These copies would add to the counters while another's call is waiting to be counted.
      if (graph == 0 || slots.size() > 1) doubtful_.insert({function, graph});
      for (const uint32_t slot : slots) groups_[function][graph].emplace_back(plan.body, slot);
    }
  }

  // `counter` is not before the last of the spans.
  static void extend(std::vector<abi::CounterSpan>& spans, uint32_t counter, uint32_t count = 1) {
    if (spans.empty() || counter > spans.back().first + spans.back().count + kSmallGap) {
      spans.push_back({counter, 0});
    }
    spans.back().count = counter + count - spans.back().first;
  }

  // A graph's counters are those of its selects, its array, and the sums that stand for any of
  // them.
  void findSpans() {
    std::map<uint32_t, std::pair<uint32_t, uint32_t>> by_end;  // A span's first counter and graph.
    for (const auto [index, function] : enumerate(unit_.description().functions())) {
      const proto::Graph& graph = function.graph();
      std::vector<uint32_t> selects;
      for (const proto::Block& block : graph.blocks()) {
        for (const proto::Select& select : block.selects()) selects.push_back(select.counter());
      }
      sort(selects);
      std::vector<abi::CounterSpan>& spans = spans_[index];
      for (const uint32_t counter : selects) extend(spans, counter);
      if (graph.array_paths() != 0) extend(spans, graph.array_counter(), graph.array_paths());
      for (const auto [first, count] : spans) by_end[first + count] = {first, index};
    }
    for (const proto::Sum& sum : unit_.description().sums()) {
      for (const uint32_t member : sum.members()) {
        const auto found = by_end.upper_bound(member);
        if (found == by_end.end() || member < found->second.first) continue;
        extend(spans_[found->second.second], sum.counter());
      }
    }
  }

  void writeEntry(ArrayRef<uint32_t> functions) {
    uint32_t flags = 0;
    std::vector<std::pair<uint32_t, Groups>> framed;
    size_t groups = 0;
    for (const uint32_t index : functions) {
      if (!unit_.function(index).skipped().empty()) flags |= abi::kIsSkipped;
      if (unit_.isCoroutine(index)) flags |= abi::kIsCoroutine;
      if (frameless_.contains(index)) flags |= abi::kHasFramelessCopies;
      if (!groups_.contains(index)) continue;
      flags |= abi::kHasFrames;
      groups += framed.emplace_back(index, trustedGroupsOf(index)).second.size();
    }
    put(flags);
    put(groups);
    for (const auto& [function, by_graph] : framed) {
      for (const auto& [graph, frames] : by_graph) {
        put(function);
        writeGraph(graph);
        put(frames.size());
        for (const auto& [body, slot] : frames) put(body), put(slot);
      }
    }
  }

  // One doubtful copy spoils the counts of the other inlined frames that may share its graph.
  Groups trustedGroupsOf(uint32_t function) {
    Groups trusted;
    for (const auto& [graph, frames] : groups_[function]) {
      const bool is_spoilt =
          doubtful_.contains({function, graph}) || doubtful_.contains({function, 0});
      for (const auto& [body, slot] : frames) {
        trusted[is_spoilt && slot != 0 ? 0 : graph].emplace_back(body, slot);
      }
    }
    return trusted;
  }

  void writeGraph(uint32_t number) {
    put(number);
    if (number == 0) return put(0), put(0);
    const proto::Graph& graph = unit_.function(number - 1).graph();
    put(graph.has_table() ? graph.table() + 1 : 0);
    const std::vector<abi::CounterSpan>& spans = spans_[number - 1];
    put(spans.size());
    for (const abi::CounterSpan& span : spans) put(span.first), put(span.count);
  }

  Unit& unit_;
  const FramePlans& plans_;
  DenseSet<uint32_t> frameless_;
  DenseSet<std::pair<uint32_t, uint32_t>> doubtful_;  // Functions and graphs.
  DenseMap<uint32_t, Groups> groups_;
  DenseMap<uint32_t, std::vector<abi::CounterSpan>> spans_;
  std::string bytes_;
  raw_string_ostream out_{bytes_};
};

}  // namespace

std::string makeDirectory(Unit& unit, const FramePlans& plans) {
  return DirectoryMaker(unit, plans).run();
}

}  // namespace pathprof
