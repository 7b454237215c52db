"""Surveying a function: each law is tried on many cases, and the first that breaks it is shrunk."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import count
from typing import Any, Final

from choquet_ref._core.checks import InputError, require, shown, whole
from choquet_ref.integrals import sipos
from choquet_ref.oracle.checking.options import MAX_CASES
from choquet_ref.oracle.checking.shrinking import shrunk
from choquet_ref.oracle.declaring.claims import Approximate, Claim
from choquet_ref.oracle.declaring.kinds import Args, Fields, as_doubles
from choquet_ref.oracle.declaring.source import Source, seeded_integers
from choquet_ref.oracle.surveying.calling import Gauge, Point, gauged, is_exact, shows_no_rounding
from choquet_ref.oracle.surveying.findings import Call, Counterexample, Finding, Survey
from choquet_ref.oracle.surveying.laws import TNORMS, LawSet, Property, integrals
from choquet_ref.variants.names import named_function, named_integral
from choquet_ref.variants.user_functions import name_of, unwrapped

MAX_ELEMENTS: Final = 12

_DECADES: Final = 12
_SHRINKING_STEPS: Final = 3000
_NARROW_EVERY: Final = 23
_HALVINGS: Final = 24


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


class _CallFailed(Exception):
    """The function raised an exception, or gave no number."""


@dataclass
class _Trial:
    """The function as the laws call it. It keeps the calls of one case, and each way it failed."""

    subject: LawSet
    gauge: Gauge
    calls: list[tuple[Point, Call]] = field(default_factory=list)
    failures: dict[str, Point] = field(default_factory=dict)

    def evaluated(self, arguments: Sequence[Any]) -> Call:
        point = _point(arguments)
        if not self.subject.admits(point):
            raise InputError("the point is outside the domain")
        call = next((call for known, call in self.calls if known == point), None)
        if call is None:
            self.calls.append((point, call := self.gauge.call(point)))
        if call.error:
            self.failures.setdefault(_kind_of(call), point)
            raise _CallFailed
        return call

    def judged(self, law: Property, args: Args) -> Counterexample | bool:
        """A counterexample, or else whether the case could be judged."""
        try:
            broken, calls = self._broken(law, args, self.gauge.usual_error)
            exact = broken is not None and all(map(is_exact, calls))
            if broken and not exact:
                error_of = partial(
                    self.gauge.local_error, doubts_jumps=not shows_no_rounding(calls)
                )
                broken, calls = self._broken(law, args, error_of)
        except (InputError, _CallFailed):
            return False
        return Counterexample(tuple(dict.fromkeys(calls)), broken.text, exact) if broken else True

    def rise(self, law: Property, args: Args) -> Fraction | None:
        """From the law's first call to its last, if both give a number."""
        try:
            _, calls = self._broken(law, _exact(args), self.gauge.usual_error)
        except (InputError, _CallFailed):
            return None
        return Fraction(calls[-1].value or 0) - Fraction(calls[0].value or 0)

    def _broken(
        self, law: Property, args: Args, error_of: Callable[[Call], Fraction]
    ) -> tuple[Claim | None, list[Call]]:
        calls = []

        def function(*arguments: Any) -> Approximate:
            calls.append(call := self.evaluated(arguments))
            return Approximate(Fraction(call.value or 0), error_of(call))

        return next((c for c in law.claims(function, **args) if not c.holds), None), calls


