// Virtual calls, templates and inline functions, shared by two units.
#pragma once

#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
};

Shape* makeShape(int seed);
int checksum(const std::vector<int>& values);

template <typename Value>
Value largestStep(const std::vector<Value>& values) {
  Value largest = 0;
  for (unsigned i = 1; i < values.size(); ++i) {
    const Value step = values[i] - values[i - 1];
    if (step > largest) largest = step;
    if (step % 11 == 0) largest += values[i] % 3;
  }
  return largest;
}
