"""Holds one profile against another of the same work, built with and without LTO.

Usage: same_counts.py PROFILE PROFILE

Calls, paths, lines, decisions and stacks must be equal. Inlining takes frames away, so stacks are
compared among the functions that have a frame for every call in both.
"""

import collections
import json
import os
import subprocess
import sys


def show(profile, *flags):
    done = subprocess.run(["pathprof-show", "--json", profile, *flags], capture_output=True,
                          text=True, check=True)
    assert not done.stderr, done.stderr
    return json.loads(done.stdout)


def place(row):
    return os.path.basename(row.get("file") or ""), row.get("line")


def read(profile):
    report = show(profile)
    modes = set(report["summary"]["modes"])
    flags = ["--tree"] * bool(modes & {"all", "time"})
    if modes != {"time"} and any(function.get("line") for function in report["functions"]):
        flags += ["--lines", "--branches"]
    return show(profile, *flags)


def counts(report):
    found = collections.Counter()
    for function in report["functions"]:
        if function["kind"] != "profiled":
            continue
        name = function["symbol"], *place(function)
        found["functions", name] += 1
        found["calls", name, function["calls_certainty"]] += function["calls"] or 0
        for path in function.get("paths", []):
            found["path", name, path["number"]] += path["count"]
    for line in report.get("lines", []):
        found["line", place(line), line["count_certainty"]] += line["count"] or 0
    for branch in report.get("branches", []):
        for arm in branch["arms"]:
            found["arm", place(branch), branch["column"], arm["label"]] += arm["count"]
    return +found


def always_framed(report):
    framed = collections.Counter()
    for node in report.get("tree", []):
        framed[node["name"]] += node["calls"] or 0
    for function in report["functions"]:
        framed[function["name"]] -= function["calls"] or 0
    return {each["name"] for each in report["functions"]
            if each["kind"] == "profiled" and each["calls"] and not framed[each["name"]]}


def stacks(report, names):
    found = collections.Counter()
    above = []
    for node in report.get("tree", []):
        stack = () if node["parent"] is None else above[node["parent"]]
        if node["name"] in names:
            stack += (node["name"],)
            found["stack", stack] += node["calls"] or 0
        above.append(stack)
    return +found


reports = [read(profile) for profile in sys.argv[1:]]
names = set.intersection(*map(always_framed, reports))
first, second = (counts(report) + stacks(report, names) for report in reports)
differing = [key for key in {**first, **second} if first[key] != second[key]]
for key in differing:
    print(*key, first[key], second[key])
print(dict(collections.Counter(key[0] for key in first)), len(differing), "differ")
sys.exit(bool(differing) or not first)
