"""Faults in the two classifiers: chapters 3 to 5, and 7."""

from tests.oracle.implementations.edits import edits

NO_CLAMP = 'x = min(max(x, partition["low"]), partition["high"])', "pass"
LATER_LABEL = (
    "np.argmax(memberships(x, partition))",
    'partition["labels"] - 1 - np.argmax(memberships(x, partition)[::-1])',
)
ALWAYS_PRODUCT = 'tnorm == "product"', "True"
LOWER_MEDIAN = "(n - 1) // 2", "n // 2"
ZEROS_COUNTED = "if b > 0]", "if b >= 0]"
ALWAYS_A_CLASS = " if max(scores) > 0 else None", ""
LAST_CLASS = "np.argmax(scores)", "len(scores) - 1 - np.argmax(scores[::-1])"
NORM_OF_SINGLETONS = "np.linalg.norm(measure)", "np.linalg.norm(measure[1:3])"

EDITS = [
    *edits(
        "memberships",
        {
            "no clamping": NO_CLAMP,
            "the range is split in L": ("/ (labels - 1)", "/ labels"),
            "an epsilon in the slope": ("(peak - left)", "(peak - left + 1e-15)"),
            "both sides hold at the peak": (
                "if x < peak else (right - x) / (right - peak)",
                "* (x <= peak) + (right - x) / (right - peak) * (x >= peak)",
            ),
            "a constant range is in the middle": (
                '[1] + [0] * (partition["labels"] - 1)',
                '[0, 1] + [0] * (partition["labels"] - 2)',
            ),
        },
    ),
    *edits(
        "fuzzify",
        {
            "only peaks attract": ("(0, 0.5, 1)", "(0, 1)"),
            "a wide band": ("1e-9", "1e-6"),
            "a narrow band": ("1e-9", "1e-12"),
        },
    ),
    *edits("best_label", {"the upper label wins a tie": LATER_LABEL, "no clamping": NO_CLAMP}),
    *edits(
        "matching_degree",
        {
            "the t-norm is ignored": ALWAYS_PRODUCT,
            "one partition for all": (
                "example, partitions))",
                "example, [partitions[0] | {'labels': p['labels']} for p in partitions]))",
            ),
            "zeros are skipped": ("np.prod(degrees)", "np.prod([d for d in degrees if d])"),
            "ten attributes at most": ("np.prod(degrees)", "np.prod(degrees[:10])"),
            "a small degree does not fire": (
                "np.prod(degrees)",
                "np.prod(degrees) * (np.prod(degrees) > 1e-10)",
            ),
        },
    ),
    *edits("chi_antecedent", {"the upper label wins a tie": LATER_LABEL}),
    *edits(
        "certainty_factor",
        {
            "examples are counted, not weighed": (
                "np.array(matching) / np.sum(matching)",
                "np.sign(matching) / np.count_nonzero(matching)",
            ),
        },
    ),
    *edits(
        "penalised_certainty_factor",
        {
            "the plain certainty factor": (
                "2 * certainty_factor(matching, classes, consequent) - 1",
                "certainty_factor(matching, classes, consequent)",
            ),
            "clipped at 0": (
                "2 * certainty_factor(matching, classes, consequent) - 1",
                "max(0, 2 * certainty_factor(matching, classes, consequent) - 1)",
            ),
            "an epsilon in the denominator": ("np.sum(matching)", "(np.sum(matching) + 1e-16)"),
        },
    ),
    *edits(
        "resolve_conflicts",
        {
            "the first rule stays": (' or rule["weight"] > best[key]["weight"]', ""),
            "the last class wins a tie": ('rule["weight"] > best', 'rule["weight"] >= best'),
            "the earlier rule wins a tie": (
                'key=lambda rule: rule["consequent"]',
                "key=lambda rule: 0",
            ),
            "weight 0 is kept": ('["weight"] > 0', '["weight"] >= 0'),
            "labels are joined as digits": (
                'tuple(rule["antecedent"])',
                '"".join(map(str, rule["antecedent"]))',
            ),
        },
    ),
    *edits(
        "chi_rules",
        {
            "negative rules are kept": (' if best[key]["weight"] > 0', ""),
            "the plain certainty factor": ("(own - (total - own)) / total", "own / total"),
            "the penalty is a mean over the other classes": (
                "(total - own))",
                "(total - own) / max(1, len(set(classes)) - 1))",
            ),
            "only the strongest rival is subtracted": (
                "(total - own))",
                "max(matching[np.equal(classes, c)].sum() * (c != k) for c in classes))",
            ),
            "the t-norm is ignored": ALWAYS_PRODUCT,
            "the upper label wins a tie": LATER_LABEL,
            "each region takes its heaviest class, proposed or not": (
                "zip(examples, classes, strict=True)",
                "((x, c) for x in examples for c in classes)",
            ),
            "the first example of a region names its class": (
                "candidates.append(",
                'region in [c["antecedent"] for c in candidates] or candidates.append(',
            ),
            "light rules are dropped": ('["weight"] > 0', '["weight"] > 0.01'),
        },
    ),
    *edits("association_degree", {"the minimum": ("np.dot", "min")}),
    *edits(
        "soundness_degree",
        {
            "zeros are counted": ZEROS_COUNTED,
            "a small degree does not fire": ("b > 0", "b > 1e-12"),
        },
    ),
    *edits(
        "aggregate",
        {
            "the lower median": LOWER_MEDIAN,
            "the mean of the middle two": ("falling[(n - 1) // 2]", "np.median(values)"),
            "the sum is capped": ("np.sum(values)", "min(1, np.sum(values))"),
            "weights are scaled over the whole list": (
                "np.average(values, weights=weights[:n])",
                "np.dot(values, weights[:n]) / sum(weights)",
            ),
            "OWA weights ascend": ("np.average(falling,", "np.average(falling[::-1],"),
            "the weighted mean sorts": ("np.average(values,", "np.average(falling,"),
            "the inverse exponent": ("** q", "** (1 / q)"),
            "the weights are raised, not the measure": ("dtype) ** q)", "dtype)) ** q"),
        },
    ),
    *edits(
        "winning_class",
        {
            "class 0 when nothing fires": ALWAYS_A_CLASS,
            "the last class wins a tie": LAST_CLASS,
            "an absolute epsilon": (
                "np.argmax(scores)",
                "np.argmax(np.array(scores) >= max(scores) - 1e-9)",
            ),
        },
    ),
    *edits(
        "class_scores",
        {
            "one exponent for all classes": ("exponents[k]", "exponents[0]"),
            "the t-norm takes the weight": (
                'matching * rule["weight"]',
                '(np.multiply if tnorm == "product" else min)(matching, rule["weight"])',
            ),
            "one list for all classes": ("[[] for _ in exponents]", "[[]] * len(exponents)"),
            "rules in reverse": ("in rules:", "in rules[::-1]:"),
            "zeros are counted": ZEROS_COUNTED,
        },
    ),
    *edits(
        "classify",
        {
            "class 0 when nothing fires": ALWAYS_A_CLASS,
            "the last class wins a tie": LAST_CLASS,
            "rule weights are ignored": (' * rule["weight"]', ""),
            "the lower median": LOWER_MEDIAN,
            "one exponent for all classes": ("exponents[k]", "exponents[0]"),
            "OWA weights ascend": ("np.average(falling,", "np.average(falling[::-1],"),
            "the t-norm is ignored": ALWAYS_PRODUCT,
            "zeros are counted": ZEROS_COUNTED,
            "no clamping": NO_CLAMP,
        },
    ),
    *edits(
        "gene_exponent",
        {
            "the gene is the exponent": ("min(gene, 1) / min(2 - gene, 1)", "gene"),
            "an epsilon in the denominator": ("2 - gene", "2 - gene + 1e-10"),
        },
    ),
    *edits("is_signed_measure", {"no absolute value": ("not measure[0]", "measure[0] <= 0")}),
    *edits(
        "is_regular",
        {
            "no absolute value": ("max(max(measure), -min(measure))", "max(measure)"),
            "1 need not be reached": (
                "abs(max(max(measure), -min(measure)) - 1)",
                "np.abs(measure).max() - 1",
            ),
        },
    ),
    *edits(
        "regular_coefficients",
        {"negative coefficients are ignored": ("a[a < 0].sum()", "0"), "no table": ("n > 16", "n")},
    ),
    *edits(
        "short_matching_degree",
        {
            "label 0 is taken for none": ("label is None", "not label"),
            "a rule with no condition gives 0": (
                "], tnorm)",
                "], tnorm) * any(k is not None for k in antecedent)",
            ),
        },
    ),
    *edits("sparse_table", {"sets that only meet": (".all(", ".any(")}),
    *edits(
        "k_additive_subsets",
        {
            "one size in mask order": ("(len(subset), subset)", "len(subset)"),
            "subsets sort as text": ("(len(subset), subset)", "(len(subset), str(subset))"),
        },
    ),
    *edits(
        "measure_norm",
        {
            "the whole set is left out": ("linalg.norm(measure)", "linalg.norm(measure[:-1])"),
            "the sum of magnitudes": ("linalg.norm(measure)", "linalg.norm(measure, 1)"),
        },
    ),
    *edits(
        "signed_distance",
        {
            "the threshold is not divided": ("threshold / measure_norm(measure)", "threshold"),
            "an epsilon in the norm": (
                "np.linalg.norm(measure)",
                "np.linalg.norm(measure) + 1e-15",
            ),
        },
    ),
    *edits(
        "total_distance",
        {
            "the threshold cancels": ("(len(lower) - len(upper))", "0"),
            "the norm of two attributes": NORM_OF_SINGLETONS,
        },
    ),
    *edits(
        "default_penalty",
        {
            "no absolute value": (
                "max(upper_count, lower_count) - min(upper_count, lower_count)",
                "upper_count - lower_count",
            )
        },
    ),
    *edits(
        "penalised_distance",
        {
            "the penalty comes on top": ("(penalty - 1)", "penalty"),
            "one class is penalised": ("if y > threshold", "if False"),
            "a whole penalty": ("(penalty - 1)", "(int(penalty) - 1)"),
        },
    ),
    *edits(
        "multiclass_distance",
        {
            "one penalty for all": ("* penalties", "* penalties[0]"),
            "one class against the rest": (
                "np.greater.outer(classes,",
                "np.equal.outer(np.subtract(classes, 1),",
            ),
        },
    ),
    *edits("in_upper_class", {"strict": (">= 0", "> 0"), "an epsilon": (">= 0", ">= -1e-9")}),
    *edits(
        "interval_class",
        {
            "the class below a threshold": ('"right"', '"left"'),
            "an epsilon": ("thresholds, projected,", "thresholds, projected + 1e-9,"),
        },
    ),
    *edits(
        "normalised_hyperplane",
        {
            "thresholds are not shifted": (" - a.min() * measure[-1]", ""),
            "μ(N) is taken to be 1": (" * measure[-1]", ""),
            "b has no absolute value": ("np.abs(b).max()", "max(b)"),
        },
    ),
    *edits("centre_distance", {"medians": ("np.mean(upper", "np.median(upper")}),
    *edits(
        "class_order",
        {
            "the line runs the other way": ("(p[j] - p[i])", "(p[i] - p[j])"),
            "ranks for the order": ('kind="stable")', 'kind="stable").argsort()'),
            "city-block distances": ("np.square", "np.abs"),
        },
    ),
]
