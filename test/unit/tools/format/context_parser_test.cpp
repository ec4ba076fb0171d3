// The quick way to parse a context, against the library's.
#include "tools/format/context_parser.h"

#include <random>

#include <google/protobuf/unknown_field_set.h>
#include <gtest/gtest.h>

namespace pathprof {
namespace {

// Fields of any number near the schema's, mostly of the right type, and sometimes damaged.
std::string randomContext(std::mt19937_64& dice) {
  google::protobuf::UnknownFieldSet fields;
  for (uint64_t left = dice() % 5; left > 0; --left) {
    const int number = static_cast<int>(1 + dice() % 22);
    const uint64_t value = dice() >> dice() % 64;
    if (number == proto::Context::kModuleFieldNumber || dice() % 32 == 0) {
      fields.AddFixed64(number, value);
    } else if (number == proto::Context::kTargetFieldNumber) {
      fields.AddLengthDelimited(number, "puts");
    } else {
      fields.AddVarint(number, value);
    }
  }
  std::string bytes;
  fields.SerializeToString(&bytes);
  if (!bytes.empty() && dice() % 4 == 0) bytes[dice() % bytes.size()] = static_cast<char>(dice());
  return bytes;
}

proto::Context asMessage(const ParsedContext& context) {
  proto::Context message;
  context.writeTo(message);
  message.set_parent(context.parent);
  message.set_module(context.module);
  message.set_body(context.body);
  message.set_slot(context.slot);
  message.set_site(context.site);
  message.set_target(std::string(context.target));
  message.set_kind(context.kind);
  message.set_recursive(context.recursive);
  return message;
}

TEST(ContextParser, AgreesWithTheLibrary) {
  std::mt19937_64 dice(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 50'000; ++i) {
    const std::string bytes = randomContext(dice);
    google::protobuf::Arena arena;
    ParsedContext context;
    UnknownItems found;
    proto::Context expected;
    const bool is_well_formed = expected.ParseFromString(bytes);
    ASSERT_EQ(parseContext(bytes, context, arena, found), is_well_formed) << i;
    if (!is_well_formed) continue;
    UnknownItems unknown;
    unknown.checkFields(expected);
    ASSERT_EQ(found.counts(), unknown.counts()) << i;
    ASSERT_LE(context.leaky, 1);
    expected.DiscardUnknownFields();
    ASSERT_EQ(asMessage(context).SerializeAsString(), expected.SerializeAsString()) << i;
  }
}

}  // namespace
}  // namespace pathprof
