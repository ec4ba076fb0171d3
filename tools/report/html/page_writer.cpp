// Splices packed parts into the embedded page.
#include "tools/report/html/page_writer.h"

#include <libdeflate.h>

#include <memory>
#include <new>
#include <sstream>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <nlohmann/json.hpp>

#include "tools/report/html/embedded_page.h"

namespace pathprof {
namespace {

constexpr int kCompressionLevel = 5;

std::string deflated(std::string_view text) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kCompressionLevel), libdeflate_free_compressor);
  if (compressor == nullptr) throw std::bad_alloc();
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), text.size()), '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), text.data(), text.size(), packed.data(),
                                         packed.size()));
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
