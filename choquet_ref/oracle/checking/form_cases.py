"""Cases that only a Python function gets: data in bytes, and containers that are used again."""

from collections.abc import Iterator, Sequence

import numpy as np

from choquet_ref._core.checks import InputError
from choquet_ref.oracle.checking.cases import Case, generated, law_case_count
from choquet_ref.oracle.checking.conditions import item_kind
from choquet_ref.oracle.checking.forms import BYTE_TYPES, REUSED, precision_of, type_name
from choquet_ref.oracle.checking.options import Options
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import Args, decoded_fields
from choquet_ref.oracle.declaring.operation import Inputs, Operation, never_large
from choquet_ref.oracle.declaring.precision import PRECISIONS
from choquet_ref.oracle.declaring.source import Source

_LISTS = kinds.Listed | kinds.SubsetTable | kinds.Weights


def form_cases(operation: Operation, settings: Options, forms: Sequence[str]) -> Iterator[Case]:
    def family(name: str, form: str, inputs: Inputs) -> Iterator[Case]:
        precision = precision_of(form, PRECISIONS[settings.precision])
        base = Case("", operation, {}, precision, form)
        return generated(base, name, never_large(inputs), law_case_count(settings), settings.seed)

    first, *others = operation.arguments.values()
    if isinstance(first, _LISTS) and item_kind(first) == kinds.REAL and not operation.gradient_of:
        for form in (form for form in forms if type_name(form) in BYTE_TYPES):
            yield from family(form, form, _in_bytes(operation, BYTE_TYPES[type_name(form)]))
    if forms[0] and any(isinstance(kind, _LISTS) for kind in (first, *others, operation.result)):
        yield from family("reused", REUSED + forms[0], operation.inputs)


def _in_bytes(operation: Operation, span: range) -> Inputs:
    """The first argument is stretched over the span if its domain allows that, or else rounded."""
    first, *_ = operation.arguments

    def draw(source: Source) -> Args:
        args = operation.inputs(source)
        try:
            values = np.array(args[first], dtype=float)
            low, high = values.min(), values.max()
        except ValueError:  # it is ragged or empty
            return args
        shares = (values - low) / (high - low or 1)
        for wanted in (span[0] + shares * (len(span) - 1), shares * span[-1], values):
            whole = {**args, first: wanted.round().clip(span[0], span[-1]).astype(int).tolist()}
            try:
                operation.reference(**decoded_fields(operation.arguments, whole))
            except InputError:
                continue
            return whole
        return args

    return draw
