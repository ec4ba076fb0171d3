// Puts data into the page.
//
// The data is cut into named parts, which the page unpacks as it needs them. Each is JSON, deflated
// and then in base64, so no byte of a profile or a source file ever meets the HTML parser.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "tools/report/json/json_writer.h"

namespace pathprof {

class PageWriter {
 public:
  void addPart(std::string_view id, const nlohmann::json& data);

  // For parts with very many objects, which are slow to build as a document.
  void writePart(std::string_view id, const std::function<void(JsonWriter&)>& write);

  void addPartsOf(const PageWriter& other) { parts_ += other.parts_; }

  std::string finish() const;

 private:
  void addText(std::string_view id, std::string_view text);

  std::string parts_;
};

}  // namespace pathprof
