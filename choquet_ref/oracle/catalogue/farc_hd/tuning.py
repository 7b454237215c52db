"""Clauses 14.7 to 14.9: what a chromosome stands for, and its fitness."""

from collections.abc import Callable, Sequence
from typing import Any, Final

from choquet_ref._core.arithmetic import Number
from choquet_ref.farc_hd import selected_rules, selection_fitness, shifted_partition
from choquet_ref.oracle.catalogue.farc_hd.candidates import SHORT_RULES
from choquet_ref.oracle.catalogue.rules import domains
from choquet_ref.oracle.catalogue.rules.domains import PARTITION, span
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, at_most, equal
from choquet_ref.oracle.declaring.kinds import REAL, WHOLE, Args, Fields, Listed, Nullable, Whole
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Law,
    Operation,
    convention,
    instead,
    law_with,
    mistake,
    vector_with,
)
from choquet_ref.oracle.declaring.source import SLOW_SIZES, Source
from choquet_ref.partitions import Partition, memberships

_SWITCHES: Final = Listed(Whole(0, 1), "rules")
_SHIFTED: Final[Fields] = {"x": REAL, "partition": PARTITION, "genes": Listed(REAL)}
_SELECTION: Final[Fields] = {"rules": SHORT_RULES, "switches": _SWITCHES}
_FITNESS: Final[Fields] = {
    "predictions": Listed(Nullable(WHOLE), "examples"),
    "classes": Listed(WHOLE, "examples"),
    "consequents": Listed(WHOLE, "rules"),
    "switches": _SWITCHES,
    "size_penalty": REAL,
    "coverage_penalty": REAL,
}
_PENALTIES: Final = {"size_penalty": 0.15, "coverage_penalty": 5}


def _shifted(x: Number, partition: Partition, genes: Sequence[Number]) -> Sequence[Number]:
    return memberships(x, shifted_partition(partition, genes))


def _shifted_inputs(source: Source) -> Args:
    partition = domains.any_partition(source)
    labels = source.size("labels", partition["labels"], sizes=SLOW_SIZES)
    partition = partition | {"labels": labels}
    genes = (inputs.grid if source.stretched else inputs.degrees)(source, labels)
    return {"x": domains.any_value(source, partition), "partition": partition, "genes": genes}


def _unmoved_sum(f: Callable[..., Any], x: Number, partition: Any, genes: Any) -> list[Claim]:
    return [equal(sum(f(x, partition, [0.5] * len(genes))), 1)]


def _own_gene(f: Callable[..., Any], x: Number, partition: Any, genes: Any) -> list[Claim]:
    return [equal(f(x, partition, [1, *genes[1:]])[1:], f(x, partition, genes)[1:])]


def _selection_inputs(source: Source) -> Args:
    count = source.size("rules", source.integer(1, 6), sizes=SLOW_SIZES)
    n = source.size("attributes", source.integer(1, 3), sizes={263: 1})
    first = source.size("indices", 0, sizes={263: 1})

    def rule() -> Args:
        labels = [None if source.one_in(2) else first + source.integer(0, 4) for _ in range(n)]
        k, weight = first + source.integer(0, 2), source.uniform(0.4, 1)
        return {"antecedent": [*labels[1:], first], "consequent": k, "weight": weight}

    return {"rules": [rule() for _ in range(count)], "switches": inputs.bits(source, count)}


def _complement(f: Callable[..., Any], rules: Any, switches: Any) -> list[Claim]:
    return [equal(len(f(rules, switches)) + len(f(rules, [1 - on for on in switches])), len(rules))]


def _fitness_inputs(source: Source) -> Args:
    last = source.size("classes", source.integer(1, 3), sizes=SLOW_SIZES)
    count = source.size("examples", source.integer(1, 9) + (last > 3) * last)
    rules = source.size("rules", source.integer(1, 6) + (last > 3) * last)
    classes = [last, *(source.integer(0, last) for _ in range(count - 1))]
    return {
        "predictions": [source.choice([k, k, k, source.integer(0, last), None]) for k in classes],
        "classes": classes,
        "consequents": [last, *(source.integer(0, last) for _ in range(rules - 1))],
        "switches": inputs.bits(source, rules),
        "size_penalty": source.choice([0.15, 0.15, 0, 2.5]),
        "coverage_penalty": source.choice([5, 5, 0, 0.3]),
    }


def _fitness_units(
    classes: Any, consequents: Any, size_penalty: Number, coverage_penalty: Number, **_: object
) -> Number:
    return 8 * (100 + size_penalty * len(consequents) + 2 * coverage_penalty * len(classes))


def _perfect_is_best(f: Callable[..., Any], predictions: Any, **rest: Any) -> list[Claim]:
    return [at_most(f(predictions, *rest.values()), f(rest["classes"], *rest.values()))]


