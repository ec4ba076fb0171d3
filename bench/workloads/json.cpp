// WHAT: template-heavy C++: many tiny inline functions, allocation, some exceptions
// NEEDS: nlohmann-json3-dev
// CLOCK: makeOrders,parser::parse,basic_json::push_back
// BUILD: $CXX -std=c++17 json.cpp -o prog
#include <cstdio>
#include <cstdlib>

#include <nlohmann/json.hpp>

using nlohmann::json;

static json makeOrders(unsigned seed) {
  json orders = json::array();
  for (int id = 0; id < 3000; id++) {
    seed = seed * 1664525 + 1013904223;
    orders.push_back({{"id", id},
                      {"note", "parcel \"" + std::to_string(seed) + "\" caf\u00e9"},
                      {"price", (seed >> 16) / 100.0},
                      {"lines", {seed % 7, seed % 11, nullptr, seed % 2 == 0}}});
  }
  return orders;
}

int main(int argc, char** argv) {
  size_t sum = 0;
  for (int round = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 40; round > 0; round--) {
    const std::string text = makeOrders(round).dump(round % 2 ? 2 : -1);
    for (const json& order : json::parse(text)) sum += order.at("lines").at(1).get<size_t>();
    try {
      sum += json::parse(text.substr(0, text.size() / 8)).size();
    } catch (const json::parse_error& error) {
      sum += error.byte;
    }
  }
  std::printf("%zu\n", sum);
}
