#!/bin/sh
# Usage: mode_is.sh MODE PROGRAM
# Runs the sample project's program, and checks that its profile is whole and of that mode.
set -eu
"$2"
pathprof-show --json default.profpb | jq --exit-status --arg mode "$1" '
  def named($name): first(.functions[] | select(.name == $name));
  named("collatz") as $f |
  $f.calls == 1000 and named("main").calls == 1 and
  ($f.self_ns != null) == ($mode == "all" or $mode == "time") and
  ($f.paths | length > 0) == ($mode == "all" or $mode == "paths")'
