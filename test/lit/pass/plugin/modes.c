// Each mode records what it says and no more, and a wrong setting is an error that lists the right.
//
// RUN: %scratch
// DEFINE: %{run} = -O2 %s -o prog && rm -f default.profpb && ./prog && %expect pick=9
// RUN: %cc %{run} 'modes == ["all"]' 'paths("pick") == [6, 3]' 'f("main")["total_ns"] > 0'
// RUN: PATHPROF_MODE=paths %cc %{run} 'paths("pick") == [6, 3]' 'f("main")["total_ns"] is None'
// RUN: PATHPROF_MODE=edges %cc %{run} 'not f("pick").get("paths")' 'f("main")["total_ns"] is None' \
// RUN:   'sorted(e["count"] for e in f("pick")["variants"][0]["blocks"][0]["edges"]) == [3, 6]'
// RUN: PATHPROF_MODE=time %cc %{run} 'not f("pick").get("variants")' 'f("main")["total_ns"] > 0'
// RUN: PATHPROF_MODE=time %cc -fplugin=%plugin -mllvm -pathprof-mode=edges %{run} 'modes == ["edges"]'
//
// DEFINE: %{says} = -c %s 2>&1 | grep -F
// RUN: PATHPROF_MODE=path not %cc %{says} "error: pathprof: PATHPROF_MODE is 'path'; the valid values are all, paths, edges, time, light"
// RUN: not %cc -fplugin=%plugin -mllvm -pathprof-mode=ALL %{says} -- "-pathprof-mode is 'ALL'; the valid values are all,"
// RUN: PATHPROF_PREINLINE=no not %cc %{says} "PATHPROF_PREINLINE is 'no'; the valid values are 0, 1"
// RUN: PATHPROF_EXCLUDE='a,[' not %cc %{says} "PATHPROF_EXCLUDE has '['"
// RUN: not %cc -O2 -fprofile-generate %{says} "cannot be combined with -fprofile-generate"
// RUN: not %cc -O0 -fprofile-generate %{says} "cannot be combined with -fprofile-generate"
//
// A misspelt name only draws a warning, even with -Werror.
// RUN: PATHPROF_FILES=f %cc -Werror %{says} "warning: pathprof: PATHPROF_FILES is not a setting, and is ignored; did you mean PATHPROF_FILE?"
// RUN: PATHPROF_MDOE=time %cc %{says} "did you mean PATHPROF_MODE?"
// RUN: pathprof_exclude=f %cc %{says} "did you mean PATHPROF_EXCLUDE?"
//
// The run-time settings, and a build's own variables, are no misspellings.
// RUN: PATHPROF_FILE=f PATHPROF_LIVE=1 PATHPROF_HOME=h PATHPROF_ROOT=r %cc -c %s 2>&1 | count 0
static volatile int a, b;

__attribute__((noinline)) void pick(int i) {
  if (i % 3 != 0) {
    a++;
  } else {
    b--;
  }
}

int main(void) {
  for (int i = 0; i < 9; i++) pick(i);
}
