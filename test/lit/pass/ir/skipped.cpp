// Globs and the attribute choose what is instrumented. A skipped function is listed with the
// reason and has no count, and what it calls is still counted.
//
// RUN: %scratch
// DEFINE: %{run} = -O2 %s -o prog && rm -f default.profpb && ./prog && %expect
// RUN: %cxx %{run} leaf=3 '"no_profile_instrument_function" in f("quiet")["skipped"]' 'not f("quiet")["calls"]' \
// RUN:   'f("bare")["skipped"] == "it is naked"'
// RUN: PATHPROF_EXCLUDE='net::*, mai?' %cxx %{run} leaf=3 '"PATHPROF_EXCLUDE" in f("net::send(int)")["skipped"]' \
// RUN:   '"skipped" in f("main")' '"skipped" not in f("disk::send(int)")'
// RUN: PATHPROF_EXCLUDE='disk::send' %cxx %{run} '"skipped" in f("disk::send(int)")' 'f("net::send(int)")["calls"] == 1'
// RUN: PATHPROF_EXCLUDE='_ZN4disk*' %cxx %{run} '"skipped" in f("disk::send(int)")'
// RUN: PATHPROF_INCLUDE=leaf %cxx %{run} leaf=3 '"PATHPROF_INCLUDE" in f("main")["skipped"]'
// RUN: PATHPROF_INCLUDE='*/pass/*.cpp' PATHPROF_EXCLUDE=leaf %cxx %{run} main=1 '"skipped" in f("leaf")'
// RUN: PATHPROF_INCLUDE=skipped.cpp %cxx -g %{run} main=1 '"skipped" in f("shared")'
// RUN: PATHPROF_EXCLUDE='*/Inputs/*' %cxx -g %{run} main=1 '"skipped" in f("shared")'
#include "../../runtime/stub/Inputs/other_unit.h"

extern "C" {
[[gnu::noinline]] void leaf() { sink = 1; }
[[gnu::noinline, gnu::no_profile_instrument_function]] void quiet() { leaf(), sink = 2; }
[[gnu::naked]] void bare() { __asm__("ret"); }
}

namespace net {
[[gnu::noinline]] void send(int i) { leaf(), sink = i; }
}  // namespace net

namespace disk {
[[gnu::noinline]] void send(int i) { leaf(), sink = -i; }
}  // namespace disk

int main(int argc, char**) { quiet(), bare(), net::send(argc), disk::send(argc), shared(argc); }