def _spare_rule(
    f: Callable[..., Any],
    predictions: Any,
    classes: Any,
    consequents: Any,
    switches: Any,
    **penalties: Any,
) -> list[Claim]:
    def with_copy(on: int) -> Any:
        rules = [*consequents, consequents[0]], [1, *switches[1:], on]
        return f(predictions, classes, *rules, *penalties.values())

    return [at_most(with_copy(1), with_copy(0))]


def _as_a_fraction(predictions: Any, classes: Any, **rest: Any) -> Number:
    accuracy = selection_fitness(predictions, classes, (), (), 0, 0)
    return selection_fitness(predictions, classes, **rest) - accuracy + accuracy / 100


_moved: Final = vector_with(partition=span(0, 4), genes=[1, 0.25, 0.5])
_selected: Final = vector_with(
    rules=[
        {"antecedent": [2, None], "consequent": 1, "weight": 0.6},
        {"antecedent": [None, 0], "consequent": 0, "weight": 0.9},
        {"antecedent": [0, 0], "consequent": 0, "weight": 1},
    ]
)
_fit: Final = vector_with(
    classes=[0, 0, 1, 1], consequents=[0, 0, 1], switches=[1, 1, 1], **_PENALTIES
)
_shift_law: Final = law_with(_SHIFTED, _shifted_inputs)
_fitness_law: Final = law_with(_FITNESS, _fitness_inputs)

OPERATIONS: Final = (
    Operation(
        name="shifted_memberships",
        clause="14.7",
        summary="The membership of x in each label, when each is moved by its gene.",
        arguments=_SHIFTED,
        result=Listed(REAL),
        reference=_shifted,
        bound=Bound("κ + 8", lambda partition, **_: domains.position_units(partition) + 8),
        inputs=_shifted_inputs,
        vectors=[
            _moved("inside", "The peaks are at 1, 1.5 and 4.", "wrong-formula", x=1),
            _moved("below", "It counts as 0, before the shift.", "out-of-range", x=-7),
            _moved("three", "Three labels overlap.", "", x=2, genes=[0.75, 0.5, 0.25]),
            _moved("gap", "No label reaches it.", "zero boundary", x=1, genes=[0, 1, 0.5]),
            _moved("unmoved", "Genes of 1/2.", "neutral-element", x=2.5, genes=[0.5] * 3),
            _moved("gene", "A gene is in [0, 1].", "invalid", x=1, genes=[-0.25, 0, 0]),
        ],
        laws=[
            _shift_law("unmoved", "With genes of 1/2 the memberships sum to 1.", _unmoved_sum),
            _shift_law("own-gene", "A gene moves no other label.", _own_gene),
        ],
        habits=[
            mistake(
                "shift-reversed",
                "it moves the value and not the label, so the shift has the wrong sign",
                instead(lambda x, partition, genes: _shifted(x, partition, [1 - g for g in genes])),
            )
        ],
    ),
    Operation(
        name="selected_rules",
        clause="14.8",
        summary="The rules whose switch is 1.",
        arguments=_SELECTION,
        result=SHORT_RULES,
        reference=selected_rules,
        bound=Bound("1", lambda **_: 1),
        inputs=_selection_inputs,
        vectors=[
            _selected("some", "They keep their order.", "order", switches=[1, 1, 0]),
            _selected("none", "None is selected.", "zero", switches=[0, 0, 0]),
            _selected("wrong-length", "Each rule needs a switch.", "invalid", switches=[1]),
        ],
        laws=[
            Law(
                "complement",
                "The opposite switches select the other rules.",
                _SELECTION,
                _selection_inputs,
                _complement,
            )
        ],
    ),
    Operation(
        name="selection_fitness",
        clause="14.9",
        summary="The fitness of a selection of rules. A null prediction is an uncovered example.",
        arguments=_FITNESS,
        defaults=_PENALTIES,
        result=REAL,
        reference=selection_fitness,
        bound=Bound("8(100 + α·R + 2β·m), for m examples", _fitness_units),
        inputs=_fitness_inputs,
        vectors=[
            _fit("all-selected", "75 − 0.15 · 3.", "wrong-formula", predictions=[0, 0, 1, 0]),
            _fit(
                "left-out",
                "50 − 0.15 · 3/2 − 5 · 2.",
                "no-rule-fires",
                predictions=[0, 0, 0, None],
                switches=[1, 1, 0],
            ),
            _fit(
                "empty-class",
                "Class 1 has no examples, and so needs no rule.",
                "zero",
                predictions=[0, 2],
                classes=[0, 2],
                consequents=[0, 1, 2],
                switches=[1, 0, 1],
            ),
            _fit("wrong-length", "Each example needs a prediction.", "invalid", predictions=[0]),
        ],
        laws=[
            _fitness_law("perfect", "Right predictions score the most.", _perfect_is_best),
            _fitness_law("spare-rule", "Dropping a spare rule cannot lower it.", _spare_rule),
        ],
        habits=[
            convention(
                "accuracy-as-fraction",
                "accuracy in the fitness is a fraction, as in the FARC-HD paper, not in percent",
                instead(_as_a_fraction),
            )
        ],
    ),
)
