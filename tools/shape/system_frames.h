// --system=fold: a call into system headers is one frame, named as the user called it.
//
//     parse                                        parse
//     └ std::vector<…>::push_back                  └ std::vector::push_back [system]
//       └ std::vector<…>::_M_realloc_insert          ├ operator new [library]
//         ├ std::allocator<…>::allocate              └ Token::Token
//         │ └ operator new [library]
//         └ Token::Token
#pragma once

#include "tools/model/profile.h"

namespace pathprof {

// The name of the stand-in that has the counts of all the system's functions.
inline constexpr char kSystemHeaders[] = "[system headers]";

// Whether it is defined in a system header, or stands for those that are.
bool isSystem(const Profile& profile, FunctionId id);

// Gives each function of the system's the stand-in that it is folded as. Returns whether there was
// any.
bool addSystemStandIns(Profile& profile);

// A lambda is often inlined into the std::function or std::sort that calls it, with no frame. Its
// time would then pass for the system's. This gives it nodes, with its share by instructions.
void apportionInlinedCallbacks(Profile& profile);

// The JoinRule.
bool foldFrame(const Profile& profile, Node& frame, const Node& caller);

// Gives the stand-ins their calls, once the threads' trees are folded.
void countFoldedCalls(Profile& profile);

}  // namespace pathprof
