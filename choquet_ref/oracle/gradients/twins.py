"""The operation NAME_gradient, which follows from NAME, and the operations that have one."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import cycle, islice
from operator import getitem
from types import MappingProxyType
from typing import Any, Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import require
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.conditions import item_kind
from choquet_ref.oracle.checking.expectation import Fault, brief, is_number, is_valid, numbers_in
from choquet_ref.oracle.declaring import families, kinds
from choquet_ref.oracle.declaring.families import Family
from choquet_ref.oracle.declaring.kinds import REAL, Args, Json, Kind, Listed, Nullable, Record
from choquet_ref.oracle.declaring.operation import Decision, Operation, decision_of
from choquet_ref.oracle.declaring.precision import Precision, rounded_weights
from choquet_ref.oracle.declaring.source import Sizes, Source
from choquet_ref.oracle.gradients.exact import Landscape
from choquet_ref.oracle.gradients.judging import Judge

_CLAUSES: Final = (
    *("1.9", "1.10", "1.11", "2.1", "3.1", "3.2", "7.5", "7.6", "9.1", "9.2", "9.3", "9.19"),
    *(f"9.{i}" for i in range(9, 17)),
    *(f"10.{i}" for i in range(1, 17) if i != 13),
    *(f"11.{i}" for i in range(1, 19)),
)
_MOST_ELEMENTS: Final = 4  # of most tables: each entry costs an exact evaluation
_LARGEST_SIZES: Final = {"elements": 7, "batch": 1030}
_LARGEST_LIST: Final = 36
_LARGEST_NUMBER: Final = 16
_MOST_NUMBERS: Final = 160
_COTANGENTS: Final = 13


def gradient_of(
    plain: Operation, names: Collection[str] = (), family: Family | None = None
) -> Operation:
    """Its gradient with respect to the arguments in `names`, or else to every real one.

    A result of several numbers is first summed, with the weights in a last argument `cotangent`.
    """
    real = real_arguments(plain, names)
    extra = {} if plain.result == REAL else {"cotangent": Listed(REAL, "cotangent")}
    # The chain rule splits a tie legally only where sorting is the one kink.
    has_functions = any(isinstance(kind, kinds.Name) for kind in plain.arguments.values())
    splits_freely = has_functions or plain.clause == "10.1"

    def landscape_of(cotangent: Sequence[Fraction] = (Fraction(1),), **values: Any) -> Landscape:
        def total(**values: Any) -> Fraction:
            return _weighted_sum(_results(plain, values), cotangent)

        require(cotangent, "cotangent must not be empty")
        return Landscape(total, real_arguments(plain), values)

    def reference(**values: Any) -> Decision:
        landscape = landscape_of(**values)
        value = decision_of(plain.reference(**landscape.values))
        gradient = landscape.arguments_at(landscape.gradient(landscape.point))
        return Decision(gradient, unsafe_from=value.unsafe_from)

    def judge(reply: Json, expected: Json, precision: Precision, **values: Any) -> Fault | None:
        landscape = landscape_of(**values)
        given = _read(reply, plain, landscape, real)
        if isinstance(given, Fault):
            return given
        entries = landscape.entries
        exact = (e.name in real and reduce(getitem, e.path, expected[e.name]) for e in entries)
        slopes = np.array([slope or 0 for slope in exact], dtype=float)
        units = plain.bound.units(**landscape.values) if plain.bound else 0
        share = math.sqrt(precision.roundoff)
        if not precision.is_narrow:
            share += 16 * float(precision.roundoff * max(numbers_in(units)))
        tolerance = share * max(1, *np.abs(slopes), *map(abs, landscape.point))
        # A family narrows each table, unless the table is declared to be just that already.
        ways = {
            name: families.directions(family, kind, values[name])
            for name, kind in real.items()
            if family and isinstance(kind, kinds.SubsetTable)
            if family.order != math.inf or kind.role != "fuzzy measure"
        }
        rules = splits_freely, plain.clause == "2.1", ways
        return Judge(landscape, slopes, tolerance, precision, real, *rules).fault(given)

    def inputs(source: Source) -> Args:
        weights = [source.choice([-1, 1]) * source.integer(1, 8) / 8 for _ in range(_COTANGENTS)]
        return {**_ordinary_input(plain, source), **dict.fromkeys(extra, weights)}

    def send(args: Args) -> Args:
        own = {name: args[name] for name in plain.arguments}
        count = len(_results(plain, kinds.decoded_fields(plain.arguments, own))) if extra else 0
        return {**plain.send(own), **{key: [*islice(cycle(args[key]), count)] for key in extra}}

    def fixed_cases(_: str) -> list[Any]:
        weights = {key: [1, -0.5, 0.25, 2, 0.75] for key in extra}
        moved = (
            (v, _on_grid(plain, v.args, 64)) for v in plain.vectors if "invalid" not in v.flags
        )
        return [replace(v, args={**a, **weights}) for v, a in moved if _is_ordinary(plain, a)]

    return Operation(
        name=f"{plain.name}_gradient",
        clause=plain.clause,
        summary=f"The gradient of `{plain.name}`, as spec/gradients.md defines it.",
        arguments={**plain.arguments, **extra},
        result=Record({name: Nullable(_of_slopes(kind)) for name, kind in real.items()}),
        reference=reference,
        judge=judge,
        inputs=inputs,
        fixed_cases=fixed_cases,
        send=send,
        gradient_of=plain,
    )


def real_arguments(operation: Operation, names: Collection[str] = ()) -> dict[str, Kind]:
    """Those that are made of real numbers, and are among `names` if there are any."""
    named = (name for name in operation.arguments if name in names or not names)
    return {name: kind for name in named if item_kind(kind := operation.arguments[name]) == REAL}


def _of_slopes(kind: Kind) -> Kind:
    """The kind of a gradient. A fixed entry has null."""
    if isinstance(kind, kinds.Real):
        return Nullable(REAL)
    return Listed(_of_slopes(kind.item if isinstance(kind, Listed) else REAL))


def _results(plain: Operation, values: Mapping[str, Any]) -> list[Fraction]:
    result = kinds.encoded(plain.result, decision_of(plain.reference(**values)).answer)
    return [number for number in numbers_in(result) if type(number) is Fraction]


def _weighted_sum(results: Sequence[Fraction], weights: Sequence[Fraction]) -> Fraction:
    """The weights are repeated as needed. A batch repeats its values, so like terms are counted."""
    counts = Counter((id(result), i % len(weights)) for i, result in enumerate(results))
    by_id = {id(result): result for result in results}
    return sum((by_id[key] * (weights[i] * n) for (key, i), n in counts.items()), Fraction())


def _ordinary_input(plain: Operation, source: Source) -> Args:
    """The operation's own input on a binary grid, so that a kink is met exactly or is far away."""

    def note(dimension: str, sizes: Sizes) -> None:
        most = _LARGEST_SIZES.get(dimension, _LARGEST_LIST)
        if source.note:
            source.note(dimension, {size: 1 for size in sizes if size <= most})

    first, elements = next(iter(plain.arguments)), min(source.elements, _MOST_ELEMENTS)
    modest = replace(source, large=False, note=note, elements=elements)
    for _ in range(50):
        args = _on_grid(plain, plain.inputs(modest), source.choice([8, 64, 1024, 1024]))
        if "shape" in args and math.prod(args["shape"]) < _LARGEST_LIST:
            args = {**args, first: args[first][: source.choice([1, 2, 2])]}  # cost grows as rows²
        if _is_ordinary(plain, args):
            break
    return args


