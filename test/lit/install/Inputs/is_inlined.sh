#!/bin/sh
# Usage: is_inlined.sh PROGRAM
# Succeeds if the link has inlined the sample project's collatz into main.
set -eu
code=$(llvm-objdump --disassemble-symbols=main "$1")
case $code in
  *'<collatz'*) exit 1 ;;
  *'<main>'*) exit 0 ;;
  *) exit 2 ;;
esac
