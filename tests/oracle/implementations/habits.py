"""Implementations with a known convention or mistake, and the name that each should be given."""

from dataclasses import dataclass

import numpy as np

from tests.oracle.implementations import fitting, integrals, measures
from tests.oracle.implementations.edits import edited
from tests.oracle.implementations.wrong_classifiers import (
    ALWAYS_A_CLASS,
    LAST_CLASS,
    LATER_LABEL,
    LOWER_MEDIAN,
    NO_CLAMP,
    ZEROS_COUNTED,
)
from tests.oracle.implementations.wrong_integrals import NO_CAP, SORT, UNSCALED


@dataclass(frozen=True)
class Sample:
    habits: tuple[str, ...]
    operation: str
    how: tuple  # the changes that give the operation's function these habits, or one function

    def __str__(self):
        return f"{self.operation}: {' and '.join(self.habits)}"

    def function(self):
        return self.how[0] if callable(self.how[0]) else edited(self.operation, *self.how)


BARE_START = (
    "f(b - a, m) for a, b, m in reversed(terms)",
    "f(b - a, m) if i else b for i, (a, b, m) in enumerate(terms)",
)
EXACTLY_K = ("range(1, k + 1)", "[k]"), ("0 < row.sum() <= k", "row.sum() == k")


def sample(habits, operations, *how):
    return [Sample(tuple(habits.split()), operation, how) for operation in operations.split()]


def from_sizes(table):
    return measures.from_cardinality_order(table)


def from_reversed_bits(table):
    return measures.cube(table).T.ravel(order="F")


def lower_sets(x, measure):
    falling = np.argsort(x, kind="stable")[::-1]
    sets = [sum(2**j for j in falling[i:]) for i in range(len(x))]
    return np.diff(np.sort(x), prepend=0) @ np.array(measure)[sets]


def growing_sets(x, measure):
    order = np.argsort(x)
    return np.sort(x) @ np.diff(np.array(measure)[np.cumsum(2**order)], prepend=0)


def ranks_for_order(x, measure):
    ranks = np.argsort(np.argsort(x, kind="stable"))
    sets = np.cumsum(2 ** ranks[::-1])[::-1]
    return np.diff(np.sort(x), prepend=0) @ np.array(measure)[sets]


def disjoint_sets_only(measure):
    every = len(measure) - 1
    pairs = ((a, b) for a in range(len(measure)) for b in measures.subsets_of(every - a))
    return all(measure[a + b] + measure[0] <= measure[a] + measure[b] + 1e-10 for a, b in pairs)


DESCENDING = SORT, "range(len(x)), key=lambda i: -x[i]):"
CF = "(own - (total - own)) / total", "own / total"
NEGATIVE_KEPT = ' if best[key]["weight"] > 0', ""
NEGATIVE_AT_ZERO = "[best[key] for", '[best[key] | {"weight": max(0, best[key]["weight"])} for'
OWN_ROWS = (
    "matching.sum()\n",
    "matching.sum()\n"
    "        matching = matching * [chi_antecedent(x, partitions) == region for x in examples]\n"
    "        own, total = matching[np.equal(classes, k)].sum(), matching.sum()\n",
)
FIRST_SEEN = "for key in sorted(best)", "for key in best"
ASCENDING_OWA = "np.average(falling,", "np.average(falling[::-1],"
HEAVIEST_CLASS = (
    "winning_class(class_scores(*arguments))",
    "winning_class(class_scores(*arguments)) if any(class_scores(*arguments)) else np.argmax("
    '[sum(r["weight"] for r in arguments[1] if r["consequent"] == k) for k in range(2)])',
)
METHODS = "soundness_degree aggregate class_scores classify"