def _is_ordinary(plain: Operation, args: Args) -> bool:
    numbers = list(numbers_in([args[name] for name in real_arguments(plain)]))
    is_small = len(numbers) <= _MOST_NUMBERS and all(abs(v) <= _LARGEST_NUMBER for v in numbers)
    return is_small and is_valid(plain, args)


def _on_grid(plain: Operation, args: Args, steps: int) -> Args:
    def rounded(kind: Kind, value: Json) -> Json:
        if isinstance(kind, kinds.Weights):
            return rounded_weights(value, steps)
        own = min(steps, 64) if isinstance(kind, kinds.Real) else steps
        return (np.round(np.clip(np.array(value, float), -1e9, 1e9) * own) / own + 0.0).tolist()

    return {**args, **{k: rounded(kind, args[k]) for k, kind in real_arguments(plain).items()}}


def _read(
    reply: Json, plain: Operation, landscape: Landscape, names: Collection[str]
) -> Floats | Fault:
    """A reply as a slope for each entry, with null as 0.

    A convention or a batch changes what is sent, linearly, and the chain rule undoes that.
    """

    def sent(point: Sequence[Any]) -> Args:
        return plain.send({**landscape.values, **landscape.arguments_at(point)})

    if not isinstance(reply, dict):
        return Fault("wrong type", f"the result must be an object with {', '.join(names)}")
    size, slopes = len(landscape.entries), {}
    for name in names:
        given, shape = np.array(reply.get(name), dtype=object), np.shape(sent([0.0] * size)[name])
        is_fit = given.shape == shape or reply.get(name) is None
        if not is_fit or not all(map(_is_slope, given.flat)):
            wanted = f"the gradient for {name} must be numbers in its shape, {list(shape)}"
            return Fault("wrong type", f"{wanted}, not {brief(reply[name])}")
        slopes[name] = np.where(given == np.array(None), 0, given).astype(float)
    found = np.zeros(size)
    for i, entry in enumerate(landscape.entries):
        if entry.name in names and entry.inside is not None:
            change = np.array(sent([float(j == i) for j in range(size)])[entry.name], dtype=float)
            found[i] = (np.where(change, slopes[entry.name], 0) * change).sum()
    return found


def _is_slope(value: Json) -> bool:
    return value is None or type(value) is float or (is_number(value) and abs(value) < 1e300)


DIFFERENTIABLE: Final = tuple(name for name, op in OPERATIONS.items() if op.clause in _CLAUSES)
GRADIENTS: Final = MappingProxyType(
    {f"{name}_gradient": gradient_of(OPERATIONS[name]) for name in DIFFERENTIABLE}
)
