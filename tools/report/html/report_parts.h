// The parts of a report besides its index. Each function adds parts to the page, and returns what
// the index must say of them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "tools/model/shown_names.h"
#include "tools/paths/source_paths.h"
#include "tools/report/html/held_files.h"
#include "tools/report/html/page_writer.h"
#include "tools/report/html/report.h"

namespace pathprof {

inline constexpr size_t kFunctionsPerPart = 256;

// "functions-N": graphs, paths, callers and callees. A function has its commonest and costliest
// paths, and any of `hot_paths`. Returns the table of functions.
nlohmann::json addFunctionParts(PathModel& model, ShownNames& names,
                                std::span<const HotPath> hot_paths, PageWriter& page);

// "loops" and "branches". `decisions` are the held ones.
void addChoiceParts(PathModel& model, const HeldFiles& held,
                    const std::vector<DecisionCounts>& decisions, PageWriter& page);

// "file-N": the text and the lines' figures of each file in which something ran, and the
// parts of addChoiceParts. Returns several fields of the index.
nlohmann::json addSourceParts(PathModel& model, const HtmlOptions& options, PageWriter& page);

// "tree" and "stacks", if there are times.
void addTreeParts(const Profile& profile, ShownNames& names, PageWriter& page);

// What used the CPU, and where the threads waited. It is null without times, and adds no part.
nlohmann::json overviewOf(const Profile& profile);

}  // namespace pathprof
