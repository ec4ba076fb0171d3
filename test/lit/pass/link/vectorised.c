// A loop that the plain build vectorises at the link is vectorised with the plugin too, in every
// mode, and whether or not the link loads it.
//
// RUN: %scratch
// DEFINE: %{check} = %cc -O2 -flto=thin %s -o prog $link && rm -f default.profpb && ./prog && \
// DEFINE:   llvm-objdump -d --disassemble-symbols=lower prog | grep psubb
// RUN: for link in -fuse-ld=lld '%load'; do for mode in light edges all; do \
// RUN:   export PATHPROF_MODE=$mode && %{check} || exit; done; \
// RUN:   %expect lower=1000 'sum(paths("lower")) >= 4096000' || exit; done

unsigned char levels[4096], floors[4096];

__attribute__((noinline)) void lower(int count) {
  for (int i = 0; i < count; i++) {
    levels[i] = levels[i] > floors[i] ? levels[i] - floors[i] : floors[i];
  }
}

int main(int argc, char** argv) {
  for (int i = 0; i < 4096; i++) floors[i] = i * argc;
  for (int round = 0; round < 1000; round++) lower(4095 + argc);
  return levels[0];
}
