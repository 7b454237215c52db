"""The known ways for a program to differ from the spec, in the order in which to try them."""

from typing import Any, Final

from choquet_ref.oracle.auditing.terms import CONVENTION, MISTAKE, PCF, Change, Run, Settings, Stage
from choquet_ref.oracle.catalogue import HABITS
from choquet_ref.variants.methods import DIRAC, OWA, WMEAN


def _as_in_check(name: str, stage: Stage, **more: Any) -> Change:
    kind = CONVENTION if HABITS[name].is_convention else MISTAKE
    return Change(name, stage, HABITS[name].description, kind, **more)


OUTER_LABELS_FALL: Final = _as_in_check("outer-labels-fall", "partition")
OBSERVED_RANGES: Final = Change(
    "observed-ranges",
    "partition",
    "labels span the training values, where the file declares another range",
    needs=lambda run, _: any(run.train.ranges),
)
RANGES_WITH_TEST_ROWS: Final = Change(
    "ranges-with-test-rows",
    "partition",
    "labels span the values of the training and the test rows together",
)
NOMINAL_AS_NUMBERS: Final = Change(
    "nominal-as-numbers",
    "partition",
    "nominal values are the numbers 0, 1, ... in declared order, with triangular labels, as "
    "in KEEL's Chi",
    needs=lambda run, _: any(run.train.categories),
)
DECLARED_VALUES: Final = Change(
    "declared-values",
    "partition",
    "a declared value that no training row has keeps a label of its own, as in KEEL's "
    "FARC-HD, where the spec takes the commonest value",
    needs=NOMINAL_AS_NUMBERS.needs,
)
CONSTANT_LABELS: Final = Change(
    "constant-labels",
    "partition",
    "an attribute that has one value keeps its labels, which all hold in every row, as in "
    "KEEL's FARC-HD, where the spec leaves it out",
    needs=lambda _, settings: not settings.learning.is_chi,
)
UNSNAPPED_COVERING: Final = Change(
    "unsnapped-peaks",
    "partition",
    "at a peak, rounding may let the rules of a neighbouring label fire, and cover a row in "
    "stage 2, which clause 3.4 prevents",
    needs=CONSTANT_LABELS.needs,
)
NEGATIVE_RULES_KEPT: Final = _as_in_check("negative-rules-kept", "rule")
NEGATIVE_RULES_AT_ZERO: Final = _as_in_check("negative-rules-at-zero", "rule")
ZERO_RULES_KEPT: Final = _as_in_check("zero-rules-kept", "rule")
CF_FOR_PCF: Final = _as_in_check(
    "cf-for-pcf", "weight", needs=lambda _, settings: settings.learning.rule_weight == PCF
)
OWN_ROWS_ONLY: Final = _as_in_check("own-rows-only", "weight")
NO_WEIGHTS: Final = Change("no-weights", "weight", "every rule has the weight 1")
ANY_RULE_ORDER: Final = _as_in_check(
    "any-rule-order",
    "score",
    needs=lambda run, s: s.learning.is_chi and s.method is WMEAN and run.stated is not None,
)
LOWER_MEDIAN: Final = _as_in_check("lower-median", "score", needs=lambda _, s: s.method is DIRAC)
ASCENDING_OWA: Final = _as_in_check("ascending-owa", "score", needs=lambda _, s: s.method is OWA)
MEAN_MEDIAN: Final = _as_in_check("mean-median", "score", needs=LOWER_MEDIAN.needs)
UNSNAPPED_PEAKS: Final = Change(
    "unsnapped-peaks",
    "score",
    "at a peak, rounding may fire the rules of a neighbouring label, which clause 3.4 prevents",
)
PROBABILISTIC_SUM: Final = Change(
    "probabilistic-sum", "score", "a class's score is 1 - (1 - b_1)(1 - b_2)..."
)
ZEROS_COUNTED: Final = Change(
    "zeros-counted",
    "score",
    "rules that do not fire count among the n of a class",
    MISTAKE,
    needs=lambda _, settings: settings.method.measure is not None,
)
WEIGHTS_UNUSED: Final = Change(
    "weights-unused",
    "score",
    "it does not multiply a matching degree by the rule's weight",
    MISTAKE,
)
FALLBACK_CLASS: Final = _as_in_check("fallback-class", "decision")
TIES_TO_FALLBACK: Final = Change(
    "ties-to-fallback", "decision", "a row on which classes tie is treated as if no rule had fired"
)

ALL: Final = tuple(value for value in vars().values() if isinstance(value, Change))
OWN_CONVENTIONS: Final = dict.fromkeys(habit.name for habit in ALL if habit.kind is CONVENTION)


def has_effect(habit: Change, run: Run, settings: Settings) -> bool:
    """Whether it could change anything. Those of rules and weights are about Chi's learner."""
    is_possible = settings.learning.is_chi or habit.stage not in ("rule", "weight")
    return is_possible and habit.needs(run, settings)


def is_unsnapped(settings: Settings) -> bool:
    return UNSNAPPED_PEAKS in settings.habits or UNSNAPPED_COVERING in settings.learning.habits
