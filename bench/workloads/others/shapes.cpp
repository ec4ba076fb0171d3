// WHAT: virtual calls with many targets, std::function, maps, sorting and regular expressions
// BUILD: $CXX -std=c++17 shapes.cpp -o prog
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <regex>
#include <string>
#include <vector>

struct Expression {
  virtual ~Expression() = default;
  virtual unsigned value(unsigned x) const = 0;
};
using Pointer = std::unique_ptr<Expression>;

struct Variable : Expression {
  unsigned value(unsigned x) const override { return x; }
};

template <typename Operation>
struct Binary : Expression {
  Binary(Pointer a, Pointer b) : left(std::move(a)), right(std::move(b)) {}
  unsigned value(unsigned x) const override { return Operation()(left->value(x), right->value(x)); }
  Pointer left, right;
};

template <typename Operation>
static Pointer join(Pointer a, Pointer b) {
  return std::make_unique<Binary<Operation>>(std::move(a), std::move(b));
}

static Pointer grow(std::minstd_rand& random, int depth) {
  if (depth == 0 || random() % 16 == 0) return std::make_unique<Variable>();
  static const std::function<Pointer(Pointer, Pointer)> joins[] = {
      join<std::plus<>>, join<std::minus<>>, join<std::multiplies<>>, join<std::bit_or<>>};
  Pointer left = grow(random, depth - 1);
  Pointer right = grow(random, depth - 1);
  return joins[random() % 4](std::move(left), std::move(right));
}

int main() {
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): every run must be alike.
  const std::regex pattern("([1-4]+)0[5-9]*(7|8)");
  size_t sum = 0;
  for (int round = 0; round < 40; round++) {
    const Pointer tree = grow(random, 8);
    std::map<std::string, int> seen;
    std::vector<unsigned> values;
    for (unsigned x = 0; x < 4000; x++) {
      values.push_back(tree->value(x) + random());
      const std::string text = std::to_string(values.back());
      seen[text.substr(0, 4)] += std::regex_search(text, pattern);
    }
    std::sort(values.begin(), values.end());
    sum += values[values.size() / 2] + seen.size();
  }
  std::printf("%zu\n", sum);
}
