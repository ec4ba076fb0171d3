// WHAT: RapidJSON, whose parser and writer are tuned for speed
// NEEDS: rapidjson-dev
// BUILD: $CXX -std=c++17 -DNDEBUG -w parser.cpp -o prog
#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>

#include <cstdio>
#include <string>

int main() {
  std::string text = "[";
  for (unsigned id = 0, seed = 1; id < 5000; id++, seed = seed * 1664525 + 1013904223) {
    text += "{\"id\":" + std::to_string(id) + ",\"place\":[" + std::to_string(seed / 977.0) +
            ",null,true],\"name\":\"stop\\n" + std::string(seed >> 27, 'x') + "\"},";
  }
  text += "0]";
  size_t sum = 0;
  for (int round = 0; round < 300; round++) {
    rapidjson::StringStream input(text.c_str());
    rapidjson::StringBuffer buffer;
    rapidjson::PrettyWriter<rapidjson::StringBuffer> writer(buffer);
    rapidjson::Reader().Parse(input, writer);
    sum += buffer.GetSize();
  }
  std::printf("%zu\n", sum);
}
