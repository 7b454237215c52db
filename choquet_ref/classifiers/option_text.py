"""The options of `fit` as users type them, in flags and in the variants of a comparison."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Final

from choquet_ref._core.checks import InputError, require
from choquet_ref._core.text import comma_separated, numbers
from choquet_ref.classifiers.rules.fit import LEARNERS
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.datasets.readers.choice import column_index
from choquet_ref.variants.names import INTEGRAL_FORMS

# Each option's parser, placeholder and help. Defaults and checks belong to `fit`.
FLAGS: Final[dict[str, tuple[Callable[[str], Any], str, str]]] = {
    "labels": (int, "N", "fuzzy labels for each attribute"),
    "tnorm": (str, "NAME", "the conjunction, such as minimum, hamacher:0.5 or MODULE:NAME"),
    "rule_weight": (str, "NAME", "the rule weight: pcf or cf"),
    "integral": (str, "NAME", f"what aggregates a class's rules: {INTEGRAL_FORMS}, or MODULE:NAME"),
    "fallback": (str, "CLASS", "the class when no rule fires: a label, or majority"),
    "weights": (numbers, "W,W", "the weights, in place of seeded ones"),
    "population": (int, "N", "individuals in the genetic search"),
    "evaluations": (int, "N", "fitness evaluations of CHC"),
    "bits": (int, "N", "bits for each gene"),
    "patience": (int, "N", "generations without progress before the search stops"),
    "generations": (int, "N", "the most generations"),
    "penalty": (float, "C", "the weight c of a misclassified row in D_c"),
    "a": (numbers, "A,A", "fix the shifts a; write --a=-1,0 for a leading minus"),
    "b": (numbers, "B,B", "fix the scales b"),
    "subsets": (str, "K|SETS", "K for a K-additive measure, screened, or sets as in 1,2,1+2"),
    "restarts": (int, "N", "independent searches, of which the best is kept"),
    "class_order": (comma_separated, "a,b", "the classes in order along the projection"),
    "ridge": (float, "R", "the regularisation, in place of one chosen on the training rows"),
    "starts": (int, "N", "seeded starting points"),
    "class_weight": (str, "balanced|a=W,b=W", "weigh the rows of each class"),
    "probabilities": (bool, "", "keep what predict --probabilities needs"),
    "learner": (str, "NAME", f"where the rules come from: {', '.join(LEARNERS)}"),
    "depth": (int, "N", "the most conditions in a rule"),
    "min_support": (float, "S", "the share of its class that a candidate rule must match"),
    "min_confidence": (float, "C", "the confidence that a candidate rule must exceed"),
    "max_confidence": (float, "C", "the confidence above which a rule gets no more conditions"),
    "coverings": (int, "K", "the rules that must cover a row before prescreening retires it"),
    "size_penalty": (float, "A", "the weight of the number of rules in the fitness"),
    "coverage_penalty": (float, "B", "the cost in the fitness of a row or class with no rule"),
}


def options_for(data: Dataset, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with the text that names attributes and classes read against the data."""
    by_text = {str(label): label for label in data.classes}

    def label(given: Any) -> Any:
        return by_text.get(given, given) if isinstance(given, str) else given

    read = dict(options)
    if isinstance(subsets := options.get("subsets"), str):
        read["subsets"] = _subsets(subsets, data)
    if isinstance(weights := options.get("class_weight"), str) and weights != "balanced":
        pairs = [_class_weight(text) for text in comma_separated(weights)]
        read["class_weight"] = {label(name): weight for name, weight in pairs}
        require(len(read["class_weight"]) == len(pairs), "--class-weight names a class twice")
    if isinstance(order := options.get("class_order"), list):
        read["class_order"] = list(map(label, order))
    if "fallback" in options:
        read["fallback"] = label(options["fallback"])
    return read


def _class_weight(text: str) -> tuple[str, float]:
    label, equals, weight = text.rpartition("=")
    with suppress(ValueError):
        if equals:
            return label.strip(), float(weight)
    raise InputError(f"--class-weight takes balanced, or CLASS=WEIGHT for each class; not {text!r}")


def _subsets(text: str, data: Dataset) -> int | str | list[list[int]]:
    if text in ("auto", "screened") and text not in data.attributes:
        return text
    if text.isdecimal():
        return int(text)
    return [
        [column_index(data.attributes, name.strip(), "--subsets") for name in subset.split("+")]
        for subset in comma_separated(text)
        if subset
    ]
