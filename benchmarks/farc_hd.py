"""FARC-HD's time beside a plain numpy version, and its memory. Exits with 1 if a target is missed.

Usage: python benchmarks/farc_hd.py DATA BASELINE [TABLE ...]

BASELINE is a Python file with fit(x, y, (lows, highs), seed). Both fit the training rows of the
first fold of each of the 17 sets in DATA. Memory is the peak of a process that fits a TABLE.
"""

import argparse
import runpy
import subprocess
import sys

import numpy as np
from measuring import timed

from choquet_ref import fit
from choquet_ref.datasets.dataset import select_rows, training_ranges
from choquet_ref.experiments.papers.frm_table import frm_splits

RATIO = 2
MEGABYTES = 500
INTEGRALS = ("choquet", "cc:minimum", "cf_bare:na2", "cf1f2_uncapped:gm,bpc")

_PEAK = """
import resource, sys, time
from choquet_ref import fit, read_dataset
data, start = read_dataset(sys.argv[1], keep_incomplete=True), time.process_time()
fit(data, "ac", learner="farc_hd")
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3)
"""


def speed_ratio(folder, baseline):
    print("| Set | Ours, s | Plain, s | Ratio |\n" + "|---" * 4 + "|")
    seconds = np.zeros(2)
    for name, (split, *_) in frm_splits(folder).items():
        data = select_rows(split.data, ~split.is_test)
        ranges = [a or b for a, b in zip(data.ranges, training_ranges(data), strict=True)]
        _, ours = timed(fit, data, "ac", learner="farc_hd", seed=split.seed)
        _, plain = timed(baseline, data.x, data.y, np.array(ranges).T, split.seed)
        seconds += ours, plain
        print(f"| {name} | {ours:.2f} | {plain:.2f} | {plain / ours:.1f} |", flush=True)
    ours, plain = seconds
    print(f"| Sum | {ours:.1f} | {plain:.1f} | {plain / ours:.2f} |", flush=True)
    return plain / ours


def reasoning_times(folder):
    ((split, *_),) = frm_splits(folder, ["pima"]).values()
    data = select_rows(split.data, ~split.is_test)
    variants = [("ac", {}), ("max", {}), *(("card_ga", {"integral": i}) for i in INTEGRALS)]
    for method, options in variants:
        _, seconds = timed(fit, data, method, learner="farc_hd", seed=split.seed, **options)
        print(f"pima, {method} {options.get('integral', '')}: {seconds:.1f} s", flush=True)


def peak_megabytes(table):
    seconds, peak = map(
        float, subprocess.check_output([sys.executable, "-c", _PEAK, table]).split()
    )
    print(f"{table}: {seconds:.1f} s, {peak:.0f} MB", flush=True)
    return peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("baseline")
    parser.add_argument("tables", nargs="*")
    args = parser.parse_args()
    peaks = list(map(peak_megabytes, args.tables))
    ratio = speed_ratio(args.data, runpy.run_path(args.baseline)["fit"])
    reasoning_times(args.data)
    return 0 if ratio >= RATIO and max(peaks, default=0) < MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(main())
