"""Holds an lcov file on standard input to the rules that genhtml enforces from release 2.2 on."""

import re
import sys


def function_errors(path, records, lines):
    calls = {name: int(count) for count, name in re.findall(r"^FNDA:(\d+),(.*)", records, re.M)}
    by_line = {}
    names = set()
    for first, last, name in re.findall(r"^FN:(\d+),(?:(\d+),)?(.*)", records, re.M):
        if name in names:
            yield f"two functions are called {name}"
        names.add(name)
        by_line.setdefault(int(first), []).append((name, last))
    for name in calls.keys() - names:
        yield f"{name} has a count and no line"

    is_c = re.search(r"\.([chiCHI]|icc|cpp|cc|cxx|hh|hpp|hxx)$", path)
    starts = sorted(first for first, aliases in by_line.items()
                    if not (is_c and all("{lambda(" in name for name, _ in aliases)))
    for first, following in zip(starts, starts[1:] + [sys.maxsize]):
        aliases = by_line[first]
        if len({last for _, last in aliases}) > 1:
            yield f"the functions at line {first} have different ends"
        last = int(aliases[0][1] or following - 1)
        ran = any(calls.get(name, 0) for name, _ in aliases)
        if ran != any(count for line, count in lines.items() if first <= line <= last):
            yield f"{aliases[0][0]} and its lines disagree"


def branch_errors(records, lines):
    taken = {}
    for line, count in re.findall(r"^BRDA:(\d+),\d+,\d+,(.*)", records, re.M):
        taken[int(line)] = taken.get(int(line), False) or count not in ("-", "0")
    for line, any_taken in taken.items():
        if line not in lines or bool(lines[line]) != any_taken:
            yield f"line {line} and its branches disagree"


def main():
    files = re.findall(r"^SF:(.*?)\n(.*?)^end_of_record", sys.stdin.read(), re.M | re.S)
    errors = [] if files else ["there are no records"]
    for path, records in files:
        lines = {int(line): int(count)
                 for line, count in re.findall(r"^DA:(\d+),(\d+)", records, re.M)}
        found = [*function_errors(path, records, lines), *branch_errors(records, lines)]
        errors += [f"{path}: {error}" for error in found]
    sys.exit("\n".join(errors) or 0)


main()
