"""Prints Python expressions over the JSON report on standard input.

Its top-level fields are variables, and `f` holds its functions by name.
"""

import json
import sys

report = json.load(sys.stdin)
scope = {**report, "f": {function["name"]: function for function in report["functions"]}}
for expression in sys.argv[1:]:
    print(eval(expression, scope))
