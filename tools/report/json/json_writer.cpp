#include "tools/report/json/json_writer.h"

#include <ostream>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

namespace pathprof {
namespace {

constexpr size_t kFlushBytes = 1 << 16;

bool needsEscape(unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\'; }

void appendEscape(std::string& out, char byte) {
  constexpr std::string_view kBytes = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  if (const size_t index = kBytes.find(byte); index != std::string_view::npos) {
    out += {'\\', kLetters[index]};
  } else {
    absl::StrAppendFormat(&out, "\\u%04X", byte);
  }
}

}  // namespace

void JsonWriter::token(std::string_view text) {
  if (needs_comma_) buffer_ += ',';
  buffer_ += text;
  needs_comma_ = true;
}

void JsonWriter::number(uint64_t value) {
  const absl::AlphaNum digits(value);
  token({digits.data(), digits.size()});
}

void JsonWriter::number(int64_t value) {
  const absl::AlphaNum digits(value);
  token({digits.data(), digits.size()});
}

void JsonWriter::real(const char* key, double content) {
  name(key);
  token(absl::StrFormat("%.12g", content));
}

void JsonWriter::string(std::string_view text) {
  token("\"");
  size_t copied = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!needsEscape(text[i])) continue;
    buffer_ += text.substr(copied, i - copied);
    appendEscape(buffer_, text[i]);
    copied = i + 1;
  }
  buffer_ += text.substr(copied);
  buffer_ += '"';
}

void JsonWriter::name(std::string_view key) {
  string(key);
  buffer_ += ':';
  needs_comma_ = false;
}

void JsonWriter::open(char bracket) {
  token({&bracket, 1});
  needs_comma_ = false;
  ++depth_;
}

void JsonWriter::close(char bracket) {
  buffer_ += bracket;
  needs_comma_ = true;
  if (--depth_ > 0 && buffer_.size() < kFlushBytes) return;
  out_ << buffer_;
  buffer_.clear();
}

}  // namespace pathprof
