"""Prints the calls and waits of a Trace Event file, and fails if they do not nest."""

import json
import sys

stacks = {}
latest = {}
for event in json.load(sys.stdin)["traceEvents"]:
    phase, name, at = event["ph"], event["name"], event["ts"]
    if phase == "M":
        print(name, event["pid"], event["tid"], event["args"]["name"])
        continue
    track = (event["pid"], event["tid"], event.get("id2", {}).get("local"))
    assert at >= latest.get(track, 0), event
    latest[track] = at
    stack = stacks.setdefault(track, [])
    if phase in "Bb":
        stack.append(event)
        continue
    names = ";".join(each["name"] for each in stack)
    begin = stack.pop()
    assert begin["name"] == name, event
    details = [f"{key}={value}" for key, value in begin.get("args", {}).items()]
    print(begin["cat"], names, f"{begin['ts'] / 1000:g}-{at / 1000:g}", *details)
assert not any(stacks.values())
