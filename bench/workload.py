"""Builds the programs in workloads/ and programs/ in several ways, and races the builds.

Those in workloads/ are single files. Those in programs/ are whole programs of many files, whose
sources come from Debian's packages: scripts/install-packages bench
"""

import argparse
import hashlib
import math
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FLAGS = "-O2 -gline-tables-only"
MODES = ["all", "paths", "edges", "time", "light"]
DETAILS = ["trips", "pairs"]  # Each is mode `all` with that PATHPROF_DETAIL.
SETTINGS = ["trace", "clock"]  # Each is the build of mode `all`, run with that setting.
OTHER_BUILDS = {
    # bench/accuracy needs the symbols of inlined functions. This changes no code.
    "plain": "-fdebug-info-for-profiling",
    "clang-pgo": "-fprofile-generate",
    "clang-atomic": "-fprofile-generate -fprofile-update=atomic",
    "gprof": "-pg",
    "xray": "-fxray-instrument",
    "uftrace": "-pg",
}


def run(command: str, folder: Path, **variables: str) -> subprocess.CompletedProcess[str]:
    """Runs a shell line in `folder`, and ends the benchmark if it fails."""
    done = subprocess.run(command, shell=True, cwd=folder, env={**os.environ, **variables},
                          stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          errors="replace")
    if done.returncode != 0:
        sys.exit(f"{command}: status {done.returncode}\n{done.stderr}")
    return done


def parser(description: str | None, keeps_builds: bool = False) -> argparse.ArgumentParser:
    """The options that every benchmark has."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument("workloads", nargs="*", help="by name (default: the main ones)")
    options.add_argument("--llvm", default="19", help="clang's major version (default: 19)")
    options.add_argument("--prefix", type=Path, default=ROOT / "build", help="holds bin/ and lib/")
    if keeps_builds:
        options.add_argument("--keep", type=Path, metavar="FOLDER",
                             help="keep the builds here, and use those that are still current")
        options.add_argument("--jobs", type=int, default=2, help="builds at once (default: 2)")
        options.add_argument("--lto", choices=["thin", "full"],
                             help="make every build with link-time optimisation, by lld")
        options.add_argument("--no-link-plugin", dest="link_plugin", action="store_false",
                             help="with --lto: do not have lld load the plugin")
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
    """A program whose `// BUILD:` lines make ./prog with $CC or $CXX.

    Its `// RUN:` line, if it has one, is how it is run. What that prints is its result.
    """

    source: Path

    @staticmethod
    def find(names: list[str], with_whole: bool = False) -> list["Workload"]:
        """The named workloads, or all but those in others/."""
        paths = sorted(ROOT.glob("bench/programs/*.recipe")) if with_whole else []
        paths += sorted(ROOT.glob("bench/workloads/**/*.c*"))
        sources = {path.stem: path for path in paths}
        names = names or [name for name, path in sources.items() if path.parent.name != "others"]
        if unknown := set(names) - set(sources):
            sys.exit(f"no workload {', '.join(sorted(unknown))}; there are {', '.join(sources)}")
        return [Workload(sources[name]) for name in names]

    @property
    def name(self) -> str:
        return self.source.stem

    @property
    def is_whole(self) -> bool:
        return self.source.suffix == ".recipe"

    @property
    def command(self) -> str:
        return next(iter(self.stated("RUN")), "./prog")

    def variables(self, build: str) -> str:
        """What to set when that build is run. A `// CLOCK:` line names the unit of its work."""
        if build == "clock":
            return f"PATHPROF_CLOCK={shlex.quote(','.join(self.stated('CLOCK')) or 'main')} "
        return "PATHPROF_TRACE=1 " if build == "trace" else ""

    def stated(self, key: str) -> list[str]:
        return re.findall(rf"^// {key}: (.*)$", self.source.read_text(), re.MULTILINE)

    def build(self, folder: Path, llvm: str, flags: str, **variables: str) -> str:
        """Makes `folder`/prog, and returns what the compiler said."""
        folder.mkdir(parents=True)
        shutil.copy(self.source, folder)
        return "".join(run(line, folder, CC=f"clang-{llvm} {flags}",
                           CXX=f"clang++-{llvm} {flags}", **variables).stderr
                       for line in self.stated("BUILD"))


def remove_profiles(folder: Path) -> None:
    """A run adds to the profile that it finds, such as one that a build's own tools left."""
    for profile in folder.glob("default*.prof*"):
        profile.unlink()


