// --function and --file: from what the user typed to the functions and files of a profile.
#pragma once

#include <string>
#include <vector>

#include <absl/status/status.h>

#include "tools/cmd/show/show_request.h"

namespace pathprof {

// Sets `matches` and `files` in `view`. It fails if either matches nothing.
absl::Status chooseCode(const Profile& profile, const ShowRequest& request, ViewOptions& view,
                        std::vector<std::string>& warnings);

}  // namespace pathprof
