"""Whole-process time and memory, and how they are reported."""

import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ENOUGH_SECONDS = 3.0
MOST_RUNS = 40


@dataclass
class Cost:
    seconds: float
    mebibytes: float
    output: str

    def __str__(self) -> str:
        spent = f"{self.seconds * 1000:.3g} ms" if self.seconds < 0.9995 else f"{self.seconds:.3g} s"
        return f"{spent}, {self.mebibytes:.0f} MiB"


def measure(command: str, folder: Path, stdin: str = "/dev/null", fresh: str = "", exits: int = 0) -> Cost:
    """The median time of repeated runs, after one run that warms caches and takes the peak memory.

    `fresh` names an output folder to remove before each run, and `exits` is the code that the command must end with.
    """
    words = command.split()

    def run(prefix: list[str], stdout: int) -> tuple[float, str]:
        if fresh:
            shutil.rmtree(folder / fresh, ignore_errors=True)
        with open(folder / stdin) as source:
            start = time.perf_counter()
            done = subprocess.run(
                prefix + words, cwd=folder, stdin=source, stdout=stdout, stderr=subprocess.DEVNULL, text=True
            )
        assert done.returncode == exits, f"{command} ended with {done.returncode}"
        return time.perf_counter() - start, done.stdout

    # A child of Python would count Python's own memory; a child of GNU time does not.
    first, output = run(["/usr/bin/time", "-f", "%M", "-o", "peak"], subprocess.PIPE)
    runs = min(MOST_RUNS, int(ENOUGH_SECONDS / first))
    times = [run([], subprocess.DEVNULL)[0] for _ in range(runs)] or [first]
    return Cost(statistics.median(times), int((folder / "peak").read_text().split()[-1]) / 1024, output)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))


def beside(work: str, ours: Cost, theirs: Cost, goal: str, *extra_cells: object) -> None:
    ratios = f"{theirs.seconds / ours.seconds:.3g}× faster, {theirs.mebibytes / ours.mebibytes:.3g}× less memory"
    row(work, ours, theirs, ratios, goal, *extra_cells)
