"""The method `choquistic`: a hyperplane with a fuzzy measure, for classes that have an order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final

import numpy as np

from choquet_ref._core.checks import InputError, one_of, require, whole
from choquet_ref._core.subsets import MobiusMeasure, Subsets
from choquet_ref.batch.choquistic import Sorting, Terms, best_parameters, log_evidence
from choquet_ref.classifiers.class_weights import ClassWeight, as_evidence, row_weights
from choquet_ref.classifiers.history import Progress
from choquet_ref.classifiers.hyperplane.ladder import RIDGES, Rung, checked_ridge, chosen_rung
from choquet_ref.classifiers.hyperplane.model import MAX_COEFFICIENTS, HyperplaneModel
from choquet_ref.classifiers.hyperplane.problem import (
    HyperplaneOptions,
    SubsetChoice,
    column_options,
    hyperplane_problem,
    plane_model,
)
from choquet_ref.classifiers.numeric_tables import column_spans, each, hyperplane_table
from choquet_ref.classifiers.rules.fit import ModelWarning
from choquet_ref.datasets.dataset import Dataset, Label
from choquet_ref.datasets.directions import Minimise, contradicted, contradiction, directions_of
from choquet_ref.datasets.nominal import NUMBER, TRUTH_VALUES
from choquet_ref.datasets.notes import listed
from choquet_ref.hyperplane import Hyperplane

_CHECK: Final = "check class_order (--class-order) and minimise (--minimise)"
_ANSWERS: Final = TRUTH_VALUES | {"no": 0.0, "yes": 1.0, "n": 0.0, "y": 1.0}


@dataclass(frozen=True, kw_only=True)
class ChoquisticOptions:
    minimise: Minimise = ()
    class_order: Sequence[Label] | None = None
    subsets: SubsetChoice = "auto"
    ridge: float | None = None
    class_weight: ClassWeight = None


def fit_choquistic(
    table: Dataset, _seed: int, progress: Progress, **given: Any
) -> tuple[HyperplaneModel, tuple[float, ...], Warning | None]:
    """The model, the fill of each column, and what the rows say against the directions."""
    options = ChoquisticOptions(**column_options(table, given))
    spans = column_spans(table.attributes, table.categories)
    criteria, signs = _criteria(table, spans), directions_of(table.attributes, options.minimise)
    directions = np.repeat(signs, list(map(len, spans)))
    data, fills = hyperplane_table(table)
    problem, order = hyperplane_problem(data, _shape(data, options))
    # A constant column says nothing, yet a pair could use it to hide its partner's weight.
    used = {i for i in criteria if problem.x[:, i].any()}
    x = ((directions < 0) + directions * problem.x) * [i in used for i in range(len(directions))]
    terms = Terms(len(directions), _pairs(problem.subsets or (), used))
    whole("the number of subsets", len(terms.subsets), 1, MAX_COEFFICIENTS)
    weighting = as_evidence(row_weights(data, options.class_weight), problem.classes)
    rows = Sorting(x, problem.classes, terms, weighting)
    ridges = RIDGES if options.ridge is None else [checked_ridge(options.ridge)]
    rung = chosen_rung(_descent(rows, ridges, progress))
    progress(len(ridges), len(ridges))
    weights, thresholds = np.split(rung.parameters, [len(terms.ends)])
    scale = float(weights.sum()) or 1.0
    measure = MobiusMeasure(terms.n, terms.subsets, tuple(terms.coefficients(weights) / scale))
    b = tuple(directions.tolist())
    plane = Hyperplane(measure, tuple(directions < 0), b, tuple(np.sort(thresholds) / scale))
    model = plane_model(
        data, "choquistic", order, plane, ridge=rung.ridge, scale=scale, directions=b
    )
    outcome = f"the class, from {data.classes[order[0]]!r} up to {data.classes[order[-1]]!r},"
    against = contradicted(problem.x[:, criteria], problem.classes.astype(float), signs)
    doubt = contradiction(table.attributes, signs, against, outcome)
    chance = min(len(used) / len(x), 1 / 4) ** 0.5  # the correlation that criteria of noise reach
    found = weights.any() and np.corrcoef(terms.integrals(x, weights), problem.classes)[0, 1]
    if not found or (found < chance and not doubt):
        doubt = f"{outcome} rises with no improvement, or no more than by chance; {_CHECK}"
    return model, fills, ModelWarning(doubt) if doubt else None


def _plain_order(values: Sequence[Label]) -> list[Label] | None:
    """Numbers, or no and yes, from the lowest up. Any other values have no plain order."""
    texts = {value: str(value).lower() for value in values}
    if all(map(NUMBER.fullmatch, texts.values())):
        return sorted(values, key=lambda value: float(texts[value]))
    if len({_ANSWERS[text] for text in texts.values() if text in _ANSWERS}) == len(values):
        return sorted(values, key=lambda value: _ANSWERS[texts[value]])
    return None


def _criteria(table: Dataset, spans: Sequence[range]) -> list[int]:
    """Each attribute's column. Of two nominal values in a plain order, it is that of the higher."""
    categories, columns = each(table.categories, table.attributes), []
    for name, values, span in zip(table.attributes, categories, spans, strict=True):
        if values is None or len(values) == 1:
            columns.append(span[0])
        elif len(values) == 2 and (ordered := _plain_order(values)):
            columns.append(span[values.index(ordered[1])])
        else:
            raise InputError(
                f"choquistic needs criteria of which more or less is better, but {name!r} is "
                f"nominal, with the values {listed(values, 4)}; write them as numbers in their "
                "order, in a column that is not declared nominal, or leave it out (--ignore)"
            )
    return columns


def _shape(data: Dataset, options: ChoquisticOptions) -> HyperplaneOptions:
    """The subsets and the order of the classes, with the defaults filled in."""
    subsets, order, n = options.subsets, options.class_order, len(data.attributes)
    if subsets is None or (isinstance(subsets, str) and one_of("subsets", subsets, ["auto"])):
        subsets = 2 if n * (n + 1) // 2 <= MAX_COEFFICIENTS else 1
    if order is None:
        present = [data.classes[k] for k in np.unique(data.y)]
        order = _plain_order(present)
        require(
            order,
            f"choquistic needs the order of the classes {listed(present)}; list them from the "
            "worst to the best in class_order (--class-order)",
        )
    return HyperplaneOptions(subsets=subsets, class_order=order)


def _pairs(subsets: Subsets, used: set[int]) -> Subsets:
    require(
        all(len(subset) <= 2 for subset in subsets),
        "under choquistic at most two criteria interact, so subsets (--subsets) must be 1, 2 or "
        "a list of pairs",
    )
    return tuple(subset for subset in subsets if len(subset) == 2 and used.issuperset(subset))


def _descent(rows: Sorting, ridges: Sequence[float], progress: Progress) -> Iterator[Rung]:
    best = None
    for level, ridge in enumerate(ridges):
        progress(level, len(ridges))
        best = best_parameters(rows, ridge, best)
        yield Rung(ridge, best, log_evidence(rows, ridge, best))
