// What the pass knows about a translation unit as it goes through the pipeline: its description so
// far, and how the IR's functions and locations map to it.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include "pass/ir/decisions.h"
#include "pass/ir/settings.h"
#include "pass/ir/sources.h"
#include "proto/module.pb.h"
#include "runtime/abi/abi.h"

namespace pathprof {

// A function's index is metadata, which survives cloning and changes of signature.
std::optional<uint32_t> indexMarkOf(const llvm::Function& function);
void setIndexMark(llvm::Function& function, uint32_t index);

class Unit {
 public:
  // So many counters, and so many entries of keyed tables.
  struct Space {
    uint32_t counters = 0;
    uint32_t keyed_entries = 0;
  };

  // What the description does not say of a function.
  struct Traits {
    Space graph_begin = {};  // All in between is its graph's.
    Space graph_end = {};
    bool is_substantial = false;
    bool has_loop = false;
    bool is_large = false;
    bool wants_detail = false;
    bool was_preinlined = false;
    bool is_coroutine = false;
  };

  // Where a proto::Call is in the description.
  struct CallPlace {
    uint32_t function;
    uint32_t block;
    uint32_t call;
  };

  // All that the last steps need of a unit whose markers are placed. It refers to no IR.
  struct Saved {
    proto::Description description;
    bool fibers = false;
    uint32_t keyed_entries = 0;
    std::vector<Traits> traits;
    std::vector<std::pair<uint32_t, uint32_t>> hosts;  // In order.
    std::vector<CallPlace> tagged_calls;
  };

  Unit(llvm::Module& module, Settings settings);
  Unit(llvm::Module& module, const Saved& saved);
  Saved save() const;

  llvm::Module& module() const { return module_; }
  const Settings& settings() const { return settings_; }
  proto::Description& description() { return description_; }

  // Lists every function that the module defines, and decides which to skip.
  void addFunctions();

  // Gives each function that the optimiser has cloned since then an entry of its own.
  void addClones();

  // Adds an entry for another unit's function.
  uint32_t addImport(proto::Function function, Traits traits);

  // Says which entry of the description a subprogram or a file has.
  void setIndex(const llvm::DIScope& scope, uint32_t index);

  // The entry of a function of this module, or of the one that it was split or cloned from.
  std::optional<uint32_t> indexOf(const llvm::Function& function) const;
  uint32_t indexOf(const llvm::DISubprogram& subprogram);
  proto::Function& function(uint32_t index) { return *description_.mutable_functions(index); }

  bool isInstrumented(const llvm::Function& function) const;

  // Whether PATHPROF_DETAIL applies to it, or to a function that was inlined at `location`.
  bool wantsDetail(const llvm::Function& function, const llvm::DILocation* location) const;

  // Whether each call that may not come back is counted before it is made. That costs an increment
  // for each call, so by default only unoptimised code does it.
  bool countsCutPaths() const {
    return settings_.cut_paths.value_or(description_.optimization() == "O0");
  }

  // A function with a loop, or of some size, keeps its count when it is inlined.
  bool isSubstantial(uint32_t index) const { return traits_[index].is_substantial; }

  // A frame costs more than a count, and pays only for code that can take long. So an inlined
  // function keeps its frame only if it is large, or for as long as it has a loop.
  bool isLarge(uint32_t index) const { return traits_[index].is_large; }
  bool mayKeepFrame(uint32_t index) const {
    return settings_.hasFrames() && (traits_[index].has_loop || traits_[index].is_large);
  }

  void notePreinlined(uint32_t index) { traits_[index].was_preinlined = true; }
  bool wasPreinlined(const llvm::Function& function) const {
    return traits_[*indexOf(function)].was_preinlined;
  }

  // The functions in whose graphs a copy of one keeps its frame.
  void addHost(uint32_t index, uint32_t host) { hosts_.insert({index, host}); }
  bool hasHost(uint32_t index, uint32_t host) const { return hosts_.contains({index, host}); }

  // A coroutine gets a frame each time it is resumed, so its frames cannot count its calls, and it
  // counts those apart.
  void addCoroutine(uint32_t index) { traits_[index].is_coroutine = true; }
  bool isCoroutine(uint32_t index) const { return traits_[index].is_coroutine; }

  // Makes the function's `entries` known, and gives it its two counters of calls.
  void countCalls(uint32_t index, proto::Function::Entries entries);

  // By the numbers in their tags: see call_tags.h.
  std::vector<proto::Call*>& taggedCalls() { return tagged_calls_; }

  uint32_t location(const llvm::DILocation* location);
  uint32_t location(const proto::Location& location);
  uint32_t file(const llvm::DIFile* file);
  uint32_t file(const proto::File& file);
  uint32_t callee(llvm::StringRef symbol);  // As in Block.callees.
  Sources& sources() { return sources_; }
  Decisions& decisions() { return decisions_; }

  // Returns the first of `count` new counters.
  uint32_t addCounters(uint32_t count);
  abi::KeyedTable addTable(unsigned bits, bool holds_targets);

  // Returns where the new counters and keyed entries begin.
  Space addSpace(Space size);
  Space space() const { return {description_.counters(), keyed_entries_}; }

  // Notes that all that was added since `begin` is for the function's graph.
  void giveToGraph(uint32_t index, Space begin);

  // In mode `light`, after the last counter and table: gives each of them room for its variance.
  void addEstimates();

  uint32_t keyedEntries() const { return keyed_entries_; }

 private:
  using LocationKey = std::tuple<uint32_t, uint32_t, uint32_t, uint32_t, uint32_t>;

  uint32_t addFunction(llvm::StringRef symbol, bool local, const llvm::DISubprogram* subprogram);
  uint32_t addLocation(const LocationKey& key);
  static LocationKey keyOf(const proto::Location& location);
  static Traits traitsOf(const llvm::Function& function);
  std::vector<std::string> namesOf(const llvm::Function& function);
  std::string reasonToSkip(const llvm::Function& function);

  llvm::Module& module_;
  Settings settings_;
  proto::Description description_;
  uint32_t keyed_entries_ = 0;
  std::vector<Traits> traits_;
  std::vector<proto::Call*> tagged_calls_;
  llvm::DenseSet<std::pair<uint32_t, uint32_t>> hosts_;
  llvm::DenseMap<const llvm::DISubprogram*, uint32_t> subprograms_;
  llvm::DenseMap<const llvm::DIFile*, uint32_t> files_;
  llvm::StringMap<uint32_t> files_by_contents_;  // By digest and path.
  llvm::StringMap<uint32_t> callees_;
  Sources sources_;
  Decisions decisions_;
  llvm::DenseMap<LocationKey, uint32_t> locations_;
};

}  // namespace pathprof
