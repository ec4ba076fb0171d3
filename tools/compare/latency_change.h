// How a function's percentiles changed.
#pragma once

#include "tools/compare/comparison.h"

namespace pathprof {

struct LatencyFigure {
  const char* name;   // For flags, and with "_ns" for JSON.
  const char* words;  // For people.
  Change Figures::* figure;
  uint32_t permille;
};

inline constexpr LatencyFigure kLatencyFigures[] = {
    {"p50", "median", &Figures::p50_ns, 500},
    {"p90", "90th percentile", &Figures::p90_ns, 900},
    {"p99", "99th percentile", &Figures::p99_ns, 990},
    {"p999", "99.9th percentile", &Figures::p999_ns, 999},
    {"max", "longest call", &Figures::max_ns, 1000}};

// Null if it is no such figure.
const LatencyFigure* asLatency(Change Figures::* figure);

// Gives the comparison's functions those figures, on each side that has them.
void compareLatencies(const Profile& before, const Profile& after, Comparison& comparison);

}  // namespace pathprof
