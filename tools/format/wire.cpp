// Reads and writes the tags and lengths of protobuf fields.
#include "tools/format/wire.h"

#include <array>

#include <google/protobuf/io/coded_stream.h>

namespace pathprof {

using google::protobuf::io::CodedOutputStream;

std::optional<FieldHead> readFieldHead(std::string_view bytes) {
  const size_t size = bytes.size();
  uint64_t tag = 0;
  if (!takeVarint(bytes, tag) || tag > UINT32_MAX || tag >> 3 == 0) return std::nullopt;

  FieldHead head{.number = static_cast<uint32_t>(tag >> 3), .type = static_cast<WireType>(tag & 7)};
  uint64_t value = 0;
  switch (head.type) {
    case WireType::kVarint:
      if (!takeVarint(bytes, value)) return std::nullopt;
      break;
    case WireType::kBytes:
      if (!takeVarint(bytes, head.payload_size) || head.payload_size > INT64_MAX)
        return std::nullopt;
      break;
    case WireType::kFixed64:
      head.payload_size = sizeof(uint64_t);
      break;
    case WireType::kFixed32:
      head.payload_size = sizeof(uint32_t);
      break;
    default:
      return std::nullopt;
  }
  head.head_size = size - bytes.size();
  return head;
}

std::optional<WireField> takeField(std::string_view& bytes) {
  const std::optional<FieldHead> head = readFieldHead(bytes);
  if (!head || head->size() > bytes.size()) return std::nullopt;
  const WireField field{.number = head->number,
                        .type = head->type,
                        .bytes = bytes.substr(0, head->size()),
                        .payload = bytes.substr(head->head_size, head->payload_size)};
  bytes.remove_prefix(head->size());
  return field;
}

void appendBytesField(std::string& out, uint32_t number, std::string_view payload) {
  std::array<uint8_t, kMaxFieldHeadSize> head{};
  uint8_t* end = CodedOutputStream::WriteTagToArray(
      number << 3 | static_cast<uint32_t>(WireType::kBytes), head.data());
  end = CodedOutputStream::WriteVarint64ToArray(payload.size(), end);
  out.append(head.data(), end).append(payload);
}

}  // namespace pathprof
