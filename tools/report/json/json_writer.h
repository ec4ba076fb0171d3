// Writes JSON as it goes. A profile can have a million paths, and a document of them that was built
// first, as the JSON library would have it, would take more memory than all the rest of a report.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <type_traits>

namespace pathprof {

class JsonWriter {
 public:
  explicit JsonWriter(std::ostream& out) : out_(out) {}

  template <typename Value>
  void value(const Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      token(value ? "true" : "false");
    } else if constexpr (std::is_enum_v<Value>) {
      number(static_cast<int64_t>(value));
    } else if constexpr (std::is_unsigned_v<Value>) {
      number(uint64_t{value});
    } else if constexpr (std::is_integral_v<Value>) {
      number(int64_t{value});
    } else {
      string(value);
    }
  }

  template <typename Value>
  void valueOrNull(bool known, const Value& content) {
    known ? value(content) : token("null");
  }

  template <typename Value>
  void field(const char* key, const Value& content) {
    name(key);
    value(content);
  }

  template <typename Value>
  void fieldOrNull(const char* key, bool known, const Value& content) {
    name(key);
    valueOrNull(known, content);
  }

  void real(const char* key, double content);

  template <typename Fill>
  void object(Fill fill) {
    open('{');
    fill();
    close('}');
  }

  template <typename Fill>
  void object(const char* key, Fill fill) {
    name(key);
    object(fill);
  }

  template <typename Fill>
  void array(Fill fill) {
    open('[');
    fill();
    close(']');
  }

  template <typename Fill>
  void array(const char* key, Fill fill) {
    name(key);
    array(fill);
  }

  template <typename Range>
  void values(const char* key, const Range& range) {
    array(key, [&] {
      for (const auto& item : range) value(item);
    });
  }

  // An array with one object for each item.
  template <typename Range, typename Fill>
  void objects(const char* key, const Range& range, Fill fill) {
    array(key, [&] {
      for (const auto& item : range) object([&] { fill(item); });
    });
  }

 private:
  void token(std::string_view text);
  void number(uint64_t value);
  void number(int64_t value);
  void string(std::string_view text);
  void name(std::string_view key);
  void open(char bracket);
  void close(char bracket);

  std::ostream& out_;
  std::string buffer_;  // It is flushed when it is large, and when the document ends.
  size_t depth_ = 0;
  bool needs_comma_ = false;
};

}  // namespace pathprof
