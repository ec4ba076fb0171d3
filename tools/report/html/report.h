// The HTML report: one file that needs nothing else.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "tools/model/profile.h"
#include "tools/model/source_text.h"

namespace pathprof {

struct HtmlOptions {
  std::vector<SourceMapping> source_map;
  bool with_source = true;  // Otherwise lines have their figures and no text.
  bool show_system = false;
};

std::string htmlReport(const Profile& profile, const HtmlOptions& options);

// What the reader and the model have to say about a profile's figures.
std::vector<std::string> warningsAbout(const Profile& profile);

// What the command line's transformations did: each one's `key`, `patterns` and `ns`.
nlohmann::json shapeOf(const Profile& profile);

// When the first run began, or nothing if that is not known.
std::string startOf(const Summary& summary);

}  // namespace pathprof
