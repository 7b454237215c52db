"""The floating-point formats that an implementation may work in."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Final

import numpy as np

from choquet_ref._core.checks import require
from choquet_ref.oracle.declaring.kinds import (
    REAL,
    Json,
    Kind,
    Listed,
    Nullable,
    Real,
    Record,
    SubsetTable,
    Weights,
    Whole,
)


@dataclass(frozen=True)
class Precision:
    name: str
    roundoff: Fraction  # u
    smallest: Fraction  # the least normal number: anything below it may underflow to 0
    decades: int  # of generated scales; products of two such numbers stay in range


DOUBLE_PRECISION: Final = Precision("double", Fraction(1, 2**53), Fraction(1, 2**1022), 150)
SINGLE_PRECISION: Final = Precision("single", Fraction(1, 2**24), Fraction(1, 2**126), 15)
EXACT_PRECISION: Final = Precision("exact", Fraction(1, 10**50), Fraction(1, 10**400), 150)
"""For functions on Fractions. The roundoff leaves room only for irrational values."""

PRECISIONS: Final = {p.name: p for p in (DOUBLE_PRECISION, SINGLE_PRECISION, EXACT_PRECISION)}


def representable(kind: Kind, value: Json, precision: Precision) -> Json:
    """`value` with its numbers rounded to the format, so that reading them adds no error."""
    match kind:
        case Real():
            return _rounded(value, precision)
        case Weights() if precision is SINGLE_PRECISION:
            return _single_weights(value)
        case Weights() | SubsetTable():
            return representable(Listed(REAL), value, precision)
        case Listed(Real()) if precision is DOUBLE_PRECISION:
            return [v if type(v) is int else float(v) for v in value]
        case Listed(Real()):
            return [_rounded(v, precision) for v in value]
        case Listed(Whole()):
            return list(value)
        case Listed(item):
            return [representable(item, v, precision) for v in value]
        case Record(fields):
            return {key: representable(f, value[key], precision) for key, f in fields.items()}
        case Nullable(present) if value is not None:
            return representable(present, value, precision)
    return value


def _rounded(value: Json, precision: Precision) -> Json:
    if precision is EXACT_PRECISION or (type(value) is int and abs(value) <= 2**24):
        return value
    if precision is DOUBLE_PRECISION:
        return value if type(value) is int else float(value)
    require(value == 0 or 1e-30 < abs(value) < 1e30, f"{value} is past single precision")
    return float(np.float32(value))


def _single_weights(weights: list[float]) -> list[float]:
    """Multiples of 2^−24 that still sum to 1."""
    steps = [round(w * 2**24) for w in weights]
    steps[steps.index(max(steps))] += 2**24 - sum(steps)
    return [step / 2**24 for step in steps]
