"""Holds the profile in the current folder against claims, and what is true of every profile.

Usage: expect.py [--profile=FILE] CLAIM...

A claim is NAME=COUNT for an exact number of calls, or a Python expression over `Report.scope`.
"""

import functools
import json
import re
import subprocess
import sys


def show(*arguments):
    return json.loads(subprocess.check_output(["pathprof-show", "--json", *arguments]))


class Report:
    def __init__(self, profile="default.profpb"):
        self.profile = profile
        self.fields = show(profile)
        modes = set(self.fields["summary"]["modes"])
        self.fields = show(profile, *["--tree"] * bool(modes & {"all", "time", "light"}),
                           *["--edges"] * (modes != {"time"}))
        self.nodes = {}
        stacks = []
        for node in self.fields.get("tree", []):
            stacks.append([] if node["parent"] is None else [*stacks[node["parent"]], node["name"]])
            self.nodes.setdefault(";".join(stacks[-1]), []).append(node)

    def named(self, name):
        return [function for function in self.fields["functions"] if function["name"] == name]

    def function(self, name):
        (function,) = self.named(name)
        return function

    def paths(self, name):
        return [path["count"] for path in self.function(name)["paths"]]

    def stack(self, stack, field="calls"):
        """Sums a field over the nodes with that whole stack, of which there must be one."""
        return sum(node[field] or 0 for node in self.nodes[stack])

    def noted(self, text):
        return any(text in note for note in self.fields["notes"])

    @functools.cached_property
    def lines(self):
        return show(self.profile, "--lines")["lines"]

    def ran(self, file, number, times, exact):
        """Whether the line has that count or, unless it must be exact, claims nothing false."""
        found = [(line["count"], line["count_certainty"]) for line in self.lines
                 if line["line"] == number and line["file"].endswith(file)]
        if found == [(times, "exact")] or not exact and all(
                certainty == "unknown" or certainty == "lower_bound" and count <= times
                for count, certainty in found):
            return True
        print(f"line {number} has {found}")
        return False

    def cuts(self, name):
        """The count and the line of each of the function's cut paths."""
        return [(cut["count"], cut["line"]) for cut in self.function(name)["cut_paths"]]

    @functools.cached_property
    def choices(self):
        has_paths = self.fields["summary"]["distinct_paths"] is not None
        return show(self.profile, "--loops", "--branches", *["--paths"] * has_paths)

    def row(self, section, text):
        (row,) = [row for row in self.choices[section] if row["text"] == text]
        return row

    def decided(self, text):
        """The count of each outcome of the decision with that text."""
        return {arm["label"]: arm["count"] for arm in self.row("branches", text)["arms"]}

    def decisions_of(self, name):
        return {row["text"] for row in self.choices["branches"]
                if row["function"] == self.function(name)["id"]}

    def told(self, name):
        """The count and the outcomes of each of the function's paths, as reports tell them."""
        (function,) = [each for each in self.choices["functions"] if each["name"] == name]
        return [(path["count"], [each["outcome"] for each in path["decisions"]])
                for path in function["source_paths"]]

    def by_time(self, name):
        return sorted(self.function(name)["paths"], key=lambda path: -path["total_ns"])

    def loop(self, text):
        row = self.row("loops", text)
        return (row["entries"], row["trips"]) if row["certainty"] == "exact" else None

    def histogram(self, text):
        row = self.row("loops", text)
        return [tuple(bucket.values()) for bucket in row["histogram"]], row["longest"]

    def pairs_of(self, name):
        return {(pair["first"]["label"], pair["second"]["label"]): pair["count"]
                for pair in self.choices["pairs"] if pair["function"] == self.function(name)["id"]}

    def scope(self):
        """The report's fields and those of its summary are variables too."""
        methods = ("named paths stack noted ran cuts decided decisions_of told by_time loop "
                   "histogram pairs_of")
        return {**self.fields["summary"], **self.fields, "f": self.function, "stacks": self.nodes,
                "ms": 10**6, **{name: getattr(self, name) for name in methods.split()}}

    def holds(self, claim):
        if match := re.fullmatch(r"([^= ]+)=(\d+)", claim):
            found = self.named(match[1])
            return (all(function["calls_certainty"] == "exact" for function in found)
                    and sum(function["calls"] for function in found) == int(match[2]))
        try:
            return eval(claim, self.scope())
        except (KeyError, ValueError, TypeError):
            return False

    def check(self, claims):
        """Exits with the claims that are false, and the figures."""
        timed = self.fields["summary"]["wall_ns"] is not None
        false = [claim for claim in [*claims, *(TRUE_OF_TIMES if timed else [])]
                 if not self.holds(claim)]
        if not false:
            return
        for field in "summary", "notes", "threads":
            print(self.fields[field])
        for function in self.fields["functions"][:60]:
            print(*(function[field] for field in
                    ("name", "calls", "calls_certainty", "self_ns", "total_ns", "cpu_ns")))
        for stack in list(self.nodes)[:60]:
            print(stack, self.stack(stack), self.stack(stack, "total_ns"))
        sys.exit("\n".join(f"false: {claim}" for claim in false))


TRUE_OF_TIMES = [
    "outside_ns + sum(g['self_ns'] or 0 for g in functions) == wall_ns",
    "sum(thread['wall_ns'] or 0 for thread in threads) == wall_ns",
    "all((g['self_ns'] or 0) <= (g['total_ns'] or 0) <= wall_ns for g in functions)",
    "all((g['cpu_ns'] or 0) <= (g['total_ns'] or 0) for g in functions)",
]

if __name__ == "__main__":
    claims = sys.argv[1:]
    profile = [claims.pop(0).partition("=")[2]] if claims[0].startswith("--profile=") else []
    Report(*profile).check(claims)
