// From the threads' trees to the figures of the whole profile.
#pragma once

#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

// Empty if no thread has a tree.
CallTree mergeThreads(const std::vector<ThreadProfile>& threads);

// Replaces each function's times with the sums over its frames in `profile.tree`.
void sumFunctionTimes(Profile& profile);

// Renews the tree, the functions' figures and the summary, after some threads or some of their time
// were left out. The counters cannot say which calls those were, so calls are taken from the trees.
void tallyChosenTime(Profile& profile);

}  // namespace pathprof
