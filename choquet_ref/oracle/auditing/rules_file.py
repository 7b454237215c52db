"""A program's rule base: KEEL's text for Chi or FARC-HD, or a model of ours."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Final, NamedTuple

from choquet_ref._core.checks import InputError, require
from choquet_ref.classifiers.numeric_tables import each
from choquet_ref.classifiers.rules.model import RuleModel
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.datasets.nominal import NUMBER, UNSEEN, value_finder
from choquet_ref.datasets.notes import counted, excerpt, listed, naming, warn
from choquet_ref.datasets.readers.choice import matching_columns
from choquet_ref.oracle.auditing.grid import triangles_of
from choquet_ref.oracle.auditing.predictions_file import ClassFinder, class_finder
from choquet_ref.oracle.auditing.terms import Digits, Stated, Triangle
from choquet_ref.rules import Rule

_LABEL: Final = r"L_(\d{1,9})(?:\((\d{1,9})\))?"
_RULE: Final = re.compile(
    r"\d+\s*:\s*(?P<conditions>.+\sIS\s+L_\d+(?:\(\d+\))?)\s*:\s*(?P<label>.+?)\s+"
    r"(?P<kind>with\s+Rule\s+Weight|CF)\s*:\s*(?P<weight>\S+)"
)
_CONDITION: Final = re.compile(rf"(.+?)\s+IS\s+{_LABEL}(?:\s+AND\s+|$)")
_TRIANGLE: Final = re.compile(rf"{_LABEL}\s*:\s*\(([^,]+),([^,]+),([^,]+)\)")
_EXPONENT: Final = re.compile(r"Class\s+\d+\s*:\s*(\S+)")
_SUPPORT: Final = re.compile(r"\d+\s*:\s*supp:.*")
_COUNT: Final = re.compile(r"@Number of rules:\s*(\d{1,9})\b.*", re.I)


class _Lines(NamedTuple):
    """What the lines of the texts hold, with the numbers as they are printed."""

    rules: list[tuple[tuple[int | None, ...], int, Decimal]]
    kinds: set[str]
    counts: dict[int, int]
    corners: dict[int, list[list[Decimal]]]
    exponents: list[Decimal]


def rules_in(texts: Mapping[str, str], train: Dataset) -> Stated:
    """`texts` are, by file name, KEEL's rule base and perhaps its data base of labels."""
    found = _Lines([], set(), {}, {}, [])
    has_count = [_read(source, text, train, found) for source, text in texts.items()]
    sources = " and ".join(texts)
    require(found.rules or any(has_count), f"{sources}: there are no rules; see docs/audit.md")
    for i, name in enumerate(train.attributes):
        require(
            not found.corners or found.corners.get(i), f"{sources}: {name!r} is given no labels"
        )
    triangles: dict[int, tuple[Triangle, ...]] = {
        i: tuple((float(a), float(b), float(c)) for a, b, c in own)
        for i, own in found.corners.items()
    }
    options: dict[str, object] = {"learner": "farc_hd"} if "CF" in found.kinds else {}
    if found.exponents:  # which the 2013 group's version writes after the labels
        options["exponents"] = tuple(map(float, found.exponents))
    return Stated(
        rules=tuple(Rule(antecedent, k, float(weight)) for antecedent, k, weight in found.rules),
        weight_digits=digits_of(weight for *_, weight in found.rules),
        label_counts=found.counts | {i: len(own) for i, own in triangles.items()},
        triangles=triangles,
        corner_digits=digits_of(x for own in found.corners.values() for t in own for x in t),
        options=options,
    )


def rules_of(model: RuleModel, train: Dataset) -> Stated:
    """The model's rules in the terms of the training file, whose columns are matched by name."""
    require(
        sorted(model.attributes) == sorted(train.attributes),
        f"the model's attributes are {listed(model.attributes)}, but the training rows' are "
        f"{listed(train.attributes)}",
    )
    places = [model.attributes.index(name) for name in train.attributes]
    theirs = each(model.categories, model.attributes)
    ours = each(train.categories, train.attributes)
    labels = [
        _labels(name, theirs[j], values, model.partitions[j].labels)
        for name, j, values in zip(train.attributes, places, ours, strict=True)
    ]
    find = class_finder(train.classes)
    classes = {
        k: _class(find, str(model.classes[k]), train) for k in {r.consequent for r in model.rules}
    }
    rules = tuple(
        Rule(
            tuple(own[rule.antecedent[j]] for j, own in zip(places, labels, strict=True)),
            classes[rule.consequent],
            float(rule.weight),
        )
        for rule in model.rules
    )
    numeric = {i: model.partitions[j] for i, j in enumerate(places) if not theirs[j]}
    return Stated(
        rules=rules,
        weight_digits=digits_of(Decimal(repr(rule.weight)) for rule in rules),
        label_counts={i: partition.labels for i, partition in numeric.items()},
        triangles={i: triangles_of(partition) for i, partition in numeric.items()},
    )


