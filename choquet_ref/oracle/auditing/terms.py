"""What a program was given and wrote, the classifier that it is held to, and the rulings on it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Final, Generic, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.classifiers.rules.chi import CHI, RULE_WEIGHTS
from choquet_ref.classifiers.rules.learner import Learner
from choquet_ref.datasets.dataset import Dataset, Label
from choquet_ref.farc_hd import CandidateSearch
from choquet_ref.norms import TNorm
from choquet_ref.rules import Rule
from choquet_ref.variants.integrals import Integral
from choquet_ref.variants.methods import Method
from choquet_ref.variants.user_functions import name_of

_Value = TypeVar("_Value")

NO_CLASS: Final = -1

Truths: TypeAlias = NDArray[np.bool_]
Region: TypeAlias = tuple[int, ...]
Triangle: TypeAlias = tuple[float, float, float]
Status: TypeAlias = Literal["passed", "acceptable", "failed", "skipped"]

Stage: TypeAlias = Literal["partition", "rule", "weight", "score", "decision"]
STAGES: Final[tuple[Stage, ...]] = ("partition", "rule", "weight", "score", "decision")
OF_LEARNING: Final = STAGES[:3]

MAJORITY: Final = -2
"""In place of the index of a fallback class."""


@dataclass(frozen=True)
class Named(Generic[_Value]):
    """A value, and the name or the user's function that it was given as."""

    given: object
    value: _Value = field(compare=False)

    def __str__(self) -> str:
        return name_of(self.given)


DOUBLE: Final = Named("double", float(ROUNDING))
SINGLE: Final = Named("single", 1e-5)
SLACKS: Final = {str(precision): precision for precision in (DOUBLE, SINGLE)}
"""For each precision, how near two weights, scores or positions must be to count as equal."""

PCF: Final = Named("pcf", RULE_WEIGHTS["pcf"])
CF: Final = Named("cf", RULE_WEIGHTS["cf"])

# The kinds of change, each with the words that a report puts before a change's name.
SETTING: Final = Named("setting", "")
CONVENTION: Final = Named("convention", "--convention ")
MISTAKE: Final = Named("mistake", "the mistake ")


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
    options: Mapping[str, Any] = field(default_factory=dict)  # those that its files give away


@dataclass(frozen=True, eq=False)
class Run:
    train: Dataset
    x: Floats  # the test rows, coded by the training file's nominal values
    answers: Ints  # the program's class for each, or NO_CLASS
    stated: Stated | None = None
    read_order: tuple[Label, ...] = ()  # the classes, in the order in which exponents were read


class Ruling(NamedTuple):
    """The status of one partition, rule, weight or row."""

    stage: Stage
    subject: str
    status: Status = "passed"
    detail: str = ""
    expected: object = None
    actual: object = None


def is_incomplete(x: Floats) -> Truths:
    return np.asarray(np.isnan(x).any(axis=1))


@dataclass(frozen=True, kw_only=True)
class Learning:
    """All that the rule base depends on."""

    learner: Learner
    labels: int
    tnorm: Named[TNorm]
    rule_weight: Named[Any]
    search: CandidateSearch
    coverings: int
    is_tuned: bool  # FARC-HD's stage 3 has run
    precision: Named[float]
    habits: frozenset["Change"] = frozenset()

    @property
    def is_chi(self) -> bool:
        return self.learner is CHI

    @property
    def slack(self) -> float:
        return self.precision.value


@dataclass(frozen=True, kw_only=True)
class Settings:
    learning: Learning
    method: Method
    integral: Named[Integral]
    fallback: int | None = None
    exponents: tuple[float, ...] = ()
    weights: tuple[float, ...] = ()
    habits: frozenset["Change"] = frozenset()  # those of the last two stages
    meant: tuple[int, ...] = ()  # for each class that the program writes, the one that it means


@dataclass(frozen=True, eq=False)
class Change:
    """A way to differ from the settings: another value of some `fields`, or else a habit."""

    name: str  # a flag with its value, or the name of the habit
    stage: Stage
    description: str
    kind: Named[str] = CONVENTION
    fields: Mapping[str, Any] = field(default_factory=dict)
    needs: Callable[[Run, Settings], bool] = lambda run, settings: True  # to have any effect


def changed(settings: Settings, change: Change) -> Settings:
    part = settings.learning if change.stage in OF_LEARNING else settings
    new: Mapping[str, Any] = change.fields or {"habits": part.habits | {change}}
    part = replace(part, **new)
    return replace(settings, learning=part) if isinstance(part, Learning) else part
