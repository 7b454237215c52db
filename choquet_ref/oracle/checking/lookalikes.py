"""Other operations that a function could compute in place of the one that it is given for."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.declaring.kinds import (
    Args,
    Kind,
    Name,
    Record,
    SubsetTable,
    decoded_fields,
    encoded,
    kind_text,
)
from choquet_ref.oracle.declaring.operation import Bound, Habit, Operation, mistake


def lookalikes(operation: Operation) -> Iterator[Habit]:
    """Each takes the same kinds of argument in order, and perhaps then some enumerated ones."""
    if operation.judge:
        return
    own = [_shape(kind) for kind in (operation.result, *operation.arguments.values())]
    for other in sorted(OPERATIONS.values(), key=lambda other: len(other.arguments)):
        shapes = [_shape(kind) for kind in (other.result, *other.arguments.values())]
        extra = list(other.arguments.items())[len(operation.arguments) :]
        choices = {name: kind.choices for name, kind in extra if isinstance(kind, Name)}
        if (
            other.name != operation.name
            and shapes[: len(own)] == own
            and len(choices) == len(extra)
        ):
            for chosen in product(*choices.values()):
                yield _taken_for(other, dict(zip(choices, chosen, strict=True)))


def _shape(kind: Kind) -> str:
    return (
        "table" if isinstance(kind, SubsetTable) else kind_text(kind).replace("weights", "[number]")
    )


def _taken_for(other: Operation, fixed: Args) -> Habit:
    def change(operation: Operation) -> Operation:
        def adapted(function: Callable[..., Any]) -> Callable[..., Any]:
            def applied(**values: Any) -> Any:
                given = encoded(Record(operation.arguments), values).values()
                args = dict(zip(other.arguments, (*given, *fixed.values()), strict=True))
                return function(**decoded_fields(other.arguments, args))

            return applied

        bound = other.bound and Bound(other.bound.formula, adapted(other.bound.units))
        reference = adapted(other.reference)
        return replace(operation, reference=reference, result=other.result, bound=bound, laws=())

    setting = "".join(f", {name}={value}" for name, value in fixed.items())
    description = f"it computes {other.name} (clause {other.clause}{setting})"
    return mistake("another-operation", description, change)
