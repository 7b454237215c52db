"""Nominal attributes and missing values, as numbers for the two classifiers (chapter 13).

A cell is a number, the index of a nominal value in the order of clause 13.1, or None if missing.
`training` is one attribute's cell in each training row.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Final

from choquet_ref._core.arithmetic import Number, exactly, magnitude
from choquet_ref._core.checks import number, numbers, require, sequence, whole
from choquet_ref.partitions import Partition

NOISE: Final = Fraction(1, 2**48)
"""The relative width of a column that is constant but for rounding: 16 to 32 steps of a double."""


def seen_values(training: Sequence[int | None]) -> tuple[int, ...]:
    """The values of a nominal attribute that a model knows.

    Clause 13.1: those that occur in training, in ascending order.
    """
    return tuple(sorted(set(_known_values(training))))


def training_mean(training: Sequence[Number | None]) -> Number:
    """What stands for a missing number.

    Clause 13.2: the mean of the training cells that are not missing, or 0 if all are.
    """
    cells = [cell for cell in sequence("training", training) if cell is not None]
    known = numbers("training", cells or [0])
    return exactly(lambda *x: sum(x) / len(x), *known)


def commonest_value(training: Sequence[int | None]) -> int:
    """What stands for a missing nominal value in a rule classifier.

    Clause 13.2: the value of the most training cells, and the first of them on a tie.
    """
    known = _known_values(training)
    return max(seen_values(training), key=known.count)


def nominal_partition(values: int) -> Partition:
    """The labels of a nominal attribute: label j is 1 at the j-th value, and 0 at the others.

    Clause 13.3. A partition has at least two labels, so a lone value is a constant domain.
    """
    return Partition(0.0, whole("values", values, 1) - 1.0, max(values, 2))


def nominal_label(cell: int | None, training: Sequence[int | None]) -> int:
    """The one label that a nominal cell matches in a rule classifier.

    Clause 13.3: its place among the seen values. A missing or unseen one counts as the commonest.
    """
    seen = seen_values(training)
    return seen.index(cell if _checked_cell(cell) in seen else commonest_value(training))


def nominal_indicators(cell: int | None, training: Sequence[int | None]) -> tuple[Number, ...]:
    """The columns that a nominal cell gives a hyperplane, one for each seen value.

    Clause 13.4: 1 for its own value and 0 for the others. A missing or unseen value has each
    column's training mean, which is that value's share.
    """
    known, seen = _known_values(training), seen_values(training)
    if _checked_cell(cell) in seen:
        return tuple(Fraction(cell == value) for value in seen)
    return tuple(Fraction(known.count(value), len(known)) for value in seen)


def is_rounding_noise(low: Number, high: Number) -> bool:
    """Whether training cells from `low` to `high` count as one number.

    Clause 13.5: high − low <= 2^−48 · max(|low|, |high|), unless both are whole numbers that a
    double holds exactly, such as counts or times.
    """
    low, high = number("low", low), number("high", high)
    require(low <= high, "low must not exceed high")
    size = max(magnitude(low), magnitude(high))
    are_counts = low < high and size <= 2**53 and low % 1 == high % 1 == 0
    return (high - low) * NOISE.denominator <= size and not are_counts


def _checked_cell(cell: int | None) -> int | None:
    return None if cell is None else whole("a nominal cell", cell, 0)


def _known_values(training: Sequence[int | None]) -> list[int]:
    known = [c for c in map(_checked_cell, sequence("training", training)) if c is not None]
    require(known, "training must hold at least one value")
    return known
