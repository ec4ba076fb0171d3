# What the scripts share: where the checkout is, and which LLVM versions it supports.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
read -ra supported_llvm < <(
  sed -n 's/^set(PATHPROF_SUPPORTED_LLVM \(.*\))$/\1/p' "$root/cmake/find_llvm.cmake")

# Prints the oldest supported LLVM version whose clang is installed.
oldest_llvm() {
  for version in "${supported_llvm[@]}"; do
    if command -v "clang-$version" >/dev/null; then
      echo "$version"
      return
    fi
  done
  echo "No supported clang (${supported_llvm[*]}) is installed." >&2
  return 1
}
