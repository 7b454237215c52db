"""The size that cases reach, for each list or integer that cannot be taken past a byte."""

REACH = {
    # These count or index the elements of a table.
    "measure_value": {"subset": 9},
    "dirac_measure": {"element": 8},
    "order_statistic_measure": {"position": 9},
    "sparse_table": {"subsets[]": 10},
    "is_k_additive": {"k": 7},
    # The result doubles with each step.
    "k_additive_subsets": {"k": 9},
    # Each case is a whole fit.
    "choquistic_fit": {"x[]": 7, "classes[]": 12},
    # A trapezoid has four.
    "trapezoidal_membership": {"corners": 4},
    # A matrix has the square of the classes in cells.
    "confusion_matrix": {"class_count": 36, "classes[]": 36, "predictions[]": 36},
    "class_precisions": {"confusion": 36, "confusion[]": 36},
    "class_recalls": {"confusion": 36, "confusion[]": 36},
    "balanced_accuracy": {"confusion": 36, "confusion[]": 36},
    "class_auc": {"classes[]": 36, "positive": 13},
    "weighted_penalised_factor": {"consequent": 13, "classes[]": 67},
    "fused_probabilities": {"probabilities[]": 11},
    # The number of itemsets is a power of these, and each is weighed in exact arithmetic.
    "candidate_rules": {"examples[]": 67, "partitions": 67, "partitions.labels": 67, "depth": 3},
    # More only makes for more rounds of the same.
    "prescreen": {"coverings": 3},
    # Exact arithmetic on larger tables is slow, and the operations of chapter 9 try those.
    # The quantity of a constraint has at most two indices.
    "squared_error": {"measure": 9, "x[]": 9},
    "preference_margin": {"measure": 9, "x[]": 9},
    "squared_distance": {"measure": 9, "other": 9},
    "shortfalls": {"measure": 9, "x[]": 9, "constraints.first": 2, "constraints.second": 2},
    "veto": {"measure": 9},
    "favor": {"measure": 9},
    "variance": {"measure": 9},
    # The program that is checked may list all n · 2^(n − 1) rows of monotonicity.
    "least_squares_fit": {"x[]": 7, "k": 3},
    "constrained_fit": {
        "x[]": 7,
        "k": 3,
        "constraints.first": 2,
        "constraints.second": 2,
        "target": 5,
    },
}
