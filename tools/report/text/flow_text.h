// Words for the parts of a control-flow graph: source lines where there are any, else block
// numbers.
#pragma once

#include <string>
#include <vector>

#include "tools/model/flow_graph.h"
#include "tools/report/text/report.h"

namespace pathprof {

// "10-12, 15, util.h:3". Lines in the file `home` go without its name.
std::string describeLines(const Report& report, const std::vector<SourceLine>& lines, FileId home);

// "line 15", or "util.h:3" outside the file `home`.
std::string describeLine(const Report& report, SourceLine at, FileId home);

// Where an edge of `block` leads and, for a switch, why: "line 15 (case 2)". A line
// that does not tell the edge apart gets its column.
std::string describeEdge(const Report& report, const FlowBlock& block, const FlowEdge& edge);

// What share of the block's departures took the edge.
std::string edgeShare(const FlowBlock& block, const FlowEdge& edge);

// The function's name and place and, if it has several graphs, which this is.
Text describeVariant(const Report& report, FunctionId id, uint32_t variant);

}  // namespace pathprof
