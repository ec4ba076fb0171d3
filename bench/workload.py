"""Builds the programs in workloads/ in several ways, and races the builds."""

import argparse
import math
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FLAGS = "-O2 -gline-tables-only"


def run(command: str, folder: Path, **variables: str) -> subprocess.CompletedProcess[str]:
    """Runs a shell line in `folder`, and ends the benchmark if it fails."""
    done = subprocess.run(command, shell=True, cwd=folder, env={**os.environ, **variables},
                          stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          errors="replace")
    if done.returncode != 0:
        sys.exit(f"{command}: status {done.returncode}\n{done.stderr}")
    return done


def parser(description: str | None) -> argparse.ArgumentParser:
    """The options that every benchmark has."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument("workloads", nargs="*", help="by name (default: the five main ones)")
    options.add_argument("--llvm", default="19", help="clang's major version (default: 19)")
    options.add_argument("--prefix", type=Path, default=ROOT / "build", help="holds bin/ and lib/")
    return options


def plugin_flag(prefix: Path) -> str:
    return f"-fpass-plugin={prefix.resolve()}/lib/libpathprof.so"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(cells: Iterable[str]) -> None:
    """Begins a Markdown table."""
    titles = list(cells)
    print_row(*titles)
    print("|" + "---|" * len(titles))


@dataclass(frozen=True)
class Workload:
    """A program whose `// BUILD:` line makes ./prog with $CC or $CXX."""

    source: Path

    @staticmethod
    def find(names: list[str]) -> list["Workload"]:
        """The named workloads, or all but those in others/."""
        folder = ROOT / "bench/workloads"
        sources = {path.stem: path for path in sorted(folder.rglob("*.c*"))}
        names = names or [name for name, path in sources.items() if path.parent == folder]
        if unknown := set(names) - set(sources):
            sys.exit(f"no workload {', '.join(sorted(unknown))}; there are {', '.join(sources)}")
        return [Workload(sources[name]) for name in names]

    @property
    def name(self) -> str:
        return self.source.stem

    def build(self, folder: Path, llvm: str, flags: str, **variables: str) -> str:
        """Makes `folder`/prog, and returns what the compiler said."""
        folder.mkdir(parents=True)
        text = self.source.read_text()
        (folder / self.source.name).write_text(text)
        line = re.findall(r"^// BUILD: (.*)$", text, re.MULTILINE)[0]
        return run(line, folder, CC=f"clang-{llvm} {flags}", CXX=f"clang++-{llvm} {flags}",
                   **variables).stderr


def race(folders: list[Path], runs: int, commands: list[str] | None = None) -> list[float]:
    """The least seconds that each folder's ./prog, or its command, took.

    They take turns, and must print alike.
    """
    best = [float("inf")] * len(folders)
    outputs = set()
    for _ in range(runs):
        for index, folder in enumerate(folders):
            start = time.perf_counter()
            outputs.add(run(commands[index] if commands else "./prog", folder).stdout)
            best[index] = min(best[index], time.perf_counter() - start)
    if len(outputs) != 1:
        sys.exit(f"the builds print different results: {outputs}")
    return best


def race_together(folders: list[Path], runs: int, commands: list[str]) -> list[float]:
    """The median ratio of each folder's CPU time to the first's, or NaN if it ever failed.

    They all share one core at once, so whatever else slows the machine slows them alike.
    """
    core = min(os.sched_getaffinity(0))
    rounds = []
    for _ in range(runs):
        started = [subprocess.Popen(["taskset", "-c", str(core), "sh", "-c", command], cwd=folder,
                                    stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                   for folder, command in zip(folders, commands)]
        ends = [os.wait4(process.pid, 0) for process in started]
        seconds = [usage.ru_utime + usage.ru_stime if status == 0 else math.nan
                   for _, status, usage in ends]
        rounds.append([each / seconds[0] for each in seconds])
    return [math.nan if math.isnan(sum(ratios)) else statistics.median(ratios)
            for ratios in zip(*rounds)]