@dataclass(frozen=True)
class Builds:
    """Some builds of each workload, under `root`. One is made again only if it is out of date."""

    root: Path
    names: list[str]
    llvm: str
    prefix: Path
    jobs: int
    lto: str | None
    link_plugin: bool

    def folders(self, workload: Workload) -> list[Path]:
        """That of the plain build, and then one for each name."""
        names = ["plain", *self.names]
        built = list(dict.fromkeys("all" if name in SETTINGS else name for name in names))
        with ThreadPoolExecutor(self.jobs) as pool:
            folders = dict(zip(built, pool.map(lambda name: self.folder(workload, name), built)))
        for name in set(names) & set(SETTINGS):
            folders[name] = folders["all"].with_name(name)
            shutil.rmtree(folders[name], ignore_errors=True)
            shutil.copytree(folders["all"], folders[name], symlinks=True)
        return [folders[name] for name in names]

    def folder(self, workload: Workload, name: str) -> Path:
        is_ours = name in [*MODES, *DETAILS]
        flags = f"{FLAGS} {plugin_flag(self.prefix) if is_ours else OTHER_BUILDS[name]}"
        if self.lto:
            flags += f" -flto={self.lto} -fuse-ld=lld -Qunused-arguments"
        if self.lto and self.link_plugin and is_ours:
            flags += f" -Wl,--load-pass-plugin={self.prefix}/lib/libpathprof.so"
        inputs = hashlib.sha256("\n".join([flags, *workload.stated("BUILD")]).encode())
        if not workload.is_whole:
            inputs.update(workload.source.read_bytes())
        if is_ours:
            inputs.update((self.prefix / f"lib/libpathprof-llvm{self.llvm}.so").read_bytes())
        folder = self.root / f"{workload.name}-llvm{self.llvm}" / name
        stamp = folder / "built-from"
        if not stamp.exists() or stamp.read_text() != inputs.hexdigest():
            shutil.rmtree(folder, ignore_errors=True)
            workload.build(folder, self.llvm, flags, PATHPROF_MODE=name if name in MODES else "",
                           PATHPROF_DETAIL=name if name in DETAILS else "")
            stamp.write_text(inputs.hexdigest())
        remove_profiles(folder)
        return folder


@contextmanager
def open_builds(options: argparse.Namespace, names: list[str]) -> Iterator[Builds]:
    known = [*MODES, *DETAILS, *SETTINGS,
             *(name for name in OTHER_BUILDS if name != "plain")]
    if unknown := set(names) - set(known):
        sys.exit(f"no build {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    with tempfile.TemporaryDirectory() as scratch:
        yield Builds((options.keep or Path(scratch)).resolve(), names, options.llvm,
                     options.prefix.resolve(), options.jobs, options.lto, options.link_plugin)


def print_tables(workloads: list[Workload], columns: list[str],
                 measure: Callable[[Workload], list[float]],
                 summaries: dict[str, Callable[[list[float]], float]]) -> None:
    """One table of the whole programs and one of the single files, each with its own summaries."""
    def print_figures(name: str, figures: Iterable[float]) -> None:
        print_row(name, *("failed" if math.isnan(each) else f"{each:.2f}" for each in figures))

    for title, is_whole in (("Whole program", True), ("Single file", False)):
        group = [workload for workload in workloads if workload.is_whole == is_whole]
        if not group:
            continue
        print_head([title, *columns])
        rows = []
        for workload in group:
            rows.append(measure(workload))
            print_figures(workload.name, rows[-1])
        for name, summary in summaries.items():
            print_figures(name, (summary(list(column)) for column in zip(*rows)))
        print()


def check_alike(outputs: set[str]) -> None:
    if len(outputs) > 1:
        sys.exit(f"the builds print different results: {outputs}")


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
    check_alike(outputs)
    return best


def race_together(folders: list[Path], runs: int, commands: list[str]) -> list[float]:
    """The median ratio of each folder's CPU time to the first's, or NaN if it ever failed.

    They all share one core at once, so whatever else slows the machine slows them alike. They must
    print alike.
    """
    core = min(os.sched_getaffinity(0))
    rounds = []
    for _ in range(runs):
        started = [subprocess.Popen(["taskset", "-c", str(core), "sh", "-c", f"({each}) > result"],
                                    cwd=folder, stderr=subprocess.DEVNULL)
                   for folder, each in zip(folders, commands)]
        ends = [os.wait4(process.pid, 0) for process in started]
        check_alike({(folder / "result").read_text(errors="replace")
                     for folder, (_, status, _) in zip(folders, ends) if status == 0})
        seconds = [usage.ru_utime + usage.ru_stime if status == 0 else math.nan
                   for _, status, usage in ends]
        rounds.append([each / seconds[0] for each in seconds])
    return [math.nan if math.isnan(sum(ratios)) else statistics.median(ratios)
            for ratios in zip(*rounds)]
