"""Naming the convention, classic mistake or other operation that explains a set of failures."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from inspect import unwrap
from itertools import combinations, product
from typing import Any, Final, Literal

from choquet_ref._core.checks import InputError
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.attempt import Outcome, Subject, attempt
from choquet_ref.oracle.checking.cases import Case
from choquet_ref.oracle.checking.expectation import discrepancy, expectation, numbers_in
from choquet_ref.oracle.checking.shrinking import number_count
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.families import FUZZY, NARROW, SIGNED, is_inside, takes_a_measure
from choquet_ref.oracle.declaring.kinds import Args, Json, Kind, Record, kind_text
from choquet_ref.oracle.declaring.operation import Bound, Habit, Operation, mistake
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION, SINGLE_PRECISION, representable

_SAMPLE: Final = 16  # cases on which a partial match is tried
_PROOF: Final = 300  # cases that a complete match must survive, of each outcome
_MOST_COMBINED: Final = 4
_FEWEST_MATCHES: Final = 3  # fewer could be chance
_FEWEST_INSIDE: Final = 10  # passed cases of a family
_LARGEST_SAMPLED: Final = 1000  # numbers in the input


@dataclass(frozen=True)
class Diagnosis:
    name: str
    kind: Literal["convention", "mistake", "precision", "domain"]
    description: str
    complete: bool  # False: it explains most of the failures, but not all
    habit: Habit | None = field(default=None, repr=False, compare=False)


_EXPLICABLE: Final = ("wrong value", "wrong length", "refusal")
_FINE: Final = ("passed", "acceptable")
_ROUNDED_TOO_MUCH: Final = Diagnosis(
    "single-precision",
    "precision",
    "most wrong values are right to about 6 digits, or settle a near tie. Code that works in "
    "float32 is checked in single precision; other code may print too few digits, or use an "
    "absolute epsilon",
    complete=True,
)


def with_habits(operation: Operation, habits: Sequence[Habit]) -> Operation:
    """The operation as someone with these habits means it."""
    changed = reduce(lambda so_far, habit: habit.change(so_far), habits, operation)

    def reference(**args: Any) -> Any:
        # No habit widens the domain, so what the clause refuses is still never sent.
        operation.reference(**{name: args[name] for name in operation.arguments})
        return changed.reference(**args)

    return replace(
        changed,
        reference=changed.reference if changed.reference is operation.reference else reference,
        habits=tuple(h for h in operation.habits if h not in habits),
    )


def diagnoses(outcomes: Sequence[Outcome], subject: Subject) -> tuple[Diagnosis, ...]:
    """The fewest habits under which the failed cases pass, and the passed ones still do."""
    failed, bad, good = _evidence(outcomes)
    if not failed:
        return _family_taken(outcomes)
    operation = failed[0].case.operation
    habits = operation.habits
    # A habit that predicts the wrong answers is better evidence than one that excuses them.
    by_evidence = sorted(habits, key=lambda habit: habit.excuses)
    for count in range(1, _MOST_COMBINED + 1):
        for chosen in combinations(by_evidence, count):
            ordered = [habit for habit in habits if habit in chosen]
            if _explain(ordered, bad, good, subject, _fewest_matches(operation, ordered)):
                return tuple(diagnosis_of(habit, complete=True) for habit in chosen)
    is_rounding = _is_rounding(failed)
    simplest = sorted(bad, key=lambda case: number_count(case.args))[:_SAMPLE]
    for other in () if is_rounding else lookalikes(operation):
        if _explain([other], simplest, (), subject, _FEWEST_MATCHES) and _explain(
            [other], bad, good, subject
        ):
            # What lies outside the other's domain fails for the same reason.
            return (diagnosis_of(replace(other, excuses=True), complete=True),)
    bad, good = _sample(bad, _SAMPLE), _sample(good, _SAMPLE)
    for habit in habits:
        mended = sum(status in _FINE for status in _statuses([habit], bad, subject))
        if mended > max(2, len(bad) * 2 // 3) and "failed" not in _statuses([habit], good, subject):
            return (diagnosis_of(habit, complete=False),)
    return (_ROUNDED_TOO_MUCH,) if is_rounding else _family_taken(outcomes)


def causes(
    outcomes: Sequence[Outcome], found: Sequence[Diagnosis], subject: Subject
) -> dict[str, tuple[Habit, ...]]:
    """By case id, the habits that account for each failure, as far as any do.

    Where no diagnosis is complete, a habit may still account for one fault among several.
    """
    failed, _, good = _evidence(outcomes)
    proven = tuple(d.habit for d in found if d.complete and d.habit)
    if not failed or _ROUNDED_TOO_MUCH in found:
        return {}
    suspects = proven or [h for h in failed[0].case.operation.habits if not h.excuses]
    accounted: dict[str, tuple[Habit, ...]] = {}
    for habits in [*((habit,) for habit in suspects), *[proven] * (len(proven) > 1)]:
        if not proven and "failed" in _statuses(habits, _sample(good, _SAMPLE), subject):
            continue
        left = (o.case for o in failed if o.case.id not in accounted)
        mended = [case.id for case in left if accounts_for(habits, case, subject)]
        if proven or (
            len(mended) >= _FEWEST_MATCHES and "failed" not in _statuses(habits, good, subject)
        ):
            accounted |= dict.fromkeys(mended, habits)
    return accounted


def accounts_for(habits: Sequence[Habit], case: Case, subject: Subject) -> bool:
    """Whether a failed case would not fail for someone with these habits."""
    (status,) = _statuses(habits, [case], subject)
    return status in _FINE or (status == "skipped" and any(habit.excuses for habit in habits))


def diagnosis_of(habit: Habit, *, complete: bool) -> Diagnosis:
    kind: Final = "convention" if habit.is_convention else "mistake"
    return Diagnosis(habit.name, kind, habit.description, complete, habit)


def _evidence(outcomes: Sequence[Outcome]) -> tuple[list[Outcome], Sequence[Case], Sequence[Case]]:
    """The failures that a habit could cause, a sample of them, and one of the cases that passed."""
    plain = [o for o in outcomes if o.case.is_plain]
    failed = [o for o in plain if o.fault and o.fault.symptom in _EXPLICABLE]
    form = failed[0].case.form if failed else ""
    passed = [o.case for o in plain if o.status == "passed" and o.case.form == form]
    # Most guesses are refuted by the first case, which had better be a small one.
    bad = sorted(_sample([o.case for o in failed], _PROOF), key=lambda c: number_count(c.args))
    return failed, bad, _sample(passed, _PROOF)


def _fewest_matches(operation: Operation, habits: Sequence[Habit]) -> int:
    """Sending another input has an even chance to mend a wrong yes or no."""
    is_rewritten = with_habits(operation, habits).send is not operation.send
    return _FEWEST_MATCHES if is_rewritten and isinstance(operation.result, kinds.Truth) else 1


def _explain(
    habits: Sequence[Habit],
    bad: Sequence[Case],
    good: Sequence[Case],
    subject: Subject,
    fewest: int = 1,
) -> bool:
    mended = 0
    for status in _statuses(habits, bad, subject):
        if status in ("failed", "unsupported"):
            return False
        mended += status in _FINE
    is_shown = mended >= fewest or all(habit.excuses for habit in habits)
    return is_shown and "failed" not in _statuses(habits, good, subject)


def _statuses(habits: Sequence[Habit], cases: Sequence[Case], subject: Subject) -> Iterator[str]:
    for case in cases:
        # The case lies in the domain, whose guard would misread it once a habit has rewritten it.
        unguarded = replace(case.operation, send=unwrap(case.operation.send))
        yield attempt(replace(case, operation=with_habits(unguarded, habits)), subject).status


def _is_rounding(failed: Sequence[Outcome]) -> bool:
    """Whether float32 could give each wrong answer that it can hold, and most have six digits.

    A tolerance can be wide, or lie on a fit's objective, so the numbers are compared as well.
    """
    have_six_digits = []
    for outcome in failed:
        case, answer = outcome.case, outcome.calls[0].answer
        if case.precision is not DOUBLE_PRECISION or case.operation.replays_doubles or not answer:
            return False
        try:
            representable(Record(case.arguments), case.args, SINGLE_PRECISION)
            coarse = expectation(case.operation, case.args, SINGLE_PRECISION)
        except InputError:
            continue
        misses = partial(_misses, (coarse.result, *coarse.acceptable), answer.result)
        if coarse.judge(answer.result) if coarse.judge else misses(coarse.tolerance):
            return False
        size = max(map(abs, numbers_in(coarse.result)), default=0)
        have_six_digits.append(not misses(size / 10**5))
    return 2 * sum(have_six_digits) > len(have_six_digits)


def _misses(results: Sequence[Json], actual: Json, tolerance: Json) -> bool:
    return all(discrepancy(result, tolerance, actual) for result in results)


def _family_taken(outcomes: Sequence[Outcome]) -> tuple[Diagnosis, ...]:
    """The widest family of measures that holds no failure, and enough passes to show it."""
    plain = [o for o in outcomes if o.case.is_plain and takes_a_measure(o.case.arguments)]
    failed = [o.case for o in plain if o.fault]
    passed = [o.case for o in plain if o.status == "passed" and "/family-" in o.case.id]
    suspects = [SIGNED, FUZZY]
    for family in reversed(NARROW):
        suspects += [family, replace(family, name=f"{family.name},fuzzy", is_fuzzy=True)]
    is_declared = any(family.name in o.reason for family in NARROW for o in plain)
    for family in suspects if failed and not is_declared else ():
        inside = partial(is_inside, family, failed[0].arguments)
        is_spared = not any(inside(case.args) for case in failed)
        if is_spared and sum(inside(case.args) for case in passed) >= _FEWEST_INSIDE:
            words = f"no case fails whose measure is {family.name.replace(',', ' and ')}"
            return (Diagnosis(family.name, "domain", words, complete=False),)
    return ()


def _sample(cases: Sequence[Case], size: int) -> Sequence[Case]:
    cheap = [case for case in cases if number_count(case.args) <= _LARGEST_SAMPLED] or cases[:1]
    return cheap[:: 1 + len(cheap) // size]


def lookalikes(operation: Operation) -> Iterator[Habit]:
    """Other operations with the same kinds of argument, and perhaps then some enumerated ones."""
    if operation.judge:
        return
    own = [_shape(kind) for kind in (operation.result, *operation.arguments.values())]
    for other in sorted(OPERATIONS.values(), key=lambda other: len(other.arguments)):
        shapes = [_shape(kind) for kind in (other.result, *other.arguments.values())]
        extra = list(other.arguments.items())[len(operation.arguments) :]
        choices = {name: kind.choices for name, kind in extra if isinstance(kind, kinds.Name)}
        if (
            other.name != operation.name
            and shapes[: len(own)] == own
            and len(choices) == len(extra)
        ):
            for chosen in product(*choices.values()):
                yield _taken_for(other, dict(zip(choices, chosen, strict=True)))


def _shape(kind: Kind) -> str:
    if isinstance(kind, kinds.SubsetTable):
        return "table"
    return kind_text(kind).replace("weights", "[number]")


def _taken_for(other: Operation, fixed: Args) -> Habit:
    def change(operation: Operation) -> Operation:
        def adapted(function: Callable[..., Any]) -> Callable[..., Any]:
            def applied(**values: Any) -> Any:
                given = kinds.encoded(Record(operation.arguments), values).values()
                args = dict(zip(other.arguments, (*given, *fixed.values()), strict=True))
                return function(**kinds.decoded_fields(other.arguments, args))

            return applied

        bound = other.bound and Bound(other.bound.formula, adapted(other.bound.units))
        reference = adapted(other.reference)
        return replace(operation, reference=reference, result=other.result, bound=bound, laws=())

    setting = "".join(f", {name}={value}" for name, value in fixed.items())
    description = f"it computes {other.name} (clause {other.clause}{setting})"
    return mistake("another-operation", description, change)
