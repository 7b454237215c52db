"""Clauses 12.9 to 12.12: the metrics of a classifier."""

from collections.abc import Callable
from typing import Any, Final

from choquet_ref.oracle.declaring.kinds import (
    REAL,
    WHOLE,
    Args,
    Fields,
    Kind,
    Listed,
    Nullable,
    Whole,
)
from choquet_ref.oracle.declaring.operation import Bound, Operation
from choquet_ref.oracle.declaring.source import SLOW_SIZES, Source
from choquet_ref.scores import (
    balanced_accuracy,
    class_auc,
    class_precisions,
    class_recalls,
    confusion_matrix,
)

_CLASSES: Final = Listed(WHOLE, "rows")
_CONFUSION: Final[Fields] = {"confusion": Listed(Listed(WHOLE))}
_METRIC: Final = Nullable(REAL)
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
    sizes = {**SLOW_SIZES, 1030: 1}  # at which the number of pairs passes 16 bits
    rows = source.size("rows", source.integer(1, 12), sizes=sizes)
    classes = source.size("classes", source.integer(2, 3), most=_MOST_CLASSES)
    y = [source.integer(0, classes - 1) for _ in range(max(rows, classes))]
    spread = source.choice((3, 1000))
    scores = [source.integer(-spread, spread) / 8 for _ in y]
    return {"scores": scores, "classes": y, "positive": source.choice(y)}


def _of_confusion(
    function: Callable[..., Any], clause: str, summary: str, result: Kind
) -> Operation:
    return Operation(
        name=function.__name__,
        clause=clause,
        summary=f"{summary} The last column counts rows with no class. `null` is undefined.",
        arguments=_CONFUSION,
        result=result,
        reference=function,
        bound=Bound("K, for K classes", lambda confusion: len(confusion)),
        inputs=_confusion,
        reach={"confusion": 36, "confusion[]": 36},
    )


OPERATIONS: Final = (
    Operation(
        name="confusion_matrix",
        clause="12.9",
        summary="The rows of each class by prediction, and last those whose prediction is `null`.",
        arguments={
            "classes": _CLASSES,
            "predictions": Listed(Nullable(WHOLE), "rows"),
            "class_count": Whole(1, 1000),
        },
        result=Listed(Listed(WHOLE)),
        reference=confusion_matrix,
        inputs=_predictions,
        reach=dict.fromkeys(("class_count", "classes[]", "predictions[]"), 36),
    ),
    _of_confusion(class_precisions, "12.10", "The precision of each class.", Listed(_METRIC)),
    _of_confusion(class_recalls, "12.10", "The recall of each class.", Listed(_METRIC)),
    _of_confusion(balanced_accuracy, "12.11", "The mean of the defined recalls.", _METRIC),
    Operation(
        name="class_auc",
        clause="12.12",
        summary="The area under the ROC curve of one class against the rest, or `null`.",
        arguments={"scores": Listed(REAL, "rows"), "classes": _CLASSES, "positive": WHOLE},
        result=_METRIC,
        reference=class_auc,
        bound=Bound("n, for n rows", lambda scores, **_: len(scores)),
        inputs=_scores,
        reach={"classes[]": 36, "positive": 13},
    ),
)
