// The table of a context's figures, against the schema.
#include "tools/format/context_figures.h"

#include <gtest/gtest.h>

namespace pathprof {
namespace {

using google::protobuf::FieldDescriptor;

// The fields that name a context have other types.
TEST(ContextFigures, CoverEveryUint64OfTheSchema) {
  proto::Context context;
  for (int i = 0; i < proto::Context::descriptor()->field_count(); ++i) {
    const FieldDescriptor* field = proto::Context::descriptor()->field(i);
    if (field->type() != FieldDescriptor::TYPE_UINT64) continue;
    proto::Context::GetReflection()->SetUInt64(&context, field, field->number());
  }
  ContextFigures figures;
  figures.readFrom(context);
  proto::Context written;
  figures.writeTo(written);
  EXPECT_EQ(written.DebugString(), context.DebugString());
}

TEST(ContextFigures, TheLongestCallIsNeitherSummedNorWeighted) {
  ContextFigures figures{.calls = 2, .longest_ns = 9};
  figures.scale(10);
  figures.add({.calls = 1, .longest_ns = 4});
  EXPECT_EQ(figures.calls, 21);
  EXPECT_EQ(figures.longest_ns, 9);
}

}  // namespace
}  // namespace pathprof
