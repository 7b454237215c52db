"""Naming the setting, convention or mistake under which a program would conform.

Each change is first tried roughly on a sample of the rows. The most promising are then judged in
full, and if none is enough, further changes are tried on top of them.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any, Final, NamedTuple

import numpy as np

from choquet_ref._core.arrays import Ints
from choquet_ref._core.checks import InputError
from choquet_ref.classifiers.rules.learner import MAX_LABELS
from choquet_ref.datasets.nominal import meaning
from choquet_ref.frm import RULE_METHODS
from choquet_ref.oracle.auditing import habits, terms
from choquet_ref.oracle.auditing.declared import integral_of, tnorm_of
from choquet_ref.oracle.auditing.judgement import Judgement, Learned, judged
from choquet_ref.oracle.auditing.terms import Change, Learning, Run, Settings, Stage, changed
from choquet_ref.variants.methods import named_method

_SAMPLE: Final = 100  # of the rows that differ, and as many of the others
_MOST_COMBINED: Final = 3
_SHORTLIST: Final = 3
_FEWEST_MATCHES: Final = 3  # fewer could be chance
_SMALL_TABLE: Final = 20_000  # cells, up to which the rules are learned again in every round

_TNORMS: Final = ("product", "minimum", "lukasiewicz", "hamacher:0", "einstein")
_INTEGRALS: Final = (
    *("choquet", "sugeno", "cc:minimum", "ct:hamacher:0", "cf:na2", "cf_bare:na", "cf_bare:na2"),
    *("cf1f2_uncapped:gm,bpc", "cf1f2_uncapped:gm,lukasiewicz"),
)


class Explanation(NamedTuple):
    changes: tuple[Change, ...]
    left: int  # the differences that remain


@dataclass(frozen=True, eq=False)
class _Trials:
    run: Run
    settings: Settings
    learn: Callable[[Learning], Learned]
    sample: Ints

    def judgement(
        self, changes: Sequence[Change], sample: Ints | None, rough: bool = False
    ) -> Judgement | None:
        settings = reduce(changed, changes, self.settings)
        try:
            return judged(self.run, settings, self.learn(settings.learning), sample, rough)
        except InputError:  # past a limit, or not defined
            return None

    def distance(self, changes: Sequence[Change]) -> tuple[int, ...]:
        """A difference at an earlier stage outweighs any number at a later one."""
        found = self.judgement(changes, self.sample, rough=True)
        return _tally(found) if found else (1 << 62,)

    def conforms(self, changes: Sequence[Change]) -> bool:
        samples = [self.sample, None] if len(self.sample) < len(self.run.x) else [None]
        found = (self.judgement(changes, sample) for sample in samples)
        return all(judgement and not judgement.failures for judgement in found)


def explanations(
    run: Run, settings: Settings, judgement: Judgement, learn: Callable[[Learning], Learned]
) -> list[Explanation]:
    """Sets of changes, each of which removes every difference; or else one that removes most."""
    trials = _Trials(run, settings, learn, _sample(run, judgement))
    is_small = run.train.x.size <= _SMALL_TABLE
    fronts: list[tuple[tuple[int, ...], tuple[Change, ...]]] = [(trials.distance(()), ())]
    best = fronts[0]
    for depth in range(_MOST_COMBINED):
        nearer = []
        for distance, so_far in fronts:
            now = reduce(changed, so_far, settings)
            relearns = any(distance[:2]) or (run.stated is None and (is_small or not depth))
            groups = [] if any(distance[:2]) else [_of_reasoning(run, now, judgement)]
            for group in [*groups, _of_learning(run, now, is_any=relearns)]:
                used = {change.name.split()[0] for change in so_far}
                tried = ((*so_far, c) for c in group if c.name.split()[0] not in used)
                ranked = sorted(((trials.distance(c), c) for c in tried), key=lambda t: t[0])
                ranked = [(d, changes) for d, changes in ranked if d < distance]
                hopeful = (changes for d, changes in ranked[:_SHORTLIST] if not any(d[:2]))
                if complete := list(filter(trials.conforms, hopeful)):
                    return _simplest(trials, complete)
                nearer += ranked
        fronts = sorted(nearer, key=lambda t: t[0])[: _SHORTLIST if is_small and not depth else 1]
        # A further change must do more than chance could.
        if fronts and _is_far_nearer(fronts[0][0], best[0]):
            best = fronts[0]
    found = trials.judgement(best[1], None) if best[1] else None
    if found is None or not _is_far_nearer(_tally(found), _tally(judgement)):
        return []
    return [Explanation(best[1], len(found.failures))]


def _sample(run: Run, judgement: Judgement) -> Ints:
    rows = [f.status == "failed" for f in judgement.rulings if f.stage not in terms.OF_LEARNING]
    differs = np.array(rows or [False] * len(run.x))
    parts = (np.flatnonzero(differs), np.flatnonzero(~differs))
    return np.sort(np.concatenate([part[:: -(-len(part) // _SAMPLE) or 1] for part in parts]))


def _tally(judgement: Judgement) -> tuple[int, ...]:
    count = Counter(ruling.stage for ruling in judgement.failures)
    return count["partition"], count["rule"] + count["weight"], count["score"] + count["decision"]


def _is_far_nearer(after: Sequence[int], before: Sequence[int]) -> bool:
    """Whether a stage is mended, or most of its differences are gone."""
    stage = next((j for j, count in enumerate(before) if count), 2)
    if len(after) <= stage or any(after[:stage]):
        return False
    gain = before[stage] - after[stage]
    return (stage < 2 and not after[stage]) or (gain >= _FEWEST_MATCHES and gain > 2 * after[stage])


def _simplest(trials: _Trials, complete: Sequence[tuple[Change, ...]]) -> list[Explanation]:
    found: dict[frozenset[str], Explanation] = {}
    for changes in complete:
        for change in changes[:-1]:
            if trials.conforms(fewer := tuple(c for c in changes if c is not change)):
                changes = fewer
        ordered = tuple(sorted(changes, key=lambda change: terms.STAGES.index(change.stage)))
        found.setdefault(frozenset(change.name for change in changes), Explanation(ordered, 0))
    fewest = min(map(len, found))
    return [explanation for names, explanation in found.items() if len(names) == fewest]


def _habits(run: Run, settings: Settings, stages: Sequence[Stage]) -> list[Change]:
    # A flag says the same as these two, and more exactly.
    known = {habits.CF_FOR_PCF, habits.FALLBACK_CLASS, *settings.habits, *settings.learning.habits}
    new = (habit for habit in habits.ALL if habit.stage in stages and habit not in known)
    return [habit for habit in new if habits.has_effect(habit, run, settings)]


def _flag(name: str, stage: Stage, text: str, **fields: Any) -> Change:
    return Change(name, stage, text, terms.SETTING, fields)


def _flags(now: object, field: str, stage: Stage, text: str, values: Iterable[Any]) -> list[Change]:
    """A change to each of the values that this field does not have now."""
    others = (value for value in values if value != getattr(now, field))
    flag = f"--{field.replace('_', '-')}"
    return [_flag(f"{flag} {value}", stage, text, **{field: value}) for value in others]


def _of_learning(run: Run, settings: Settings, *, is_any: bool) -> Iterator[Change]:
    """Unless `is_any`, only the changes that may leave the rules as they are."""
    learning, flags = settings.learning, partial(_flags, settings.learning)
    if not is_any:
        of_test_rows = (habits.OUTER_LABELS_FALL, habits.DECLARED_VALUES)
        yield from (c for c in _habits(run, settings, ["partition"]) if c in of_test_rows)
        return
    counts = {*range(2, 8), 9}
    if run.stated:
        named = (k + 1 for r in run.stated.rules for k in r.antecedent if k is not None)
        counts = set(run.stated.label_counts.values()) or {*counts, max(named, default=2)}
    labels = sorted(count for count in counts if 2 <= count <= MAX_LABELS)
    yield from flags("labels", "partition", "another number of labels", labels)
    yield from flags("tnorm", "weight", "another t-norm", map(tnorm_of, _TNORMS))
    if learning.is_chi and habits.CF_FOR_PCF not in learning.habits:
        text = f"{habits.CF_FOR_PCF.name}: {habits.CF_FOR_PCF.description}"
        yield from flags("rule_weight", "weight", text, [terms.CF])
        yield from flags("rule_weight", "weight", "the penalised certainty factor", [terms.PCF])
    if not learning.is_chi:
        yield from flags("coverings", "rule", "another k_t in stage 2", [1, 2, 3])
        for depth in {2, 3, 4} - {learning.search.depth}:
            search = replace(learning.search, depth=depth)
            yield _flag(f"--depth {depth}", "rule", "another longest rule", search=search)
    yield from _habits(run, settings, terms.OF_LEARNING)
    if run.stated:
        yield from flags("precision", "weight", "it works in float32", [terms.SINGLE])


def _of_reasoning(run: Run, settings: Settings, judgement: Judgement) -> Iterator[Change]:
    classes, method = run.train.classes, settings.method
    for other in map(named_method, RULE_METHODS):
        is_known = not other.reads_q and (settings.weights or not other.reads_weights)
        if other is not method and is_known:
            integral = settings.integral if other.measure else integral_of("choquet")
            fields = {"method": other, "integral": integral, "exponents": ()}
            yield _flag(f"--method {other.name}", "score", "another reasoning method", **fields)
    if method.measure:
        integrals = map(integral_of, _INTEGRALS)
        yield from _flags(settings, "integral", "score", "another integral", integrals)

    text = f"{habits.FALLBACK_CLASS.name}: {habits.FALLBACK_CLASS.description}"
    sizes = np.bincount(run.train.y, minlength=len(classes))
    given = Counter(f.actual for f in judgement.failures if f.stage == "decision")
    if settings.fallback != terms.MAJORITY:
        yield _flag("--fallback majority", "decision", text, fallback=terms.MAJORITY)
    for label, _ in given.most_common(2):
        if label is None and settings.fallback is not None:
            yield _flag("--fallback none", "decision", "no class when no rule fires", fallback=None)
        elif label in classes and sizes[k := classes.index(label)] < sizes.max():
            yield _flag(f"--fallback {label}", "decision", text, fallback=k)
    yield from _habits(run, settings, terms.STAGES[3:])
    yield from _of_class_order(run, settings, judgement)


def _of_class_order(run: Run, settings: Settings, judgement: Judgement) -> Iterator[Change]:
    classes = run.train.classes
    index: dict[object, int] = {label: k for k, label in enumerate(classes)}
    votes: Counter[tuple[int, int]] = Counter()
    rows = [ruling for ruling in judgement.rulings if ruling.stage not in terms.OF_LEARNING]
    for ruling, given in zip(rows, run.answers.tolist(), strict=False):
        ours = index.get(ruling.expected, terms.NO_CLASS) if ruling.status == "failed" else given
        votes[given, ours] += terms.NO_CLASS not in (given, ours)
    meant: dict[int, int] = {}
    for (given, ours), _ in (+votes).most_common():
        if given not in meant and ours not in meant.values():
            meant[given] = ours
    if swaps := [f"{classes[a]!r} for {classes[b]!r}" for a, b in sorted(meant.items()) if a != b]:
        text = f"it writes {', '.join(swaps[:4])}{', ...' * (len(swaps) > 4)}"
        order = tuple(meant.get(k, k) for k in range(len(classes)))
        yield Change("classes-in-another-order", "decision", text, terms.MISTAKE, {"meant": order})
    by_name = sorted(range(len(classes)), key=lambda k: meaning(str(classes[k])))
    by_row = list(dict.fromkeys([*run.train.y.tolist(), *range(len(classes))]))
    as_read = [index[label] for label in run.read_order] or list(range(len(classes)))
    others = {tuple(by_name), tuple(by_row)} - {tuple(as_read)}
    for other in sorted(others) if settings.exponents else ():
        q = dict(zip(other, (settings.exponents[k] for k in as_read), strict=True))
        exponents = tuple(q[k] for k in range(len(classes)))
        name = f"--class-order {','.join(str(classes[k]) for k in other)}"
        yield _flag(name, "score", "the exponents are in this order", exponents=exponents)
