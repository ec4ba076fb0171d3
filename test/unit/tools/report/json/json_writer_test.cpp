// The punctuation and escapes of streamed JSON.
#include "tools/report/json/json_writer.h"

#include <array>
#include <sstream>

#include <gtest/gtest.h>

namespace pathprof {
namespace {

template <typename Fill>
std::string document(Fill fill) {
  std::ostringstream out;
  JsonWriter json(out);
  json.object([&] { fill(json); });
  return out.str();
}

TEST(JsonWriter, SeparatesNestedValues) {
  const std::string text = document([](JsonWriter& json) {
    json.array("empty", [] {});
    json.objects("list", std::array{1, -2}, [&](int item) { json.field("n", item); });
    json.field("most", UINT64_MAX);
    json.fieldOrNull("unknown", false, 1);
    json.field("flag", true);
  });
  EXPECT_EQ(text, R"({"empty":[],"list":[{"n":1},{"n":-2}],"most":18446744073709551615,)"
                  R"("unknown":null,"flag":true})");
}

TEST(JsonWriter, EscapesOnlyWhatJsonRequires) {
  const std::string text = document(
      [](JsonWriter& json) { json.field("s", std::string("a\"\\\b\f\n\r\t\033/é") + '\0'); });
  EXPECT_EQ(text, R"({"s":"a\"\\\b\f\n\r\t\u001B/é\u0000"})");
}

}  // namespace
}  // namespace pathprof
