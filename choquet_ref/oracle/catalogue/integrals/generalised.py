"""The Choquet integral with other functions in its terms: clauses 10.4 to 10.7, and any other.

An integral that is declared in `INTEGRALS`, and has nothing of its own here, gets `_derived`.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, Final

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.checks import require
from choquet_ref.batch.choquet_form import array_integral
from choquet_ref.integrals import cc_integral, ct_integral, levels
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.integrals import choquet_laws as laws
from choquet_ref.oracle.catalogue.integrals.classical import AVERAGING_LAWS
from choquet_ref.oracle.catalogue.integrals.level_functions import (
    COPULAS,
    FUSIONS,
    SCALE_TEXT,
    TERM_UNITS,
    TNORMS,
    error_scale,
    roundoff_to_jump,
    table_on_edge,
)
from choquet_ref.oracle.catalogue.measures.tables import MOBIUS_ARGUMENT, table_size
from choquet_ref.oracle.declaring import Args, Claim, Decision, Source, Values, inputs
from choquet_ref.variants.integrals import (
    CC,
    CF,
    CF1F2,
    CT,
    INTEGRALS,
    SUGENO,
    ChoquetLike,
    Integral,
    Slot,
)
from choquet_ref.variants.names import integral_form, named_function, named_integral

UNCAPPED: Final = d.convention(
    "uncapped", "an integral is not capped at 1", d.setting(uncapped=True)
)
FIRST_TERM_BARE: Final = d.convention(
    "first-term-bare", "the first term of C_F is x_(1), not F(x_(1), 1)", d.setting(bare_cf=True)
)
FIRST_TERM_THROUGH_F1: Final = d.convention(
    "first-term-through-f1",
    "the first term of C_F1F2 is F1(x_(1), 1), not x_(1)",
    d.setting(through_f1=True),
)
FORMS: Final = (UNCAPPED, FIRST_TERM_BARE, FIRST_TERM_THROUGH_F1)


def in_form(
    integral: Integral, uncapped: bool = False, bare_cf: bool = False, through_f1: bool = False
) -> Integral:
    """The integral as those conventions have it."""
    if not isinstance(integral, ChoquetLike):
        return integral
    starts_bare = {CF.kind: bare_cf, CF1F2.kind: not through_f1}.get(integral.kind)
    return replace(
        integral,
        is_capped=integral.is_capped and not uncapped,
        starts_bare=integral.starts_bare if starts_bare is None else starts_bare,
    )


_PAIRS: Final = (
    *(("gm", "bpc"), ("gm", "minimum"), ("minimum", "minimum"), ("minimum", "product")),
    *(("minimum", "na"), ("product", "bpc"), ("product", "product"), ("product", "lukasiewicz")),
    *(("hamacher:0", "hamacher:0"), ("hamacher:0", "product")),
)


def _on_steps(kind: ChoquetLike, argument: str) -> Callable[..., Decision]:
    """A step is rounded, so a case near a jump of the function is not judged."""

    def reference(x: Values, measure: Values, **rest: Any) -> Decision:
        name = rest.pop(argument)
        value = in_form(kind.of(named_function(name)), **rest)(x, measure)
        return Decision(value, unsafe_from=roundoff_to_jump(name, levels(x, measure)))

    return reference


def _cf1f2(x: Values, measure: Values, f1: str, f2: str, **form: bool) -> Number:
    array_integral(f"cf1f2:{f1},{f2}")  # refuses a pair outside the domain
    return in_form(CF1F2.of(named_function(f1), named_function(f2)), **form)(x, measure)


def _any_tie_order(operation: d.Operation) -> d.Operation:
    def reference(x: Values, measure: Values, **rest: Any) -> Any:
        require(len(set(x)) == len(x), "the convention does not say what equal values give")
        return operation.reference(x=x, measure=measure, **rest)

    return replace(operation, reference=reference, laws=())


def _shift(f: laws.Integral, x: Values, c: Number, measure: Values) -> list[Claim]:
    low = [value / 2 for value in x]
    return [d.at_most(f(low, measure), f([value + c / 2 for value in low], measure))]


_SHIFT: Final = replace(
    laws.homogeneous,
    name="shift",
    statement="Raising all values equally cannot lower it.",
    claims=_shift,
)


def _integral(
    kind: ChoquetLike,
    summary: str,
    reference: Callable[..., Any],
    functions: Sequence[Mapping[str, str]],
    kept: Sequence[d.Law],
    habits: Sequence[d.Habit],
) -> d.Operation:
    """`functions` lists the values that its last arguments take together."""
    kinds = {key: d.Name(tuple(dict.fromkeys(f[key] for f in functions))) for key in functions[0]}

    def draw(source: Source) -> Args:
        if source.edge:
            return {**table_on_edge(source), **source.choice(functions)}
        n = table_size(source)
        x = inputs.grid(source, n) if source.one_in(4) else inputs.degrees(source, n)
        measure = (inputs.grid_measure if source.one_in(4) else inputs.fuzzy_measure)(source, n)
        return {"x": x, "measure": measure, **source.choice(functions)}

    def for_any_function(law: d.Law) -> d.Law:
        def claims(f: Callable[..., Any], **args: Any) -> Sequence[Claim]:
            chosen = [args.pop(key) for key in kinds]
            return law.claims(lambda x, measure: f(x, measure, *chosen), **args)

        return replace(
            law,
            arguments={**law.arguments, **kinds},
            inputs=lambda source: {**law.inputs(source), **source.choice(functions)},
            claims=claims,
        )

    def units(x: Values, measure: Values, **named: str) -> Number:
        return TERM_UNITS * len(x) * error_scale(x, list(named.values()))

    return d.Operation(
        name=f"{kind.kind}_integral",
        clause=kind.clause,
        summary=summary,
        arguments={"x": d.VECTOR, "measure": d.FUZZY_MEASURE, **kinds},
        result=d.REAL,
        reference=reference,
        bound=d.Bound(f"{TERM_UNITS}n·s, with {SCALE_TEXT}", units),
        inputs=draw,
        laws=list(map(for_any_function, kept)),
        habits=[MOBIUS_ARGUMENT, *habits],
    )


def _derived(kind: ChoquetLike) -> d.Operation:
    """The operation that follows from a declaration alone."""
    keys = [slot.argument for slot in kind.slots]

    def reference(x: Values, measure: Values, **named: str) -> Decision:
        name = ":".join(filter(None, [kind.kind, ",".join(named[key] for key in keys)]))
        array_integral(name)  # refuses functions outside the domain
        jumps = (roundoff_to_jump(function, levels(x, measure)) for function in named.values())
        return Decision(named_integral(name)(x, measure), unsafe_from=min(jumps, default=math.inf))

    if kind.minus:
        choices: Iterable[Sequence[str]] = _PAIRS
    else:
        choices = product(*(_choices(slot) for slot in kind.slots))
    functions = [dict(zip(keys, names, strict=True)) for names in choices]
    summary = f"The integral `{integral_form(kind)}` of x in [0, 1], named as in 10.12."
    operation = _integral(kind, summary, reference, functions, (), ())
    return replace(operation, bound=d.Bound(f"{TERM_UNITS}n", lambda x, **_: TERM_UNITS * len(x)))


def _choices(slot: Slot) -> list[str]:
    """A name for each function that the slot takes, with the usual parameters of a family."""
    plain = [name for name, operator in slot.choices.items() if not operator.takes_p]
    names = plain + [name for name in COPULAS if ":" in name and name.split(":")[0] in slot.choices]
    return [name for name in names if name in COPULAS or not slot.needs_copula]


_WRITTEN_OUT: Final = (
    _integral(
        CT,
        "The C_T-integral of x in [0, 1], with the t-norm named as in 10.12.",
        _on_steps(CT, "tnorm"),
        [{"tnorm": name} for name in TNORMS],
        (*AVERAGING_LAWS, laws.indicator, _SHIFT),
        [
            d.mistake(
                "cc-for-ct",
                "it applies the t-norm to each value and subtracts, which is the CC-integral",
                d.instead(lambda x, measure, tnorm: cc_integral(x, measure, named_function(tnorm))),
            )
        ],
    ),
    _integral(
        CC,
        "The CC-integral of x in [0, 1], with the copula named as in 10.12.",
        lambda x, measure, copula: cc_integral(x, measure, named_function(copula)),
        [{"copula": name} for name in COPULAS],
        (*AVERAGING_LAWS, laws.indicator, laws.monotone),
        [
            d.mistake(
                "ct-for-cc",
                "it applies the copula to each step, which is the C_T-integral",
                d.instead(
                    lambda x, measure, copula: ct_integral(x, measure, named_function(copula))
                ),
            )
        ],
    ),
    _integral(
        CF,
        "The C_F-integral of x in [0, 1], with F named as in 10.12.",
        _on_steps(CF, "fusion"),
        [{"fusion": name} for name in (*FUSIONS, *FUSIONS[len(TNORMS) :] * 2)],
        (laws.boundary, laws.tie_order, _SHIFT),
        [UNCAPPED, FIRST_TERM_BARE],
    ),
    _integral(
        CF1F2,
        "The C_F1F2-integral of x in [0, 1], with F1 ≥ F2 named as in 10.12.",
        _cf1f2,
        [{"f1": f1, "f2": f2} for f1, f2 in _PAIRS],
        (laws.boundary,),
        [
            UNCAPPED,
            FIRST_TERM_THROUGH_F1,
            d.excuse(
                "any-tie-order",
                "C_F1F2 does not take equal values in the order of their indices",
                _any_tie_order,
            ),
        ],
    ),
)

OPERATIONS: Final = (
    *_WRITTEN_OUT,
    *(_derived(kind) for kind in INTEGRALS.values() if kind not in (SUGENO, CT, CC, CF, CF1F2)),
)
