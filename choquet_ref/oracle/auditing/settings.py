"""The classifier that a program is held to, and the known ways to differ from it."""

from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple, TypeAlias

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref.farc_hd import CandidateSearch
from choquet_ref.norms import TNorm
from choquet_ref.oracle.catalogue import HABITS
from choquet_ref.variants.choquet_form import Integral

Stage: TypeAlias = Literal["partition", "rule", "weight", "score", "decision"]
STAGES: Final[tuple[Stage, ...]] = ("partition", "rule", "weight", "score", "decision")

SLACKS: Final = {"double": float(ROUNDING), "single": 1e-5}
"""For each precision, how near two weights, scores or positions must be to count as equal."""

MAJORITY: Final = -2
"""In place of the index of a fallback class."""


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
