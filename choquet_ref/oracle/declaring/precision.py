"""The floating-point formats that an implementation may work in."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Final

from choquet_ref._core.checks import require
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import REAL, Json, Kind, Listed, Real, Weights


@dataclass(frozen=True)
class Precision:
    name: str
    roundoff: Fraction  # u
    smallest: Fraction  # the least normal number: anything below it may underflow to 0
    decades: int  # of generated scales; products of two such numbers stay in range

    @property
    def is_narrow(self) -> bool:
        """Whether its numbers have 16 bits."""
        return self.roundoff.denominator < 2**16


DOUBLE_PRECISION: Final = Precision("double", Fraction(1, 2**53), Fraction(1, 2**1022), 150)
SINGLE_PRECISION: Final = Precision("single", Fraction(1, 2**24), Fraction(1, 2**126), 15)
EXACT_PRECISION: Final = Precision("exact", Fraction(1, 10**50), Fraction(1, 10**400), 150)
"""For functions on Fractions. The roundoff leaves room only for irrational values."""

PRECISIONS: Final = {p.name: p for p in (DOUBLE_PRECISION, SINGLE_PRECISION, EXACT_PRECISION)}

FLOAT_TYPES: Final = {
    "float64": DOUBLE_PRECISION,
    "float32": SINGLE_PRECISION,
    "float16": Precision("float16", Fraction(1, 2**11), Fraction(1, 2**14), 3),
    "bfloat16": Precision("bfloat16", Fraction(1, 2**8), Fraction(1, 2**126), 15),
}


def representable(kind: Kind, value: Json, precision: Precision) -> Json:
    """`value` with its numbers rounded to the format, so that reading them adds no error."""
    match kind:
        case Real():
            return _rounded(value, precision)
        case Weights() if precision not in (DOUBLE_PRECISION, EXACT_PRECISION):
            return rounded_weights(value, precision.roundoff.denominator)
        case Weights() | kinds.SubsetTable():
            return representable(Listed(REAL), value, precision)
        case Listed(Real()) if precision is DOUBLE_PRECISION:
            return [v if type(v) is int else float(v) for v in value]
        case Listed(Real()):
            return [_rounded(v, precision) for v in value]
        case Listed(kinds.Whole()):
            return list(value)
        case Listed(item):
            return [representable(item, v, precision) for v in value]
        case kinds.Record(fields):
            return {key: representable(f, value[key], precision) for key, f in fields.items()}
        case kinds.Nullable(present) if value is not None:
            return representable(present, value, precision)
    return value


def _rounded(value: Json, precision: Precision) -> Json:
    steps = precision.roundoff.denominator
    if precision is EXACT_PRECISION or (type(value) is int and abs(value) <= steps):
        return value
    if precision is DOUBLE_PRECISION:
        return value if type(value) is int else float(value)
    largest = 1e4 if precision.name == "float16" else 1e30
    require(value == 0 or 1 / largest < abs(value) < largest, f"{value} is past the precision")
    mantissa, exponent = math.frexp(value)
    return math.ldexp(round(mantissa * steps) / steps, exponent)


def rounded_weights(weights: list[float], whole: int) -> list[float]:
    """Multiples of 1 / `whole` that still sum to 1."""
    steps = [round(w * whole) for w in weights]
    steps[steps.index(max(steps))] += whole - sum(steps)
    return [step / whole for step in steps]
