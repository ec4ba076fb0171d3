// Function names as people read them.
#pragma once

#include <string>
#include <string_view>

namespace pathprof {

// "_ZN3geo4areaEi" gives "geo::area(int)". A symbol that is not mangled gives itself.
std::string demangle(std::string_view symbol);

// Leaves out the return type, the parameters and the template arguments, for where room is short:
// "std::vector<…>::push_back".
std::string shortName(std::string_view symbol);

}  // namespace pathprof
