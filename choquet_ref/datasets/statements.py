"""Constraints as users state them, by name or by index, and as they read in a message."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Final, TypeAlias

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError, number, require, sequence, shown, whole
from choquet_ref.datasets.notes import naming
from choquet_ref.identification import QUANTITIES, Constraint, require_constraint

Statements: TypeAlias = Sequence[Sequence[Any]]
"""Constraints of one kind: each a tuple of names or indices, and then numbers."""

MAX_CONSTRAINTS: Final = 5000

STRICTNESS: Final = 1e-3
"""The threshold of an order that is given none, as a share of the quantity's range."""


@dataclass(frozen=True)
class Form:
    """One argument of `fit_measure`."""

    quantity: str
    relation: str  # ">", "=" or "between"
    layout: str


FORMS: Final = {
    "preferences": Form("score", ">", "(better, worse[, threshold])"),
    "indifferences": Form("score", "=", "(one, other[, threshold])"),
    "shapley_order": Form("shapley", ">", "(more, less[, threshold])"),
    "shapley_equal": Form("shapley", "=", "(one, other[, threshold])"),
    "shapley_between": Form("shapley", "between", "(criterion, low, high)"),
    "interaction_order": Form("interaction", ">", "(i, j, k, l[, threshold])"),
    "interaction_equal": Form("interaction", "=", "(i, j, k, l[, threshold])"),
    "interaction_between": Form("interaction", "between", "(i, j, low, high)"),
}


@dataclass(frozen=True)
class Names:
    """The names of the criteria, or of the alternatives, which may have None."""

    noun: str
    names: Sequence[str | None]
    unusable: str = ""  # why an index would be ambiguous, if it would

    @cached_property
    def places(self) -> dict[str, int]:
        """The index of each name, or −1 for one that is there twice."""
        counts = Counter(self.names)
        return {n: i if counts[n] == 1 else -1 for i, n in enumerate(self.names) if n is not None}

    def index(self, given: Any) -> int:
        if not isinstance(given, str):
            require(not self.unusable, self.unusable)
            require(self.names, f"there is no {self.noun}, since there is no x")
            # An array that holds thresholds too has made its indices floats.
            index = int(given) if isinstance(given, float) and given.is_integer() else given
            return whole(f"the index of the {self.noun}", index, 0, len(self.names) - 1)
        if given not in self.places:
            usable = {name.lower(): name for name, place in self.places.items() if place >= 0}
            hint = "".join(
                f"; is it {usable[n]!r}?" for n in get_close_matches(given.lower(), usable, 1)
            )
            raise InputError(f"no {self.noun} is named {shown(given)}{hint}")
        require(self.places[given] >= 0, f"more than one {self.noun} is named {shown(given)}")
        return self.places[given]


def constraints_of(
    arguments: Sequence[Statements], alternatives: Names, criteria: Names, scores: Floats
) -> tuple[list[tuple[str, int]], tuple[Constraint, ...]]:
    """For each statement of each of the `FORMS`, its argument and position, and its constraint."""
    listed = {name: sequence(name, given) for name, given in zip(FORMS, arguments, strict=True)}
    places = [(name, i) for name, items in listed.items() for i in range(len(items))]
    whole("the number of constraints", len(places), 0, MAX_CONSTRAINTS)
    found, width = [], float(scores.size and scores.max() - scores.min()) or 1.0
    for name, i in places:
        with naming(f"{name}[{i}]"):
            found.append(constraint_of(FORMS[name], listed[name][i], alternatives, criteria, width))
    return places, tuple(found)


def constraint_of(
    form: Form, statement: Any, alternatives: Names, criteria: Names, score_range: float
) -> Constraint:
    size, is_score = QUANTITIES[form.quantity], form.quantity == "score"
    named = size if form.relation == "between" else 2 * size
    items = sequence("a constraint", statement)
    require(
        len(items) - named in ((2,) if form.relation == "between" else (0, 1)),
        f"it must be {form.layout}, but has {len(items)} items",
    )
    indices = tuple(map((alternatives if is_score else criteria).index, items[:named]))
    low: float | None
    if form.relation == "between":
        low, high = (None if end is None else _real("a bound", end) for end in items[named:])
    elif form.relation == ">":
        usual = STRICTNESS * (score_range if is_score else 1)
        low, high = _real("the threshold", (*items, usual)[named]), None
    else:
        high = _real("the threshold", (*items, 0)[named])
        require(high >= 0, f"the threshold must not be negative, but is {high}")
        low = -high
    constraint = Constraint(form.quantity, indices[:size], indices[size:], low, high)
    require_constraint(constraint, len(alternatives.names), len(criteria.names))
    return constraint


def constraint_text(c: Constraint, alternatives: Sequence[str], criteria: Sequence[str]) -> str:
    def quantity(indices: tuple[int, ...]) -> str:
        if c.quantity == "score":
            return repr(alternatives[indices[0]]) if alternatives else f"row {indices[0]}"
        title = "Shapley value" if c.quantity == "shapley" else "interaction"
        return f"the {title} of {' and '.join(repr(criteria[i]) for i in indices)}"

    first = quantity(c.first)
    if not c.second:
        ends = (("at least", c.low), ("at most", c.high))
        return f"{first} is " + " and ".join(f"{w} {e:g}" for w, e in ends if e is not None)
    second = quantity(c.second)
    if c.high is not None:
        return f"{first} equals {second}" + (f" to within {c.high:g}" if c.high else "")
    if not c.low:
        return f"{first} is not below {second}"
    return f"{first} is above {second} by at least {c.low:g}"


def _real(name: str, value: Any) -> float:
    checked = number(name, value)
    require(-1e100 <= checked <= 1e100, f"{name} must be at most 1e100 in size")
    return float(checked)