CONVENTIONS = [
    *sample("subsets-by-size", "choquet", lambda x, m: integrals.choquet(x, from_sizes(m))),
    *sample("subsets-by-size", "shapley", lambda m: measures.shapley(from_sizes(m))),
    *sample("subsets-by-size", "is_additive", lambda m: measures.is_additive(from_sizes(m))),
    *sample(
        "subsets-by-size",
        "mobius",
        lambda m: measures.to_cardinality_order(measures.mobius(from_sizes(m))),
    ),
    *sample(
        "subsets-by-size",
        "owa_measure",
        lambda w: measures.to_cardinality_order(measures.owa_measure(w)),
    ),
    *sample("reversed-bits", "choquet", lambda x, m: integrals.choquet(x, from_reversed_bits(m))),
    *sample("reversed-bits", "dirac_measure", ("[:, element]", "[:, n - 1 - element]")),
    *sample("no-empty-set", "shapley", lambda m: measures.shapley([0, *m])),
    *sample("no-empty-set", "mobius", lambda m: measures.mobius([0, *m])[1:]),
    *sample(
        "subsets-by-size no-empty-set", "shapley", lambda m: measures.shapley(from_sizes([0, *m]))
    ),
    *sample("mobius-argument", "choquet signed_choquet", integrals.mobius_choquet),
    *sample("mobius-argument", "shapley orness", ("mobius(measure)", "np.array(measure)")),
    *sample(
        "subsets-by-size mobius-argument",
        "choquet",
        lambda x, a: integrals.mobius_choquet(x, from_sizes(a)),
    ),
    *sample("largest-set-first", "choquet_by_size", ("np.diff(measure)", "np.diff(measure[::-1])")),
    *sample("largest-set-first", "sugeno_by_size", ("measure[1:]", "measure[:-1]")),
    *sample("symmetric-integral", "signed_choquet", integrals.sipos),
    *sample("asymmetric-integral", "sipos", integrals.signed_choquet),
    *sample("loose-tolerance", "is_additive is_submodular", ("epsilon(measure)", "5e-5")),
    *sample("lower-median", "median_position", ("n // 2 + 1", "n // 2")),
    *sample("lower-median", METHODS, LOWER_MEDIAN),
    *sample("ascending-owa", "owa_measure", ("[:, ::-1]", "")),
    *sample("ascending-owa", METHODS, ASCENDING_OWA),
    *sample(
        "outer-labels-fall", "memberships matching_degree chi_rules class_scores classify", NO_CLAMP
    ),
    *sample("other-tie-break", "best_label chi_antecedent chi_rules", LATER_LABEL),
    *sample("other-tie-break", "winning_class classify", LAST_CLASS),
    *sample("fallback-class", "winning_class", ALWAYS_A_CLASS),
    *sample("fallback-class", "classify", HEAVIEST_CLASS),
    *sample(
        "fallback-class other-tie-break lower-median",
        "classify",
        ALWAYS_A_CLASS,
        LAST_CLASS,
        LOWER_MEDIAN,
    ),
    *sample("cf-for-pcf", "penalised_certainty_factor", ("2 * certainty", "1 + certainty")),
    *sample("cf-for-pcf", "chi_rules", CF),
    *sample("any-rule-order", "resolve_conflicts chi_rules", FIRST_SEEN),
    *sample("negative-rules-kept", "resolve_conflicts chi_rules", NEGATIVE_KEPT),
    *sample(
        "negative-rules-at-zero", "resolve_conflicts chi_rules", NEGATIVE_KEPT, NEGATIVE_AT_ZERO
    ),
    *sample("own-rows-only", "chi_rules", OWN_ROWS),
    *sample(
        "any-rule-order negative-rules-at-zero own-rows-only",
        "chi_rules",
        FIRST_SEEN,
        NEGATIVE_KEPT,
        NEGATIVE_AT_ZERO,
        OWN_ROWS,
    ),
    *sample("boundary-below", "in_upper_class", (">= 0", "> 0")),
    *sample("boundary-below", "interval_class", ('"right"', '"left"')),
    *sample("all-ones-is-one", "decode_gene", lambda gene, bits: -1 + gene * (2 / (2**bits - 1))),
    *sample(
        "sizes-by-mask",
        "to_cardinality_order from_cardinality_order",
        ("masks_by_size(elements(values))", 'np.argsort(sizes(elements(values)), kind="stable")'),
    ),
    *sample("order-exactly-k", "is_k_additive", lambda m, k: measures.additivity_order(m) == k),
    *sample(
        "banzhaf-normalised", "banzhaf", lambda m: measures.banzhaf(m) / measures.banzhaf(m).sum()
    ),
    *sample("entropy-normalised", "entropy", ("1)).sum()", "1)).sum() / np.log(n)")),
    *sample("entropy-in-bits", "entropy", ("np.log(", "np.log2(")),
    *sample("solver-tolerance", "sugeno_lambda", ("< high:", "< high and high - low > 1e-9:")),
    *sample("uncapped", "cf_integral", NO_CAP),
    *sample("zeros-dropped", "wilcoxon", ("x - y, 0)\n", "x - y, 0)\n    d = d[d != 0]\n")),
    *sample("no-confidence-floor", "candidate_rules", ("floor + EPSILON", "EPSILON")),
    *sample(
        "score-without-confidence",
        "weighted_relative_accuracy",
        (" * fuzzy_confidence(matching, classes, consequent)", ""),
    ),
    *sample("accuracy-as-fraction", "selection_fitness", ("100 * np.mean", "np.mean")),
    *sample("first-term-bare", "cf_integral", BARE_START),
    *sample("order-exactly-k", "k_additive_subsets", *EXACTLY_K),
    *sample(
        "shapley-on-diagonal",
        "pairwise_interactions",
        ("np.zeros((n, n))", "np.diag(shapley(measure)).astype(float)"),
    ),
    *sample("first-term-through-f1", "cf1f2_integral", ("terms[0][1] +", "f(terms[0][1], 1) +")),
    *sample("any-tie-order", "cf1f2_integral", (SORT, "range(len(x)), key=lambda i: (x[i], -i)):")),
    *sample("exact-gaps", "integral_score", ("1e-9 * fired[i] or is_faint", "0")),
    *sample(
        "lower-is-better",
        "aligned_ranks mean_aligned_ranks",
        ("np.argsort(-leads)", "np.argsort(leads)"),
    ),
    *sample(
        "one-minus-cdf",
        "control_p_values",
        ("2 * upper_tail(abs(z))", "2 * (1 - upper_tail(-abs(z)))"),
    ),
    *sample("shoulders", "trapezoidal_membership", ("float(x >= a)", "1"), ("float(x <= d)", "1")),
]