def _survey(function: Any, subject: LawSet, cases: int, seed: int, usage: str) -> Survey:
    require(callable(function), f"function must be a function or a name, not {shown(function)}")
    cases, seed = whole("cases", cases, 1, MAX_CASES), whole("seed", seed, 0, 2**64 - 1)
    # The same samples at every seed, so that the seed does not decide how it is called.
    samples = [_point(_exact(args).values()) for args in subject.samples(_source(0))]
    gauge = gauged(unwrapped(function), samples)
    trial, laws = _Trial(subject, gauge), subject.properties
    held: dict[str, set[int]] = {law: set() for law in laws}
    found: dict[str, Counterexample] = {}

    def try_law(law: str, args: Args, exact: Args) -> None:
        stated = laws[law]
        verdict = trial.judged(stated, exact)
        if isinstance(verdict, Counterexample):
            found[law] = _smallest_counterexample(trial, stated, args) or verdict
        elif verdict:
            held[law].add(hash(repr(args)))

    def try_laws(case: Args, names: Iterable[str], narrows: bool) -> None:
        exact = _exact(case)
        trial.calls.clear()
        for law in names:
            stated = laws[law]
            try_law(law, stated.args_in(case), stated.args_in(exact))
            if narrows and stated.halves and law not in found:
                args = _narrowed(trial, stated, stated.args_in(case))
                try_law(law, args, _exact(args))

    for i, case in enumerate(subject.cases(_source(seed), cases)):
        try_laws(case, [law for law in held if law not in found], i % _NARROW_EVERY == 0)
    followed: set[str] = set()
    while law := next((law for law in found if law not in followed), None):
        followed.add(law)
        points = [call.arguments for call in found[law].calls]
        for i, case in enumerate(subject.leads(points)):
            lengths = {k: len(known.calls[0].arguments[0]) for k, known in found.items()}
            open_laws = [k for k in held if k not in found or lengths[k] > len(case["x"])]
            try_laws(case, open_laws, i < 2 * len(points))

    result = Survey(
        name_of(function),
        subject.domain,
        seed,
        0.0 if gauge.call.takes_fractions else float(gauge.float_error),
        {k: Finding(laws[k].statement, len(seen), found.get(k)) for k, seen in held.items()},
        tuple(_smallest_failure(trial, *failure) for failure in trial.failures.items()),
    )
    if result.errors and not result.refuted and not any(result.not_refuted.values()):
        raise InputError(f"{result.name} failed in every case ({usage}): {result.errors[0]}")
    return result


def _narrowed(trial: _Trial, law: Property, args: Args) -> Args:
    """A step halved towards where it rises least, since a short fall can hide in a long rise."""
    rise = trial.rise(law, args)
    for _ in range(_HALVINGS):
        if not law.halves or not rise or rise < 0:
            break
        first, second = law.halves(args)
        if (early := trial.rise(law, first)) is None:
            break
        args, rise = (first, early) if 2 * early < rise else (second, rise - early)
    return args


def _smallest_counterexample(trial: _Trial, law: Property, args: Args) -> Counterexample | None:
    def counterexample(args: Args) -> Counterexample | None:
        verdict = replace(trial, calls=[]).judged(law, args)
        return verdict if isinstance(verdict, Counterexample) else None

    return counterexample(_smallest(trial.subject, law.arguments, args, counterexample))


def _smallest_failure(trial: _Trial, kind: str, point: Point) -> Call:
    def fails_alike(args: Args) -> bool:
        point = _point(args.values())
        return trial.subject.admits(point) and _kind_of(trial.gauge.call(point)) == kind

    signature = trial.subject.signature
    args = dict(zip(signature, as_doubles(point), strict=True))
    smallest = _smallest(trial.subject, signature, args, fails_alike)
    return trial.gauge.call(_point(smallest.values()) if fails_alike(smallest) else point)


def _smallest(
    subject: LawSet, arguments: Fields, args: Args, fails: Callable[[Args], object]
) -> Args:
    steps = count()

    def still_fails(candidate: Args) -> bool | None:
        if next(steps) > _SHRINKING_STEPS:
            return None
        exact = _exact(candidate)
        try:
            subject.validate(exact)
        except InputError:
            return False
        return bool(fails(exact))

    return _exact(shrunk(arguments, args, still_fails))


def _source(seed: int) -> Source:
    return Source(seeded_integers(seed), decades=_DECADES)


def _exact(args: Args) -> dict[str, Any]:
    """Each float as the decimal that it prints as, so that a reader can work the case by hand."""
    lists = {name: tuple(map(_decimal, v)) for name, v in args.items() if isinstance(v, list)}
    return {**args, **lists, **{k: _decimal(v) for k, v in args.items() if isinstance(v, float)}}


@lru_cache(maxsize=1024)
def _decimal(value: float) -> Fraction:
    return Fraction(repr(value))


def _point(arguments: Iterable[Any]) -> Point:
    """A law's arguments as Fractions. The tuples of a case already are."""
    held = (tuple(map(Fraction, a)) if isinstance(a, list) else a for a in arguments)
    return tuple(a if isinstance(a, tuple) else Fraction(a) for a in held)


def _kind_of(call: Call) -> str:
    """The type of an exception, or the start of a bad value, without what varies with the input."""
    return call.error.partition(":")[0] if call.error.startswith("raised") else call.error[:8]
