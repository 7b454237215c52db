"""Clauses 14.4 to 14.6: prescreening by weighted relative accuracy."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Final

from choquet_ref._core.arithmetic import Number
from choquet_ref.farc_hd import (
    example_weight,
    fuzzy_confidence,
    prescreening_rounds,
    weighted_relative_accuracy,
)
from choquet_ref.oracle.catalogue.rules.weights import WEIGHT_ARGUMENTS
from choquet_ref.oracle.catalogue.ties import roundoff_to_close
from choquet_ref.oracle.declaring.claims import Claim, at_most, equal
from choquet_ref.oracle.declaring.kinds import REAL, WHOLE, Args, Fields, Listed, Whole
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Decision,
    Law,
    Operation,
    convention,
    law_with,
    setting,
)
from choquet_ref.oracle.declaring.source import SLOW_SIZES, Source

_COVERED: Final[Fields] = {"count": WHOLE, "coverings": Whole(1)}
_SCORE: Final[Fields] = {**WEIGHT_ARGUMENTS, "weights": Listed(REAL, "examples")}
_PRESCREEN: Final[Fields] = {
    "matchings": Listed(Listed(REAL, "examples"), "candidates"),
    "classes": Listed(WHOLE, "examples"),
    "consequent": WHOLE,
    "coverings": Whole(1, 100),
}
_UNITS: Final = 16  # for each example


def _covered_inputs(source: Source) -> Args:
    coverings = source.size("coverings", source.integer(1, 5))
    return {"count": max(0, coverings + source.integer(-3, 1)), "coverings": coverings}


def _falls(f: Callable[..., Any], count: int, coverings: int) -> list[Claim]:
    return [at_most(f(count + 1, coverings), f(count, coverings))]


def _underflow_from(values: Sequence[Number]) -> Number:
    """A product of three such values could round to 0, and so turn a score into −1."""
    least = min(filter(None, values), default=1)
    return math.inf if least > 2**-30 else 2**-40 if least > 2**-300 else 0


def _score(weights: Sequence[Number], has_confidence: bool = True, **rule: Any) -> Decision:
    score = weighted_relative_accuracy(**rule, weights=weights)
    if score != -1 and not has_confidence:
        score /= fuzzy_confidence(**rule)
    return Decision(score, unsafe_from=_underflow_from([*rule["matching"], *weights]))


def _picks(matchings: Sequence[Sequence[Number]], classes: Sequence[int], **rest: int) -> Decision:
    """Copies of one candidate tie however they are rounded, so the first must win."""
    rounds = list(prescreening_rounds(matchings, classes, **rest))
    closeness = (
        roundoff_to_close(scores[pick] - score, 2 * _UNITS * len(classes))
        for pick, scores in rounds
        for j, score in scores.items()
        if matchings[j] != matchings[pick]
    )
    underflow = _underflow_from([mu for matching in matchings for mu in matching])
    return Decision([pick for pick, _ in rounds], unsafe_from=min([underflow, *closeness]))


def _matching(source: Source, count: int) -> list[float]:
    """Short numbers keep exact arithmetic quick."""
    return [0 if source.one_in(3) else source.integer(1, 1024) / 1024 for _ in range(count)]


def _classes(source: Source, count: int) -> Args:
    """The rule's class and another both occur, or every score would be 0."""
    first = source.size("classes", 0, sizes={263: 1})
    others = [first + source.integer(0, 2) for _ in range(count - 2)]
    consequent = first + source.integer(0, 1)
    return {"classes": source.shuffled([first, first + 1, *others]), "consequent": consequent}


def _score_inputs(source: Source) -> Args:
    count = source.size("examples", source.integer(2, 9))
    return {
        "matching": _matching(source, count),
        **_classes(source, count),
        "weights": [source.choice([1, 1, 0.5, 0.5, 1 / 3, 0]) for _ in range(count)],
    }


def _prescreen_inputs(source: Source) -> Args:
    most = 3 if source.stretched else 6
    count = source.size("examples", source.integer(3, most), sizes=SLOW_SIZES)
    candidates = source.size("candidates", source.integer(2, most), sizes=SLOW_SIZES)
    matchings = [_matching(source, count) for _ in range(candidates)]
    if source.one_in(4):
        matchings.append(source.choice(matchings))
    coverings = source.choice([1, 2, 2, 3] if candidates < 9 else [2])
    return {"matchings": matchings, **_classes(source, count), "coverings": coverings}


def _scale_of_weights(f: Callable[..., Any], weights: Any, **rule: Any) -> list[Claim]:
    return [equal(f(*rule.values(), [w / 2 for w in weights]), f(*rule.values(), weights))]


def _covers(
    f: Callable[..., Any], matchings: Any, classes: Any, consequent: int, coverings: int
) -> list[Claim]:
    picks = f(matchings, classes, consequent, coverings)
    picked = [matching for j, matching in enumerate(matchings) if j in picks]
    return [
        equal(len(picked), len(picks)),
        *(
            at_most(
                min(coverings, sum(mu[p] > 0 for mu in matchings)), sum(mu[p] > 0 for mu in picked)
            )
            for p, k in enumerate(classes)
            if k == consequent
        ),
    ]


_score_law: Final = law_with(_SCORE, _score_inputs)

OPERATIONS: Final = (
    Operation(
        name="example_weight",
        clause="14.4",
        summary="The weight in prescreening of an example that `count` picked rules cover.",
        arguments=_COVERED,
        defaults={"coverings": 2},
        result=REAL,
        reference=example_weight,
        bound=Bound("1", lambda **_: 1),
        inputs=_covered_inputs,
        laws=[Law("falls", "A covering cannot raise it.", _COVERED, _covered_inputs, _falls)],
    ),
    Operation(
        name="weighted_relative_accuracy",
        clause="14.5",
        summary="A candidate's score in prescreening, where each example has a weight.",
        arguments=_SCORE,
        result=REAL,
        reference=_score,
        bound=Bound(f"{_UNITS}m, for m examples", lambda classes, **_: _UNITS * len(classes)),
        inputs=_score_inputs,
        laws=[_score_law("weight-scale", "Only the weights' ratios matter.", _scale_of_weights)],
        habits=[
            convention(
                "score-without-confidence",
                "a candidate's score is not multiplied by its confidence, as in the FARC-HD paper",
                setting(has_confidence=False),
            )
        ],
    ),
    Operation(
        name="prescreen",
        clause="14.6",
        summary="The candidates that are picked, in order. Each is given by its matching degrees.",
        arguments=_PRESCREEN,
        defaults={"coverings": 2},
        result=Listed(Whole(index_of="candidates")),
        reference=_picks,
        inputs=_prescreen_inputs,
        reach={"coverings": 3},  # more only makes for more rounds of the same
        laws=[
            Law(
                "covers",
                "The picks are distinct, and cover each of the class's examples k_t times if the "
                "candidates do.",
                _PRESCREEN,
                _prescreen_inputs,
                _covers,
            )
        ],
    ),
)
