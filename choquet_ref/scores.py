"""How well predictions match the true classes; scores, probabilities and their fusion.

These are clauses 12.9 to 12.16. A metric that the rows leave undefined is None.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from choquet_ref._core import checks
from choquet_ref._core.arithmetic import Number, at_unit_scale, in_common_units, irrational, like
from choquet_ref._core.checks import require
from choquet_ref._core.subsets import Measure
from choquet_ref.hyperplane import ascending
from choquet_ref.integrals import choquet
from choquet_ref.rules import checked_classes, penalised_certainty_factor


def confusion_matrix(
    classes: Sequence[int], predictions: Sequence[int | None], class_count: int
) -> tuple[tuple[int, ...], ...]:
    """How many rows of each class got each prediction. The last column counts those with none.

    Clause 12.9: C_jk = |{p : class_p = j and prediction_p = k}|.
    """
    K = checks.whole("class_count", class_count, 1)
    y, predicted = checks.sequence("classes", classes), checks.sequence("predictions", predictions)
    checks.same_length(classes=y, predictions=predicted)
    C = [[0] * (K + 1) for _ in range(K)]
    for j, k in zip(y, predicted, strict=True):
        column = K if k is None else checks.whole("a prediction", k, 0, K - 1)
        C[checks.whole("a class", j, 0, K - 1)][column] += 1
    return tuple(map(tuple, C))


def class_precisions(confusion: Sequence[Sequence[int]]) -> tuple[Fraction | None, ...]:
    """For each class, the share of the rows predicted to be of it that are.

    Clause 12.10: C_kk / Σ_j C_jk, or None if the class is never predicted.
    """
    C = _checked_confusion(confusion)
    return tuple(_share(C[k][k], sum(row[k] for row in C)) for k in range(len(C)))


def class_recalls(confusion: Sequence[Sequence[int]]) -> tuple[Fraction | None, ...]:
    """For each class, the share of its rows that are predicted to be of it.

    Clause 12.10: C_kk / Σ_j C_kj, or None if the class has no row.
    """
    C = _checked_confusion(confusion)
    return tuple(_share(C[k][k], sum(C[k])) for k in range(len(C)))


def balanced_accuracy(confusion: Sequence[Sequence[int]]) -> Fraction | None:
    """The mean recall of the classes that have rows (clause 12.11)."""
    return defined_mean(class_recalls(confusion))


def class_auc(scores: Sequence[Number], classes: Sequence[int], positive: int) -> Fraction | None:
    """The area under the ROC curve of the class `positive` against all others.

    Clause 12.12: the share of the pairs of a row of that class and a row of another in which the
    first has the higher score. A tie counts as half. It is None if there is no such pair.
    """
    s, _ = in_common_units(checks.numbers("scores", scores))
    y = checked_classes(classes)
    checks.same_length(scores=s, classes=y)
    checks.whole("positive", positive, 0)
    own = [s_p for s_p, k in zip(s, y, strict=True) if k == positive]
    others = [s_p for s_p, k in zip(s, y, strict=True) if k != positive]
    halves = sum(2 if a > b else 1 if a == b else 0 for a in own for b in others)
    return _share(halves, 2 * len(own) * len(others))


def score_shares(scores: Sequence[Number]) -> tuple[Number, ...]:
    """Each class's share of a row's class scores, and equal shares if all are 0.

    Clause 12.13: S_k / Σ S_j.
    """
    S = at_unit_scale(checks.non_negative("scores", scores))
    total = sum(S)
    return tuple(S_k / total if total else like(Fraction(1, len(S)), S_k) for S_k in S)


def interval_probabilities(
    projection: Number, thresholds: Sequence[Number], scale: Number
) -> tuple[Number, ...]:
    """The probability of each interval between the thresholds, from the bottom up.

    Clause 12.14: σ(s · (ϒ − B)) − σ(s · (ϒ − B′)), where σ(t) = 1 / (1 + e^−t).
    """
    y, s = checks.number("projection", projection), checks.positive("scale", scale)
    B = ascending(thresholds)
    log_odds = (Fraction(s) * (Fraction(y) - Fraction(B_t)) for B_t in B)
    above = (irrational(lambda t: 1 / (1 + (-t).exp()), t, cancelling=False) for t in log_odds)
    return tuple(like(low - high, y, s, B[0]) for low, high in pairwise([1, *above, 0]))


def weighted_penalised_factor(
    matching: Sequence[Number],
    classes: Sequence[int],
    consequent: int,
    class_weights: Sequence[Number],
) -> Number:
    """The penalised certainty factor, when an example of class k counts as w_k examples.

    Clause 12.15: (Σ_{own class} w·μ − Σ_{other classes} w·μ) / Σ w·μ.
    """
    mu, y = checks.degrees("matching", matching), checked_classes(classes)
    checks.same_length(matching=mu, classes=y)
    w = at_unit_scale(checks.non_negative("class_weights", class_weights))
    require(all(w) and max(y) < len(w), "class_weights needs a positive weight for each class")
    weighted = [w[k] * mu_p for mu_p, k in zip(mu, y, strict=True)]
    return penalised_certainty_factor(weighted, y, consequent)


def fused_probabilities(
    probabilities: Sequence[Sequence[Number]], measure: Measure
) -> tuple[Number, ...]:
    """One row's class probabilities, fused by the Choquet integral under a shared measure.

    Clause 12.16: C(p_1c, …, p_nc) / Σ_d C(p_1d, …, p_nd).

    Args:
        probabilities: for each class, the probability that each classifier gives it.
        measure: a fuzzy measure on the classifiers.
    """
    by_class = checks.sequence("probabilities", probabilities)
    return score_shares([choquet(checks.degrees("probabilities", p), measure) for p in by_class])


def defined_mean(values: Sequence[Fraction | None]) -> Fraction | None:
    defined = [value for value in values if value is not None]
    return _share(sum(defined), len(defined))


def _share(part: Fraction | int, total: int) -> Fraction | None:
    return Fraction(part, total) if total else None


def _checked_confusion(confusion: Sequence[Sequence[int]]) -> list[list[int]]:
    given = checks.sequence("confusion", confusion)
    rows = [checks.sequence("a row of confusion", row) for row in given]
    require(
        rows and all(len(row) == len(rows) + 1 for row in rows),
        "confusion needs a row for each class, with a count for each class and one for no class",
    )
    return [[checks.whole("a count", count, 0) for count in row] for row in rows]
