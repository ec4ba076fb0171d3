"""Compares two JSON reports' block and edge counts, in every function whose paths all finished."""

import json
import sys


def graphs(path):
    with open(path) as file:
        functions = json.load(file)["functions"]
    return {(f["symbol"], f["line"]): f["variants"] for f in functions if "variants" in f}


from_paths, from_edges = map(graphs, sys.argv[1:])
assert from_paths.keys() == from_edges.keys()
compared = unfinished = 0
for function, variants in from_paths.items():
    for ours, theirs in zip(variants, from_edges[function], strict=True):
        assert ours["entries"] == theirs["entries"], function
        if ours["certainty"] != "exact":
            unfinished += 1
            continue
        assert (theirs["certainty"], theirs["blocks"]) == ("exact", ours["blocks"]), function
        compared += sum(edge["count"] > 0 for block in ours["blocks"] for edge in block["edges"])
print(f"{compared} taken edges agree; {unfinished} functions have unfinished paths")
