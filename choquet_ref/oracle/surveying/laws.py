"""The laws that a survey tries on integrals and on t-norms, and the cases that it draws.

The laws of a function share a case so that they share its calls.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import permutations, product
from typing import Any, Final

from choquet_ref._core.checks import require
from choquet_ref._core.subsets import mask_of, subset_of
from choquet_ref.measures import fuzzy_table
from choquet_ref.oracle.catalogue.integrals import choquet_laws as laws
from choquet_ref.oracle.catalogue.norms import norm_inputs, norm_laws
from choquet_ref.oracle.declaring import inputs, kinds
from choquet_ref.oracle.declaring.claims import Approximate, Claim, at_most, equal
from choquet_ref.oracle.declaring.kinds import REAL, TRUTH, Args, Fields, Values
from choquet_ref.oracle.declaring.operation import Law
from choquet_ref.oracle.declaring.source import Source
from choquet_ref.oracle.surveying.calling import Point

PLACES: Final = 14
"""Distinct numbers of a case, and their sums, stay distinct as doubles."""


@dataclass(frozen=True)
class Property:
    statement: str
    arguments: Fields
    claims: Callable[..., Sequence[Claim]]
    keys: Mapping[str, str] = field(default_factory=dict)  # an argument's name in a case
    # For a law that says that it rises along a step: the first and second halves of that step.
    halves: Callable[[Args], tuple[Args, Args]] | None = None

    def args_in(self, case: Args) -> Args:
        return {name: case[self.keys.get(name, name)] for name in self.arguments}


@dataclass(frozen=True)
class LawSet:
    """A kind of function to survey."""

    domain: str
    properties: Mapping[str, Property]
    signature: Fields
    cases: Callable[[Source, int], Iterator[Args]]  # about so many, the smallest first
    samples: Callable[[Source], list[Args]]  # arguments of ordinary calls, with no ties
    admits: Callable[[Point], bool]
    validate: Callable[[Args], object] = lambda args: None  # refuses what shrinking has spoilt
    leads: Callable[[Sequence[Point]], Iterator[Args]] = lambda points: iter(())


def property_of(law: Law, **keys: str) -> Property:
    return Property(law.statement, law.arguments, law.claims, keys)


def shortened(values: Sequence[float]) -> list[float]:
    return [round(float(value), PLACES) for value in values]


_SHARES: Final = {1: 2, 2: 10, 3: 12, 4: 8, 5: 4, 6: 2}
"""Of the cases, by the number of elements. A larger table is costly, and has a share of 1."""


def _shifted(x: Values, c: Fraction) -> list[Fraction]:
    require(c >= 0, "c must not be negative")
    return [value + c for value in x]


def _directional(f: laws.Integral, x: Values, c: Fraction, measure: Values) -> list[Claim]:
    return [at_most(f(x, measure), f(_shifted(x, c), measure))]


def _translation(f: laws.Integral, x: Values, c: Fraction, measure: Values) -> list[Claim]:
    before = f(x, measure)
    return [equal(f(_shifted(x, c), measure), before + c)]


def _tie_order(f: laws.Integral, x: Values, i: int, j: int, measure: Values) -> list[Claim]:
    """The oracle's own law reverses all the elements, which asks more than this of a function."""
    require(i != j and max(i, j) < len(x), "i and j must be two elements")
    tied, other = [*x[:j], x[i], *x[j + 1 :]], {i: j, j: i}
    exchanged = [
        measure[mask_of(other.get(k, k) for k in subset_of(a))] for a in range(len(measure))
    ]
    return [equal(f(tied, measure), f(tied, exchanged))]


def _halves_of_rise(args: Args) -> tuple[Args, Args]:
    middle = shortened([(a + max(a, b)) / 2 for a, b in zip(args["x"], args["y"], strict=True)])
    return {**args, "y": middle}, {**args, "x": middle}


def _halves_of_shift(args: Args) -> tuple[Args, Args]:
    half = round(args["c"] / 2, PLACES)
    return {**args, "c": half}, {**args, "x": shortened([v + half for v in args["x"]]), "c": half}


_SHIFT: Final[Fields] = {"x": kinds.VECTOR, "c": kinds.REAL, "measure": kinds.FUZZY_MEASURE}
_ELEMENT: Final = kinds.Whole(index_of="n")

_INTEGRAL_PROPERTIES: Final = {
    "boundary": property_of(laws.boundary),
    "monotone": replace(property_of(laws.monotone, y="raised"), halves=_halves_of_rise),
    "directionally-monotone": Property(
        "Raising all values equally cannot lower it.",
        _SHIFT,
        _directional,
        {"c": "shift"},
        _halves_of_shift,
    ),
    "idempotent": property_of(laws.idempotent, c="level"),
    "averaging": property_of(laws.averaging),
    "homogeneous": property_of(laws.homogeneous, c="factor"),
    "translation": Property(
        "Adding c to all values adds c to it.", _SHIFT, _translation, {"c": "shift"}
    ),
    "comonotone-additive": property_of(laws.comonotone_additive, y="addend"),
    "tie-order": Property(
        "Exchanging two elements that have equal values does not change it.",
        {"x": kinds.VECTOR, "i": _ELEMENT, "j": _ELEMENT, "measure": kinds.FUZZY_MEASURE},
        _tie_order,
    ),
}


