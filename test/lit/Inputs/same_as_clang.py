"""Holds the exported profile against the one that -fprofile-generate writes for the same program.

Usage: same_as_clang.py PLUGIN MODES FLAGS BUILD

BUILD is a shell line that makes ./prog with $CC or $CXX. It runs in the current folder, once for
clang's instrumentation and once for each of the comma-separated MODES.
"""

import os
import subprocess
import sys

# clang's runtime drops values when its small pool is used up.
REFERENCE = "-fprofile-generate -fprofile-update=atomic -mllvm -vp-counters-per-site=32"


def shell(line, **variables):
    return subprocess.run(line, shell=True, check=True, text=True, stdout=subprocess.PIPE,
                          env={**os.environ, **variables}).stdout


def train(build, flags, **variables):
    shell("rm -f default.profpb *.profraw")
    shell(build, CC=f"clang {flags}", CXX=f"clang++ {flags}", **variables)
    return shell("./prog")


def records(path):
    """Maps each name and hash to its counters and its value sites."""
    found = {}
    for text in shell(f"llvm-profdata merge --text -o - {path}").split("\n\n"):
        lines = iter([line for line in text.splitlines() if line[0] not in "#:"])
        name = next(lines, None)
        if name is None:
            continue

        def take():
            return [next(lines) for _ in range(int(next(lines)))]

        key, counters = (name, next(lines)), take()
        sites = {}
        for _ in range(int(next(lines, 0))):
            kind = next(lines)
            sites[kind] = [sorted(take()) for _ in range(int(next(lines)))]
        found[key] = (counters, sites)
    return found


def main(plugin, modes, flags, build):
    release = "-mllvm -disable-preinline" if os.environ.get("PATHPROF_PREINLINE") == "0" else ""
    output = train(build, f"{flags} {REFERENCE} {release} -Qunused-arguments")
    expected = records("*.profraw")
    if not any(count != "0" for counters, _ in expected.values() for count in counters):
        sys.exit("clang's own profile is empty")
    failures = []
    for mode in modes.split(","):
        if train(build, f"{flags} -fpass-plugin={plugin}", PATHPROF_MODE=mode) != output:
            failures.append(f"{mode}: the program's output differs")
        shell("pathprof-export --format=profdata -o ours.profdata default.profpb")
        actual = records("ours.profdata")
        failures += [f"{mode}: {key}\n  clang: {expected.get(key)}\n  ours:  {actual.get(key)}"
                     for key in sorted({*expected, *actual})
                     if expected.get(key) != actual.get(key)]
    if failures:
        sys.exit("\n".join(failures))


main(*sys.argv[1:])
