// Protobuf's wire format, one field at a time. The library parses whole messages, and cannot say
// where each field lies, or whether its input was wrong or merely ended too soon.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pathprof {

enum class WireType { kVarint = 0, kFixed64 = 1, kBytes = 2, kFixed32 = 5 };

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

void appendBytesField(std::string& out, uint32_t number, std::string_view payload);

}  // namespace pathprof
