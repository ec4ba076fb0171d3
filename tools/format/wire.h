// Protobuf's wire format, one field at a time. The library parses whole messages, and cannot say
// where each field lies, or whether its input was wrong or merely ended too soon.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace pathprof {

enum class WireType { kVarint = 0, kFixed64 = 1, kBytes = 2, kFixed32 = 5 };

// Removes a varint from the front of `bytes`, if they begin with a whole one.
inline bool takeVarint(std::string_view& bytes, uint64_t& value) {
  constexpr size_t kMostBytes = 10;
  value = 0;
  for (size_t i = 0; i < bytes.size() && i < kMostBytes; ++i) {
    const auto byte = static_cast<uint8_t>(bytes[i]);
    value |= static_cast<uint64_t>(byte & 0x7f) << 7 * i;
    if (byte < 0x80) return bytes.remove_prefix(i + 1), true;
  }
  return false;
}

// What the first bytes of a field tell.
struct FieldHead {
  uint32_t number = 0;
  WireType type = WireType::kVarint;
  uint64_t head_size = 0;
  uint64_t payload_size = 0;  // It follows the head. A varint's value is part of the head.

  uint64_t size() const { return head_size + payload_size; }
};

inline constexpr size_t kMaxFieldHeadSize = 20;

std::optional<FieldHead> readFieldHead(std::string_view bytes);

struct WireField {
  uint32_t number = 0;
  WireType type = WireType::kVarint;
  std::string_view bytes;  // All of it, from the tag on.
  std::string_view payload;
};

// Removes the first field from `bytes`, if they begin with a whole one.
std::optional<WireField> takeField(std::string_view& bytes);

// Passes `visit` the payload of each delimited field `number` of a message, in place, and returns
// the message without them. It gives nothing if the message is malformed.
template <typename Visit>
std::optional<std::string> withoutField(std::string_view message, uint32_t number, Visit visit) {
  std::string rest;
  while (const std::optional<WireField> field = takeField(message)) {
    if (field->number == number && field->type == WireType::kBytes) {
      visit(field->payload);
    } else {
      rest += field->bytes;
    }
  }
  return message.empty() ? std::optional(std::move(rest)) : std::nullopt;
}

void appendBytesField(std::string& out, uint32_t number, std::string_view payload);

}  // namespace pathprof