def digits_of(printed: Iterable[Decimal]) -> Digits:
    """Whole numbers, which print as 1 or 1.0 at any precision, say nothing of it."""
    telling = (n for n in printed if n != n.to_integral_value() or int(n.as_tuple().exponent) < -1)
    shapes = [n.as_tuple() for n in telling]
    if not shapes:
        return Digits()
    decimals = max(-int(shape.exponent) for shape in shapes)
    return Digits(min(decimals, 300), min(max(len(shape.digits) for shape in shapes), 17))


def _read(source: str, text: str, train: Dataset, found: _Lines) -> bool:
    """Adds the lines of one file to `found`, and says whether it states its number of rules."""
    find, attribute, stated, before = class_finder(train.classes), None, None, len(found.rules)
    for number, line in enumerate((line.strip() for line in text.split("\n")), 1):
        with naming(f"{source}: line {number}"):
            if match := _COUNT.fullmatch(line):
                stated = int(match[1])
            elif not line or line.startswith(("@", "%", "#")) or _SUPPORT.fullmatch(line):
                continue
            elif match := _RULE.fullmatch(line):
                antecedent = _antecedent(match["conditions"], train, found.counts)
                k = _class(find, match["label"], train)
                found.rules.append((antecedent, k, _number(match["weight"])))
                found.kinds.add(match["kind"])
            elif (match := _TRIANGLE.fullmatch(line)) and attribute is not None:
                # A lone label has no width, and KEEL prints its corners as NaN.
                corners = ["0"] * 3 if match[2] == "1" else match.groups()[2:]
                found.corners[attribute].append(list(map(_number, corners)))
            elif match := _EXPONENT.fullmatch(line):
                found.exponents.append(_number(match[1]))
            else:
                require(
                    line.endswith(":"),
                    f"{excerpt(line)} is not a rule as KEEL writes one, such as "
                    "'1: size IS L_0 AND mass IS L_2: elm with Rule Weight: 0.75'",
                )
                attribute = _attribute(line[:-1], train)
                require(attribute not in found.corners, f"{excerpt(line)} comes twice")
                found.corners[attribute] = []
    if stated not in (None, count := len(found.rules) - before):
        warn(source, f"it announces {stated:,} rules, but lists {counted(count, 'rule')}")
    return stated is not None


def _antecedent(text: str, train: Dataset, counts: dict[int, int]) -> tuple[int | None, ...]:
    labels: dict[int, int] = {}
    conditions = list(_CONDITION.finditer(text))
    require(conditions and conditions[-1].end() == len(text), "a label's number is too long")
    for name, label, count in (condition.groups() for condition in conditions):
        i = _attribute(name, train)
        require(i not in labels, f"the rule names {excerpt(name)} twice")
        labels[i] = int(label)
        if count and counts.setdefault(i, int(count)) != int(count):
            raise InputError(f"{excerpt(name)} has {count} labels here, but {counts[i]} above")
    return tuple(map(labels.get, range(len(train.attributes))))


def _attribute(name: str, train: Dataset) -> int:
    if name in train.attributes:
        return train.attributes.index(name)
    if len(found := matching_columns(train.attributes, name.strip().strip('"'))) == 1:
        return found[0]
    raise InputError(f"{excerpt(name)} is not among the attributes {listed(train.attributes)}")


def _class(find: ClassFinder, label: str, train: Dataset) -> int:
    if (k := find(label)) is None or k < 0:
        raise InputError(f"{excerpt(label)} is not among the classes {listed(train.classes)}")
    return k


def _number(text: str) -> Decimal:
    """No weight has a thousands mark, so a comma is a decimal one."""
    plain = text.strip().replace(",", ".")
    is_number = NUMBER.fullmatch(plain) and len(plain.lower().partition("e")[2]) < 6
    require(is_number and math.isfinite(float(plain)), f"{excerpt(text)} is not a finite number")
    return Decimal(plain)


def _labels(
    name: str, theirs: Sequence[str] | None, ours: Sequence[str] | None, count: int
) -> dict[int | None, int | None]:
    """For each label of the model, ours. A value that the file lacks is past the last."""
    require(
        not theirs or ours,
        f"the model takes {name!r} as nominal; see --nominal for the training rows",
    )
    if not (theirs and ours):
        return {None: None, **{k: k for k in range(count)}}
    places = [*map(value_finder(ours), theirs), UNSEEN]
    return {None: None, **{k: len(ours) if j == UNSEEN else j for k, j in enumerate(places)}}
