"""Clause 5.7: from training examples to the classes of test examples, in one call."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any, Final

from choquet_ref._core.arithmetic import ROUNDING, Number
from choquet_ref._core.checks import require, same_length, whole
from choquet_ref.frm import RULE_METHODS, winning_class
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.rules import aggregation, bases, domains, reasoning
from choquet_ref.oracle.catalogue.rules.bases import KEEPING_HABITS
from choquet_ref.oracle.catalogue.rules.matching import TNORM, matching_units
from choquet_ref.oracle.catalogue.ties import is_coarse, roundoff_to_close
from choquet_ref.oracle.declaring import Args, Decision, Json, Source, inputs
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule

_Rows = Sequence[Sequence[Fraction]]

_STEPS: Final = {op.name: op for op in (*bases.OPERATIONS, *reasoning.OPERATIONS)}
_LEARN, _SCORE = _STEPS["chi_rules"], _STEPS["class_scores"]
_SIZES: Final = {13: 1, 263: 1}
"""Each step has more sizes of its own. These are for the loops that join the steps."""
_OF_LEARNING: Final = ("weigh", "own_rows_only", "skip_ties", "falls")


def _partitions(examples: _Rows, labels: int, ranges: Sequence[Json]) -> list[Partition]:
    require(examples, "examples must not be empty")
    for example in examples:
        same_length(example=example, ranges=ranges)
    return [
        Partition(*((ends["low"], ends["high"]) if ends else (min(column), max(column))), labels)
        for ends, column in zip(ranges, zip(*examples, strict=True), strict=True)
    ]


def _predictions(
    examples: _Rows,
    classes: Sequence[int],
    tests: _Rows,
    labels: int,
    ranges: Sequence[Json],
    tnorm: str,
    method: str,
    exponents: Sequence[Fraction],
    weights: Sequence[Fraction],
    any_fallback: bool = False,
    **habits: Any,
) -> Decision:
    """`chi_rules` and then `class_scores`. A case in which rounding decides anything is moot."""
    for k in classes:
        whole("a class", k, 0, len(exponents) - 1)
    partitions = _partitions(examples, labels, ranges)
    training = {"examples": examples, "classes": classes, "partitions": partitions, "tnorm": tnorm}
    learned = _LEARN.reference(**training, **{n: habits[n] for n in _OF_LEARNING if n in habits})
    assert _LEARN.bound
    rules, weight_units = learned.answer, _LEARN.bound.units(**training)
    # Each rule's degree has the errors of its weight and its matching, and two scores are compared.
    units = 2 * len(rules) * (weight_units + matching_units(partitions))
    units += 2 * aggregation.aggregation_units(len(rules), max(exponents))
    model = {"rules": rules, "partitions": partitions, "tnorm": tnorm, "exponents": exponents}
    of_scoring = {name: value for name, value in habits.items() if name not in _OF_LEARNING[:-1]}

    @cache
    def decided(test: tuple[Fraction, ...]) -> tuple[int | None, Number]:
        """The class, and the roundoff that could change it."""
        scored = _SCORE.reference(test, method=method, weights=weights, **model, **of_scoring)
        answer, moot_from = winning_class(scored.answer), scored.unsafe_from
        best, second = sorted([0, *scored.answer], reverse=True)[:2]
        is_plain_tie = best == second and method in ("max", "ac") and "skip_ties" not in habits
        if not second or (is_plain_tie and _is_exact([*examples, test], partitions, rules)):
            return answer, moot_from
        return answer, min(moot_from, roundoff_to_close(best - second, units, 2 * ROUNDING * best))

    decisions = [decided(tuple(test)) for test in tests]
    answers = [answer for answer, _ in decisions]
    closeness = [learned.unsafe_from, *(moot_from for _, moot_from in decisions)]
    fallbacks = range(len(exponents) if any_fallback and None in answers else 0)
    rivals = [([k if answer is None else answer for answer in answers], 0) for k in fallbacks]
    return Decision(answers, rivals, min(closeness))


def _is_exact(rows: _Rows, partitions: Sequence[Partition], rules: Sequence[Rule]) -> bool:
    cells = (cell for row in rows for cell in zip(row, partitions, strict=True))
    weights = (rule.weight for rule in rules)
    return len(partitions) <= 3 and is_coarse(weights) and domains.is_on_grid(cells)


def _inputs(source: Source) -> Args:
    """Values are multiples of 1/64 of a label, so exact arithmetic stays quick."""
    rows = source.size("rows", source.integer(3, 5), sizes=_SIZES)
    n = source.size("attributes", source.choice([1, 2, 2]), sizes=_SIZES)
    count = source.size("tests", source.integer(1, 2), sizes=_SIZES)
    class_count = source.size("classes", source.choice([2, 2, 3]), sizes=_SIZES)
    labels = source.size("labels", source.choice([2, 2, 3]), sizes=_SIZES)
    hangs_on_last = source.stretched in ("rows", "labels")
    n = 1 if hangs_on_last or count > 100 else n
    labels = max(labels, 3) if hangs_on_last else labels
    # Only two attributes and three labels are used, or no example would fire another's rule.
    varied, first, last = {inputs.late(source, n), 0}, max(labels - 3, 0), labels - 1

    def value(i: int, reach: int) -> float:
        """Peaks are 2 apart, and a value is up to `reach` 64ths of that from one."""
        if i not in varied:
            return 0
        offset = source.integer(0, reach // 2) * 2 + 1
        side = source.choice([offset, 64 - offset])
        return 2 * source.integer(first, last - 1) + side / 32

    examples = [[value(i, 16) for i in range(n)] for _ in range(rows)]
    if hangs_on_last:  # the last example alone has the last label, and is tested
        examples = [*([min(x[0], 2 * last - 2)] for x in examples[:-1]), [2 * last - 1 / 32]]
    is_late = source.stretched == "classes"
    some = inputs.late_pair(source, class_count) if is_late else range(class_count)
    classes = [
        source.choice(some) if source.one_in(6) else some[int(x[0] + 1) // 2 % len(some)]
        for x in examples
    ]
    is_declared = [bool(source.stretched) or not source.one_in(3) for _ in range(n)]

    def test_value(i: int) -> float:
        if not is_declared[i]:
            low, high = min(x[i] for x in examples), max(x[i] for x in examples)
            return low + (high - low) * (2 * source.integer(0, 15) + 1) / 32
        if i in varied and source.one_in(8):
            return source.choice([-0.75, 2 * last + 0.75])
        near_crossing = 2 * source.integer(first, last - 1) + 1 + source.integer(-7, 7) / 32
        return near_crossing if i in varied and not source.one_in(3) else value(i, 30)

    own_tests = [[2 * last - 2.25], examples[-1]] if hangs_on_last else []
    method = source.choice(("wmean", "owa") if rows > 256 else RULE_METHODS)
    return {
        "examples": examples,
        "classes": classes,
        "tests": [list(map(test_value, range(n))) for _ in range(count)] + own_tests,
        "labels": labels,
        "ranges": [{"low": 0, "high": 2 * last} if declared else None for declared in is_declared],
        "tnorm": source.choice(TNORM.choices),
        "method": method,
        "exponents": [aggregation.method_exponent(source, method) for _ in range(class_count)],
        "weights": aggregation.method_weights(source, method, rows),
    }


_HABITS: Final = {habit.name: habit for habit in (*_STEPS["classify"].habits, *_LEARN.habits)}

OPERATIONS: Final = (
    d.Operation(
        name="chi_classifier",
        clause="5.7",
        summary="The class of each test example, or null, under the rules that Chi's algorithm "
        "learns. A range of null is that of the examples. There is one exponent for each class.",
        arguments={
            "examples": domains.EXAMPLES,
            "classes": d.Listed(d.WHOLE, "examples"),
            "tests": d.matrix(d.REAL, "test example", "attribute", "tests", "n"),
            "labels": d.Whole(2, 1000),
            "ranges": d.Listed(d.Nullable(d.Record({"low": d.REAL, "high": d.REAL})), "n"),
            "tnorm": TNORM,
            "method": aggregation.METHOD,
            "exponents": d.Listed(d.REAL, "classes"),
            "weights": aggregation.WEIGHT_LIST,
        },
        defaults={"labels": 3, "tnorm": "product", "weights": []},
        result=d.Listed(d.Nullable(d.WHOLE)),
        reference=_predictions,
        inputs=_inputs,
        habits=[
            habit
            for name, habit in _HABITS.items()
            if name not in {keeping.name for keeping in KEEPING_HABITS}
        ],
    ),
)
