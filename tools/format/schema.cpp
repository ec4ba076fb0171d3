// Loads a carried schema into a pool of its own, apart from the one that was compiled in.
#include "tools/format/schema.h"

#include <memory>

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/text_format.h>

#include "proto/profile.pb.h"

namespace pathprof {

namespace pb = google::protobuf;

namespace {

constexpr size_t kMaxSchemaBytes = size_t{1} << 20;

// A carried schema may be corrupt, and the library does not check options and defaults well enough
// for that. So this keeps only what gives names and types.
void keepNamesAndTypes(pb::DescriptorProto& message) {
  message.clear_options();
  message.clear_extension();
  message.clear_extension_range();
  for (pb::FieldDescriptorProto& field : *message.mutable_field()) {
    field.clear_options();
    field.clear_default_value();
  }
  for (pb::DescriptorProto& nested : *message.mutable_nested_type()) keepNamesAndTypes(nested);
}

}  // namespace

CarriedSchema::CarriedSchema(std::string_view descriptor_set) {
  const pb::LogSilencer silencer;
  pb::FileDescriptorSet files;
  if (descriptor_set.size() > kMaxSchemaBytes ||
      !files.ParseFromArray(descriptor_set.data(), static_cast<int>(descriptor_set.size()))) {
    return;
  }
  for (pb::FileDescriptorProto& file : *files.mutable_file()) {
    file.clear_options();
    file.clear_extension();
    file.clear_service();
    for (pb::DescriptorProto& message : *file.mutable_message_type()) keepNamesAndTypes(message);
    pool_.BuildFile(file);
  }
}

std::string CarriedSchema::fieldName(const std::string& scope, int number) const {
  const pb::Descriptor* message = pool_.FindMessageTypeByName(scope);
  const pb::FieldDescriptor* field = message ? message->FindFieldByNumber(number) : nullptr;
  return field ? field->name() : "";
}

std::string CarriedSchema::valueName(const std::string& scope, int number) const {
  const pb::EnumDescriptor* type = pool_.FindEnumTypeByName(scope);
  const pb::EnumValueDescriptor* value = type ? type->FindValueByNumber(number) : nullptr;
  return value ? value->name() : "";
}

std::string CarriedSchema::print(const RawPacket& packet) const {
  const pb::LogSilencer silencer;
  const std::string_view bytes = packet.field.bytes;
  const int size = static_cast<int>(bytes.size());
  std::string text;
  if (const pb::Descriptor* type = pool_.FindMessageTypeByName(containerOf(packet).full_name())) {
    pb::DynamicMessageFactory factory;
    const std::unique_ptr<pb::Message> message(factory.GetPrototype(type)->New());
    if (message->ParsePartialFromArray(bytes.data(), size)) {
      pb::TextFormat::PrintToString(*message, &text);
    }
  }
  if (pb::UnknownFieldSet fields; text.empty() && fields.ParseFromArray(bytes.data(), size)) {
    pb::TextFormat::PrintUnknownFieldsToString(fields, &text);
  }
  return text;
}

const pb::Descriptor& containerOf(const RawPacket& packet) {
  return *(packet.beside_packets ? proto::Profile::descriptor() : proto::Packet::descriptor());
}

}  // namespace pathprof