def integrals(elements: Sequence[int], signed: bool) -> LawSet:
    """Functions of a fuzzy measure and x, which has one of these lengths in ascending order."""
    low = -1 if signed else 0

    def cases(source: Source, count: int) -> Iterator[Args]:
        shares = {n: _SHARES.get(n, 1) for n in elements}
        for n, share in shares.items():
            for _ in range(math.ceil(count * share / sum(shares.values()))):
                yield _integral_case(source, n, signed)

    def samples(source: Source) -> list[Args]:
        sizes = [n for n in elements if n <= max(_SHARES)] or [elements[0]]
        return [
            {"x": [source.uniform(low, 1) for _ in range(n)], "measure": _plain_measure(source, n)}
            for n in (sizes * 8)[:8]
        ]

    def validate(args: Args) -> None:
        require(len(args["measure"]) in [1 << n for n in elements], "n is not one to survey")
        fuzzy_table(args["measure"])

    is_run = len(elements) > 2 and elements[-1] - elements[0] == len(elements) - 1
    sizes = f"{elements[0]} to {elements[-1]}" if is_run else ", ".join(map(str, elements))
    return LawSet(
        f"x in [{low}, 1] and n = {sizes}",
        _INTEGRAL_PROPERTIES,
        {"x": kinds.VECTOR, "measure": kinds.FUZZY_MEASURE},
        cases,
        samples,
        lambda point: bool(point[0]) and low <= min(point[0]) and max(point[0]) <= 1,
        validate,
        _integral_leads,
    )


def _plain_measure(source: Source, n: int) -> list[float]:
    weights = [source.uniform(0.2, 1) for _ in range(n)]
    table = inputs.additive_table(weights)
    return [value / table[-1] for value in table]


def _integral_case(source: Source, n: int, signed: bool) -> Args:
    def values(count: int) -> list[float]:
        if style < 2:
            return [source.integer(0, 2 << style) / (2 << style) for _ in range(count)]
        return (inputs.grid if style == 2 else inputs.degrees)(source, count)

    def with_sign(value: float) -> float:
        return -value if signed and source.one_in(2) else value

    def part() -> float:
        """A step, often so short that it sees the slope and not the trend."""
        return 2.0 ** -source.choice([0, 0, 1, 2, 3, 6, 10, 20])

    style, span = source.integer(0, 7), source.choice([1, 1, 0.5])
    x = shortened([with_sign(value * span) for value in values(n)])
    i, j = (source.shuffled(range(n)) * 2)[:2]
    rising = range(n) if source.one_in(4) else [i]
    room, reach = 1 - max(x), part()
    if signed and source.one_in(2):
        reach *= -1 - min(x)
    else:
        reach *= room
    return {
        "x": x,
        "measure": shortened(_measure(source, n, values)),
        "raised": shortened([v + (1 - v) * part() * (k in rising) for k, v in enumerate(x)]),
        "addend": shortened([value * reach for value in values(n)]),
        "shift": round(room * part(), PLACES),
        "level": round(with_sign(inputs.degree(source)), PLACES),
        "factor": round(source.choice([0.5, inputs.degree(source), source.uniform()]), PLACES),
        "i": i,
        "j": j,
    }


def _measure(source: Source, n: int, values: Callable[[int], list[float]]) -> list[float]:
    """The oracle's measures grow steadily. These others can be high, low or flat on all sets."""
    match source.integer(0, 5):
        case 0:
            return [0, *values(1) * ((1 << n) - 2), 1]
        case 1 | 2:
            by_size = sorted(
                range(1, (1 << n) - 1), key=lambda a: (a.bit_count(), source.uniform())
            )
            pool = sorted(values(min(len(by_size), 2 * n) or 1))
            inner = {a: pool[k * len(pool) // len(by_size)] for k, a in enumerate(by_size)}
            return [0, *(inner[a] for a in sorted(inner)), 1]
        case 3:
            return inputs.grid_measure(source, n)
    return inputs.fuzzy_measure(source, n)


def _integral_leads(points: Sequence[Point]) -> Iterator[Args]:
    """Cases through the points of a counterexample, since a law that implies it must fail too.

    First come the steps to each point from 0, and from it to 1, which cross any fault there.
    """
    measure, n = shortened(points[0][1]), len(points[0][0])
    seen = [shortened(x) for x, _ in points]
    flat = [[bound(seen[0])] * n for bound in (min, max)]
    ends = [pair for x in seen for pair in (([0.0] * n, x), (x, [1.0] * n))]
    for x, y in [*ends, *permutations([*seen, *flat], 2)]:
        rises = shortened([b - a for a, b in zip(x, y, strict=True)])
        steps = {
            "raised": y,
            "addend": rises,
            "shift": rises[0],
            "level": x[0],
            "factor": abs(y[0]),
        }
        yield {"x": x, "measure": measure, "i": 0, "j": n - 1, **steps}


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
