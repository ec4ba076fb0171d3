"""Holds estimates against the lines of SOURCE that end in `// ran N`.

Usage: within_errors.py [--exact] SOURCE [PROFILE]...

An error is to hold 19 times in 20. So that chance fails no test, one in five may be missed, and
none by as much again. An error must also say something: it is less than the count.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

is_exact = "--exact" in sys.argv
source, *profiles = [each for each in sys.argv[1:] if each != "--exact"]
truths = {number: int(match[1])
          for number, line in enumerate(Path(source).read_text().splitlines(), 1)
          if (match := re.search(r"// ran (\d+)$", line))}
misses = []
for profile in profiles or ["default.profpb"]:
    report = json.loads(subprocess.check_output(["pathprof-show", "--json", "--lines", profile]))
    lines = {line["line"]: line for line in report["lines"] if line["file"].endswith(source)}
    for number, truth in truths.items():
        count, error = lines[number]["count"], lines[number]["count_error"]
        print(f"{profile}: line {number} ran {truth} times, and has {count} ± {error}")
        if abs(count - truth) > (0 if is_exact else 2 * error) or error >= truth:
            sys.exit("that is wrong")
        misses.append(abs(count - truth) > error)
if profiles and sum(misses) > len(misses) / 5:
    sys.exit(f"{sum(misses)} of {len(misses)} errors do not hold")
