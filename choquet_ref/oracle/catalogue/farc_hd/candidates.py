"""Clauses 14.1 to 14.3: support, confidence, and the search for candidates."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Final

from choquet_ref import farc_hd
from choquet_ref._core.arithmetic import Number
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.rules import domains
from choquet_ref.oracle.catalogue.rules.domains import PARTITIONS
from choquet_ref.oracle.catalogue.rules.matching import SHORT_RULES, TNORM, TNORMS, matching_units
from choquet_ref.oracle.catalogue.rules.weights import of_matching
from choquet_ref.oracle.catalogue.ties import is_power_of_two, roundoff_to_close
from choquet_ref.oracle.declaring import Args, Claim, Decision, Source
from choquet_ref.partitions import Partition

_SEARCH: Final[d.Fields] = {
    "examples": domains.EXAMPLES,
    "classes": d.Listed(d.WHOLE, "examples"),
    "partitions": PARTITIONS,
    "consequent": d.WHOLE,
    "depth": d.Whole(1, 100),
    "min_support": d.REAL,
    "min_confidence": d.REAL,
    "max_confidence": d.REAL,
    "tnorm": TNORM,
}
_KEELS: Final = {
    "depth": 3,
    "min_support": 0.05,
    "min_confidence": 0.4,
    "max_confidence": 0.8,
    "tnorm": "product",
}


def _classes_sum(
    f: Callable[..., Any], matching: Any, classes: Any, consequent: int
) -> list[Claim]:
    """The supports sum to the mean degree."""
    own = [int(k == consequent) for k in classes]
    return [d.equal(f(matching, own, 0) + f(matching, own, 1), f(matching, [0] * len(own), 0))]


def _falls(f: Callable[..., Any], matching: Any, **rest: Any) -> list[Claim]:
    """A further condition cannot raise it."""
    lower = [min(a, b) for a, b in zip(matching, reversed(matching), strict=True)]
    return [d.at_most(f(lower, *rest.values()), f(matching, *rest.values()))]


def _confidences_sum(
    f: Callable[..., Any], matching: Any, classes: Any, consequent: int
) -> list[Claim]:
    """The confidences sum to 1."""
    own = [int(k == consequent) for k in classes]
    return [d.equal(f(matching, own, 0) + f(matching, own, 1), int(any(matching)))]


def _units(examples: Any, partitions: Any, min_support: Number, depth: int, **_: object) -> Number:
    """A frequent itemset's degrees sum to at least min_support, which bounds the denominator."""
    worst = sorted(partitions, key=domains.position_units)[-depth:]
    return 4 * len(examples) * (1 + matching_units(worst) / min_support)


def _differences(examined: farc_hd.Examined, search: farc_hd.CandidateSearch) -> Iterator[Number]:
    """How far the itemset is from each threshold that decides something about it."""
    yield examined.relative_support - search.min_support
    if farc_hd.is_frequent(examined, search):
        yield examined.rule.weight - search.min_confidence
        # No confidence is above 1, however it is rounded.
        if search.max_confidence < 1:
            yield examined.rule.weight - search.max_confidence


def _candidates(
    examples: Sequence[Sequence[Number]],
    classes: Sequence[int],
    partitions: Sequence[Partition],
    consequent: int,
    tnorm: str,
    has_floor: bool = True,
    **settings: Any,
) -> Decision:
    search = farc_hd.CandidateSearch(**settings | ({} if has_floor else {"min_confidence": 0}))
    examined = list(
        farc_hd.examined_rules(examples, classes, partitions, consequent, search, TNORMS[tnorm])
    )
    units = _units(examples, partitions, **settings)
    cells = {(x, p) for example in examples for x, p in zip(example, partitions, strict=True)}
    # Then no usual formula rounds a support, or a confidence that equals a threshold.
    is_exact = (
        is_power_of_two(len(examples))
        and len(examples) * 8 ** min(search.depth, len(partitions)) <= 2**20
        and domains.is_on_grid(cells)
    )
    differences = (difference for one in examined for difference in _differences(one, search))
    closeness = (
        roundoff_to_close(difference, units)
        for difference in differences
        if difference or not is_exact
    )
    is_moot = not all(domains.is_unmoved(example, partitions) for example in examples)
    return Decision(
        [one.rule for one in examined if farc_hd.is_candidate(one, search)],
        unsafe_from=0 if is_moot else min(closeness, default=math.inf),
    )


