// Splices packed parts into the embedded page.
#include "tools/report/html/page_writer.h"

#include <zlib.h>

#include <new>
#include <sstream>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <nlohmann/json.hpp>

#include "tools/report/html/embedded_page.h"

namespace pathprof {
namespace {

// zlib's default takes about three times as long.
constexpr int kCompressionLevel = 3;

std::string deflated(std::string_view text) {
  uLongf size = compressBound(text.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                reinterpret_cast<const Bytef*>(text.data()), text.size(),
                kCompressionLevel) != Z_OK) {
    throw std::bad_alloc();  // With room for the result, nothing else can fail.
  }
  packed.resize(size);
  return packed;
}

}  // namespace

void PageWriter::addText(std::string_view id, std::string_view text) {
  absl::StrAppend(&parts_, R"(<script type="text/plain" id="part-)", std::string(id), R"(">)",
                  absl::Base64Escape(deflated(text)), "</script>\n");
}

void PageWriter::addPart(std::string_view id, const nlohmann::json& data) {
  addText(id, data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void PageWriter::writePart(std::string_view id, const std::function<void(JsonWriter&)>& write) {
  std::ostringstream text;
  JsonWriter writer(text);
  write(writer);
  addText(id, text.view());
}

std::string PageWriter::finish() const {
  std::string page(embeddedPage());
  page.insert(page.find("<!-- parts -->"), parts_);
  return page;
}

}  // namespace pathprof
