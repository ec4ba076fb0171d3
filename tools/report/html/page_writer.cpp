// Splices packed parts into the embedded page.
#include "tools/report/html/page_writer.h"

#include <zlib.h>

#include <new>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <nlohmann/json.hpp>

#include "tools/report/html/embedded_page.h"

namespace pathprof {
namespace {

std::string deflated(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size,
               reinterpret_cast<const Bytef*>(text.data()), text.size()) != Z_OK) {
    throw std::bad_alloc();  // With room for the result, nothing else can fail.
  }
  packed.resize(size);
  return packed;
}

}  // namespace

PageWriter::PageWriter() {
  const std::string_view page = embeddedPage();
  const size_t place = page.find("<!-- parts -->");
  html_ = page.substr(0, place);
  ending_ = page.substr(place);
}

void PageWriter::addPart(std::string_view id, const nlohmann::json& data) {
  const std::string text = data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  absl::StrAppend(&html_, R"(<script type="text/plain" id="part-)", std::string(id), R"(">)",
                  absl::Base64Escape(deflated(text)), "</script>\n");
}

std::string PageWriter::finish() && { return std::move(html_.append(ending_)); }

}  // namespace pathprof
