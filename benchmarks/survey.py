"""Does `survey` find the known laws at every seed, and how long does it take?

Usage: python benchmarks/survey.py [--seeds 20] [--parts table,by-hand,tnorms,floats]
"""

import argparse
import sys
from pathlib import Path

from measuring import timed

from choquet_ref import named_integral
from choquet_ref.oracle.surveying.surveyor import survey, survey_tnorm

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.oracle.surveying import known

OTHERS = (
    *("ct:hamacher:0", "ct:lukasiewicz", "ct:drastic", "ct:nilpotent_minimum", "cc:lukasiewicz"),
    *("cf:na", "cf:na2", "cf:gm", "cf1f2:gm,bpc", "cf1f2:minimum,na", "d_choquet:absolute"),
    *("d_choquet:square", "d_choquet:root", "d_choquet:of_roots", "d_choquet:square_of_roots"),
)


def table():
    for column, name in known.COLUMNS.items():
        yield name, survey, name, known.laws_denied(column), known.in_table


def by_hand():
    for name, function in known.RIGHT_BUT_ROUNDING.items():
        yield name, survey, function, set(), set
    for name, (function, broken) in known.BY_HAND.items():
        yield name, survey, function, broken, set


def tnorms():
    for name in ("drastic", "nilpotent_minimum", "hamacher:0", "frank:2", "yager:0.5", "dombi:3"):
        yield name, survey_tnorm, name, set(), set
    for name, function in known.ROUNDING_TNORMS.items():
        yield name, survey_tnorm, function, set(), set
    for name, (function, broken) in known.NOT_TNORMS.items():
        yield name, survey_tnorm, function, broken, set


def floats():
    """A built-in integral that is given floats must break the laws that it breaks exactly."""
    for name in OTHERS:
        exact = named_integral(name)

        def rounding(x, measure, exact=exact):
            return exact(list(map(float, x)), measure)

        yield f"{name} in floats", survey, rounding, set(survey(exact, seed=1000).refuted), set


PARTS = {"table": table, "by-hand": by_hand, "tnorms": tnorms, "floats": floats}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--parts", default="table")
    args = parser.parse_args()
    print(
        "| Function | Seeds that agree | Most CPU seconds | Laws that differ |\n|---|---|---|---|"
    )
    misses = 0
    for part in args.parts.split(","):
        for name, run, function, broken, judged in PARTS[part]():
            runs = [timed(run, function, seed=seed) for seed in range(args.seeds)]
            wrong = [
                judged(found.refuted) ^ broken | set(map(str, found.errors)) for found, _ in runs
            ]
            agree, slowest = wrong.count(set()), max(seconds for _, seconds in runs)
            differing = ", ".join(sorted(set().union(*wrong)))
            print(f"| {name} | {agree} of {args.seeds} | {slowest:.1f} | {differing} |", flush=True)
            misses += args.seeds - agree
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
