// Spots the fields and enum values of a parsed message that this release does not know.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include <google/protobuf/message.h>

namespace pathprof {

struct UnknownItem {
  enum class Kind { kPacket, kField, kValue };

  Kind kind = Kind::kPacket;
  std::string scope;  // The full name of the message or enum that has gained it.
  int number = 0;

  auto operator<=>(const UnknownItem&) const = default;
};

class UnknownItems {
 public:
  // Notes the unknown fields of `message`, though not of the messages within it.
  template <typename Message>
  void checkFields(const Message& message) {
    static const google::protobuf::Reflection* const reflection = Message::GetReflection();
    const google::protobuf::UnknownFieldSet& fields = reflection->GetUnknownFields(message);
    for (int i = 0; i < fields.field_count(); ++i) {
      ++counts_[{UnknownItem::Kind::kField, Message::descriptor()->full_name(),
                 fields.field(i).number()}];
    }
  }

  // Whether `value` is known, by the enum's generated test. If not, it is noted.
  template <typename Enum>
  bool checkValue(Enum value, bool (*is_valid)(int)) {
    if (is_valid(value)) return true;
    ++counts_[{UnknownItem::Kind::kValue, google::protobuf::GetEnumDescriptor<Enum>()->full_name(),
               value}];
    return false;
  }

  const std::map<UnknownItem, uint64_t>& counts() const { return counts_; }

 private:
  std::map<UnknownItem, uint64_t> counts_;
};

}  // namespace pathprof
