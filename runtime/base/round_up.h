#pragma once

#include <stddef.h>

namespace pathprof::rt {

constexpr size_t roundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace pathprof::rt
