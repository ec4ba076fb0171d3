#include "tools/format/whole_run.h"

#include <string_view>

namespace pathprof {

absl::Status parsePacket(const RawPacket& packet, google::protobuf::MessageLite& message) {
  const std::string_view bytes = packet.field.payload;
  if (packet.field.type == WireType::kBytes &&
      message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return absl::OkStatus();
  }
  return absl::DataLossError("a message is malformed");
}

}  // namespace pathprof
