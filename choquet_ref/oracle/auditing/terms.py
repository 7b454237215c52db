"""What a program was given and wrote, the classifier that it is held to, and the rulings on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.datasets.dataset import Dataset, Label
from choquet_ref.farc_hd import CandidateSearch
from choquet_ref.norms import TNorm
from choquet_ref.oracle.catalogue import HABITS
from choquet_ref.rules import Rule
from choquet_ref.variants.choquet_form import Integral

NO_CLASS: Final = -1

Truths: TypeAlias = NDArray[np.bool_]
Triangle: TypeAlias = tuple[float, float, float]
Status: TypeAlias = Literal["passed", "acceptable", "failed", "skipped"]

Stage: TypeAlias = Literal["partition", "rule", "weight", "score", "decision"]
STAGES: Final[tuple[Stage, ...]] = ("partition", "rule", "weight", "score", "decision")

SLACKS: Final = {"double": float(ROUNDING), "single": 1e-5}
"""For each precision, how near two weights, scores or positions must be to count as equal."""

MAJORITY: Final = -2
"""In place of the index of a fallback class."""


class Digits(NamedTuple):
    """The most digits that a file gives any number of one kind.

    They hold for all of them, since 0.8 among numbers of 16 digits is not a rounded 0.76.
    """

    decimals: int = 17
    significant: int = 17

    def margin(self, exact: float) -> float:
        """How far printing may have moved a number."""
        leading = int(f"{exact:.16e}".partition("e")[2]) if exact else -self.decimals
        return 0.5 * 10.0 ** max(-self.decimals, leading + 1 - self.significant)


@dataclass(frozen=True)
class Stated:
    """A program's rule base. A nominal label is the index of its value in the training file."""

    rules: tuple[Rule, ...]
    weight_digits: Digits = field(default_factory=Digits)
    label_counts: Mapping[int, int] = field(default_factory=dict)  # by attribute, where stated
    triangles: Mapping[int, tuple[Triangle, ...]] = field(default_factory=dict)  # likewise
    corner_digits: Digits = field(default_factory=Digits)


@dataclass(frozen=True, eq=False)
class Run:
    train: Dataset
    x: Floats  # the test rows, coded by the training file's nominal values
    answers: Ints  # the program's class for each, or NO_CLASS
    stated: Stated | None = None
    read_order: tuple[Label, ...] = ()  # the classes, in the order in which exponents were read


class Finding(NamedTuple):
    """The status of one partition, rule, weight or row."""

    stage: Stage
    subject: str
    status: Status = "passed"
    detail: str = ""
    expected: object = None
    actual: object = None


def has_gap(x: Floats) -> Truths:
    return np.asarray(np.isnan(x).any(axis=1))


def failures(findings: tuple[Finding, ...]) -> list[Finding]:
    return [finding for finding in findings if finding.status == "failed"]


@dataclass(frozen=True, kw_only=True)
class Learning:
    """All that the rule base depends on."""

    learner: str = "chi"
    labels: int = 3
    tnorm: str | TNorm = "product"
    rule_weight: str = "pcf"
    search: CandidateSearch = field(default_factory=CandidateSearch)
    coverings: int = 2
    is_tuned: bool = False  # FARC-HD's stage 3 has run
    precision: str = "double"
    habits: frozenset[str] = frozenset()

    @property
    def slack(self) -> float:
        return SLACKS[self.precision]


@dataclass(frozen=True, kw_only=True)
class Settings:
    learning: Learning
    method: str
    integral: str | Integral = "choquet"
    fallback: int | None = None
    exponents: tuple[float, ...] = ()
    weights: tuple[float, ...] = ()
    habits: frozenset[str] = frozenset()  # those of the last two stages
    meant: tuple[int, ...] = ()  # for each class that the program writes, the one that it means


class Habit(NamedTuple):
    stage: Stage
    description: str
    is_convention: bool = True  # only a convention can be declared


def _as_in_check(stage: Stage, *names: str) -> dict[str, Habit]:
    return {n: Habit(stage, HABITS[n].description, HABITS[n].is_convention) for n in names}


AUDIT_HABITS: Final = {
    **_as_in_check("partition", "outer-labels-fall"),
    "observed-ranges": Habit(
        "partition", "labels span the training values, where the file declares another range"
    ),
    "ranges-with-test-rows": Habit(
        "partition", "labels span the values of the training and the test rows together"
    ),
    "nominal-as-numbers": Habit(
        "partition",
        "nominal values are the numbers 0, 1, ... in declared order, with triangular labels, as "
        "in KEEL's Chi",
    ),
    "declared-values": Habit(
        "partition",
        "a declared value that no training row has keeps a label of its own, as in KEEL's "
        "FARC-HD, where the spec takes the commonest value",
    ),
    **_as_in_check("rule", "negative-rules-kept", "negative-rules-at-zero", "zero-rules-kept"),
    **_as_in_check("weight", "cf-for-pcf", "own-rows-only"),
    "no-weights": Habit("weight", "every rule has the weight 1"),
    **_as_in_check("score", "any-rule-order", "lower-median", "ascending-owa", "mean-median"),
    "unsnapped-peaks": Habit(
        "score",
        "at a peak, rounding may fire the rules of a neighbouring label, which clause 3.4 prevents",
    ),
    "probabilistic-sum": Habit("score", "a class's score is 1 - (1 - b_1)(1 - b_2)..."),
    "zeros-counted": Habit(
        "score", "rules that do not fire count among the n of a class", is_convention=False
    ),
    "weights-unused": Habit(
        "score", "it does not multiply a matching degree by the rule's weight", is_convention=False
    ),
    **_as_in_check("decision", "fallback-class"),
    "ties-to-fallback": Habit(
        "decision", "a row on which classes tie is treated as if no rule had fired"
    ),
}


def is_of_learning(stage: Stage) -> bool:
    return stage in STAGES[:3]
