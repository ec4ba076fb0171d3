// The schema that a run carries, by which the reader names and prints what it does not know.
#pragma once

#include <string>
#include <string_view>

#include <google/protobuf/descriptor.h>

#include "tools/format/framing.h"

namespace pathprof {

class CarriedSchema {
 public:
  // A schema that is missing or unusable names nothing.
  explicit CarriedSchema(std::string_view descriptor_set);

  // `scope` is the full name of a message or an enum. Each gives "" if there is no such name.
  std::string fieldName(const std::string& scope, int number) const;
  std::string valueName(const std::string& scope, int number) const;

  // The packet in protobuf's text format, with names where there are any, and else numbers.
  std::string print(const RawPacket& packet) const;

 private:
  google::protobuf::DescriptorPool pool_;
};

// The message that `packet` is a field of: Packet, as a rule.
const google::protobuf::Descriptor& containerOf(const RawPacket& packet);

}  // namespace pathprof
