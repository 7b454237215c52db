"""What the benchmarks share: their command line, their data, and how they measure and print."""

import argparse
import multiprocessing
import resource
import sys
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from choquet_ref import dataset, read_dataset


@dataclass(frozen=True)
class Run:
    """What the command line asked for. Each part of a benchmark is a function of it."""

    folder: Path
    is_small: bool
    args: argparse.Namespace | None = None  # with the script's own arguments

    def sized(self, whole, small):
        return small if self.is_small else whole

    def data(self, name):
        """One of the sets that `fetch` writes. In a small run, generated rows stand in for it."""
        if self.is_small:
            x = np.random.default_rng(0).random((100, 3))
            return dataset(x, (x[:, :2].min(axis=1) + x[:, 2] > 0.8).astype(int))
        path = self.folder / f"{name}.dat"
        if not path.is_file():
            sys.exit(f"{path} is missing: run `choquet-ref fetch {self.folder}`, or give --data")
        return read_dataset(path, keep_incomplete=False)


def main(description, *parts, add_arguments=None):
    """Run the parts that the command line names, or all. Each yields a heading, then lines."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(by_name)}")
    parser.add_argument("--data", type=Path, default="data", help="the folder that fetch wrote")
    parser.add_argument("--small", action="store_true", help="a quick try, on generated rows")
    if add_arguments:
        add_arguments(parser)
    args = parser.parse_args()
    if unknown := [name for name in args.parts if name not in by_name]:
        parser.error(f"{unknown[0]} is not one of the parts {', '.join(by_name)}")
    for name, part in by_name.items():
        if name in args.parts or not args.parts:
            print(f"## {name}\n\n{part.__doc__}\n")
            print_table(part(Run(args.data, args.small, args)))


def print_table(lines):
    for i, cells in enumerate(lines):
        print("|", " | ".join(map(_text, cells)), "|", flush=True)
        if i == 0:
            print("|---" * len(cells) + "|")
    print()


def _text(cell):
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if isinstance(cell, int) or cell >= 100 else f"{cell:.2f}"


def rows_of(data, rows):
    return replace(data, x=data.x[rows], y=data.y[rows])


def timed(function, *arguments, repeats=1, **options):
    """The result, and the least CPU time of `repeats` calls."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = function(*arguments, **options)
        seconds.append(time.process_time() - start)
    return result, min(seconds)


def children_seconds():
    """The CPU time of all the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def allocated_megabytes(function, *arguments):
    """The peak that the call allocates."""
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1e6)


def in_new_process(line, *arguments):
    """The cells of `line(*arguments)`, then the peak megabytes of a process that found them.

    A child starts from its parent's peak, so a script runs these parts before its others.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, line, *arguments).result()


def _with_peak(line, *arguments):
    cells = line(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return *cells, round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
