"""The axioms that a survey tries on a function of two degrees, and the cases that it draws."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any, Final

from choquet_ref._core.checks import require
from choquet_ref.oracle.catalogue.norms.plain import norm_inputs, norm_laws
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Approximate, Claim, at_most
from choquet_ref.oracle.declaring.kinds import REAL, TRUTH, Args
from choquet_ref.oracle.declaring.operation import Law
from choquet_ref.oracle.declaring.source import Source
from choquet_ref.oracle.surveying.properties import LawSet, Property, property_of, shortened


def _in_range(f: Callable[..., Approximate], x: Fraction, y: Fraction) -> list[Claim]:
    value = f(x, y)
    return [at_most(0, value), at_most(value, 1)]


def _on_both_sides(law: Law, statement: str) -> Property:
    """The oracle's law takes the function to be commutative."""

    def claims(f: Callable[..., Any], swapped: bool, **args: Fraction) -> Sequence[Claim]:
        return law.claims((lambda x, y: f(y, x)) if swapped else f, **args)

    return Property(statement, {**law.arguments, "swapped": TRUTH}, claims)


def _within_range(law: Law) -> Property:
    """A value outside [0, 1] cannot be an argument, so a case that has one shows nothing."""

    def claims(f: Callable[..., Approximate], **args: Fraction) -> Sequence[Claim]:
        def closed(x: Fraction, y: Fraction) -> Approximate:
            require(all(claim.holds for claim in _in_range(f, x, y)), "it is outside [0, 1]")
            return f(x, y)

        return law.claims(closed, **args)

    return replace(property_of(law), claims=claims)


def _halves(args: Args) -> tuple[Args, Args]:
    (middle,) = shortened([(args["y"] + max(args["y"], args["z"])) / 2])
    return {**args, "z": middle}, {**args, "y": middle}


def _norm_cases(source: Source, count: int) -> Iterator[Args]:
    quarters = [0.0, 1.0, 0.5, 0.25, 0.75]
    fixed = list(product(quarters[::-1], quarters, (False, True), quarters))[: count // 2]
    yield from ({"x": x, "y": y, "z": z, "swapped": swapped} for z, y, swapped, x in fixed)
    for _ in range(count - len(fixed)):
        x, y = inputs.grid(source, 2) if source.one_in(4) else norm_inputs(source).values()
        near = y + (1 - y) * 2.0 ** -source.integer(1, 12)
        x, y, z = shortened([x, y, near if source.one_in(3) else inputs.degree(source)])
        yield {"x": x, "y": y, "z": z, "swapped": source.one_in(2)}


_AXIOMS: Final = {law.name: law for law in norm_laws(neutral=1)}

TNORMS: Final = LawSet(
    "x and y in [0, 1]",
    {
        "range": Property("Its values are in [0, 1].", {"x": REAL, "y": REAL}, _in_range),
        "commutative": property_of(_AXIOMS["commutative"]),
        "associative": _within_range(_AXIOMS["associative"]),
        "monotone": replace(
            _on_both_sides(_AXIOMS["increasing"], "Raising x or y cannot lower it."), halves=_halves
        ),
        "neutral": _on_both_sides(_AXIOMS["neutral"], "f(1, x) = f(x, 1) = x."),
    },
    {"x": REAL, "y": REAL},
    _norm_cases,
    lambda source: [
        {"x": source.uniform(k / 9, 1), "y": source.uniform(k / 9, 1)} for k in range(8)
    ],
    lambda point: min(point) >= 0 and max(point) <= 1,
)
