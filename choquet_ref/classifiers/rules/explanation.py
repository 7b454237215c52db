"""Why a rule classifier gave one row its class."""

from dataclasses import dataclass, field
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.text import printable_lines
from choquet_ref.batch.norms import DECADE
from choquet_ref.batch.rule_base import exact_associations, matching_degrees
from choquet_ref.batch.sparse_rules.scores import softmax, span_matching
from choquet_ref.classifiers.numeric_tables import filled
from choquet_ref.classifiers.rules.model import (
    NO_ROWS,
    SPARSE_RULES,
    RuleModel,
    rule_class_indices,
    rule_score_blocks,
    rule_text,
)
from choquet_ref.datasets.dataset import Label

_LARGEST_SHOWN: Final = 300 * DECADE  # a lift for the median may take other degrees past a double


@dataclass(frozen=True)
class FiredRule:
    """A rule that a row fires, with its matching and association degrees."""

    index: int  # into the model's rules
    text: str
    matching: float
    association: float


@dataclass(frozen=True)
class RuleExplanation:
    """The rules that fired, strongest first, and the score of each class.

    Under `sparse_rules`, a score is the class's constant plus the associations of its rules.
    """

    prediction: Label | None
    classes: tuple[Label, ...]
    scores: tuple[float, ...]
    fired: tuple[FiredRule, ...]
    lift: int = field(default=0, repr=False)  # degrees too small for a double are times 10^lift
    constants: tuple[float, ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        prediction = "no class" if self.prediction is None else self.prediction
        pairs = zip(self.classes, self.scores, strict=True)
        scores = [f"Score of {label}: {score:.6g}" for label, score in pairs]
        for k, p in enumerate(softmax(np.array(self.scores)) if self.constants else ()):
            scores[k] += f", from a start of {self.constants[k]:.4g}; probability {p:.4g}"
            if self.constants[k] == NO_ROWS:
                scores[k] = f"No training row had {self.classes[k]}; probability 0"
        heading = f"  matching {'adds' if self.constants else 'association':>12}  rule"
        rules = [f"{r.matching:10.4g} {r.association:12.4g}  {r.text}" for r in self.fired]
        lifted = f"The degrees are too small for a double, so each is taken times 1e{self.lift}."
        return printable_lines(
            [
                f"Prediction: {prediction}",
                *([lifted] if self.lift else []),
                *scores,
                *([heading, *rules] if rules else ["No rule fires."]),
            ]
        )


def explain_rules(model: RuleModel, row: Floats) -> RuleExplanation:
    x = filled(row[None, :], model.categories, model.fills)
    _, scores, lifts = next(rule_score_blocks(model, x))
    winner = rule_class_indices(model, x)[0]
    return RuleExplanation(
        prediction=None if winner < 0 else model.classes[winner],
        classes=model.classes,
        scores=tuple(scores[0].tolist()),
        fired=_fired_rules(model, x, int(lifts[0])),
        lift=int(lifts[0]),
        constants=model.constants,
    )


def _fired_rules(model: RuleModel, x: Floats, lift: int) -> tuple[FiredRule, ...]:
    if model.method == SPARSE_RULES:
        matching, least = next(span_matching(model.rule_base, x))[1][:, 0], 0.0
        strength = associations = matching * [float(rule.weight) for rule in model.rules]
    elif len((found := next(exact_associations(model.rule_base, x))).deep):
        strength, least = found.logs[:, 0], -np.inf
        weights = np.array([float(rule.weight) or 1 for rule in model.rules])
        associations, matching = (
            np.exp(np.minimum(logs + lift * DECADE, _LARGEST_SHOWN))
            for logs in (strength, strength - np.log(weights))
        )
    else:
        strength = associations = found.degrees[:, 0]
        matching, least = next(matching_degrees(model.rule_base, x))[1][:, 0], 0
    return tuple(
        FiredRule(i, rule_text(model, i), float(matching[i]), float(associations[i]))
        for i in np.argsort(-strength, kind="stable").tolist()
        if strength[i] > least
    )
