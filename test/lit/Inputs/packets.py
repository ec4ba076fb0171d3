"""Holds the journals' packets in a profile against the claims in a test, with none of the readers.

Usage: packets.py SOURCE PREFIX [PROFILE]

Each `// PREFIX: CLAIM` line of the source is a Python expression over `Profile.scope`. What the
schema promises of every packet is checked too.
"""

import codecs
import functools
import itertools
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


class Message:
    """`all(field)` is a repeated field. Any other is an attribute, and is 0 if it is absent."""

    def __init__(self):
        self.fields = {}

    def all(self, name):
        return self.fields.get(name, [])

    def __getattr__(self, name):
        return self.fields.get(name, [0])[-1]


def decode(message, file, data):
    text = subprocess.run(["protoc", f"--decode=pathprof.proto.{message}", f"proto/{file}.proto"],
                          cwd=ROOT, input=data, stdout=subprocess.PIPE, check=True).stdout.decode()
    stack = [Message()]
    for line in map(str.strip, text.splitlines()):
        if line == "}":
            stack.pop()
        elif line.endswith(" {"):
            stack.append(Message())
            stack[-2].fields.setdefault(line[:-2], []).append(stack[-1])
        else:
            name, value = line.split(": ", 1)
            if value.startswith('"'):
                value = codecs.decode(value[1:-1], "unicode_escape")
            elif value.lstrip("-").isdigit():
                value = int(value)
            stack[-1].fields.setdefault(name, []).append(value)
    return stack[0]


