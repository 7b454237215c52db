"""The vectors of chapters 9 to 11 against values worked out from the formulas, not by the code."""

from math import log, sqrt

import pytest

from choquet_ref.oracle import check_functions
from choquet_ref.oracle.checking.expectation import reference_result
from choquet_ref.oracle.declaring.kinds import as_doubles
from tests.oracle.catalogue import chapters
from tests.oracle.implementations import correct


def h(*steps):
    return -sum(t * log(t) for t in steps)


def ham(x, y):
    return 1 / (1 / x + 1 / y - 1)


def named(names, *values):
    return dict(zip(names.split(), values, strict=True))


def scaled(unit):
    """`unit` is the result for [0, 3, 0, 10]."""
    return {"tiny": [v * 1e-20 for v in unit], "huge": [v * 1e200 for v in unit]}


def family(inner, halves, tiny, at_three_quarters, /, **limits):
    """`limits` has the values at the inner point, and at the halves, for each extreme p."""
    extremes = {
        f"{name.replace('_', '-')}-p-{place}": value
        for name, values in limits.items()
        for place, value in zip(("inner", "halves"), values, strict=True)
    }
    return named(INNER, inner, halves, tiny) | at_three_quarters | extremes


def dual(*values):
    return [1 - value for value in values]


FUZZY = "pair another triple uneven minimum maximum"
UNIT = "ascending another-measure descending single cycle pair-on-top tie zeros integers tiny"
INNER = "inner halves tiny"  # (0.7, 0.4), (1/2, 1/2) and (3e-12, 2e-12)
FUSION = f"{INNER} one-left one-right zero-left zero-right ones zeros integers below far-above"
LINE = "on-the-line above-the-line below-the-line decimal-line"
COPULAS = "product minimum lukasiewicz einstein hamacher-0 hamacher-05 frank-2 yager-2 dombi-2"
MODULARITY = named(
    "holds opposite additive single slight overlapping one-pair decimals",
    *(True, False, True, True, False, False, False, True),
)
DUALS = named(
    f"{FUZZY} single",
    *([0, 0.5, 0.7, 1], [0, 0.1, 0.7, 1], [0, 0.3, 0.4, 0.7, 0.5, 0.8, 0.9, 1]),
    *([0, 0.5, 0.4, 0.6, 0.4, 0.7, 0.9, 1], [0] + [1] * 7, [0] * 7 + [1], [0, 1]),
)
SUGENO = named(UNIT, 0.5, 0.6, 0.3, 0.7, 0.4, 0.5, 0.6, 0, 0.3, 6e-12)
LAMBDAS = "pair negative three additive decimals nearly-additive far-root whole-density"
LAMBDAS += " nearly-whole integers zero single"
NEAR_ONE = 0.99999


def copulas(x):
    """Each of COPULAS at (x, 1/2)."""
    frank = log(1 + (2**x - 1) * (sqrt(2) - 1), 2)
    yager, dombi = max(0, 1 - sqrt((1 - x) ** 2 + 0.25)), 1 / (1 + sqrt((1 / x - 1) ** 2 + 1))
    plain = x / 2, min(x, 0.5), max(0, x - 0.5), x / (3 - x), x / (1 + x), 2 * x / (3 + x)
    return *plain, frank, yager, dombi


def frank(x, y, p):
    return log(1 + (p**x - 1) * (p**y - 1) / (p - 1), p)


FRANK = {"p-1": 0.375} | {f"p-{k}": frank(0.5, 0.75, p) for k, p in {9: 9, "05": 0.5, 2: 2}.items()}
LN2, ROOT = log(2), 2**0.001

