// Makes a name fit, and keeps what says most.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pathprof {

size_t widthOf(std::string_view text);

// At most that many characters, with "…" for the middle. `share_of_end` is from 0 to 1.
std::string cutMiddle(std::string_view text, size_t width, double share_of_end);

// Leaves out scopes from the middle, as many as it must and can: "db::…::Table::find", then
// "…::Table::find", then "…::find".
std::string dropScopes(std::string_view name, size_t width);

}  // namespace pathprof
