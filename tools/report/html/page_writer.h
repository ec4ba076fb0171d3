// Puts data into the page.
//
// The data is cut into named parts, which the page unpacks as it needs them. Each is JSON, deflated
// and then in base64, so no byte of a profile or a source file ever meets the HTML parser.
#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace pathprof {

class PageWriter {
 public:
  PageWriter();

  void addPart(std::string_view id, const nlohmann::json& data);
  std::string finish() &&;

 private:
  std::string html_;
  std::string_view ending_;
};

}  // namespace pathprof
