// Named fields over RapidJSON's writer. It streams, because a document with a million paths would
// not fit the memory that the rest of a report needs.
#pragma once

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cstdint>
#include <ostream>
#include <string_view>
#include <type_traits>

namespace pathprof {

class JsonWriter {
 public:
  explicit JsonWriter(std::ostream& out) : out_(out), writer_(buffer_) {}

  template <typename Value>
  void value(const Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      writer_.Bool(value);
    } else if constexpr (std::is_unsigned_v<Value>) {
      writer_.Uint64(value);
    } else if constexpr (std::is_integral_v<Value>) {
      writer_.Int64(value);
    } else {
      const std::string_view text = value;
      writer_.String(text.data(), text.size());
    }
  }

  template <typename Value>
  void field(const char* key, const Value& content) {
    writer_.Key(key);
    value(content);
  }

  template <typename Value>
  void fieldOrNull(const char* key, bool known, const Value& content) {
    writer_.Key(key);
    known ? value(content) : void(writer_.Null());
  }

  template <typename Fill>
  void object(Fill fill) {
    writer_.StartObject();
    fill();
    writer_.EndObject();
    if (buffer_.GetSize() > kFlushBytes || writer_.IsComplete()) {
      out_.write(buffer_.GetString(), buffer_.GetSize());
      buffer_.Clear();
    }
  }

  template <typename Fill>
  void object(const char* key, Fill fill) {
    writer_.Key(key);
    object(fill);
  }

  template <typename Fill>
  void array(const char* key, Fill fill) {
    writer_.Key(key);
    writer_.StartArray();
    fill();
    writer_.EndArray();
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
  static constexpr size_t kFlushBytes = 1 << 16;

  std::ostream& out_;
  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_;
};

}  // namespace pathprof
