"""Builds a program with and without the plugin, and holds it to what its comments state.

Usage: case.py PLUGIN SOURCE [MODE:FLAGS]...

Each profiled build must pass the IR verifier, and print and end as the plain build does. The
programs run beneath the command in $EMULATOR, if there is one.

  // BUILD:   a shell line towards ./prog, from $SRC, with $CC, $CXX and $PLAIN_CC
  // ENV:     NAME=VALUE pairs for the profiled build and its runs
  // CALLS:   NAME=COUNT pairs, each an exact number of calls
  // EXPECT:  an expression, as for expect.py
  // TIMED:   the same, in the modes that have timers
  // PATHS:   the same, in the modes that have paths
  // WITH A:  one run with the argument A, and NAME=COUNT pairs or an expression that it must meet
  // LIGHT:   an expression for mode `light`, in which no other claim is checked
  // LIGHT WITH A:  the same, for one run
  // NOT ON L:  the arguments, divided by commas, that do not apply on the C library L

With -g and a mode that has graphs, a comment at the end of a line says how often the line ran:

  // ran N          Its count is N. Unless every call is counted, it may be a bound or be absent.
  // ran N, timed   It is exact in mode `all` too.
  // ran N, always  It is exact in every mode.
"""

import os
import re
import resource
import shlex
import signal
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from expect import Report  # noqa: E402

EVERY_MODE = ["all:-O2", "all:-O0 -g", "paths:-O3 -g", "edges:-O1", "time:-Os"]

plugin, source = sys.argv[1], Path(sys.argv[2])


def stated(key):
    return re.findall(rf"^// {key}: (.*)$", source.read_text(), re.MULTILINE)


def claims_in(line):
    return line.split() if re.fullmatch(r"([^= ]+=\d+ ?)+", line) else [line]


def line_claims(mode, flags, variables):
    if mode == "time" or "-g" not in flags.split():
        return []
    counts_calls = variables.get("PATHPROF_CUT_PATHS", str(int("-O0" in flags))) == "1"
    claims = []
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if match := re.search(r"\S +// ran (\d+)(?:, (timed|always))?$", line):
            exact = counts_calls or match[2] == "always" or (match[2], mode) == ("timed", "all")
            claims.append(f"ran({source.name!r}, {number}, {match[1]}, exact={exact})")
    return claims


def build(folder, flags, variables):
    os.mkdir(folder)
    os.chdir(folder)
    usual = "$CXX -std=c++20 $SRC -o prog" if source.suffix == ".cpp" else "$CC $SRC -o prog"
    compilers = {"CC": f"clang {flags}", "CXX": f"clang++ {flags}", "PLAIN_CC": "clang"}
    for line in stated("BUILD") or [usual]:
        subprocess.run(line, shell=True, check=True,
                       env={**os.environ, **variables, **compilers, "SRC": str(source)})


def run(arguments, variables):
    for old in Path().glob("default.profpb*"):
        old.unlink()
    command = shlex.split(f"{os.environ.get('EMULATOR', '')} ./prog {arguments}")
    done = subprocess.run(command, env={**os.environ, **variables},
                          stdin=subprocess.DEVNULL, capture_output=True, timeout=600)
    return done.returncode, done.stdout, done.stderr


def main(builds):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for number in signal.SIGHUP, signal.SIGINT, signal.SIGQUIT:  # A background job ignores these.
        signal.signal(number, signal.SIG_DFL)
    runs = {}
    for arguments, line in stated("WITH (.*?)"):
        runs.setdefault(arguments, []).append(line)
    for arguments, _ in stated("LIGHT WITH (.*?)"):
        runs.setdefault(arguments, [])
    for line in stated(f"NOT ON {os.environ.get('TESTED_LIBC')}"):
        for arguments in line.split(", "):
            del runs[arguments]
    runs = runs or {"": []}

    top = Path.cwd()
    build(top / "plain", builds[0].partition(":")[2], {})
    expected = {arguments: run(arguments, {}) for arguments in runs}
    for number, (mode, _, flags) in enumerate(each.partition(":") for each in builds):
        variables = dict(pair.split("=", 1) for line in stated("ENV") for pair in line.split())
        variables["PATHPROF_MODE"] = mode
        build(top / f"{number}-{mode}", f"{flags} -fpass-plugin={plugin} "
              "-fverify-intermediate-code -Qunused-arguments", variables)
        common = stated("CALLS") + stated("EXPECT")
        common += stated("TIMED") if mode in ("all", "time") else []
        common += stated("PATHS") if mode in ("all", "paths") else []
        common += line_claims(mode, flags, variables)
        for arguments, own in runs.items():
            print(f"{mode} {flags}: ./prog {arguments}", flush=True)
            if (actual := run(arguments, variables)) != expected[arguments]:
                sys.exit(f"status, stdout and stderr are {actual}, not {expected[arguments]}")
            if mode == "light":
                Report().check(stated("LIGHT") + stated(f"LIGHT WITH {re.escape(arguments)}"))
            else:
                Report().check([claim for line in common + own for claim in claims_in(line)])


main(sys.argv[3:] or EVERY_MODE)
