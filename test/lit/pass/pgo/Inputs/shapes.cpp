#include "shapes.h"

namespace {

struct Square : Shape {
  explicit Square(int side) : side(side) {}
  int area() const override { return side * side; }
  int side;
};

}  // namespace

struct Strip : Shape {
  explicit Strip(int length) : length(length) {}
  int area() const override { return length > 50 ? length : 2 * length; }
  int length;
};

Shape* makeShape(int seed) {
  if (seed % 10 == 0) return new Strip(seed);
  return new Square(seed);
}

int checksum(const std::vector<int>& values) {
  std::vector<int> halves;
  for (int value : values) halves.push_back(value / 2);
  return largestStep(values) + largestStep(halves);
}
