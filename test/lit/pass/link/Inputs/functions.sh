# shellcheck shell=sh

# Runs ./prog, whose profile and output the later ones must match.
baseline() {
  rm -f expected.profpb
  PATHPROF_FILE=expected.profpb ./prog >expected.txt
}

same() {
  rm -f default.profpb
  ./prog >output.txt && cmp output.txt expected.txt &&
    python3 "$SAME_COUNTS" expected.profpb default.profpb
}

# Whether main still calls a function whose name matches.
main_calls() {
  llvm-objdump --disassemble-symbols=main prog >main.txt &&
    grep -qE "(call|bl).*<($1)[.>]" main.txt
}
