"""Clauses 12.9 to 12.16: metrics, scores, probabilities, class weights and fusion."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Final

from choquet_ref import scores as metrics
from choquet_ref.integrals import choquet
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.integrals.choquet import integral_units
from choquet_ref.oracle.declaring import Args, Source, Values, inputs

_CLASSES: Final = d.Listed(d.WHOLE, "rows")
_COUNTS: Final = d.matrix(d.WHOLE, "true class", "predicted class, and a last one for no class")
_CONFUSION: Final[d.Fields] = {"confusion": _COUNTS}
_METRIC: Final = d.Nullable(d.REAL)
_MOST_CLASSES: Final = 67  # a matrix has the square of this many cells


def _predictions(source: Source) -> Args:
    count = source.size("classes", source.integer(1, 4), most=_MOST_CLASSES)
    rows = max(source.size("rows", source.integer(1, 12)), 2 * count)
    classes = [source.integer(0, count - 1) for _ in range(rows)]
    predictions = [
        None if source.one_in(8) else source.integer(0, count - 1) if source.one_in(3) else k
        for k in classes
    ]
    return {"classes": classes, "predictions": predictions, "class_count": count}


def _confusion(source: Source) -> Args:
    count = source.size("classes", source.integer(1, 4), most=36)
    most = source.choice((3, 3, 100_000))
    has_rows, is_predicted = ([not source.one_in(5) for _ in range(count + 1)] for _ in range(2))
    return {
        "confusion": [
            [source.integer(0, most) if own and said else 0 for said in is_predicted]
            for own in has_rows[:count]
        ]
    }


def _scores(source: Source) -> Args:
    sizes = {**d.SLOW_SIZES, 1030: 1}  # at which the number of pairs passes 16 bits
    rows = source.size("rows", source.integer(1, 12), sizes=sizes)
    classes = source.size("classes", source.integer(2, 3), most=_MOST_CLASSES)
    y = [source.integer(0, classes - 1) for _ in range(max(rows, classes))]
    spread = source.choice((3, 1000))
    scores = [source.integer(-spread, spread) / 8 for _ in y]
    return {"scores": scores, "classes": y, "positive": source.choice(y)}


def _of_confusion(function: Callable[..., Any], summary: str, result: d.Kind) -> d.Operation:
    return d.operation_of(
        function,
        summary=f"{summary} The last column counts rows with no class. `null` is undefined.",
        arguments=_CONFUSION,
        result=result,
        bound=d.Bound("K, for K classes", lambda confusion: len(confusion)),
        inputs=_confusion,
    )


def _line(source: Source) -> Args:
    count = source.size("thresholds", source.integer(1, 4), sizes=d.SLOW_SIZES)
    projection, *thresholds = inputs.grid(source, count + 1, -2, 2)
    scale = source.choice((0.25, 1, 3, 40, 5000))
    return {"projection": projection, "thresholds": sorted(thresholds), "scale": scale}


def _line_units(projection: Fraction, thresholds: Values, scale: Fraction) -> Fraction:
    return 16 + 2 * scale * (abs(projection) + max(map(abs, thresholds)))


def _rule(source: Source) -> Args:
    count = source.size("classes", source.integer(2, 4), sizes=d.SLOW_SIZES)
    rows = max(source.size("rows", source.integer(1, 9)), count)
    classes = [source.integer(0, count - 1) for _ in range(rows)]
    return {
        "matching": [*inputs.grid(source, rows - 1), 0.5],
        "classes": classes,
        "consequent": source.choice(classes),
        "class_weights": [source.integer(1, 40) / 4 for _ in range(count)],
    }


def _votes(source: Source) -> Args:
    n = inputs.size(source)
    classes = source.size("classes", source.integer(1, 4), sizes=d.SLOW_SIZES)
    return {
        "probabilities": [inputs.grid(source, n) for _ in range(classes)],
        "measure": inputs.grid_measure(source, n),
    }


def _fusion_units(probabilities: Sequence[Values], measure: Values) -> Fraction:
    total = Fraction(sum(choquet(p, measure) for p in probabilities))
    errors = sum(integral_units(p, measure) for p in probabilities)
    return len(probabilities) + 2 + (2 * errors / total if total else Fraction(0))


OPERATIONS: Final = (
    d.operation_of(
        metrics.confusion_matrix,
        arguments={
            "classes": _CLASSES,
            "predictions": d.Listed(d.Nullable(d.WHOLE), "rows"),
            "class_count": d.Whole(1, 1000),
        },
        result=_COUNTS,
        inputs=_predictions,
    ),
    _of_confusion(metrics.class_precisions, "The precision of each class.", d.Listed(_METRIC)),
    _of_confusion(metrics.class_recalls, "The recall of each class.", d.Listed(_METRIC)),
    _of_confusion(metrics.balanced_accuracy, "The mean of the defined recalls.", _METRIC),
    d.operation_of(
        metrics.class_auc,
        summary="The area under the ROC curve of one class against the rest, or `null`.",
        arguments={"scores": d.Listed(d.REAL, "rows"), "classes": _CLASSES, "positive": d.WHOLE},
        result=_METRIC,
        bound=d.Bound("n, for n rows", lambda scores, **_: len(scores)),
        inputs=_scores,
    ),
    d.operation_of(
        metrics.score_shares,
        arguments={"scores": d.VECTOR},
        result=d.VECTOR,
        bound=d.Bound("n + 2", lambda scores: len(scores) + 2),
        inputs=lambda source: {"scores": inputs.degrees(source, inputs.length(source))},
    ),
    d.operation_of(
        metrics.interval_probabilities,
        arguments={"projection": d.REAL, "thresholds": d.VECTOR, "scale": d.REAL},
        bound=d.Bound("16 + 2s·(|ϒ| + max|B|)", _line_units),
        inputs=_line,
    ),
    d.operation_of(
        metrics.weighted_penalised_factor,
        arguments={
            "matching": d.VECTOR,
            "classes": d.Listed(d.WHOLE, "n"),
            "consequent": d.WHOLE,
            "class_weights": d.Listed(d.REAL),
        },
        bound=d.Bound("4(n + 3)", lambda matching, **_: 4 * (len(matching) + 3)),
        inputs=_rule,
    ),
    d.operation_of(
        metrics.fused_probabilities,
        summary="Each class's share of the Choquet integrals of n classifiers' probabilities.",
        arguments={
            "probabilities": d.matrix(d.REAL, "class", "classifier", "", "n"),
            "measure": d.FUZZY_MEASURE,
        },
        bound=d.Bound("K + 2 + 2·Σ(the bound of each integral) / Σ(the integrals)", _fusion_units),
        inputs=_votes,
    ),
)
