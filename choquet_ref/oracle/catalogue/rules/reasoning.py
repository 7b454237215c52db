"""Clauses 5.4 and 5.5: from an example and a rule base to a class."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import takewhile
from typing import Any, Final

from choquet_ref import frm
from choquet_ref._core.arithmetic import ROUNDING, Number
from choquet_ref.norms import TNorm
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.rules import aggregation, domains, large, matching
from choquet_ref.oracle.catalogue.rules.domains import PARTITIONS
from choquet_ref.oracle.catalogue.ties import is_coarse, roundoff_to_close
from choquet_ref.oracle.declaring import Args, Claim, Decision, Json, Source, inputs
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule, label_row, matching_degree

_ARGUMENTS: Final[d.Fields] = {
    "example": d.VECTOR,
    "rules": matching.RULES,
    "partitions": PARTITIONS,
    "tnorm": matching.TNORM,
    "method": aggregation.METHOD,
    "exponents": d.Listed(d.REAL, "classes"),
    "weights": aggregation.WEIGHT_LIST,
}
_METHODS_WITHOUT_DIVISION: Final = ("max", "ac", "dirac")


def _winner(
    scores: Sequence[Number],
    units: Number = 0,
    exact: bool = True,
    any_tie: bool = False,
    any_fallback: bool = False,
) -> Decision:
    """A class may win if it is about as good as the best, unless an earlier one is its equal."""
    answer, best = frm.winning_class(scores), max(scores)
    if answer is None:
        return Decision(None, [(k, 0) for k in range(len(scores)) if any_fallback])
    first = {score: k for k, score in reversed(list(enumerate(scores)))}
    rivals = [
        (k, roundoff_to_close(best - score, 2 * units + 4 * best, 2 * ROUNDING * best))
        for k, score in enumerate(scores)
        if score > 0 and (any_tie or not exact or first[score] == k)
    ]
    return Decision(answer, rivals)


def _score_units(
    example: Sequence[Fraction],
    rules: Sequence[Rule],
    partitions: Sequence[Partition],
    tnorm: str,
    exponents: Sequence[Fraction],
    **_: Any,
) -> Number:
    heaviest = max((r.weight for r in rules), default=0)
    each = matching.matching_units(partitions)
    degrees = (
        matching_degree(example, r.antecedent, partitions, matching.TNORMS[tnorm]) for r in rules
    )
    faint = list(takewhile(lambda degree: degree < matching.FAINT, degrees))
    if len(faint) == len(rules) and any(faint):
        each, heaviest = (
            Fraction(matching.relative_units(example, partitions)),
            heaviest * max(faint),
        )
    return (
        len(rules) * each + aggregation.aggregation_units(len(rules), max(exponents))
    ) * heaviest


def _reasoned(
    reason: Callable[..., Any],
    example: Sequence[Fraction],
    rules: Sequence[Rule],
    partitions: Sequence[Partition],
    tnorm: str,
    method: str,
    exponents: Sequence[Fraction],
    weights: Sequence[Fraction],
    falls: bool = False,
    **deviations: aggregation.Deviation,
) -> Decision:
    """Rounding near a peak decides which rules fire, so such a case is not judged."""
    seen, shifted = partitions, rules
    if falls:
        seen = list(map(domains.widened, partitions))
        shifted = [replace(r, antecedent=tuple(k + 1 for k in label_row(r))) for r in rules]
    aggregations = [
        aggregation.aggregation_for(method, q, weights, **deviations) for q in exponents
    ]
    answer = reason(example, shifted, seen, aggregations, matching.TNORMS[tnorm])
    cells = zip(example, partitions, strict=True)
    closeness = min((domains.roundoff_to_landmark(x, p, 0) for x, p in cells), default=math.inf)
    return Decision(answer, unsafe_from=closeness if domains.is_unmoved(example, partitions) else 0)


def _class_and_scores(
    example: Sequence[Number],
    rules: Sequence[Rule],
    partitions: Sequence[Partition],
    aggregations: Sequence[frm.Aggregation],
    tnorm: TNorm,
) -> tuple[int | None, list[Number]]:
    """`classify`, and the scores that it finds on its way, which are slow to find again."""
    scores: list[Number] = [Fraction(0)] * len(aggregations)

    def noting(k: int, fired: Sequence[Number]) -> Number:
        scores[k] = aggregations[k](fired)
        return scores[k]

    noted = [partial(noting, k) for k in range(len(aggregations))]
    return frm.classify(example, rules, partitions, noted, tnorm), scores


def _classify(any_tie: bool = False, any_fallback: bool = False, **args: Any) -> Decision:
    """The scores say which other classes rounding could make the winner."""
    found = _reasoned(_class_and_scores, **args)
    answer, scores = found.answer
    cells = list(zip(args["example"], args["partitions"], strict=True))
    exact = (
        args["method"] in _METHODS_WITHOUT_DIVISION
        and len(cells) <= 3
        and domains.is_on_grid(cells)
        and is_coarse(r.weight for r in args["rules"])
    )
    winner = _winner(scores, _score_units(**args), exact, any_tie, any_fallback)
    return Decision(answer, winner.rivals, found.unsafe_from)


def _winner_inputs(source: Source) -> Args:
    scores = inputs.magnitudes(source, inputs.length(source, usual_most=20))
    if source.turn == 2 and len(scores) > 256:
        # Shorter cases tie an earlier class with a late one. Here both are past a byte.
        scores[-2:] = [2 * max(scores)] * 2
    return {"scores": scores}


def _inputs(source: Source) -> Args:
    if scene := large.tied_classes(source):
        rules = [matching.rule(*parts) for parts in sorted(scene.rules)]
        args = _request(source, scene.example, rules, scene.partitions, "card_ga", scene.classes)
        # The exponents all differ. The least wins, and belongs to a class with two digits.
        exponents = source.shuffled([k / 4 for k in range(2, scene.classes + 1)])
        exponents.insert(inputs.late(source, scene.classes), 0.25)
        return {**args, "exponents": exponents}
    if scene := large.crowded_scene(source):
        rules = [matching.rule(*parts) for parts in sorted(scene.rules)]
        method = source.choice(frm.RULE_METHODS)
        return _request(source, scene.example, rules, scene.partitions, method, scene.classes)
    n = source.integer(11, 12) if source.large else source.integer(1, 3)
    n = min(n, 2) if domains.label_count(source) else n
    on_grid = (source.one_in(2) or bool(source.edge)) and not (source.large or source.stretched)
    if on_grid:
        partitions = [domains.exact_partition(source) for _ in range(n)]
        example = [domains.grid_value(source, p, margin=2) for p in partitions]
    else:
        partitions = [domains.any_partition(source) for _ in range(n)]
        example = [domains.inner_value(source, p) for p in partitions]
    classes, method = source.integer(2, 4), source.choice(frm.RULE_METHODS)
    count = source.integer(8 if source.stretched or source.edge else 0, 12)
    antecedents = {tuple(matching.near_labels(source, example, partitions)) for _ in range(count)}

    def weight() -> float:
        return source.integer(1, 4) / 4 if on_grid else source.uniform(0.05, 1)

    rules = [
        matching.rule(list(a), source.integer(0, classes - 1), weight())
        for a in sorted(antecedents)
    ]
    return _request(source, example, rules, partitions, method, classes)


def _request(
    source: Source, example: Json, rules: Json, partitions: Json, method: str, classes: int
) -> Args:
    return {
        "example": example,
        "rules": rules,
        "partitions": partitions,
        "tnorm": source.choice(matching.TNORM.choices),
        "method": method,
        "exponents": [aggregation.method_exponent(source, method) for _ in range(classes)],
        "weights": aggregation.method_weights(source, method, len(rules)),
    }


def _winning_rule(f: Callable[..., Any], **args: Any) -> list[Claim]:
    """Reasoning with all the weight on the largest degree is the winning rule."""
    given = [args[name] for name in ("example", "rules", "partitions", "tnorm")]
    ones, top = [1] * len(args["exponents"]), [1] + [0] * len(args["rules"])
    return [d.equal(f(*given, "owa", ones, top), f(*given, "max", ones, []))]


_FALLING: Final = d.convention(*domains.OUTER_LABELS_FALL, d.setting(falls=True))
_DECIDING: Final = (
    d.convention(*domains.OTHER_TIE_BREAK, d.setting(any_tie=True)),
    d.convention(
        "fallback-class",
        "when no rule fires it gives a class (the first, the majority, the one with most rule "
        "weight), where the spec gives none",
        d.setting(any_fallback=True),
    ),
)

_of_example: Final = partial(
    d.operation_of,
    arguments=_ARGUMENTS,
    defaults={"tnorm": "product", "weights": []},
    also_served={"rules": matching.SHORT_RULES},
    inputs=_inputs,
    laws=[_winning_rule],
)

OPERATIONS: Final = (
    d.operation_of(
        frm.winning_class,
        summary="The class with the highest score, or null if every score is 0.",
        arguments={"scores": d.VECTOR},
        result=d.Nullable(d.WHOLE),
        reference=_winner,
        inputs=_winner_inputs,
        habits=_DECIDING,
    ),
    _of_example(
        frm.class_scores,
        summary="The score of each class for one example. There is one exponent for each class, "
        "which gives their number; only card_ga reads the values.",
        reference=partial(_reasoned, frm.class_scores),
        bound=d.Bound(
            "(R·K + 8(R + 1)(1 + max q))·max RW, for R rules; if 0 < max μ < 2^−64, "
            "max μ times that, with ρ for K",
            _score_units,
        ),
        habits=[*aggregation.METHOD_HABITS, _FALLING],
    ),
    _of_example(
        frm.classify,
        summary="The winning class of those scores, or null if no rule fires.",
        result=d.Nullable(d.WHOLE),
        reference=_classify,
        habits=[*_DECIDING, *aggregation.METHOD_HABITS, _FALLING],
    ),
)
