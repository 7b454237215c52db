"""From the association degrees of any rule base to scores and classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import non_negative, positive, require, whole
from choquet_ref.batch.frm import soundness_degrees, winning_classes
from choquet_ref.classifiers.rules.base import RuleBase, largest_class
from choquet_ref.frm import Method
from choquet_ref.ga.stream import uniforms
from choquet_ref.variants.choquet_form import Integral


@dataclass(frozen=True)
class Reasoning:
    """A method, with all that it reads."""

    method: Method
    integral: Integral  # from `array_integral`
    fallback: int | None = None  # the class given when every score is 0
    exponents: tuple[float, ...] = ()  # the q of each class
    weights: tuple[float, ...] = ()


def completed(reasoning: Reasoning, base: RuleBase, seed: int) -> Reasoning:
    """With exponents of 1 and seeded weights, where the method reads them and none are given."""
    if reasoning.method.reads_q and not reasoning.exponents:
        return replace(reasoning, exponents=(1.0,) * base.classes)
    if reasoning.method.reads_weights and not reasoning.weights:
        # 1 − u is never 0, so any leading part can be scaled to sum to 1.
        draws, _ = uniforms(seed, largest_class(base))
        return replace(reasoning, weights=tuple(1 - u for u in draws))
    return reasoning


def block_scores(reasoning: Reasoning, associations: Sequence[Floats]) -> Floats:
    """Rows by classes, from each class's associations."""
    exponents = reasoning.exponents or (1.0,) * len(associations)
    weights = np.array(reasoning.weights, dtype=float)
    return np.column_stack(
        [
            soundness_degrees(own, reasoning.method, q, weights, reasoning.integral)
            for own, q in zip(associations, exponents, strict=True)
        ]
    )


def decisions(scores: Floats, fallback: int | None) -> Ints:
    """The winning class or the fallback, and −1 for no class."""
    winners = winning_classes(scores)
    return winners if fallback is None else np.where(winners < 0, fallback, winners)


def check_reasoning(reasoning: Reasoning, base: RuleBase) -> None:
    method = reasoning.method
    if reasoning.fallback is not None:
        whole("fallback", reasoning.fallback, 0, base.classes - 1)
    if method.reads_q:
        require(
            len(reasoning.exponents) == base.classes,
            f"exponents needs a value for each of {base.classes} classes",
        )
    else:
        require(not reasoning.exponents, f"{method.name} has no exponents")
    for q in reasoning.exponents:
        positive("an exponent", q)
    if method.reads_weights:
        _check_weights(reasoning.weights, largest_class(base))
    else:
        require(not reasoning.weights, f"{method.name} has no weights")


def _check_weights(weights: Sequence[float], needed: int) -> None:
    checked = non_negative("weights", weights)
    require(checked[0] > 0, "the first of the weights must be positive")
    require(sum(checked) < np.inf, "the sum of the weights overflows")
    require(
        len(checked) >= needed,
        f"weights needs {needed} values, one for each rule of the largest class, "
        f"but has {len(checked)}",
    )
