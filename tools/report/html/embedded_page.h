// The bundled page, as part of the program.
#pragma once

#include <string_view>

namespace pathprof {

std::string_view embeddedPage();

}  // namespace pathprof
