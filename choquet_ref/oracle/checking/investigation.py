"""From the failed cases of one operation to its distinct faults, each with a small input."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final

from choquet_ref.oracle.checking import shrinking
from choquet_ref.oracle.checking.attempt import (
    NOT_ASKED,
    Outcome,
    Rationed,
    Remembering,
    Subject,
    attempt,
)
from choquet_ref.oracle.checking.cases import Case
from choquet_ref.oracle.checking.diagnosis import Diagnosis, accounts_for, causes, diagnoses
from choquet_ref.oracle.checking.grouping import Trait, groups, traits_of
from choquet_ref.oracle.checking.options import Options
from choquet_ref.oracle.checking.shrinking import complexity, number_count
from choquet_ref.oracle.declaring.families import FUZZY, SIGNED, narrowest_family
from choquet_ref.oracle.declaring.kinds import Args
from choquet_ref.oracle.declaring.operation import Habit

_STARTS: Final = 3  # failures of one fault that are shrunk, since each may stop at another input
_NUMBERS_TRIED: Final = 100_000  # in all the inputs tried for one fault, whose exact values cost
_MOST_PASSES_COMPARED: Final = 2000


@dataclass(frozen=True)
class Failure:
    found: Outcome
    smallest: Outcome  # `found` itself, if it was not shrunk
    after: tuple[Case, ...] | None = None  # set if the case passes when it is asked alone


@dataclass(frozen=True)
class Defect:
    """Failures that probably have one cause."""

    failures: tuple[Failure, ...]  # the one to show comes first
    habits: tuple[Habit, ...] = ()  # that account for each of them
    shared: tuple[Trait, ...] = ()  # what sets them apart from the cases that passed
    passed_alike: int = 0  # passed cases that have those traits too
    passed: int = 0  # that they were compared with
    cut_short: bool = False  # a limit ended the shrinking of the one to show

    @property
    def is_of_law(self) -> bool:
        return self.failures[0].found.case.law is not None


def investigated(
    outcomes: Sequence[Outcome], asked: Sequence[Case], subject: Subject, limits: Options
) -> tuple[tuple[Diagnosis, ...], tuple[Defect, ...]]:
    """`asked` is every case of the operation, in the order that they ran."""
    failed = [outcome for outcome in outcomes if outcome.fault]
    if not failed:
        return (), ()
    requests, seconds = limits.shrink_requests, float(limits.shrink_seconds)
    rationed = Rationed(subject, requests, seconds)
    calls = ((call, o.case.form) for o in outcomes if not o.case.law for call in o.calls)
    known = ((call.args, form, call.answer) for call, form in calls if call.answer)
    remembering = Remembering(Rationed(rationed, requests // 2, seconds / 2), known)
    found = diagnoses(outcomes, remembering)
    is_one_cause = any(d.kind == "precision" or d.name in (FUZZY.name, SIGNED.name) for d in found)
    unshrunk = list(_grouped(outcomes, causes(outcomes, found, remembering), not is_one_cause))
    # One request is held back, to see whether the smallest input fails on its own.
    defects = _shrunk_defects(unshrunk, Rationed(rationed, rationed.requests - 1, rationed.seconds))
    shown, last = defects[0].failures[0], Rationed(subject, rationed.requests, seconds)
    if _can_shrink(shown.found) and _recurs(shown.smallest, [], last) is False:
        # The implementation remembers earlier requests, so traits and shrunk inputs would mislead.
        first, *others = failed
        earlier = asked[: [case.id for case in asked].index(first.case.id)]
        after = _culprits(first, earlier, last) if _recurs(first, [], last) is False else None
        return found, (Defect((Failure(first, first, after), *(Failure(o, o) for o in others))),)
    return found, defects


def reading_order(failure: Failure) -> tuple[bool, bool, tuple[int, int, float]]:
    """One wrong value is easier to act on than a broken law."""
    case = failure.smallest.case
    return failure.after is None, case.law is not None, complexity(case.args)


def _kind_of(outcome: Outcome) -> tuple[str, str, str]:
    """Failures of two kinds have two causes: the symptom, the law, and an error's first words."""
    law, fault = outcome.case.law, outcome.fault
    if not fault:
        return "", "", ""
    symptom = "wrong value" if fault.symptom == "wrong length" else fault.symptom
    message = fault.detail.splitlines()[-1] if symptom in ("refusal", "crash") else ""
    return symptom, law.name if law else "", re.split(r"[-+\d\[{(']", message)[0]


