"""Faults in chapters 1 and 9."""

from tests.oracle.implementations.edits import edits

ROW_MAJOR = '[2] * elements(table), order="F"', "[2] * elements(table)"
BYTE_MASKS = "np.arange(2**n)[:, None]", "np.arange(2**n).astype(np.uint8)[:, None]"

EDITS = [
    *edits("measure_value", {"element 0 is the highest bit": ROW_MAJOR}),
    *edits(
        "is_fuzzy_measure",
        {
            "strictly monotone": (".min() >= 0", ".min() > 0"),
            "the last element is not tried": (
                "range(elements(measure))",
                "range(elements(measure) - 1)",
            ),
            "m(N) is not tested": (" and measure[-1] == 1", ""),
            "m(∅) is not tested": (" and measure[0] == 0", ""),
            "the list must be sorted": ("np.diff(cube(measure), axis=i)", "np.diff(measure)"),
            "a loose epsilon": (".min() >= 0", ".min() >= -1e-4"),
        },
    ),
    *edits(
        "is_additive",
        {
            "only the whole set": ("np.abs(sums - measure).max()", "abs(sums[-1] - measure[-1])"),
            "no absolute value": ("np.abs(sums - measure)", "(sums - measure)"),
            "an absolute epsilon": ("epsilon(measure) * np.abs(measure).max()", "1e-9"),
            "the empty set is left out": ("(sums - measure)", "(sums - measure)[1:]"),
            "a loose epsilon": ("epsilon(measure)", "1e-4"),
        },
    ),
    *edits(
        "is_symmetric",
        {
            "only singletons": ("range(1, n)", "[1]"),
            "singletons are left out": ("range(1, n)", "range(2, n)"),
            "a loose epsilon": ("== 0", "<= 1e-4"),
        },
    ),
    *edits(
        "cardinality_measure",
        {
            "integer division": ("1 / n", "1 // n"),
            "masks of one byte": BYTE_MASKS,
        },
    ),
    *edits("dirac_measure", {"elements count from 1": (", element]", ", element - 1]")}),
    *edits("order_statistic_measure", {"counted from the top": ("position - 1", "n - position")}),
    *edits(
        "median_position",
        {
            "the lower median": ("n // 2 + 1", "n // 2"),
            "rounded half to even": ("(n + 1) // 2 if n % 2 else n // 2 + 1", "round((n + 1) / 2)"),
        },
    ),
    *edits("weighted_mean_measure", {"sorted weights": ("np.array(weights)", "np.sort(weights)")}),
    *edits("owa_measure", {"the first weight is the smallest value's": ("[:, ::-1]", "")}),
    *edits(
        "power_measure",
        {
            "only the size is raised": ("q * np.log(type(q)(k) / n)", "q * np.log(k) - np.log(n)"),
            "an epsilon under the logarithm": ("/ n)) if k else 0.0", "/ n + 1e-300))"),
            "q is kept below 50": ("np.exp(q *", "np.exp(min(q, 50) *"),
        },
    ),
    *edits(
        "mobius",
        {
            "the last element is left out": ("range(a.ndim)", "range(a.ndim - 1)"),
            "small coefficients are cleaned away": ("flat(a)", "flat(a).round(12)"),
            "m(∅) is taken to be 0": ("cube(measure)", "cube([0, *measure[1:]])"),
        },
    ),
    *edits(
        "zeta",
        {
            "proper subsets only": ("subsets_of(a))", "subsets_of(a) if b != a)"),
            "smaller masks for subsets": ("subsets_of(a)", "range(a + 1)"),
            "the empty set is left out": ("subsets_of(a))", "subsets_of(a) if b)"),
        },
    ),
    *edits("dual_measure", {"no complement": ("np.flip(measure)", "np.array(measure)")}),
    *edits("dual_set_function", {"m(N) is taken to be 1": ("measure[-1]", "1")}),
    *edits(
        "to_cardinality_order",
        {
            "one size in mask order": (
                "masks_by_size(elements(values))",
                'np.argsort(sizes(elements(values)), kind="stable")',
            ),
            "elements sort as text": (
                "combinations(range(n), k)",
                "combinations(sorted(range(n), key=str), k)",
            ),
        },
    ),
    *edits(
        "from_cardinality_order", {"the permutation is not inverted": ("np.argsort", "np.array")}
    ),
    *edits(
        "additivity_order",
        {
            "negative coefficients are missed": ("np.abs(mobius(measure))", "mobius(measure)"),
            "the size of the last set": (
                "[present].max(initial=0)",
                "[np.flatnonzero([1, *present[1:]])[-1]]",
            ),
        },
    ),
    *edits(
        "is_k_additive",
        {
            "only the next size": ("> k]", "== k + 1]"),
            "off by one": ("> k]", ">= k]"),
        },
    ),
    *edits(
        "is_submodular",
        {
            "only neighbouring elements": ("for i, j in pairs", "for i, j in pairs if j == i + 1"),
            "only pairs of singletons": ("axis=j).max()", "axis=j).flat[0]"),
            "strict": ("<= epsilon(measure)", "< 0"),
        },
    ),
    *edits(
        "is_supermodular",
        {
            "whatever is not submodular": (
                "is_submodular([-value for value in measure])",
                "not is_submodular(measure)",
            ),
        },
    ),
    *edits(
        "shapley",
        {
            "coefficients are not shared": (" / sizes(n)[1:].astype(a.dtype)", ""),
            "scaled to sum to 1": ("mobius(measure)", "mobius(measure) / (measure[-1] or 1)"),
            "masks of one byte": BYTE_MASKS,
        },
    ),
    *edits("banzhaf", {"divided by 2^n": ("(sizes(n) - 1)", "sizes(n)")}),
    *edits(
        "pairwise_interactions",
        {
            "only the upper triangle": ("index[i, j] = index[j, i] =", "index[i, j] ="),
            "Banzhaf's weights": (
                "chain_weights(n - 2) @",
                "np.full(2 ** (n - 2), 2.0 ** (2 - n)) @",
            ),
        },
    ),
    *edits(
        "interaction_indices",
        {
            "the weights of a singleton": (
                "chain_weights(n - k)",
                "chain_weights(max(n - 1, n - k))[: 2 ** (n - k)]",
            ),
        },
    ),
    *edits("banzhaf_interaction_indices", {"a sum for the mean": (".mean()", ".sum()")}),
    *edits("orness", {"divided by n": ("/ (n - 1)", "/ n")}),
    *edits(
        "entropy",
        {
            "0 · ln 0": ("np.where(gains > 0, gains, 1)", "gains"),
            "an epsilon under the logarithm": ("np.where(gains > 0, gains, 1)", "gains + 1e-9"),
            "bits": ("np.log(", "np.log2("),
        },
    ),
    *edits(
        "sugeno_lambda",
        {
            "a fixed bracket": ("while whole(high) < 1:", "while whole(high) < 1 and high < 1e6:"),
            "a sum near 1 counts as 1": ("whole(0) == 1", "abs(whole(0) - 1) < 1e-3"),
            "twenty-five halvings": ("< high:", "< high and high - low > 2**-25:"),
        },
    ),
    *edits("lambda_measure", {"0/0 when additive": ("abs(lam) < 1e-20", "False")}),
    *edits(
        "measure_from_draws",
        {
            "the last element first": ("range(m.ndim)", "reversed(range(m.ndim))"),
            "one sort of the list": ("*draws", "*sorted(draws)"),
        },
    ),
    *edits(
        "random_measure",
        {
            "the elements are taken in order": (":]):", ":]) and range(n):"),
            "a draw is spent on ∅": ('2**n - 2)["draws"]', '2**n - 1)["draws"][1:]'),
        },
    ),
]