def bucket_start(bucket):
    shift = max(bucket // 32 - 1, 0)
    return bucket - 32 * shift << shift


class Work:
    """A Latency.Work: its shares summed by the innermost name, and its paths' counts."""

    def __init__(self, profile, packet, work):
        self.calls, self.ns, self.counted_calls = work.calls, work.ns, work.counted_calls
        self.time, self.blocked, self.preempted, self.clocked = (Counter() for _ in range(4))
        for share in work.all("shares"):
            name = profile.stack(packet, share.frame).split(";")[-1]
            self.time[name] += share.ns
            self.blocked[name] += share.blocked_ns
            self.preempted[name] += share.preempted_ns
            self.clocked[name] += share.clocked_calls
            assert share.blocked_ns + share.preempted_ns <= share.ns
        self.paths, self.held = Counter(), Counter()
        if work.counted_calls:
            self.count(profile.description(packet.module), packet.graph, work.counts)

    def count(self, description, function, counts):
        """`held` is by line, and is right for selects that each call runs once."""
        graph = description.all("functions")[function].graph
        members = {each.counter: each.all("members") for each in description.all("sums")}
        counters = Counter()
        for counter, value in zip(itertools.accumulate(counts.all("gaps")), counts.all("values")):
            for member in members.get(counter, [counter]):
                counters[member] += value
        self.paths.update({keyed.key - 1: keyed.count for keyed in counts.all("keyed")})
        self.paths.update({counter - graph.array_counter: count
                           for counter, count in counters.items()
                           if 0 <= counter - graph.array_counter < graph.array_paths})
        for select in (each for block in graph.all("blocks") for each in block.all("selects")):
            line = description.all("decisions")[select.outcome.decision].text.line
            count = counters[select.counter]
            self.held[line] += self.counted_calls - count if select.outcome.arms else count


class Latency:
    """All the packets of one function."""

    def __init__(self, profile, packets):
        self.histogram, self.bands, self.slowest = Counter(), [], []
        for packet in packets:
            for bucket, calls in zip(packet.all("buckets"), packet.all("calls"), strict=True):
                self.histogram[bucket] += calls
            for band in packet.all("bands"):
                self.bands.append(Work(profile, packet, band.work))
                self.bands[-1].start = bucket_start(8 * band.band)
            for call in packet.all("slowest"):
                work = Work(profile, packet, call.work)
                assert work.time.total() == work.ns <= packet.longest_ns
                work.call, work.stack = call, profile.stack(packet, call.frame)
                self.slowest.append(work)
        self.slowest.sort(key=lambda call: -call.ns)
        self.count = self.histogram.total()
        self.total = sum(packet.total_ns for packet in packets)
        self.longest = max((packet.longest_ns for packet in packets), default=0)

    def percentile(self, percent):
        seen = 0
        for bucket in sorted(self.histogram):
            seen += self.histogram[bucket]
            if seen * 100 >= self.count * percent:
                return bucket_start(bucket)

    def sum(self, field, least=0):
        """Of the bands of calls that took at least so long."""
        parts = [getattr(band, field) for band in self.bands if band.start >= least]
        return sum(parts[1:], parts[0])


class Trace:
    def __init__(self, profile, packet):
        self.packet = packet
        times = itertools.accumulate(packet.all("gaps_ns"), initial=packet.start_unix_ns)
        self.events = [(kind, profile.stack(packet, frame), time, amount)
                       for kind, frame, time, amount in
                       zip(packet.all("kinds"), packet.all("event_frames"), list(times)[1:],
                           packet.all("amounts"), strict=True)]
        assert all(event[2] <= packet.end_unix_ns for event in self.events)
        assert packet.all("kinds").count("LOCK_WAIT") == len(packet.all("waits"))
        self.last = profile.stack(packet, packet.last_frame)
        self.open = [profile.stack(packet, frame) for frame in packet.all("open_frames")]

    def __getattr__(self, name):
        return getattr(self.packet, name)

    def having(self, kind, name):
        return [event for event in self.events
                if event[0] == kind and f";{event[1]}".endswith(f";{name}")]


class Profile:
    def __init__(self, path):
        self.packets = decode("Profile", "profile", Path(path).read_bytes()).all("packet")

    def of_type(self, name):
        return [each for packet in self.packets for each in packet.all(name)]

    @functools.cache
    def description(self, module):
        packed = next(each.description for each in self.of_type("module") if each.id == module)
        return decode("Description", "module", subprocess.check_output(
            ["zstd", "-dc"], input=packed.encode("latin-1")))

    def name(self, frame):
        """Of a context, or of a Latency's frame."""
        if frame.kind:
            return frame.target or frame.kind
        description = self.description(frame.module)
        slot = description.all("bodies")[frame.body].all("slots")[frame.slot]
        return slot.callee or description.all("functions")[slot.function].symbol

    def stack(self, packet, index):
        names = []
        while index != 0:
            frame = packet.all("frames")[index]
            assert frame.parent < index
            names.insert(0, self.name(frame))
            index = frame.parent
        return ";".join(names)

    @functools.cache
    def latency(self, symbol):
        return Latency(self, self.packets_of(symbol))

    def packets_of(self, symbol):
        return [each for each in self.of_type("latency") if self.name(each) == symbol]

    def waits(self):
        found = []
        for packet in self.of_type("lock_waits"):
            for wait in packet.all("waits"):
                wait.stack = self.stack(packet, wait.frame)
                wait.releaser = self.stack(packet, wait.releaser_frame)
                found.append(wait)
        return sorted(found, key=lambda wait: -wait.ns)

    def scope(self):
        return {
            "us": 10**3, "ms": 10**6, "latency": self.latency, "waits": self.waits(),
            "each_run": lambda symbol: [Latency(self, [each]) for each in self.packets_of(symbol)],
            "clocked": {self.name(each) for each in self.of_type("latency")},
            "traces": [Trace(self, each) for each in self.of_type("trace")],
            "globs": {each.glob: (bool(each.matched), {miss.name: miss.reason or "INLINED"
                                                       for miss in each.all("misses")})
                      for each in self.of_type("clock_glob")},
            "objects": {each.name: each for each in self.of_type("shared_object")},
            "notes": [each.text for each in self.of_type("note")],
            "stack": self.stack,
        }


def main():
    source, prefix, *path = sys.argv[1:]
    profile = Profile(path[0] if path else "default.profpb")
    scope = profile.scope()
    claims = re.findall(rf"^// {prefix}: (.*)$", Path(source).read_text(), re.MULTILINE)
    false = [claim for claim in claims if not eval(claim, scope)]
    if claims and not false:
        return
    for name in sorted(scope["clocked"]):
        each = profile.latency(name)
        print(name, each.count, each.percentile(50), each.longest)
        for call in each.slowest[:5]:
            print(" ", call.ns, call.time, +call.blocked, +call.preempted, call.paths)
    for wait in scope["waits"][:10]:
        print(wait.lock.symbol, wait.waits, wait.ns, wait.stack, wait.releaser)
    for trace in scope["traces"][:10]:
        print(trace.tid, trace.dropped, len(trace.events), trace.events[-8:], trace.last)
    print(scope["globs"])
    sys.exit("\n".join(f"false: {claim}" for claim in false) or f"no {prefix} lines")


if __name__ == "__main__":
    main()
