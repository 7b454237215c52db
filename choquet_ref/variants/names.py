"""From a name, as options and model files spell it, to a t-norm or an integral (clause 10.12)."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Final

from choquet_ref._core.checks import InputError, require
from choquet_ref.integrals import choquet, sugeno
from choquet_ref.norms import TNorm
from choquet_ref.variants.integrals import DISSIMILARITIES, INTEGRALS, ChoquetLike, Integral, Slot
from choquet_ref.variants.operators import FUSIONS, TNORMS, Operator
from choquet_ref.variants.user_functions import UserFunction, name_of, unwrapped

_DECIMAL: Final = r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"


def integral_form(kind: ChoquetLike) -> str:
    """How the name is written, as in cf1f2:F1,F2."""
    return f"{kind.kind}:{','.join(slot.argument.upper() for slot in kind.slots)}".rstrip(":")


INTEGRAL_FORMS: Final = ", ".join(["choquet", *map(integral_form, INTEGRALS.values())])


def named_tnorm(name: str) -> TNorm:
    """The t-norm with a name such as `einstein` or `hamacher:0.5`."""
    return _operator("tnorm", name, TNORMS)


def named_function(name: str) -> TNorm:
    """Any function that an integral's name can hold, such as `minimum`, `na` or `square`."""
    return _operator("the function", name, {**FUSIONS, **DISSIMILARITIES})


def named_integral(name: str) -> Integral:
    """The integral with a name such as `sugeno`, `ct:hamacher:0` or `cf1f2:gm,bpc`."""
    if isinstance(name, str) and name == "choquet":
        return choquet
    word, colon, rest = str(name).partition(":")
    kind, texts = INTEGRALS.get(word), rest.split(",") if colon else []
    if kind is None or len(texts) != len(kind.slots):
        raise InputError(f"integral must be one of {INTEGRAL_FORMS}; not {name!r}")
    return kind.of(*(slot_function(kind, s, t) for s, t in zip(kind.slots, texts, strict=True)))


def reasoning_tnorm(name: str | TNorm) -> TNorm:
    """A t-norm as the rule classifier uses it: 0 where only rounding would make it positive.

    Clause 10.13. It is given by its name, or as any function of two degrees.
    """
    given = stored_tnorm(name)
    if callable(given):
        return UserFunction(f"the t-norm {name_of(given)}", unwrapped(given))
    return _operator("tnorm", given, TNORMS).settled()


def reasoning_integral(name: str | Integral) -> Integral:
    """An integral as the rule classifier uses it: values within rounding count as equal.

    Clause 10.13. It is given by its name, or as any function of x and a measure.
    """
    integral = integral_of(name)
    if not isinstance(integral, ChoquetLike):
        return integral
    functions = (f.settled() if isinstance(f, Operator) else f for f in integral.functions)
    return replace(integral.of(*functions), is_settled=True)


def integral_of(given: str | Integral) -> Integral:
    """`choquet` itself, a `ChoquetLike`, or a `UserFunction` of x and a measure."""
    given = stored_integral(given)
    if not callable(given):
        return named_integral(given)
    function = unwrapped(given)
    if isinstance(function, ChoquetLike):
        return function
    return UserFunction(f"the integral {name_of(given)}", function)


def stored_tnorm(given: str | TNorm) -> str | TNorm:
    """What a model keeps: the name of a built-in t-norm, or else the user's function."""
    function = unwrapped(given)
    if isinstance(function, Operator):
        return function.name
    plain = (t for t in TNORMS.values() if t.function is function and not t.takes_p)
    return next((t.name for t in plain), given)


def stored_integral(given: str | Integral) -> str | Integral:
    """What a model keeps: the name of a built-in integral, or else the user's function."""
    function = unwrapped(given)
    is_declared = isinstance(function, ChoquetLike) and not function.is_users
    return name_of(function) if is_declared or function is choquet or function is sugeno else given


def slot_function(kind: ChoquetLike, slot: Slot, text: str) -> Operator:
    operator = _operator(f"{slot.noun} of {kind.kind}", text, slot.choices)
    require(
        operator.is_copula or not slot.needs_copula,
        f"{kind.kind} needs a copula, and {text} is not one. These are: product, minimum, "
        "lukasiewicz, einstein, frank:P, hamacher:P with P <= 2, and yager:P and dombi:P with "
        "P >= 1",
    )
    return operator


def _operator(role: str, text: str, choices: Mapping[str, Operator]) -> Operator:
    family, colon, parameter = str(text).partition(":")
    if family not in choices or bool(colon) != choices[family].takes_p:
        forms = ", ".join(name + ":P" * operator.takes_p for name, operator in choices.items())
        raise InputError(f"{role} must be one of {forms}; not {text!r}")
    operator = choices[family]
    if not colon:
        return operator
    p = float(parameter) if re.fullmatch(_DECIMAL, parameter) else math.nan
    least = "at least 0" if operator.allows_zero_p else "above 0"
    require(
        0 < p < math.inf or (p == 0 and operator.allows_zero_p),
        f"the P of {family}:P must be a finite decimal number {least}, not {parameter!r}",
    )
    return replace(operator, p=Fraction(repr(p)))