MISTAKES = [
    *sample(
        "support-within-class",
        "fuzzy_support",
        lambda mu, y, k: np.dot(mu, np.equal(y, k)) / max(1, np.equal(y, k).sum()),
    ),
    *sample(
        "shift-reversed", "shifted_memberships", ("np.array(genes) - 0.5", "0.5 - np.array(genes)")
    ),
    *sample(
        "mobius-for-interaction",
        "pairwise_interactions",
        ("chain_weights(n - 2) @ derivative(measure, [i, j])", "mobius(measure)[2**i + 2**j]"),
    ),
    *sample("descending-sort", "choquet", DESCENDING),
    *sample(
        "descending-sort",
        "choquet_by_size",
        lambda x, m: np.diff(np.sort(x)[::-1], prepend=0) @ m[:0:-1],
    ),
    *sample("lower-sets", "choquet", lower_sets),
    *sample("descending-sort", "choquet", growing_sets),
    *sample("sorted-positions", "choquet", ("steps(x,", "steps(sorted(x),")),
    *sample("sorted-positions", "sugeno", ("minima(x)", "minima(sorted(x))")),
    *sample("ranks-for-order", "choquet", ranks_for_order),
    *sample("first-term-missing", "choquet", ("len(measure) - 1, 0", "len(measure) - 1, min(x)")),
    *sample(
        "zero-rules-kept", "resolve_conflicts chi_rules", ('["weight"] > 0', '["weight"] >= 0')
    ),
    *sample("mean-median", METHODS, ("falling[(n - 1) // 2]", "np.median(values)")),
    *sample("zeros-counted", "soundness_degree", ZEROS_COUNTED),
    *sample(
        "later-wins-ties",
        "survivors",
        lambda scores, count: np.argsort(scores, kind="stable")[::-1][:count],
    ),
    *sample("negatives-clipped", "signed_choquet", ("max(-v, 0)", "0")),
    *sample(
        "whole-set-is-one",
        "signed_choquet",
        lambda x, m: min(x) + integrals.choquet(np.subtract(x, min(x)), m),
    ),
    *sample(
        "shift-before-scale",
        "projection",
        ("np.add(a, np.multiply(b, x))", "np.multiply(b, np.add(a, x))"),
    ),
    *sample("root-missing", "measure_norm", lambda m: np.dot(m, m)),
    *sample(
        "norm-missing",
        "signed_distance total_distance penalised_distance",
        ("np.linalg.norm(measure)", "1"),
    ),
    *sample(
        "penalty-on-right-side",
        "penalised_distance",
        ("y < threshold", "y >= threshold"),
        ("y > threshold", "y <= threshold"),
    ),
    *sample("one-penalty-test", "penalised_distance", ("y > threshold", "y < threshold")),
    *sample("one-class-penalised", "penalised_distance", ("y > threshold", "False")),
    *sample("threshold-not-shifted", "normalised_hyperplane", (" - a.min() * measure[-1]", "")),
    *sample(
        "raw-scores",
        "selection_probabilities",
        ("relative_fitness(scores)", "[d or 0 for d in scores]"),
        ("f / total", "f / (total or 1)"),
    ),
    *sample(
        "lowest-bit-first",
        "flip_bits",
        ("zip(text, draws,", "zip(text, np.reshape(draws, (-1, bits))[:, ::-1].ravel(),"),
    ),
    *sample("inverse-transform", "mobius", measures.zeta),
    *sample("inverse-transform", "from_cardinality_order", measures.to_cardinality_order),
    *sample(
        "sign-of-subset",
        "mobius",
        lambda m: measures.zeta((-1) ** measures.sizes(measures.elements(m)) * m),
    ),
    *sample("complement-missing", "dual_measure", ("np.flip(", "np.array(")),
    *sample("disjoint-sets-only", "is_submodular", disjoint_sets_only),
    *sample("opposite-inequality", "is_submodular", measures.is_supermodular),
    *sample("other-weights", "shapley", measures.banzhaf),
    *sample("other-weights", "banzhaf_interaction_indices", measures.interaction_indices),
    *sample("andness", "orness", ("return a", "return 1 - a")),
    *sample(
        "sugeno-lower-sets",
        "sugeno",
        lambda x, m: np.minimum(
            np.sort(x), np.array(m)[np.cumsum(2 ** np.argsort(x, kind="stable"))]
        ).max(),
    ),
    *sample("cc-for-ct", "ct_integral", integrals.cc_integral),
    *sample("ct-for-cc", "cc_integral", integrals.ct_integral),
    *sample("arguments-swapped", "bpc_fusion", ("y**2 * x", "x**2 * y")),
    *sample("strict-comparison", "na_fusion", ("x > y", "x >= y")),
    *sample("dual-operator", "maximum_tconorm", min),
    *sample("no-neutral-element", "drastic_tnorm", lambda x, y: 0),
    *sample("branches-added", "drastic_tnorm", lambda x, y: x * (y == 1) + y * (x == 1)),
    *sample("line-on-other-side", "nilpotent_minimum_tnorm", ("y) > 1 -", "y) >= 1 -")),
    *sample(
        "hamacher-for-einstein",
        "einstein_tconorm",
        ("einstein_tnorm(1 - x, 1 - y)", "hamacher_tnorm(1 - x, 1 - y, 0)"),
    ),
    *sample("textbook-formula", "yager_tnorm dombi_tconorm", UNSCALED),
    *sample("open-corners", "trapezoidal_membership", ("x >= a", "x > a"), ("x <= d", "x < d")),
    *sample(
        "keel-aligned-ranks",
        "aligned_ranks_statistic",
        ("np.sum(columns**2)", "np.sum(columns**2) / k"),
        ("np.sum(rows**2) / k", "np.sum(rows**2)"),
    ),
    *sample("favor-for-veto", "veto", fitting.favor),
    *sample("veto-for-favor", "favor", fitting.veto),
    *sample("one-sided", "control_p_values", ("2 * upper", "upper")),
    *sample("no-running-maximum", "holm", ("np.maximum.accumulate(scaled)", "scaled")),
    *sample(
        "hochberg",
        "holm",
        ("np.maximum.accumulate(scaled)", "np.minimum.accumulate(scaled[::-1])[::-1]"),
    ),
    *sample(
        "pcf-for-cf",
        "certainty_factor",
        ("np.equal(classes, consequent)", "(2 * np.equal(classes, consequent) - 1)"),
    ),
]
