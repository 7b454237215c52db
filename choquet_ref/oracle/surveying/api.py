"""The public ways to survey a function."""

from collections.abc import Callable, Iterable
from typing import Any, Final

from choquet_ref._core.checks import InputError, require, shown, whole
from choquet_ref.integrals import sipos
from choquet_ref.oracle.surveying.findings import Survey
from choquet_ref.oracle.surveying.integrals import integrals
from choquet_ref.oracle.surveying.search import surveyed
from choquet_ref.oracle.surveying.subject import Subject
from choquet_ref.oracle.surveying.tnorms import TNORMS
from choquet_ref.variants.names import named_function, named_integral
from choquet_ref.variants.user_functions import name_of, unwrapped

MAX_CASES: Final = 1_000_000
MAX_ELEMENTS: Final = 12


def survey(
    function: str | Callable[..., Any],
    *,
    cases: int = 1000,
    seed: int = 0,
    elements: Iterable[int] = (1, 2, 3, 4, 5, 6, 7, 8),
    signed: bool | None = None,
) -> Survey:
    """Search for a smallest counterexample to each of nine laws of an integral.

    The laws are `boundary`, `monotone`, `directionally-monotone`, `idempotent`, `averaging`,
    `homogeneous`, `translation`, `comonotone-additive` and `tie-order`.

    Args:
        function: any function of x and a fuzzy measure, or the name of a built-in integral. It may
            call the measure on a set of indices, or index it as a table.
        cases: about how many to draw for each law.
        seed: of the cases.
        elements: the lengths of x to try, each at most 12.
        signed: whether x is in [−1, 1] and not [0, 1]. By default, only for `sipos`.
    """
    require(isinstance(elements, Iterable), "elements must be a list of lengths, such as [3]")
    sizes = sorted({whole("each of elements", n, 1, MAX_ELEMENTS) for n in elements})
    require(sizes, "elements must not be empty")
    integral = function
    if isinstance(function, str):
        integral = sipos if function == "sipos" else named_integral(function)
    subject = integrals(sizes, unwrapped(integral) is sipos if signed is None else signed)
    return _survey(integral, subject, cases, seed, "it must take x and a measure, unlike a t-norm")


def survey_tnorm(function: str | Callable[..., Any], *, cases: int = 1000, seed: int = 0) -> Survey:
    """Search for a smallest counterexample to each axiom of a t-norm.

    The axioms are `range`, `commutative`, `associative`, `monotone` and `neutral`.

    Args:
        function: any function of two degrees, or the name of a built-in one.
        cases: how many to draw for each axiom.
        seed: of the cases.
    """
    tnorm = named_function(function) if isinstance(function, str) else function
    return _survey(tnorm, TNORMS, cases, seed, "a t-norm takes two degrees")


def _survey(function: Any, subject: Subject, cases: int, seed: int, usage: str) -> Survey:
    require(callable(function), f"function must be a function or a name, not {shown(function)}")
    cases, seed = whole("cases", cases, 1, MAX_CASES), whole("seed", seed, 0, 2**64 - 1)
    result = surveyed(unwrapped(function), name_of(function), subject, cases, seed)
    if result.errors and not result.refuted and not any(result.not_refuted.values()):
        raise InputError(f"{result.name} failed in every case ({usage}): {result.errors[0]}")
    return result
