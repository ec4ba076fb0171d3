// Prints a header that gives a schema's field numbers, enum values and bytes as plain constants.
//
// The runtime writes protobuf with no library, so it cannot use protoc's classes. With this header
// it still takes every number from the schema: the field `tick_ns` of the message `Header` is
// `schema::Header::kTickNs`.
#include <cctype>
#include <fstream>
#include <iostream>
#include <string>

#include <google/protobuf/descriptor.pb.h>

namespace {

// Turns both tick_ns and TICK_NS into kTickNs.
std::string constantName(const std::string& name) {
  std::string result = "k";
  bool starts_word = true;
  for (const unsigned char letter : name) {
    const int cased = starts_word ? std::toupper(letter) : std::tolower(letter);
    if (letter != '_') result += static_cast<char>(cased);
    starts_word = letter == '_';
  }
  return result;
}

template <typename Members>
void printEnum(const std::string& head, const Members& members) {
  std::cout << head << " : unsigned {\n";
  for (const auto& member : members) {
    std::cout << "  " << constantName(member.name()) << " = " << member.number() << ",\n";
  }
  std::cout << "};\n";
}

void printMessage(const google::protobuf::DescriptorProto& message) {
  std::cout << "struct " << message.name() << " {\n";
  printEnum("enum Field", message.field());
  for (const auto& type : message.enum_type()) printEnum("enum class " + type.name(), type.value());
  for (const auto& nested : message.nested_type()) printMessage(nested);
  std::cout << "};\n";
}

}  // namespace

int main(int argc, char** argv) {
  google::protobuf::FileDescriptorSet schema;
  std::ifstream file(argc == 2 ? argv[1] : "", std::ios::binary);
  if (!file || !schema.ParseFromIstream(&file) || schema.file_size() != 1) {
    std::cerr << "usage: pathprof-print-constants DESCRIPTOR_SET\n";
    return 2;
  }
  std::cout << "#pragma once\nnamespace pathprof::schema {\n";
  for (const auto& message : schema.file(0).message_type()) printMessage(message);
  std::cout << "inline constexpr unsigned char kBytes[] = {";
  for (const unsigned char byte : schema.SerializeAsString()) std::cout << unsigned{byte} << ',';
  std::cout << "};\n}\n";
}
