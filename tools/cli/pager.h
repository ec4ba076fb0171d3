// Output that is longer than the terminal goes through $PAGER.
#pragma once

#include <functional>
#include <iosfwd>

#include <absl/status/status.h>

namespace pathprof {

// Has `write` make a command's standard output. For a terminal it is held until it is whole, and
// then paged if `may_page` and it does not fit. The pager is less unless PAGER is set; an empty
// PAGER is none.
absl::Status writePaged(bool may_page, const std::function<absl::Status(std::ostream&)>& write);

}  // namespace pathprof
