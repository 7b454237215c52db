"""The second and third stages: a program's rules and their weights, for Chi's learner."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from choquet_ref.oracle.auditing.grid import Grid
from choquet_ref.oracle.auditing.proposals import MAX_BOX, Outcomes, Proposals, box
from choquet_ref.oracle.auditing.terms import NO_CLASS, Digits, Region, Ruling, Status
from choquet_ref.rules import Rule, label_row


class JudgedRules(NamedTuple):
    rulings: tuple[Ruling, ...]
    exact: tuple[Rule, ...]  # the program's, with the digits that printing dropped
    reference: tuple[Rule, ...]
    notes: tuple[str, ...] = ()


def judged_weights(
    grid: Grid, rules: Sequence[Rule], weights: Sequence[float], digits: Digits
) -> tuple[list[Ruling], tuple[Rule, ...]]:
    """The rulings, and the rules with each right weight restored. NaN stands for no weight."""
    rulings, exact = [], list(rules)
    for j, (rule, weight) in enumerate(zip(rules, weights, strict=True)):
        subject, given = f"rule {j + 1}", float(rule.weight)
        margin = digits.margin(min(given, weight, key=abs)) + grid.learning.slack
        if math.isnan(weight):
            rulings.append(Ruling("weight", subject, "skipped", "the reference has no such rule"))
        elif abs(given - weight) <= margin:
            rulings.append(Ruling("weight", subject))
            exact[j] = replace(rule, weight=weight)
        else:
            name = grid.rule_text(rule.antecedent, rule.consequent)
            detail = f"{name} weighs {weight:.12g}, not {given:.12g}"
            rulings.append(Ruling("weight", subject, "failed", detail, weight, given))
    return rulings, tuple(exact)


def judged_chi_rules(proposals: Proposals, rules: Sequence[Rule], digits: Digits) -> JudgedRules:
    grid, regions = proposals.grid, list(map(label_row, rules))
    number_of = {r: j for j, r in reversed(list(enumerate(regions))) if -1 not in r}
    ours = proposals.reference({*proposals.proposed, *number_of})
    theirs = dict.fromkeys(ours, NO_CLASS) | {r: rules[j].consequent for r, j in number_of.items()}
    changed = [region for region in sorted(theirs) if theirs[region] != ours[region]]
    faults = {r: text for r in changed if (text := _fault(proposals, r, theirs[r]))}
    # The rules that the reference has too are served first, so that they are never blamed.
    outcomes = {r: k for r, k in theirs.items() if k == ours[r]}
    outcomes |= {r: theirs[r] for r in changed if r not in faults}
    unlisted, is_exact = _refuges(proposals, outcomes, changed, faults)
    for region, j in proposals.obstacles(outcomes | unlisted).items():
        faults[region] = (
            "each row that could propose it is needed for another rule"
            if j is None
            else f"no rule in its place comes from {proposals.tie_text(j)}"
        )

    def ruling(subject: str, region: Region) -> Ruling:
        k, labels = theirs[region], (*grid.data.classes, None)
        if k == ours[region]:
            return Ruling("rule", subject)
        status: Status = "failed" if region in faults else "acceptable"
        if status == "failed":
            name = grid.rule_text(region, ours[region] if k == NO_CLASS else k)
            detail = f"{name}: {faults[region]}"
        else:
            detail = proposals.trace(region, k)
        return Ruling("rule", subject, status, detail, labels[ours[region]], labels[k])

    def listed() -> Iterator[Ruling]:
        for j, region in enumerate(regions):
            if number_of.get(region) == j:
                yield ruling(f"rule {j + 1}", region)
            elif region in number_of:
                detail = f"rule {number_of[region] + 1} has the same antecedent"
                yield Ruling("rule", f"rule {j + 1}", "failed", detail)
            else:
                detail = "a rule of Chi's names every attribute; see --learner"
                yield Ruling("rule", f"rule {j + 1}", "failed", detail)

    absent = (region for region in changed if region not in number_of)
    lacking = [ruling(f"absent rule {j}", region) for j, region in enumerate(absent, 1)]
    weights = [
        proposals.weights.of_rule(region, rule.consequent) if region in number_of else math.nan
        for region, rule in zip(regions, rules, strict=True)
    ]
    weighed, exact = judged_weights(grid, rules, weights, digits)
    reference = proposals.rules(ours)
    notes = [f"The program has {len(rules):,} rules, and the reference {len(reference):,}."]
    if not is_exact:
        notes.append(f"A row that ties over {MAX_BOX:,} regions is taken to need no rule.")
    return JudgedRules((*listed(), *lacking, *weighed), exact, reference, tuple(notes))


def _fault(proposals: Proposals, region: Region, k: int) -> str:
    """Why no tie at all could give the region this outcome, or nothing."""
    if k in proposals.options(region):
        return ""
    weights, sure = proposals.weights, proposals.sure.get(region, {})
    tied = {proposals.ties[j].consequent for j in proposals.ties_at(region)}
    if k != NO_CLASS and k not in {*sure, *tied}:
        return "no training row of that class has this as its best region"
    if k != NO_CLASS and not weights.may_keep(region, k):
        return f"it weighs {weights.exact(region, k):.6g}, and so is dropped"
    rival = max(sure, key=lambda other: weights.exact(region, other))
    return (
        f"training row {sure[rival] + 1} has no tie, and proposes "
        f"{proposals.grid.class_text(rival)} with the weight {weights.exact(region, rival):.6g}"
    )


def _refuges(
    proposals: Proposals, outcomes: Outcomes, changed: Sequence[Region], faults: dict[Region, str]
) -> tuple[dict[Region, int], bool]:
    """The other regions that displaced rows could propose, and whether those are all of them.

    The program has no rule there.
    """
    displaced = {
        j
        for region in changed
        if region not in faults
        for j in proposals.ties_at(region)
        if not proposals.weights.gives_way(region, proposals.ties[j].consequent, outcomes[region])
    }
    housed = {
        j
        for region, k in outcomes.items()
        for j in displaced.intersection(proposals.ties_at(region) if displaced else ())
        if proposals.weights.gives_way(region, proposals.ties[j].consequent, k)
    }
    ties = [proposals.ties[j] for j in displaced - housed]
    regions = {r for tie in ties for r in islice(box(tie.low, tie.high), MAX_BOX)}
    regions -= {*outcomes, *faults}
    proposals.weights.find(regions)
    return dict.fromkeys(sorted(regions), NO_CLASS), all(tie.size <= MAX_BOX for tie in ties)
