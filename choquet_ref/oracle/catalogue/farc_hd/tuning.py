"""Clauses 14.7 to 14.9: what a chromosome stands for, and its fitness."""

from collections.abc import Callable, Sequence
from typing import Any, Final

from choquet_ref._core.arithmetic import Number
from choquet_ref.farc_hd import selected_rules, selection_fitness, shifted_partition
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.rules import domains
from choquet_ref.oracle.catalogue.rules.domains import PARTITION
from choquet_ref.oracle.catalogue.rules.matching import SHORT_RULES
from choquet_ref.oracle.declaring import Args, Claim, Source, inputs
from choquet_ref.partitions import Partition, memberships

_SWITCHES: Final = d.Listed(d.Whole(0, 1), "rules")
_SHIFTED: Final[d.Fields] = {"x": d.REAL, "partition": PARTITION, "genes": d.Listed(d.REAL)}
_SELECTION: Final[d.Fields] = {"rules": SHORT_RULES, "switches": _SWITCHES}
_FITNESS: Final[d.Fields] = {
    "predictions": d.Listed(d.Nullable(d.WHOLE), "examples"),
    "classes": d.Listed(d.WHOLE, "examples"),
    "consequents": d.Listed(d.WHOLE, "rules"),
    "switches": _SWITCHES,
    "size_penalty": d.REAL,
    "coverage_penalty": d.REAL,
}
_PENALTIES: Final = {"size_penalty": 0.15, "coverage_penalty": 5}


def _shifted(x: Number, partition: Partition, genes: Sequence[Number]) -> Sequence[Number]:
    return memberships(x, shifted_partition(partition, genes))


def _shifted_inputs(source: Source) -> Args:
    partition = domains.any_partition(source)
    labels = source.size("labels", partition["labels"], sizes=d.SLOW_SIZES)
    partition = partition | {"labels": labels}
    genes = (inputs.grid if source.stretched else inputs.degrees)(source, labels)
    return {"x": domains.any_value(source, partition), "partition": partition, "genes": genes}


def _unmoved(f: Callable[..., Any], x: Number, partition: Any, genes: Any) -> list[Claim]:
    """With genes of 1/2 the memberships sum to 1."""
    return [d.equal(sum(f(x, partition, [0.5] * len(genes))), 1)]


def _own_gene(f: Callable[..., Any], x: Number, partition: Any, genes: Any) -> list[Claim]:
    """A gene moves no other label."""
    return [d.equal(f(x, partition, [1, *genes[1:]])[1:], f(x, partition, genes)[1:])]


def _selection_inputs(source: Source) -> Args:
    count = source.size("rules", source.integer(1, 6), sizes=d.SLOW_SIZES)
    n = source.size("attributes", source.integer(1, 3), sizes={263: 1})
    first = source.size("indices", 0, sizes={263: 1})

    def rule() -> Args:
        labels = [None if source.one_in(2) else first + source.integer(0, 4) for _ in range(n)]
        k, weight = first + source.integer(0, 2), source.uniform(0.4, 1)
        return {"antecedent": [*labels[1:], first], "consequent": k, "weight": weight}

    return {"rules": [rule() for _ in range(count)], "switches": inputs.bits(source, count)}


def _complement(f: Callable[..., Any], rules: Any, switches: Any) -> list[Claim]:
    """The opposite switches select the other rules."""
    return [
        d.equal(len(f(rules, switches)) + len(f(rules, [1 - on for on in switches])), len(rules))
    ]


def _fitness_inputs(source: Source) -> Args:
    last = source.size("classes", source.integer(1, 3), sizes=d.SLOW_SIZES)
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


def _perfect(f: Callable[..., Any], predictions: Any, **rest: Any) -> list[Claim]:
    """Right predictions score the most."""
    return [d.at_most(f(predictions, *rest.values()), f(rest["classes"], *rest.values()))]


def _spare_rule(
    f: Callable[..., Any],
    predictions: Any,
    classes: Any,
    consequents: Any,
    switches: Any,
    **penalties: Any,
) -> list[Claim]:
    """Dropping a spare rule cannot lower it."""

    def with_copy(on: int) -> Any:
        rules = [*consequents, consequents[0]], [1, *switches[1:], on]
        return f(predictions, classes, *rules, *penalties.values())

    return [d.at_most(with_copy(1), with_copy(0))]


def _accuracy_as_fraction(predictions: Any, classes: Any, **rest: Any) -> Number:
    """Accuracy in the fitness is a fraction, as in the FARC-HD paper, not in percent."""
    accuracy = selection_fitness(predictions, classes, (), (), 0, 0)
    return selection_fitness(predictions, classes, **rest) - accuracy + accuracy / 100


OPERATIONS: Final = (
    d.operation_of(
        shifted_partition,
        name="shifted_memberships",
        summary="The membership of x in each label, when each is moved by its gene.",
        arguments=_SHIFTED,
        result=d.Listed(d.REAL),
        reference=_shifted,
        bound=d.Bound("κ + 8", lambda partition, **_: domains.position_units(partition) + 8),
        inputs=_shifted_inputs,
        laws=[_unmoved, _own_gene],
        habits=[
            d.mistake(
                "shift-reversed",
                "it moves the value and not the label, so the shift has the wrong sign",
                d.instead(
                    lambda x, partition, genes: _shifted(x, partition, [1 - g for g in genes])
                ),
            )
        ],
    ),
    d.operation_of(
        selected_rules,
        arguments=_SELECTION,
        result=SHORT_RULES,
        bound=d.Bound("1", lambda **_: 1),
        inputs=_selection_inputs,
        laws=[_complement],
    ),
    d.operation_of(
        selection_fitness,
        summary="The fitness of a selection of rules. A null prediction is an uncovered example.",
        arguments=_FITNESS,
        defaults=_PENALTIES,
        bound=d.Bound("8(100 + α·R + 2β·m), for m examples", _fitness_units),
        inputs=_fitness_inputs,
        laws=[_perfect, _spare_rule],
        habits=[d.convention_of(_accuracy_as_fraction)],
    ),
)