EXPECTED = {
    "mobius": named(
        f"{FUZZY} single signed empty-set",
        *([0, 0.3, 0.5, 0.2], [0, 0.3, 0.9, -0.2], [0, 0.1, 0.2, 0.2, 0.3, 0.2, 0.2, -0.2]),
        *([0, 0.1, 0.3, 0.2, 0.4, 0.1, -0.2, 0.1], [0] * 7 + [1], [0, 1, 1, -1, 1, -1, -1, 1]),
        *([0, 1], [0, -1, 2, -4], [1, 1, 3, 3]),
    )
    | scaled([0, 3, 0, 7]),
    "zeta": named(
        "pair single powers maximum tiny",
        *([0, 0.3, 0.5, 1], [0, 1], [1, 3, 5, 15, 17, 51, 85, 255], [0, 1, 1, 1]),
        [0, 3e-20, 0, 13e-20],
    ),
    "dual_measure": DUALS,
    "dual_set_function": DUALS | {"signed": [0, -5, -2, -3]} | scaled([0, 10, 7, 10]),
    "to_cardinality_order": named(
        "triple single four",
        *([0, 0.1, 0.2, 0.3, 0.5, 0.6, 0.7, 1], [0, 1]),
        [0, 1, 2, 4, 8, 3, 5, 9, 6, 10, 12, 7, 11, 13, 14, 15],
    ),
    "from_cardinality_order": named(
        "triple single four",
        *([0, 0.1, 0.2, 0.3, 0.5, 0.6, 0.7, 1], [0, 1]),
        [0, 1, 2, 5, 3, 6, 8, 11, 4, 7, 9, 12, 10, 13, 14, 15],
    ),
    "additivity_order": named(
        "pair single nothing two gap early negative decimals", 2, 1, 0, 2, 3, 2, 2, 1
    ),
    "is_k_additive": named("equal lower higher three gap", True, False, True, False, False),
    "is_submodular": MODULARITY,
    "is_supermodular": MODULARITY,
    "shapley": named(
        f"{FUZZY} single signed",
        *([0.4, 0.6], [0.2, 0.8], [7 / 30, 1 / 3, 13 / 30], [17 / 60, 1 / 3, 23 / 60]),
        *([1 / 3] * 3, [1 / 3] * 3, [1], [-3, 0]),
    )
    | scaled([6.5, 3.5]),
    "banzhaf": named(
        f"{FUZZY} single signed",
        *([0.4, 0.6], [0.2, 0.8], [0.25, 0.35, 0.45], [0.275, 0.325, 0.375]),
        *([0.25] * 3, [0.25] * 3, [1], [-3, 0]),
    )
    | scaled([6.5, 3.5]),
    "interaction_indices": named(
        f"{FUZZY} single signed",
        *([7 / 15, 0.4, 0.6, 0.2], [8 / 15, 0.2, 0.8, -0.2]),
        [0.45, 7 / 30, 1 / 3, 0.1, 13 / 30, 0.1, 0.1, -0.2],
        [11 / 24, 17 / 60, 1 / 3, 0.25, 23 / 60, 0.15, -0.15, 0.1],
        [1 / 4, 1 / 3, 1 / 3, 0.5, 1 / 3, 0.5, 0.5, 1],
        [3 / 4, 1 / 3, 1 / 3, -0.5, 1 / 3, -0.5, -0.5, 1],
        *([0.5, 1], [-5 / 6, -3, 0, -4]),
    )
    | scaled([23 / 6, 6.5, 3.5, 7]),
    "banzhaf_interaction_indices": named(
        f"{FUZZY} single signed",
        *([0.45, 0.4, 0.6, 0.2], [0.55, 0.2, 0.8, -0.2]),
        [0.425, 0.25, 0.35, 0.1, 0.45, 0.1, 0.1, -0.2],
        [0.4375, 0.275, 0.325, 0.25, 0.375, 0.15, -0.15, 0.1],
        [1 / 8, 0.25, 0.25, 0.5, 0.25, 0.5, 0.5, 1],
        [7 / 8, 0.25, 0.25, -0.5, 0.25, -0.5, -0.5, 1],
        *([0.5, 1], [-0.5, -3, 0, -4]),
    )
    | scaled([3.25, 6.5, 3.5, 7]),
    "orness": named(FUZZY, 0.4, 0.6, 0.4, 5 / 12, 0, 1),
    "entropy": named(
        f"{FUZZY} single even flat-step small-step",
        *(h(0.3, 0.7, 0.5, 0.5) / 2, h(0.3, 0.7, 0.9, 0.1) / 2),
        h(0.1, 0.2, 0.3, 0.5, 0.4, 0.3) / 3 + h(0.4, 0.5, 0.3, 0.5, 0.3, 0.4) / 6,
        h(0.1, 0.3, 0.4, 0.4, 0.4, 0.5) / 3 + h(0.5, 0.5, 0.3, 0.2, 0.2, 0.1) / 6,
        *(0, 0, 0, LN2, LN2 / 2, h(1e-6, 1 - 1e-6) / 2),
    ),
    "sugeno_lambda": named(
        LAMBDAS,
        *(4 / 3, -2 / 3, 4, 0, 2**-55 / 0.23, 0.0001 / 0.24995, 99_980_000, -1),
        *((1 - 2 * NEAR_ONE) / NEAR_ONE**2, -1, 4 / 3, 0),
    )
    # The root of 0.729 λ² + 2.43 λ + 1.7.
    | {"sum-above-two": (sqrt(2.43**2 - 4 * 0.729 * 1.7) - 2.43) / 1.458},
    "lambda_measure": named(
        LAMBDAS,
        *([0, 0.3, 0.5, 1], [0, 0.75, 0.5, 1], [0, 0.0625, 0.25, 0.375, 0.25, 0.375, 0.75, 1]),
        *([0, 0.25, 0.75, 1], [0, 0.1, 0.2, 0.3, 0.7, 0.8, 0.9, 1], [0, 0.5, 0.4999, 1]),
        *([0, 1e-4, 1e-4, 1], [0, 0.25, 1, 1], [0, NEAR_ONE, NEAR_ONE, 1], [0, 1, 1, 1]),
        *([0, 0.3, 0, 0.3, 0.5, 1, 0.5, 1], [0, 1]),
    ),
    "measure_from_draws": named(
        "three falling pair single",
        *([0, 0.1, 0.2, 0.9, 0.4, 0.8, 0.5, 1], [0, 0.3, 0.2, 0.6, 0.1, 0.5, 0.4, 1]),
        *([0, 0.7, 0.2, 1], [0, 1]),
    ),
    "sugeno": SUGENO | {"above-one": 1},
    "sugeno_by_size": named("three pair single integers", 0.4, 0.5, 0.7, 1),
    "sipos": named(
        "mixed positive negative single two-losses zero tiny",
        *(0.2, 0.4, -0.4, -0.7, -0.01, -0.1, 2e-21),
    ),
    "mobius_choquet": named("pair mixed maximum single one-pair", 0.4, 0, 10, 0.7, 0.5),
    "ct_integral": named(
        f"{UNIT} {COPULAS} drastic nilpotent-minimum steps falls",
        *(17 / 35, 0.2 + ham(0.4, 0.9), 0.2 + ham(0.4, 0.3), 0.7),
        *(0.1 + ham(0.3, 0.6) + ham(0.4, 0.1), 0.1 + ham(0.7, 0.5) + ham(0.1, 0.2)),
        *(0.2 + ham(0.5, 0.6), 0, 0.3, 6e-12),
        *(0.125 + value for value in copulas(0.75)),
        *(0.125, 0.625, 1, 0.5),
    ),
    "d_choquet_integral": named(
        "absolute square root of-roots of-squares square-of-roots",
        *(1 / 4 + 5 / 32, 1 / 16 + 25 / 512, 1 / 2 + sqrt(5) / 8),
        *(1 / 2 + 1 / 8, 1 / 16 + 65 / 512, 1 / 4 + 1 / 32),
    ),
    "cc_integral": SUGENO
    | named(COPULAS, *(0.125 + a - b for a, b in zip(copulas(0.875), copulas(0.125), strict=True))),
    "cf_integral": named(
        f"{UNIT} na na2 gm bpc on-the-jump",
        *(1, 1, 0.8, 0.85, 1, 1, 1, 0, 0.3, 0.75),
        *(0.5, 0.9375, sqrt(0.125) + sqrt(0.375), 0.3125, 0.5),
    ),
    "cf1f2_integral": named(
        f"{UNIT} bare-start capped",
        *(0.6, 0.62, 0.44, 0.7, 0.5, 0.59, 0.77, 0, 0.3, 7e-12, 0.6875, 1),
    ),
    "na_fusion": named(FUSION, 0.35, 0.5, 1.5e-12, 0.5, 0.7, 0, 0, 1, 0, 0, 0.2, 0.2),
    "na2_fusion": named(FUSION, 0.35, 0.5, 1.5e-12, 0.5, 0.85, 0, 0, 1, 0, 0, 0.5, 0.2),
    "gm_fusion": named(FUSION, *map(sqrt, (0.28, 0.25, 6e-24, 0.5, 0.7)), 0, 0, 1, 0, 0, 0.4, 0.4),
    "bpc_fusion": named(FUSION, 0.112, 0.125, 12e-36, 0.25, 0.7, 0, 0, 1, 0, 0, 0.128, 0.032),
    "named_integral": named(
        "choquet sugeno parameter copula fusion pair", 0.4, 0.5, 17 / 35, 49 / 120, 0.6, 0.6
    ),
    "integral_score": named(
        "sugeno power dirac wmean owa silent tie near-tie close tiny-apart tiny-remainder",
        *(0.5, 0.25, 0.6, 0.6, 0.45, 0, 0.65, 0.65, 0.900005, 3e-12, 0.25),
    ),
    "lukasiewicz_tnorm": named(f"{INNER} {LINE}", 0.1, 0, 0, 0, 0.7500000001 - 0.75, 0, 2**-55),
    "drastic_tnorm": named(f"{INNER} nearly-one nearly-zero", 0, 0, 0, 0, 0),
    "nilpotent_minimum_tnorm": named(f"{INNER} {LINE}", 0.4, 0, 0, 0, 0.25, 0, 0.1),
    "einstein_tnorm": named(INNER, 0.28 / 1.18, 0.2, 3e-24),
    "maximum_tconorm": named(INNER, 0.7, 0.5, 3e-12),
    "probabilistic_tconorm": named(INNER, 0.82, 0.75, 5e-12),
    "lukasiewicz_tconorm": named(f"{INNER} {LINE}", 1, 1, 5e-12, 1, 1, 0.9999999999, 1),
    "drastic_tconorm": named(f"{INNER} nearly-one nearly-zero", 1, 1, 1, 1, 1),
    "nilpotent_maximum_tconorm": named(f"{INNER} {LINE}", 1, 1, 3e-12, 1, 1, 0.7499999999, 1),
    "einstein_tconorm": named(INNER, 1.1 / 1.28, 0.8, 5e-12),
    "hamacher_tnorm": family(
        *(0.28 / 0.82, 1 / 3, 1.2e-12, named("p-0 p-05 p-1 p-2", 3 / 7, 0.4, 0.375, 1 / 3)),
        huge=(0.63 / 0.03e20, 1e-20),
    ),
    "hamacher_tconorm": family(
        *(0.75, 2 / 3, 5e-12, named("p-0 p-05 p-1 p-2", 0.8, 11 / 13, 0.875, 10 / 11)),
        huge=(1, 1),
    ),
    "frank_tnorm": family(
        *(frank(0.7, 0.4, 9), log(1.5, 9), 6e-24 * log(9) / 8, FRANK),
        tiny=(0.7 - log(1 + 1e-4 - 1e-6, 1e20), 0.5 - log(2, 1e20)),
        near_one=(0.63, 0.25),
        beside_one=(frank(0.7, 0.9, 1.0005), frank(0.5, 0.5, 1.0005)),
        huge=(0.6, log(2, 1e300)),
    ),
    "frank_tconorm": family(
        *(1.1 - frank(0.7, 0.4, 9), 1 - log(1.5, 9), 5e-12),
        {name: 1.25 - value for name, value in FRANK.items()},
        tiny=(0.3 + log(1 + 1e-4 - 1e-6, 1e20), 0.5 + log(2, 1e20)),
        near_one=(0.37, 0.75),
        beside_one=(0.4 - frank(0.3, 0.1, 1.0005), 1 - frank(0.5, 0.5, 1.0005)),
        huge=(0.4, 1 - log(2, 1e300)),
    ),
    "yager_tnorm": family(
        *dual(sqrt(0.45), sqrt(0.5), 1),
        named("p-2 p-05 p-1 p-3", *dual(sqrt(5) / 4, 1, 0.75, 9 ** (1 / 3) / 4)),
        tiny=(0, 0),
        large=(0.7, 1 - ROOT / 2),
        huge=(0.7, 0.5),
    ),
    "yager_tconorm": family(
        *(sqrt(0.65), sqrt(0.5), sqrt(13e-24)),
        named("p-2 p-05 p-1 p-3", sqrt(13) / 4, 1, 1, 35 ** (1 / 3) / 4),
        tiny=(1, 1),
        large=(0.3, ROOT / 2),
        huge=(0.3, 0.5),
    ),
    "dombi_tnorm": family(
        *(1 / (1 + sqrt(9 / 49 + 9 / 4)), 1 / (1 + sqrt(2)), 6e-12 / sqrt(13)),
        named(
            "p-2 p-05 p-1 p-3",
            *(1 / (1 + s) for s in (sqrt(10) / 3, (1 + 3**-0.5) ** 2, 4 / 3, 28 ** (1 / 3) / 3)),
        ),
        tiny=(0, 0),
        large=(0.7, 1 / (1 + ROOT)),
        huge=(0.7, 0.5),
    ),
    "dombi_tconorm": family(
        *(*dual(1 / (1 + sqrt(49 / 9 + 4 / 9)), 1 / (1 + sqrt(2))), sqrt(13e-24)),
        named(
            "p-2 p-05 p-1 p-3",
            *(s / (1 + s) for s in (sqrt(10), (1 + sqrt(3)) ** 2, 4, 28 ** (1 / 3))),
        ),
        tiny=(1, 1),
        large=(0.3, ROOT / (1 + ROOT)),
        huge=(0.3, 0.5),
    ),
    "trapezoidal_membership": named(
        "rising falling top foot outside peak left-wall right-wall point beside-wall narrow",
        *(0.25, 0.75, 1, 0, 0, 1, 1, 1, 1, 0, 0.25),
    ),
    "certainty_factor": named(
        "half minority three-classes no-support single tiny", 0.5, 0.25, 0.5, 0, 1, 0.75
    ),
}
OPERATIONS = [operation for operation in chapters(9, 10, 11) if operation.name in EXPECTED]
# Such as `random_measure`, whose vectors are hundreds of bits each.
BY_SECOND_FORMULA = [op.name for op in chapters(9, 10, 11) if op.name not in EXPECTED]


