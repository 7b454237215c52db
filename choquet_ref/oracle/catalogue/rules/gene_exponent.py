"""Clause 5.6: from a gene to the exponent of a power measure."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, Final

from choquet_ref._core.checks import require
from choquet_ref.frm import GENE_RANGE, gene_exponent
from choquet_ref.oracle.declaring.claims import Claim, at_most
from choquet_ref.oracle.declaring.kinds import REAL, Args
from choquet_ref.oracle.declaring.operation import Bound, Operation, law_with
from choquet_ref.oracle.declaring.source import Source


def _gene(source: Source) -> float:
    if source.one_in(4):
        return 1 + source.choice([-1, 1]) * 10.0 ** -source.integer(1, 7)
    return source.choice([0.01, 1, 1.5, 1.99]) if source.one_in(6) else source.uniform(0.01, 1.99)


def _gene_range(f: Callable[..., Any], g: Fraction, h: Fraction) -> list[Claim]:
    require(GENE_RANGE[0] <= g <= GENE_RANGE[1], "the law is about genes in range")
    q = f(g)
    return [at_most(0.01, q), at_most(q, 100)]


def _gene_continuity(f: Callable[..., Any], g: Fraction, h: Fraction) -> list[Claim]:
    require(0 < 2 * h <= 1, "the law is about small steps")
    return [at_most(f(1 + h) - f(1 - h), 3 * h)]


def _gene_and_step(source: Source) -> Args:
    return {"g": source.integer(3, 508) / 256, "h": 2.0 ** -source.integer(1, 20)}


_gene_law: Final = law_with({"g": REAL, "h": REAL}, _gene_and_step)

OPERATIONS: Final = (
    Operation(
        name="gene_exponent",
        clause="5.6",
        summary="The exponent q that a gene stands for.",
        arguments={"gene": REAL},
        result=REAL,
        reference=gene_exponent,
        bound=Bound("2q", lambda gene: 2 * gene_exponent(gene)),
        inputs=lambda source: {"gene": _gene(source)},
        laws=[
            _gene_law("range", "Genes in [0.01, 1.99] give q in [0.01, 100].", _gene_range),
            _gene_law(
                "continuous",
                "It has no jump at 1: a step of h ≤ 1/2 each way moves q by at most 3h.",
                _gene_continuity,
            ),
            _gene_law(
                "increasing",
                "A greater gene gives a greater q.",
                lambda f, g, h: [at_most(f(g / 2), f(g))],
            ),
        ],
    ),
)
