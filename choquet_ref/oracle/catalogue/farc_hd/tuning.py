"""Clauses 14.7 to 14.9: what a chromosome stands for, and its fitness."""

from collections.abc import Callable, Sequence
from typing import Any, Final

from choquet_ref._core.arithmetic import Number
from choquet_ref.farc_hd import selected_rules, selection_fitness, shifted_partition
from choquet_ref.oracle.catalogue.farc_hd.candidates import SHORT_RULES
from choquet_ref.oracle.catalogue.rules import domains
from choquet_ref.oracle.catalogue.rules.domains import PARTITION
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