# At (3e-20, 1e-20): Hamacher's p = 0 is Dombi's p = 1, and Frank's p = 1 is the product.
for name, tnorm in {"hamacher": 7.5e-21, "frank": 3e-40, "yager": 0, "dombi": 7.5e-21}.items():
    EXPECTED[f"{name}_tnorm"]["minute"], EXPECTED[f"{name}_tconorm"]["minute"] = tnorm, 4e-20


def expected_value(operation, vector):
    """On the border of the square, the axioms give the value of any t-norm or t-conorm."""
    on_border = {"tnorm": min, "tconorm": max}.get(operation.name.rpartition("_")[2])
    if on_border and {vector.args["x"], vector.args["y"]} & {0, 1}:
        return on_border(vector.args["x"], vector.args["y"])
    return EXPECTED[operation.name][vector.name]


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.name)
def test_every_vector(operation):
    for vector in (v for v in operation.vectors if "invalid" not in v.flags):
        actual = as_doubles(reference_result(operation, vector.args))
        expected = expected_value(operation, vector)
        # A decimal is not its double, so a difference that is 0 on paper may be a rounding error.
        slack = 1e-16 if expected == 0 else 0
        assert actual == pytest.approx(expected, rel=1e-10, abs=slack), vector.name


@pytest.mark.parametrize("name", BY_SECOND_FORMULA)
def test_vectors_without_worked_values_agree_with_a_second_formula(name):
    verdict = check_functions({name: correct(name)[0]}, cases=0, forms=["lists"])
    assert verdict, str(verdict)


def test_pairwise_interactions_are_the_worked_indices_of_the_pairs():
    (operation,) = (op for op in chapters(9) if op.name == "pairwise_interactions")
    for vector in (v for v in operation.vectors if "invalid" not in v.flags):
        matrix = as_doubles(reference_result(operation, vector.args))
        table, elements = EXPECTED["interaction_indices"][vector.name], range(len(matrix))
        pairs = [table[2**i + 2**j] if i != j else 0 for i in elements for j in elements]
        assert [v for row in matrix for v in row] == pytest.approx(pairs, rel=1e-10, abs=1e-30)
