"""A scikit-learn classifier that fuses the probabilities of others with a fuzzy integral.

`probabilities` is always rows by classes by classifiers.
"""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, partial
from numbers import Integral as Whole
from typing import Any, Final, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints, finite_array, require_cells
from choquet_ref._core.checks import imports_of_extra, one_of, require, whole
from choquet_ref._core.subsets import Measure, MobiusMeasure
from choquet_ref.batch.choquet_form import integrate
from choquet_ref.classifiers.prediction import shares
from choquet_ref.fitting.optimum import least_squares
from choquet_ref.fitting.request import fit_measure
from choquet_ref.measures import k_additive_subsets, lambda_measure
from choquet_ref.variants.integrals import Integral
from choquet_ref.variants.names import integral_of

with imports_of_extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, check_cv
    from sklearn.utils import _safe_indexing, assert_all_finite, get_tags, indexable
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

_DROP: Final = "drop"


@dataclass(eq=False, repr=False)
class ChoquetFusionClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Fuses other classifiers' probabilities of each class with a fuzzy integral (clause 12.16).

    Args:
        estimators: (name, classifier) pairs. Each needs `predict_proba`, and gets X as it is.
            One that is "drop" is left out, with its density.
        integral: "choquet", "sugeno", or any other that `batch.integrate` takes.
        measure: "fitted" for least squares on held-out probabilities, which needs the extra
            `fitting`, or "lambda" for Sugeno's λ-measure.
        per_class: whether each class gets its own measure.
        k: a fitted measure is k-additive, or full if this is None.
        densities: for a λ-measure, each classifier's worth in [0, 1], or a row of those for each
            class. By default it is the held-out accuracy, or with `per_class` the F1 score.
        cv: the folds that give held-out probabilities: their number, a splitter, or the splits.
        random_state: the seed by which the rows are shuffled, when `cv` is a number.

    Attributes:
        estimators_: the classifiers, fitted to all the rows.
        densities_: those of a λ-measure, as classes by classifiers; None for a fitted measure.
    """

    estimators: Sequence[tuple[str, Any]]
    _: KW_ONLY
    integral: str | Integral = "choquet"
    measure: str = "fitted"
    per_class: bool = False
    k: int | None = 2
    densities: ArrayLike | None = None
    cv: Any = 5
    random_state: int | np.random.RandomState | None = 0

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Find the measures from held-out probabilities, and fit each classifier to all rows.

        Rows with the same value in `groups` are held out together.
        """
        members = self._checked_members()
        X, y = validate_data(self, X, y, skip_check_array=True)
        X, labels = indexable(X, column_or_1d(y, warn=True))
        assert_all_finite(labels, input_name="y")
        check_classification_targets(labels)
        classes, indices = np.unique(labels, return_inverse=True)
        require(len(classes) > 1, "the training rows hold no more than one class; two are needed")
        densities, measures = self._given_densities(len(classes)), None
        # These fits come first, so that bad rows are refused in the classifiers' own words.
        fitted = [clone(member).fit(X, labels) for member in members]
        if densities is None:
            splits = self._splitter(labels, groups).split(X, labels, groups)
            probabilities, rows = held_out_probabilities(members, X, labels, splits)
            held_out = probabilities, indices[rows]
            if self.measure == "lambda":
                densities = held_out_densities(*held_out, per_class=self.per_class)
            else:
                measures = fitted_measures(*held_out, self.k, per_class=self.per_class)
        self.classes_, self.estimators_ = classes, fitted
        self.densities_, self._fitted_measures = densities, measures
        return self

    @property
    def measures_(self) -> tuple[Measure, ...]:
        """For each of `classes_`, the measure over the classifiers in their order."""
        check_is_fitted(self, "estimators_")
        if self.densities_ is None:
            return tuple(self._fitted_measures or ())
        # A λ-measure is a closure, which could not be pickled.
        return tuple(map(cache(lambda_measure), map(tuple, self.densities_.tolist())))

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the row's integrals, in the order of `classes_`."""
        measures = self.measures_
        probabilities = member_probabilities(self.estimators_, X, self.classes_)
        validate_data(self, X, reset=False, skip_check_array=True)
        return fused(probabilities, measures, self.integral)

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the greatest integral; on a tie, the first."""
        winners = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, also each classifier by its name, and its parameters as NAME__PARAMETER."""
        params: dict[str, Any] = super().get_params(deep=deep)
        for name, member in self._named().items() if deep else ():
            own = {} if member == _DROP else member.get_params()
            params |= {name: member} | {f"{name}__{key}": value for key, value in own.items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Takes every name that `get_params` gives."""
        self.estimators = params.pop("estimators", self.estimators)
        if params.keys() & self._named().keys():
            self.estimators = [(name, params.pop(name, old)) for name, old in self.estimators]
        super().set_params(**params)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inputs = [get_tags(member).input_tags for member in self._kept().values()]
        tags.input_tags.allow_nan = all(own.allow_nan for own in inputs)
        tags.input_tags.sparse = all(own.sparse for own in inputs)
        tags.input_tags.positive_only = any(own.positive_only for own in inputs)
        return tags

    def _named(self) -> dict[str, Any]:
        """Empty if `estimators` is malformed, which scikit-learn lets only `fit` refuse."""
        pairs = self.estimators if isinstance(self.estimators, list | tuple) else ()
        are_pairs = all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs)
        if are_pairs and all(isinstance(a, str) and _is_member(b) for a, b in pairs):
            return dict(pairs)
        return {}

    def _kept(self) -> dict[str, Any]:
        return {name: member for name, member in self._named().items() if member != _DROP}

    def _checked_members(self) -> list[Any]:
        """A bad parameter is refused before any classifier is fitted."""
        named = self._named()
        require(
            named and len(named) == len(self.estimators),
            "estimators must be a list of (name, classifier) pairs, with distinct names",
        )
        for name, member in named.items():
            require(
                "__" not in name and name not in self.get_params(deep=False),
                f"a classifier cannot be named {name!r}, which reads as a parameter",
            )
            require(
                member == _DROP or hasattr(member, "predict_proba"),
                f"{name} has no predict_proba; wrap it in CalibratedClassifierCV",
            )
        named = self._kept()
        require(named, "every classifier is dropped; keep at least one")
        integral_of(self.integral)
        require(isinstance(self.per_class, bool | np.bool_), "per_class must be True or False")
        if one_of("measure", self.measure, ("fitted", "lambda")) == "fitted" and len(named) > 1:
            fit_measure(criteria=list(named), k=self.k)  # for its limits, and its solver
        return list(named.values())

    def _splitter(self, labels: NDArray[Any], groups: ArrayLike | None) -> Any:
        if not isinstance(self.cv, Whole):
            return check_cv(self.cv, labels, classifier=True)
        largest = int(np.unique(labels, return_counts=True)[1].max())
        require(largest > 1, "no class has two rows, so none can be held out")
        folds = min(whole("cv", self.cv, 2), largest)
        splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
        return splitter(folds, shuffle=True, random_state=self.random_state)

    def _given_densities(self, classes: int) -> Floats | None:
        if self.densities is None:
            return None
        require(
            self.measure == "lambda", "densities are those of a λ-measure: set measure='lambda'"
        )
        given, members = finite_array("densities", self.densities), len(self.estimators)
        require(
            given.shape in ((members,), (classes, members)),
            f"densities needs {members} values, or a row of them for each of {classes} classes",
        )
        is_kept = [member != _DROP for _, member in self.estimators]
        kept = np.broadcast_to(given, (classes, members))[:, is_kept]
        for row in kept.tolist():
            lambda_measure(row)
        return kept


def _is_member(given: object) -> bool:
    return isinstance(given, BaseEstimator) or (isinstance(given, str) and given == _DROP)


def held_out_probabilities(
    members: Sequence[Any], X: Any, labels: NDArray[Any], splits: Iterable[tuple[Any, Any]]
) -> tuple[Floats, Ints]:
    """Probabilities of rows that the classifiers were not fitted to, and those rows' indices."""
    classes, parts, rows = np.unique(labels), [], []
    for train, test in splits:
        fitted = [clone(member).fit(_safe_indexing(X, train), labels[train]) for member in members]
        parts.append(member_probabilities(fitted, _safe_indexing(X, test), classes))
        rows.append(np.arange(len(labels))[test])
    require(parts, "cv gives no split")
    return np.concatenate(parts), np.concatenate(rows)


def member_probabilities(fitted: Sequence[Any], X: Any, classes: NDArray[Any]) -> Floats:
    """Rows by classes by classifiers. A class that a classifier never met has the probability 0."""
    place, tables = {label: c for c, label in enumerate(classes.tolist())}, []
    for member in fitted:
        name, known = type(member).__name__, np.asarray(member.classes_).tolist()
        require(place.keys() >= set(known), f"{name} knows a class that y lacks, among {known}")
        own = finite_array(f"the probabilities of {name}", member.predict_proba(X), 2)
        require_cells(f"{name}'s probabilities", own, np.abs(own - 0.5) < 0.5001, "must be 0 to 1")
        tables.append(np.zeros((len(own), len(classes))))
        tables[-1][:, [place[label] for label in known]] = own.clip(0, 1)
    return np.stack(tables, axis=-1)


def fused(probabilities: Floats, measures: Sequence[Measure], integral: str | Integral) -> Floats:
    """Each class's integral under its own measure, as a share of the row's total."""
    supports = np.column_stack(
        [integrate(probabilities[:, c], m, integral) for c, m in enumerate(measures)]
    )
    is_support = (supports >= -float(ROUNDING)) & (supports < np.inf)
    require_cells("the integral", supports, is_support, "must be finite and not negative")
    # A fitted measure's 0 may be rounded to just below it.
    return shares(supports.clip(0), if_all_zero=1 / len(measures))


def held_out_densities(probabilities: Floats, y: Ints, *, per_class: bool) -> Floats:
    """Classes by classifiers: each classifier's accuracy, or its F1 score in each class."""
    classes = np.arange(probabilities.shape[1])[:, None]
    is_said, is_true = probabilities.argmax(axis=1)[:, None] == classes, y[:, None, None] == classes
    hits = (is_said & is_true).sum(axis=0)
    if per_class:
        g = 2 * hits / np.maximum(is_said.sum(axis=0) + is_true.sum(axis=0), 1)
    else:
        g = np.tile(hits.sum(axis=0) / len(y), (len(classes), 1))
    # A λ-measure needs two positive densities, or one of 1.
    too_few = np.count_nonzero(g, axis=1) < 2
    g[too_few] = shares(g[too_few], if_all_zero=1 / g.shape[1])
    return np.asarray(g)


def fitted_measures(
    probabilities: Floats, y: Ints, k: int | None, *, per_class: bool
) -> tuple[MobiusMeasure, ...]:
    """For each class, the measure whose Choquet integral is nearest to 1 in its rows, else 0."""
    classes, n = map(int, probabilities.shape[1:])
    if n == 1:
        return (MobiusMeasure(1, ((0,),), (1.0,)),) * classes
    is_true = (y[:, None] == np.arange(classes)).astype(float)
    fit = partial(least_squares, subsets=k_additive_subsets(n, k or n))
    if not per_class:
        return (fit(probabilities.reshape(-1, n), is_true.ravel()).measure,) * classes
    return tuple(fit(probabilities[:, c], is_true[:, c]).measure for c in range(classes))
