"""On five seeds, at default settings: faults that need size are caught, and right code passes.

The right code is that of the tests, the JavaScript example and `serve`. It is put to the large
cases and those of each variant; with --all-cases, to every case of a check.

Usage: python benchmarks/sizes.py [--all-cases] [--wrong-only] [OPERATION ...] [--seeds N ...]
"""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from importlib import import_module

import numpy as np
from release import ROOT

from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.attempt import attempt
from choquet_ref.oracle.checking.cases import Options, aimed_cases, drawn_cases, vector_cases
from choquet_ref.oracle.checking.command import Command
from choquet_ref.oracle.checking.functions import Functions

sys.path.insert(0, str(ROOT))
correct = import_module("tests.oracle.implementations").correct
edited = import_module("tests.oracle.implementations.edits").edited
EDITS = import_module("tests.oracle.implementations.at_size").EDITS
SEEDS = range(5)


def once(function):
    found = []

    def remembered(**args):
        if not found:
            found.append(function(**args))
        return found[0]

    return remembered


def shared(case):
    """The case, with its exact answer found once for all the implementations."""
    if case.law:
        return case
    operation, bound = case.operation, case.operation.bound
    bound = bound and replace(bound, units=once(bound.units))
    return replace(
        case, operation=replace(operation, reference=once(operation.reference), bound=bound)
    )


def cases_of(operation, seed, everything):
    settings = Options(seed=seed)
    if everything:
        return [
            *vector_cases(operation, settings, "lists"),
            *drawn_cases(operation, settings, ["lists"]),
        ]
    return aimed_cases(operation, settings, "lists")


def tally(name, seed, commands, args):
    right = {} if args.wrong_only else {"tests": Functions({name: correct(name)[0]}), **commands}
    wrong = {
        e: Functions({name: edited(name, (e.old, e.new))}) for e in EDITS if e.operation == name
    }
    counts = Counter({("wrong", "in all"): len(wrong)})
    for case in map(
        shared, cases_of(OPERATIONS[name], seed, args.all_cases) if right or wrong else ()
    ):
        for label, subject in right.items():
            outcome = attempt(case, subject)
            counts[label, outcome.status] += 1
            if outcome.fault:
                print(f"seed {seed}: {label} fails {case.id}: {outcome.fault.detail}", flush=True)
        wrong = {
            edit: subject for edit, subject in wrong.items() if not attempt(case, subject).fault
        }
    for edit in wrong:
        print(f"seed {seed}: not caught: {edit}", flush=True)
    return counts + Counter({("wrong", "failed to be caught"): len(wrong)})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operations", nargs="*", default=list(OPERATIONS))
    parser.add_argument("--all-cases", action="store_true")
    parser.add_argument("--seeds", type=int, nargs="+", default=SEEDS)
    parser.add_argument("--wrong-only", action="store_true")
    args, is_sound = parser.parse_args(), True
    commands = {
        "javascript": Command(["node", str(ROOT / "examples/javascript/main.mjs")], 120),
        "serve": Command([sys.executable, "-m", "choquet_ref", "serve"], 120),
    }
    with np.errstate(all="ignore"):
        for seed in args.seeds:
            counts = sum((tally(name, seed, commands, args) for name in args.operations), Counter())
            parts = (f"{label} {status} {n}" for (label, status), n in sorted(counts.items()))
            print(f"Seed {seed}: {', '.join(parts)}", flush=True)
            is_sound &= not any(status.startswith("failed") for _, status in counts)
    for command in commands.values():
        command.restart()
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