def _search_inputs(source: Source) -> Args:
    """A large case is narrow in every other way, since the search grows with each."""
    small = bool(source.stretched)
    n = source.size("attributes", 2 if small else source.integer(1, 3), 67, d.SLOW_SIZES)
    labels = source.size("labels", 0, 67, d.SLOW_SIZES)
    rows = source.size(
        "examples", source.integer(2, 4 if small else 7), sizes={13: 1, 67: 1, 263: 1}
    )
    first_class = source.size("classes", 0, sizes={263: 1})
    on_grid = source.one_in(2) or small
    partitions = [
        (domains.exact_partition if on_grid else domains.any_partition)(source)
        | {"labels": labels or (2 if n > 2 or rows > 7 else source.integer(2, 3))}
        for _ in range(n)
    ]
    value = domains.grid_value if on_grid else domains.inner_value
    classes = [first_class + source.integer(0, 1 + source.one_in(3)) for _ in range(rows)]
    dyadic = on_grid and rows in (2, 4) and not labels
    return {
        "examples": [[value(source, p) for p in partitions] for _ in range(rows)],
        "classes": classes,
        "partitions": partitions,
        "consequent": source.choice(classes),
        "depth": 1 if n > 3 or labels else source.choice([1, 2, 3, 3]),
        "min_support": source.choice([0.125, 0.25] if dyadic else [0.051, 0.21]),
        "min_confidence": source.choice([0.25, 0.5] if dyadic else [0.11, 0.41]),
        "max_confidence": source.choice([0.5, 0.75, 1] if dyadic else [0.61, 0.81]),
        "tnorm": source.choice(TNORM.choices),
    }


def _settings(f: Callable[..., Any], **args: Any) -> list[Claim]:
    """The rules are distinct, short enough and confident enough."""
    rules = f(*args.values())
    lengths = [sum(k is not None for k in rule["antecedent"]) for rule in rules]
    return [
        *(d.at_most(args["min_confidence"], rule["weight"]) for rule in rules),
        d.at_most(max(lengths, default=0), args["depth"]),
        d.equal(len({tuple(rule["antecedent"]) for rule in rules}), len(rules)),
    ]


def _example_order(f: Callable[..., Any], examples: Any, classes: Any, **rest: Any) -> list[Claim]:
    """The order of the examples does not matter."""
    return [
        d.equal(
            f(examples[::-1], classes[::-1], *rest.values()), f(examples, classes, *rest.values())
        )
    ]


_CONFIDENCE: Final = of_matching(farc_hd.fuzzy_confidence, laws=[_confidences_sum])

OPERATIONS: Final = (
    of_matching(
        farc_hd.fuzzy_support,
        summary="A rule's support, from its matching degree with each classified example.",
        bound=d.Bound(
            "4m·max μ, for m examples", lambda matching, **_: 4 * len(matching) * max(matching)
        ),
        laws=[_classes_sum, _falls],
        habits=[
            d.mistake(
                "support-within-class",
                "it divides by the size of the class, where support divides by all the examples",
                d.instead(
                    lambda matching, classes, consequent: (
                        farc_hd.fuzzy_support(matching, classes, consequent)
                        * len(classes)
                        / max(1, classes.count(consequent))
                    )
                ),
            )
        ],
    ),
    replace(_CONFIDENCE, laws=[replace(law, name="classes-sum") for law in _CONFIDENCE.laws]),
    d.operation_of(
        farc_hd.candidate_rules,
        summary="One class's candidates, in order. A null label leaves an attribute out of a rule.",
        arguments=_SEARCH,
        defaults=_KEELS,
        result=SHORT_RULES,
        reference=_candidates,
        bound=d.Bound("4m(1 + K / min_support), for m examples", _units),
        inputs=_search_inputs,
        laws=[_settings, _example_order],
        habits=[
            d.convention(
                "no-confidence-floor",
                "a candidate needs no least confidence, as in the FARC-HD paper",
                d.setting(has_floor=False),
            )
        ],
    ),
)
