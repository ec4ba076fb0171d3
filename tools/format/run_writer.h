// Frames packets as one run.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "proto/profile.pb.h"

namespace pathprof {

// This release's schema, as the packet `schema` holds it.
std::string ownSchema();

class RunWriter {
 public:
  // Writes the magic and the header. If the header has no version, it gets this release's.
  explicit RunWriter(proto::Header header);

  void add(uint32_t type, const google::protobuf::MessageLite& message);
  void add(uint32_t type, std::string_view payload);

  // Adds a field of Profile that is already encoded, such as a whole packet.
  void addEncoded(std::string_view field);

  uint64_t packets() const { return packets_; }

  // Writes the trailer, and gives the run.
  std::string finish() &&;

 private:
  std::string bytes_;
  uint64_t packets_ = 1;
};

}  // namespace pathprof
