"""Rule models at 500 attributes, beside the definitions in Fractions (clause 13.6).

Usage: python benchmarks/underflow.py
"""

import sys
import warnings
from fractions import Fraction
from functools import reduce

import numpy as np

from choquet_ref import Partition, Rule, RuleModel, dataset, predict
from choquet_ref.classifiers.rules.exponents import training_accuracies
from choquet_ref.frm import RULE_METHODS, method_aggregation, soundness_degree, winning_class
from choquet_ref.variants.names import reasoning_integral, reasoning_tnorm

WIDTH, ROWS, NEAR = 500, 8, Fraction(1, 256)
CLASSES = (
    0,
    0,
    0,
    1,
    1,
    1,
    1,
    2,
)  # of the rules; a lone rule is a case of its own for some integrals
TNORMS = ("product", "einstein", "hamacher:100", "minimum")
INTEGRALS = (
    *("choquet", "sugeno", "ct:hamacher:0", "ct:lukasiewicz", "cc:minimum", "cc:product"),
    *("cf:na", "cf:na2", "cf:gm", "cf:bpc", "cf1f2:gm,bpc", "cf1f2:minimum,minimum"),
)
GENES, EXPONENTS = (0.5, 1.5, 1.0), (0.5, 2.0, 1.0)
WEIGHTS = (0.5, 1.0, 0.25, 0.75)


def exact_associations(bits, rules, tnorm):
    """For each row and class. A t-norm is commutative, so only the count of misses matters."""
    t = reasoning_tnorm(tnorm)
    misses = [[int((row != rule.antecedent).sum()) for rule in rules] for row in bits]
    degree = {
        miss: reduce(t, [1 - NEAR] * (WIDTH - miss) + [NEAR] * miss)
        for miss in set(np.ravel(misses).tolist())
    }
    return [
        [
            [
                degree[m] * Fraction(r.weight)
                for m, r in zip(row, rules, strict=True)
                if r.consequent == k
            ]
            for k in range(3)
        ]
        for row in misses
    ]


def main():
    warnings.simplefilter("ignore", UserWarning)
    rng = np.random.default_rng(0)
    rules = tuple(
        Rule((rng.permutation(WIDTH) < ones).astype(int).tolist(), k, rng.integers(1, 9) / 8)
        for k, ones in zip(CLASSES, (5, 6, 330, 5, 7, 160, 490, 6), strict=True)
    )
    bits = rng.random((ROWS, WIDTH)) < np.linspace(0.3, 1, ROWS)[:, None]
    rows, compared, wrong = np.where(bits, float(1 - NEAR), float(NEAR)), 0, 0
    for tnorm in TNORMS:
        associations = exact_associations(bits, rules, tnorm)
        for method in RULE_METHODS:
            for integral in INTEGRALS[: 1 if method in ("max", "ac") else None]:
                exponents = EXPONENTS if method == "card_ga" else ()
                model = RuleModel(
                    method=method,
                    attributes=tuple(map(str, range(WIDTH))),
                    classes=(0, 1, 2),
                    target="class",
                    partitions=(Partition(0.0, 1.0, 2),) * WIDTH,
                    rules=rules,
                    tnorm=tnorm,
                    integral=integral,
                    exponents=exponents,
                    weights=WEIGHTS if method in ("wmean", "owa") else (),
                )
                shared = {
                    "weights": list(map(Fraction, WEIGHTS)),
                    "integral": reasoning_integral(integral),
                }
                by_class = [
                    method_aggregation(method, q=Fraction(q), **shared)
                    for q in exponents or [1] * 3
                ]
                exact = [
                    winning_class(list(map(soundness_degree, b, by_class))) for b in associations
                ]
                differ = sum(a != b for a, b in zip(predict(model, rows), exact, strict=True))
                if exponents:
                    data = dataset(rows, exact, classes=(0, 1, 2))
                    fitness = training_accuracies(model.rule_base, model.reasoning, data, 100)
                    differ += round(ROWS * (1 - fitness([GENES])[0]))
                compared, wrong = compared + ROWS * (1 + bool(exponents)), wrong + differ
                if differ:
                    print(f"{tnorm} {method} {integral}: {differ} differ", flush=True)
    print(f"{wrong} of {compared} classes differ")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
