"""Clauses 14.4 to 14.6: prescreening by weighted relative accuracy."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Final

from choquet_ref import farc_hd
from choquet_ref._core.arithmetic import Number
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.rules.weights import WEIGHT_ARGUMENTS
from choquet_ref.oracle.catalogue.ties import roundoff_to_close
from choquet_ref.oracle.declaring import Args, Claim, Decision, Source

_COVERED: Final[d.Fields] = {"count": d.WHOLE, "coverings": d.Whole(1)}
_SCORE: Final[d.Fields] = {**WEIGHT_ARGUMENTS, "weights": d.Listed(d.REAL, "examples")}
_PRESCREEN: Final[d.Fields] = {
    "matchings": d.matrix(d.REAL, "candidate", "example", "candidates", "examples"),
    "classes": d.Listed(d.WHOLE, "examples"),
    "consequent": d.WHOLE,
    "coverings": d.Whole(1, 100),
}
_UNITS: Final = 16  # for each example


def _covered_inputs(source: Source) -> Args:
    coverings = source.size("coverings", source.integer(1, 5))
    return {"count": max(0, coverings + source.integer(-3, 1)), "coverings": coverings}


def _falls(f: Callable[..., Any], count: int, coverings: int) -> list[Claim]:
    """A covering cannot raise it."""
    return [d.at_most(f(count + 1, coverings), f(count, coverings))]


def _underflow_from(values: Sequence[Number]) -> Number:
    """A product of three such values could round to 0, and so turn a score into −1."""
    least = min(filter(None, values), default=1)
    return math.inf if least > 2**-30 else 2**-40 if least > 2**-300 else 0


def _score(weights: Sequence[Number], has_confidence: bool = True, **rule: Any) -> Decision:
    score = farc_hd.weighted_relative_accuracy(**rule, weights=weights)
    if score != -1 and not has_confidence:
        score /= farc_hd.fuzzy_confidence(**rule)
    return Decision(score, unsafe_from=_underflow_from([*rule["matching"], *weights]))


def _picks(matchings: Sequence[Sequence[Number]], classes: Sequence[int], **rest: int) -> Decision:
    """Copies of one candidate tie however they are rounded, so the first must win."""
    rounds = list(farc_hd.prescreening_rounds(matchings, classes, **rest))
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
    count = source.size("examples", source.integer(3, most), sizes=d.SLOW_SIZES)
    candidates = source.size("candidates", source.integer(2, most), sizes=d.SLOW_SIZES)
    matchings = [_matching(source, count) for _ in range(candidates)]
    if source.one_in(4):
        matchings.append(source.choice(matchings))
    coverings = source.choice([1, 2, 2, 3] if candidates < 9 else [2])
    return {"matchings": matchings, **_classes(source, count), "coverings": coverings}


def _weight_scale(f: Callable[..., Any], weights: Any, **rule: Any) -> list[Claim]:
    """Only the weights' ratios matter."""
    return [d.equal(f(*rule.values(), [w / 2 for w in weights]), f(*rule.values(), weights))]


def _covers(
    f: Callable[..., Any], matchings: Any, classes: Any, consequent: int, coverings: int
) -> list[Claim]:
    """The picks are distinct, and cover each of the class's examples k_t times if the candidates
    do.
    """
    picks = f(matchings, classes, consequent, coverings)
    picked = [matching for j, matching in enumerate(matchings) if j in picks]
    return [
        d.equal(len(picked), len(picks)),
        *(
            d.at_most(
                min(coverings, sum(mu[p] > 0 for mu in matchings)), sum(mu[p] > 0 for mu in picked)
            )
            for p, k in enumerate(classes)
            if k == consequent
        ),
    ]


OPERATIONS: Final = (
    d.operation_of(
        farc_hd.example_weight,
        summary="The weight in prescreening of an example that `count` picked rules cover.",
        arguments=_COVERED,
        defaults={"coverings": 2},
        result=d.REAL,
        bound=d.Bound("1", lambda **_: 1),
        inputs=_covered_inputs,
        laws=[_falls],
    ),
    d.operation_of(
        farc_hd.weighted_relative_accuracy,
        summary="A candidate's score in prescreening, where each example has a weight.",
        arguments=_SCORE,
        reference=_score,
        bound=d.Bound(f"{_UNITS}m, for m examples", lambda classes, **_: _UNITS * len(classes)),
        inputs=_score_inputs,
        laws=[_weight_scale],
        habits=[
            d.convention(
                "score-without-confidence",
                "a candidate's score is not multiplied by its confidence, as in the FARC-HD paper",
                d.setting(has_confidence=False),
            )
        ],
    ),
    d.operation_of(
        farc_hd.prescreen,
        summary="The candidates that are picked, in order. Each is given by its matching degrees.",
        arguments=_PRESCREEN,
        defaults={"coverings": 2},
        result=d.Listed(d.Whole(index_of="candidates")),
        reference=_picks,
        inputs=_prescreen_inputs,
        laws=[_covers],
    ),
)