def _grouped(
    outcomes: Sequence[Outcome], habits: Mapping[str, tuple[Habit, ...]], split: bool
) -> Iterator[Defect]:
    passes = [o for o in outcomes if o.status == "passed" and o.case.is_plain]
    sample = (o.case for o in passes[:: 1 + len(passes) // _MOST_PASSES_COMPARED])
    compared = [(case.precision.roundoff, traits_of(case)) for case in sample]
    order, kinds = list(dict.fromkeys(o.case.form for o in outcomes)), defaultdict(list)
    for outcome in sorted((o for o in outcomes if o.fault), key=lambda o: complexity(o.case.args)):
        cause = habits.get(outcome.case.id, ())
        kinds[cause, outcome.case.is_plain, None if cause else _kind_of(outcome)].append(outcome)
    for (cause, has_traits, _), alike in kinds.items():
        failures = [Failure(outcome, outcome) for outcome in alike]
        if not has_traits:
            yield Defect(tuple(failures))
            continue
        failed = [traits_of(o.case) for o in alike]
        # A pass in float32 does not show that a fault found in doubles is absent.
        finest = min(o.case.precision.roundoff for o in alike)
        passed = [traits for roundoff, traits in compared if roundoff <= finest]
        for group in groups(failed, passed, _linked_forms(alike, order), split=split and not cause):
            members = tuple(failure for i, failure in enumerate(failures) if group.failed >> i & 1)
            yield Defect(members, cause, group.traits, group.passed.bit_count(), len(passed))


def _linked_forms(failed: Sequence[Outcome], order: Sequence[str]) -> list[tuple[str, ...]]:
    """The containers that fail, in sets with one cause.

    Each container is sent the same vectors. One that fails on none beyond those of an earlier
    container has shown no fault of its own.
    """
    vectors = {id(vector.args) for vector in failed[0].case.operation.vectors}
    failing: dict[str, set[int]] = defaultdict(set)
    for outcome in failed:
        failing[outcome.case.form] |= {id(outcome.case.args)} & vectors
    linked = defaultdict(list)
    for form in (forms := [form for form in order if form in failing]):
        linked[next(first for first in forms if failing[form] <= failing[first])].append(form)
    return [tuple(alike) for alike in linked.values() if any(alike)]


def _shrunk_defects(defects: Sequence[Defect], subject: Rationed) -> tuple[Defect, ...]:
    """Each gets an equal share of what is left. Beside a wrong value, a law says nothing new."""
    laws = [defect for defect in defects if defect.is_of_law]
    telling = [defect for defect in defects if not defect.is_of_law] or laws
    deadline, done = time.monotonic() + subject.seconds, []
    for i, defect in enumerate(telling):
        left, rivals = len(telling) - i, [other for other in telling if other is not defect]
        share = Rationed(subject, subject.requests // left, (deadline - time.monotonic()) / left)
        done.append(_shrunk_defect(defect, rivals, share))
    done.sort(key=lambda defect: reading_order(defect.failures[0]))
    return (*done, *(() if telling is laws else laws))


def _shrunk_defect(defect: Defect, rivals: Sequence[Defect], share: Rationed) -> Defect:
    deadline, numbers = time.monotonic() + share.seconds, _NUMBERS_TRIED
    subject = Remembering(share, ())
    cases = [failure.found.case for failure in defect.failures]
    family = narrowest_family(cases[0].arguments, [case.args for case in cases])

    def is_spent() -> bool:
        return share.is_spent or numbers <= 0 or time.monotonic() > deadline

    def smallest(found: Outcome) -> Failure:
        best, is_same = found, _same_fault(found, defect, rivals, subject)

        def still_fails(args: Args) -> bool | None:
            nonlocal best, numbers
            if is_spent():
                return None
            numbers -= number_count(args)
            outcome = is_same(replace(found.case, args=args))
            best = outcome or best
            return outcome is not None

        shrinking.shrunk(found.case.arguments, found.case.args, still_fails, family)
        return Failure(found, best)

    first, *others = defect.failures
    if not _can_shrink(first.found):
        return defect
    starts, cut_short = [smallest(first.found)], is_spent()
    while others and len(starts) < _STARTS and not is_spent():
        if number_count(others[0].found.case.args) > shrinking.MOST_NUMBERS_READ:
            break
        starts.append(smallest(others.pop(0).found))
    failures = (*sorted(starts, key=reading_order), *others)
    return replace(defect, failures=failures, cut_short=cut_short)


def _same_fault(
    found: Outcome, defect: Defect, rivals: Sequence[Defect], subject: Subject
) -> Callable[[Case], Outcome | None]:
    """A test of a simpler case, which gives its outcome if it fails as `found` does.

    A habit says exactly what the fault is. Without one, the input must keep what the failures
    share, and meet no edge and no other fault's traits that it did not meet before.
    """
    before = traits_of(found.case)
    # The least size is the aim, unless a size is what tells two faults apart.
    kept = [trait for trait in defect.shared if rivals or not trait.sign]
    avoided = [r.shared for r in rivals if not all(trait.is_in(before) for trait in r.shared)]

    def keeps_its_traits(case: Case) -> bool:
        now = traits_of(case)
        return (
            now.edges <= before.edges
            and all(trait.is_in(now) for trait in kept)
            and not any(all(trait.is_in(now) for trait in shared) for shared in avoided)
        )

    def outcome_if_same(case: Case) -> Outcome | None:
        if not (defect.habits or case.law or keeps_its_traits(case)):
            return None
        outcome = attempt(case, subject)
        if _kind_of(outcome) != _kind_of(found):
            return None
        return outcome if not defect.habits or accounts_for(defect.habits, case, subject) else None

    return outcome_if_same


def _can_shrink(outcome: Outcome) -> bool:
    return _kind_of(outcome)[0] not in ("timeout", "flood") and "invalid" not in outcome.case.flags


def _recurs(outcome: Outcome, earlier: Sequence[Case], subject: Rationed) -> bool | None:
    """Whether it fails after a fresh start and these cases; None if the limit forbids asking."""
    if subject.is_spent:
        return None
    subject.restart()
    for case in earlier:
        attempt(case, subject)
    again = attempt(outcome.case, subject)
    return None if again.fault is NOT_ASKED else again.status == "failed"


def _culprits(outcome: Outcome, earlier: Sequence[Case], subject: Rationed) -> tuple[Case, ...]:
    """Halve the earlier cases for as long as the failure follows one half."""
    while len(earlier) > 1:
        halves = earlier[len(earlier) // 2 :], earlier[: len(earlier) // 2]
        guilty = next((half for half in halves if _recurs(outcome, half, subject)), None)
        if guilty is None:
            break
        earlier = guilty
    return tuple(earlier)
