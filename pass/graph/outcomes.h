// What taking an edge says about the decisions of the source, and how that carries over when the
// optimiser replaces a region of blocks with one.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace pathprof {

struct Outcome {
  static constexpr uint32_t kYes = 0;
  static constexpr uint32_t kNo = 1;

  uint32_t decision = 0;
  uint32_t arm = kYes;

  // In `while (a && b)` one branch tests b's value, or the constant that stands for it if a failed.
  // So the edge on which a fails withdraws the outcome that this branch will seem to have.
  bool withdraws = false;

  bool operator==(const Outcome&) const = default;
};

using Outcomes = std::vector<Outcome>;  // In the order of their decisions.

class DecisionTable {
 public:
  enum class Kind : uint8_t {
    kTwoWay,
    kManyWay,
    kLoop,   // Not a choice: kYes marks a back edge, and kNo the failing of the test at the top.
    kAllOf,  // Whether all of `operands` came about.
  };

  struct Entry {
    Kind kind = Kind::kTwoWay;
    Outcomes operands = {};
    uint32_t size = 1;        // How many decisions it is, with its operands and theirs.
    bool partial = false;     // Some copy of it no longer has edges of its own.
    bool misleading = false;  // A withdrawal of it was lost, so its edges are not to be believed.
  };

  uint32_t add(Entry entry);
  Entry& operator[](uint32_t decision) { return entries_[decision]; }
  uint32_t size() const { return entries_.size(); }

  // Notes that an edge no longer has an outcome that some way to it had.
  void lose(const Outcome& outcome);

  // An arm that stands for either of two, and the source's arms that any arm stands for, in order.
  uint32_t either(uint32_t a, uint32_t b);
  std::vector<uint32_t> sourceArms(uint32_t arm) const;

 private:
  static constexpr uint32_t kFirstUnion = 1U << 31;

  std::vector<Entry> entries_;
  std::vector<std::pair<uint32_t, uint32_t>> unions_;
};

// Blocks as they were before they were simplified. Node 0 is the one whose branch is to be
// explained, and an exit is a block that the branch now leads to.
struct Region {
  struct Edge {
    uint32_t to = 0;
    Outcomes outcomes = {};
  };

  struct Node {
    std::vector<Edge> edges = {};
    bool is_exit = false;
  };

  std::vector<Node> nodes;
};

// For each exit that can be reached, by node: what is true of every way to it.
std::vector<std::optional<Outcomes>> collapse(const Region& region, DecisionTable& table);

}  // namespace pathprof
