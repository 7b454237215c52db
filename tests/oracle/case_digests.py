"""Digests of the arguments of cases, family by family.

Run in release 2303956, on Python 3.11, this wrote tests/stored/v1/case_digests.json.
`series_digests` of each operation's `aimed_cases` in release c173549 is
tests/stored/v2/case_digests.json.
"""

import hashlib
import json
import re
from collections import defaultdict
from itertools import takewhile

from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.cases import Options, drawn_cases, vector_cases

SETTINGS = {
    "default": (Options(strict=True), ("lists",)),
    "single": (Options(seed=7, cases=10, precision="single"), ("lists", "float32")),
}


def is_released_family(case):
    return not re.match("each-|edge-|large-|family-", case.id.partition("/")[2])


def digests(operation, settings, forms):
    """A vector is a family of its own, since later releases add vectors."""
    families = defaultdict(hashlib.sha256)
    vectors = list(vector_cases(operation, settings, forms[0]))
    held = {f"{form}-{vector.name}" for form in forms for vector in operation.vectors}
    drawn = takewhile(is_released_family, drawn_cases(operation, settings, forms))
    for case in [*vectors * settings.strict, *drawn]:
        name = case.id.partition("/")[2]
        if name not in held:
            family = name if case.flags or case in vectors else re.sub(r"-\d+$", "", name)
            families[family].update(json.dumps([name, case.args], sort_keys=True).encode())
    return {family: digest.hexdigest()[:8] for family, digest in families.items()}


def series_digests(cases):
    """One digest for the `each` cases, one for the `edge` cases, and one for each dimension."""
    series = defaultdict(hashlib.sha256)
    for case in cases:
        name = re.match(r"large-\D+|\w+", case.id.partition("/")[2])[0].rstrip("-")
        series[name].update(json.dumps([case.id, case.args], sort_keys=True).encode())
    return {name: digest.hexdigest()[:8] for name, digest in series.items()}


if __name__ == "__main__":
    lines = (
        f'"{name} {label}": {json.dumps(digests(operation, *options))}'
        for name, operation in OPERATIONS.items()
        for label, options in SETTINGS.items()
    )
    print("{\n" + ",\n".join(lines) + "\n}")
