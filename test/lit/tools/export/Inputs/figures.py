"""Prints the times in pathprof-show's JSON in the shape of pprof's table."""

import json
import sys

report = json.load(sys.stdin)
print(f"of {report['summary']['wall_ns']}ns total")
for function in sorted(report["functions"], key=lambda function: -function["self_ns"]):
    name = function["name"].replace("\n", "?")
    print(f"{function['self_ns']}ns {function['total_ns']}ns {name}")
