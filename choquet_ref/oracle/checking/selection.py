"""What a check runs of each operation, under the user's selection, domain and conventions."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial, wraps
from itertools import chain, product, starmap
from typing import Final

from choquet_ref._core.checks import InputError, one_of, require
from choquet_ref.oracle.catalogue import CONVENTIONS, OPERATIONS
from choquet_ref.oracle.catalogue.measures.lambda_measures import through_lambda
from choquet_ref.oracle.checking import conditions
from choquet_ref.oracle.checking.attempt import LeftOut, Outcome, Rationed, Subject, attempt
from choquet_ref.oracle.checking.cases import Case, family_cases, round_count
from choquet_ref.oracle.checking.conditions import Condition, applies, holds, is_meant_for
from choquet_ref.oracle.checking.diagnosis import with_habits
from choquet_ref.oracle.checking.expectation import expectation
from choquet_ref.oracle.checking.options import Options, is_named
from choquet_ref.oracle.declaring.families import LAMBDA, NARROW, Family, takes_a_measure
from choquet_ref.oracle.declaring.kinds import Args, Json
from choquet_ref.oracle.declaring.operation import Habit, Law, Operation
from choquet_ref.oracle.declaring.rows import over_batches, over_rows
from choquet_ref.oracle.gradients.twins import GRADIENTS, gradient_of, real_arguments

NOT_SELECTED: Final = "only or skip"
FEWEST_CASES: Final = 10

_ROUNDS_OF_ONE_FAMILY: Final = 8


@dataclass(frozen=True)
class Plan:
    plain: Operation  # as the spec has it
    operation: Operation  # under the conventions. It sends nothing that a condition rules out
    conventions: tuple[Habit, ...]  # those declared that it has
    domain: tuple[Condition, ...]
    left_out: str  # why none of it is run, if so
    forms: tuple[str, ...] = ()  # that take the place of the check's own

    @property
    def family(self) -> Family | None:
        """The measures that the code takes, if the domain says."""
        return conditions.family_in(self.domain)


def plans(
    operations: Sequence[Operation],
    options: Options,
    batched: Sequence[Operation] = (),
    differentiated: Collection[str] = (),
) -> list[Plan]:
    """A plan for each operation, for the two twins of each one in `batched`, and for gradients.

    `differentiated` names the operations and twins whose gradients are judged.
    """
    _require_known_names(options)
    spreads = (over_rows, partial(over_batches, axes=options.max_axes))
    twins = [spread(single) for single in batched for spread in spreads]
    where, domain = (_conditions(texts, twins) for texts in (options.where, options.domain))

    def plan(single: Operation, derive: Callable[[Operation], Operation]) -> Iterator[Plan]:
        plain = derive(single)
        family = conditions.family_in(c for c in domain if applies(c, plain))
        single = through_lambda(single) if family == LAMBDA else single
        declared = tuple(habit for habit in single.habits if habit.name in options.conventions)
        # Conventions apply to the single operation, before it is spread over rows.
        pair = derive(single), derive(with_habits(single, declared))
        yield guarded_plan(*pair, declared)
        names = options.with_respect_to
        if plain.name in differentiated and real_arguments(plain, names):
            gradient, changed = (gradient_of(each, names, family) for each in pair)
            yield guarded_plan(gradient, changed, declared)

    def guarded_plan(plain: Operation, changed: Operation, declared: tuple[Habit, ...]) -> Plan:
        narrower = tuple(c for c in domain if applies(c, changed))
        guards = [
            *((f"where {c.text}", c) for c in where if applies(c, changed)),
            *((f"domain {c.text}", c) for c in narrower),
        ]
        reason = next(_reasons_to_leave_out(changed, options, where), "")
        return Plan(plain, _guarded(changed, guards), declared, narrower, reason)

    singles = (plan(single, lambda same: same) for single in operations)
    return list(chain(*singles, *starmap(plan, product(batched, spreads))))


def planned_outcome(plan: Plan, case: Case, subject: Subject) -> tuple[Outcome, bool]:
    """The outcome of a case, and whether it was first moved into the declared domain."""
    if case.law and (reason := reason_to_drop(plan, case.law)):
        return Outcome(case, "skipped", reason=reason), False
    outcome = attempt(case, subject)
    is_outside = outcome.reason.startswith("domain")
    if is_outside and all(case.args is not v.args for v in case.operation.vectors):
        # Few large inputs lie wholly in a narrow domain, and they must not all be lost.
        args = conditions.moved_into(plan.domain, case.arguments, case.args)
        moved = attempt(replace(case, args=args), subject)
        return (outcome, False) if moved.status == "skipped" else (moved, True)
    is_doubtful = plan.conventions and outcome.status == "skipped" and not outcome.reason
    mute = Rationed(subject, 0, 0)  # it asks nothing, and so shows whether the case would be put
    if is_doubtful and attempt(replace(case, operation=plan.plain), mute).status != "skipped":
        return replace(outcome, reason=_convention_reason(plan.conventions)), False
    return outcome, False


def further_cases(
    operation: Operation, options: Options, form: str, so_far: Sequence[Outcome]
) -> Iterator[Case]:
    """Code that declines one family has lost most cases, and gets more of those that it answers."""
    declined = [o.case.id for o in so_far if o.status == "unsupported"]
    answered = [o.case.id for o in so_far if o.status not in ("unsupported", "skipped")]

    def count(ids: Iterable[str], family: Family) -> int:
        return sum(f"/family-{family.name}-" in case_id for case_id in ids)

    taken = [family for family in NARROW if count(declined, family) <= count(answered, family)]
    if len(taken) < len(NARROW) or any("/family-" in pattern for pattern in options.only):
        rounds = range(round_count(options), _ROUNDS_OF_ONE_FAMILY * round_count(options))
        for family in taken:
            yield from family_cases(operation, options, form, family, rounds)


def too_few(outcomes: Sequence[Outcome]) -> str:
    """Why a pass would mean little, if the code answered few cases and declined more than that.

    Cases that `only`, `skip` or `where` leave out do not count, so one case can be run again.
    """
    plain = [o for o in outcomes if o.case.is_plain]
    declined = [o.case for o in plain if o.status == "unsupported"]
    outside = [o.case for o in plain if o.reason.startswith("domain")]
    answered = [o.case for o in plain if o.status not in ("unsupported", "skipped")]

    def on_three(cases: Sequence[Case]) -> int:
        """Measures on fewer elements hide every slip in the order of subsets."""
        measured = (case for case in cases if takes_a_measure(case.arguments))
        return sum(conditions.axis_sizes(c.arguments, c.args).get("n", 3) >= 3 for c in measured)

    counts = [("cases", len(answered), len(declined) + len(outside))]
    if answered and declined:
        counts.append(("cases on 3 or more elements", on_three(answered), on_three(declined)))
    for what, count, others in counts if answered else ():
        if count < min(FEWEST_CASES, others):
            return f"it answered {count} of {count + others:,} {what}"
    return ""


def laws_of(plan: Plan) -> list[Law]:
    """Those that a convention drops as well, so that their cases are counted."""
    return list({law.name: law for law in (*plan.plain.laws, *plan.operation.laws)}.values())


def reason_to_drop(plan: Plan, law: Law) -> str:
    if any(law.name == kept.name for kept in plan.operation.laws):
        return ""
    culprits = [habit for habit in plan.conventions if law not in habit.change(plan.plain).laws]
    return _convention_reason(culprits or plan.conventions)


def idle_conventions(plan: Plan, options: Options, cases: Sequence[Case]) -> tuple[str, ...]:
    """The declared conventions without which these cases would be sent and judged just the same."""

    def has_effect(habit: Habit) -> bool:
        if plan.plain.name not in OPERATIONS:
            return True
        rest = with_habits(plan.plain, [h for h in plan.conventions if h is not habit])
        whole = with_habits(plan.plain, plan.conventions)
        if habit.change(plan.plain).receive is not plan.plain.receive:
            return True
        if any(case.law and case.law not in habit.change(plan.plain).laws for case in cases):
            return True
        return any(_exchange(rest, c) != _exchange(whole, c) for c in cases if not c.law)

    effective = {habit.name for habit in plan.conventions if has_effect(habit)}
    return tuple(name for name in dict.fromkeys(options.conventions) if name not in effective)


def operation_named(name: str) -> Operation:
    if name not in OPERATIONS and name not in GRADIENTS:
        raise unknown("operation", str(name), OPERATIONS)
    return OPERATIONS.get(name) or GRADIENTS[name]


def unknown(what: str, name: str, names: Iterable[str]) -> InputError:
    near = get_close_matches(name, sorted(names))
    hint = f"did you mean {' or '.join(near)}?" if near else "`choquet-ref operations` lists them"
    return InputError(f"there is no {what} {name!r}; {hint}")


def _require_known_names(options: Options) -> None:
    twins = product(OPERATIONS, ("_rows", "_batch", "_batch_gradient"))
    names = {*OPERATIONS, *GRADIENTS, *map("".join, twins)}
    real = {name for twin in GRADIENTS.values() for name in real_arguments(twin)}
    for name in options.with_respect_to:
        one_of("with_respect_to", name, sorted(real - {"cotangent"}))
    for pattern in (*options.only, *options.skip, *options.known_failures):
        if not any(_covers(pattern, name) for name in names):
            require("=" not in pattern, f"{pattern!r} is no case id; `where` selects by argument")
            raise unknown("operation", pattern.partition("/")[0], OPERATIONS)
    for name in options.conventions:
        if name not in CONVENTIONS:
            raise unknown("convention", name, CONVENTIONS)


def _conditions(texts: Iterable[str], twins: Sequence[Operation]) -> list[Condition]:
    """Refuses a condition that could apply to nothing, which would otherwise pass unnoticed."""
    found = []
    for text in texts:
        parsed = conditions.parsed_conditions(text)
        meant = [
            op
            for op in (*OPERATIONS.values(), *GRADIENTS.values(), *twins)
            if is_meant_for(parsed[0], op)
        ]
        if not meant:
            raise unknown("operation", parsed[0].operations, OPERATIONS)
        uses = [(c, op) for c in parsed for op in meant if applies(c, op)]
        require(
            uses,
            f"no operation has arguments that can be compared as in {text!r}; "
            "`choquet-ref operations` lists them",
        )
        words = [pair for use in uses for pair in conditions.listed_words(*use)]
        choices = dict.fromkeys(choice for _, kind in words for choice in kind.choices)
        for word, _ in words:
            require(word in choices, f"in {text!r}, {word!r} is not one of {', '.join(choices)}")
        found += parsed
    return found


def _reasons_to_leave_out(
    operation: Operation, options: Options, where: Sequence[Condition]
) -> Iterator[str]:
    is_wanted = any(_covers(pattern, operation.name) for pattern in options.only or ["*"])
    if not is_wanted or any(is_named(operation.name, pattern) for pattern in options.skip):
        yield NOT_SELECTED
    if operation.replays_doubles and options.precision == "single":
        yield "precision single"
    met = {condition.text for condition in where if applies(condition, operation)}
    yield from (f"where {condition.text}" for condition in where if condition.text not in met)


def _guarded(operation: Operation, guards: Sequence[tuple[str, Condition]]) -> Operation:
    """Every request passes through `send`, so laws and shrinking keep to the conditions too."""

    @wraps(operation.send)
    def send(args: Args) -> Args:
        for reason, condition in guards:
            if not holds(condition, operation.arguments, args):
                raise LeftOut(reason)
        return operation.send(args)

    return replace(operation, send=send) if guards else operation


def _exchange(operation: Operation, case: Case) -> Json:
    try:
        expected = expectation(operation, case.args, case.precision)
        return operation.send(case.args), expected, expected.tolerance
    except InputError:
        return None


def _convention_reason(habits: Sequence[Habit]) -> str:
    return f"convention {' and '.join(habit.name for habit in habits)}"


def _covers(pattern: str, name: str) -> bool:
    return is_named(name, pattern.partition("/")[0])
