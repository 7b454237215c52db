"""The families of measures that code may be written for, such as the 2-additive ones.

A family is a test of a table, and a way to turn any table into a member that is like it. Its
cases, its domain and shrinking within it all follow from those two.
"""

import math
import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, Final, TypeAlias

import numpy as np

from choquet_ref._core.checks import InputError, require
from choquet_ref._core.subsets import (
    MobiusMeasure,
    coefficient_table,
    element_count,
    never_falls,
    pairs_adding,
    subset_of,
)
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.kinds import Args, Fields, Json, SubsetTable
from choquet_ref.oracle.declaring.source import Source, seeded_integers
from choquet_ref.properties import mobius, zeta

_Table: TypeAlias = Sequence[Any]

FINE_STEPS: Final = 2**16
"""Members lie on a binary grid, so that they are members without rounding, in float32 too."""

_MOST_TABULATED: Final = 12  # elements of a measure that is given by its listed subsets
_LEAST_LAMBDA: Final = 2**-14  # nearer to 0, the textbook formula loses too many digits
_GREATEST_LAMBDA: Final = 2**32
_SPARSE: Final = SubsetTable("signed measure", is_mobius=True)


@dataclass(frozen=True)
class Family:
    name: str
    has: Callable[[_Table], bool]  # of a table with m(∅) = 0
    # Of such a table, whether it is and must stay a fuzzy measure, and the steps of the grid.
    member_like: Callable[[_Table, bool, int], _Table]
    is_fuzzy: bool = False
    order: float = 0  # if it is just the measures whose coefficients end at some size, that size


def _on_grid(values: _Table, size: float, steps: int) -> list[float]:
    """Multiples of a step, where the least power of two that reaches `size` is `steps` steps."""
    step = 2.0 ** math.ceil(math.log2(size or 1)) / steps
    return [round(value / step) * step for value in values]


def _as_fuzzy(m: _Table, steps: int) -> list[float]:
    """Each fall becomes a rise of its size, and m(N) becomes 1."""
    rising, bits = list(m), [1 << i for i in range(element_count(len(m)))]
    for a in range(0 if never_falls(m) else len(m)):
        rises = (rising[a ^ bit] + abs(m[a] - m[a ^ bit]) for bit in bits if a & bit)
        rising[a] = max(rises, default=0.0)
    return [*_on_grid([value / (rising[-1] or 1) for value in rising[:-1]], 1, steps), 1.0]


def _is_of_order(k: int, m: _Table) -> bool:
    return not any(a for s, a in enumerate(mobius(m)) if s.bit_count() > k)


def _of_order(k: int, m: _Table, is_fuzzy: bool, steps: int) -> _Table:
    """Larger sets lose their coefficients."""
    a: _Table = [value if s.bit_count() <= k else 0.0 for s, value in enumerate(mobius(m))]
    if not is_fuzzy:
        return zeta(_on_grid(a, math.fsum(map(abs, a)), steps))
    a = _monotone(a)
    total = math.fsum(a) or 1
    # Rounding may call for further raising, so the sum can need room to stay within 1.
    scaled = ([value * share / total for value in a] for share in (1, 0.98, 0.5, 0))
    a = next(b for b in (_monotone(_on_grid(b, 1, steps)) for b in scaled) if sum(b) <= 1)
    return zeta([0.0, a[1] + 1 - sum(a), *a[2:]])


def _monotone(a: _Table) -> _Table:
    """Möbius coefficients, with that of each element raised until it never lowers a set."""
    m, raised = zeta(a), list(a)
    for i in range(element_count(len(m))):
        raised[1 << i] -= min(0, *(m[b] - m[c] for c, b in pairs_adding(i, len(m))))
    return raised


def _by_size(m: _Table) -> list[float]:
    return [m[(1 << a.bit_count()) - 1] for a in range(len(m))]


def _symmetric(m: _Table, is_fuzzy: bool, steps: int) -> _Table:
    return _by_size(_on_grid(m, max(map(abs, m)), steps))


def _checksum(m: _Table) -> int:
    return zlib.crc32(repr(m).encode())


def _zero_one(m: _Table, is_fuzzy: bool, steps: int) -> _Table:
    """The sets win that reach one of the table's own values, picked by its checksum."""
    quota = m[1 + _checksum(m) % (len(m) - 1)]
    return [float(0 < value >= quota) for value in m]


def _lambda_of(m: _Table, a: int, b: int) -> float:
    """The λ with which two disjoint sets join."""
    return float((m[a | b] - m[a] - m[b]) / (m[a] * m[b]) if m[a] * m[b] else 0)


def _lambda_at_the_top(m: _Table) -> float:
    """It is best conditioned where the heaviest element joins all the others."""
    heaviest = max((1 << i for i in range(element_count(len(m)))), key=m.__getitem__)
    return _lambda_of(m, heaviest, len(m) - 1 - heaviest)


def _is_lambda(m: _Table) -> bool:
    """No grid holds these, so a table may be off by the rounding of its format."""
    root, rebuilt = _lambda_at_the_top(m), [0.0]
    if abs(root) < _LEAST_LAMBDA:
        return _is_of_order(1, m)
    for i in range(element_count(len(m))):
        rebuilt += [value + m[1 << i] + root * value * m[1 << i] for value in rebuilt]
    allowed = 2**-19 if np.array_equal(m, np.array(m, np.float32)) else 2**-47
    is_near = all(abs(a - b) <= allowed for a, b in zip(m, rebuilt, strict=True))
    return is_near and -1 <= root <= _GREATEST_LAMBDA


def _lambda(m: _Table, is_fuzzy: bool, steps: int) -> _Table:
    """m(A) is Π (1 + λ g_i) − 1, scaled. It is found in whole numbers, and rounded once."""
    n, root = element_count(len(m)), _lambda_of(m, 1, 2 % len(m)) or 1
    sign, most = (1, 3) if root > 0 else (-1, 7 / 8)
    products, scale = [steps**n], (1, 1, 1, 2**-4, 2**-11)[_checksum(m) % 5]
    for i in range(n):
        term = math.ceil(steps * scale * min(max(abs(root) * m[1 << i], 1 / 4 / n), most))
        products += [product // steps * (steps + sign * term) for product in products]
    return [abs((product - steps**n) / (products[-1] - steps**n)) for product in products]


def _k_additive(k: int) -> Family:
    name = "additive" if k == 1 else f"{k}-additive"
    return Family(name, partial(_is_of_order, k), partial(_of_order, k), order=k)


SIGNED: Final = Family("signed", lambda m: True, lambda m, *_: m, order=math.inf)
FUZZY: Final = replace(SIGNED, name="fuzzy", is_fuzzy=True)
SYMMETRIC: Final = Family("symmetric", lambda m: list(m) == _by_size(m), _symmetric)
LAMBDA: Final = Family("lambda", _is_lambda, _lambda, is_fuzzy=True)
ZERO_ONE: Final = Family("zero-one", lambda m: set(m) <= {0, 1}, _zero_one, is_fuzzy=True)

NARROW: Final = (_k_additive(1), ZERO_ONE, SYMMETRIC, LAMBDA, *map(_k_additive, (2, 3, 4)))
"""The families that every operation on measures has cases from."""

FAMILIES: Final = {family.name: family for family in (*NARROW, FUZZY, SIGNED)}


def family_named(word: str) -> Family | None:
    if found := re.fullmatch(r"([1-9]\d?)-additive", word):
        return _k_additive(int(found[1]))
    return FAMILIES.get({"0/1": "zero-one", "λ": "lambda"}.get(word, word))


def common_family(families: Iterable[Family]) -> Family | None:
    """The measures that are in all of these, or None if there is no family."""
    given = {family.name: family for family in families}
    narrow = [family for family in given.values() if family.order != math.inf]
    require(
        len(narrow) <= 1,
        f"{' and '.join(family.name for family in narrow)} would hold at once; check one family "
        'at a time, or give each its operations, as in "choquet: 2-additive"',
    )
    is_fuzzy = any(family.is_fuzzy for family in given.values())
    return next((replace(f, is_fuzzy=is_fuzzy) for f in narrow or given.values()), None)


def takes_a_measure(arguments: Fields) -> bool:
    return _is_sparse(arguments) or bool(_tables(arguments))


def is_inside(family: Family, arguments: Fields, args: Args) -> bool:
    """Whether each measure among the arguments is of the family."""
    try:
        if not _is_sparse(arguments):
            return all(_is_member(family, kind, args[k]) for k, kind in _tables(arguments).items())
        if family.order and not family.is_fuzzy:
            return bool(max(map(len, args["subsets"]), default=0) <= family.order)
        return _is_member(family, _SPARSE, _all_coefficients(args))
    except InputError:
        return False


def narrowest_family(arguments: Fields, examples: Sequence[Args]) -> Family | None:
    """The first of `FAMILIES` that holds every one of these inputs, if any does."""

    def holds_all(family: Family) -> bool:
        return all(is_inside(family, arguments, args) for args in examples)

    found = next(filter(holds_all, FAMILIES.values()), None) if takes_a_measure(arguments) else None
    return found and replace(found, is_fuzzy=holds_all(FUZZY))


def moved_inside(family: Family, arguments: Fields, args: Args, steps: int = FINE_STEPS) -> Args:
    """`args` with a member in place of each other measure, or as they are if there is none."""
    try:
        if not _is_sparse(arguments):
            tables = _tables(arguments).items()
            return {**args, **{k: _member(family, kind, args[k], steps) for k, kind in tables}}
        if family.order and not family.is_fuzzy:
            cut = (sorted(subset)[: int(min(family.order, 1e9))] for subset in args["subsets"])
            terms = dict(zip(map(tuple, cut), args["coefficients"], strict=False))
        else:
            a = _member(family, _SPARSE, _all_coefficients(args), steps)
            terms = {tuple(sorted(subset_of(s))): a[s] for s in range(1, len(a)) if a[s] or s == 1}
        return {**args, "subsets": list(map(list, terms)), "coefficients": list(terms.values())}
    except (InputError, ArithmeticError):
        return args


def with_members(family: Family, arguments: Fields, args: Args, seed: str) -> Args:
    """`args` with a fresh member for each table. One seed gives all operations the same ones."""
    drawn = {
        name: _drawn(family, kind, element_count(len(args[name])), f"{family.name} {seed} {i}")
        for i, (name, kind) in enumerate(_tables(arguments).items())
    }
    return {**args, **drawn} if drawn else moved_inside(family, arguments, args)


@lru_cache(maxsize=512)
def _drawn(family: Family, kind: SubsetTable, n: int, seed: str) -> Json:
    source = Source(seeded_integers(zlib.crc32(seed.encode())), turn=int(n > 4))
    is_fuzzy = family.is_fuzzy or kind.role == "fuzzy measure"
    table = inputs.fuzzy_measure if is_fuzzy else inputs.grid_signed_measure
    member = _member(family, replace(kind, is_mobius=False), table(source, n), FINE_STEPS)
    return list(mobius(list(map(float, member)))) if kind.is_mobius else member


def lambda_cancellation(arguments: Fields, args: Args) -> int:
    """How many times the rounding of (Π (1 + λ g_i) − 1) / λ is magnified for these measures."""
    roots = (_lambda_at_the_top(_values(kind, args[k])) for k, kind in _tables(arguments).items())
    return max((math.ceil(1 / abs(r)) for r in roots if abs(r) >= _LEAST_LAMBDA), default=1)


def directions(family: Family, kind: SubsetTable, value: Json) -> list[list[float]]:
    """Tables that span the ways in which a member can move. Only these fix its gradient."""
    m = _values(kind, value)
    n, sets = element_count(len(m)), range(len(m))
    if family.has is _is_lambda:
        root = _lambda_at_the_top(m)
        ways = [[(a >> i & 1) * (1 + root * m[a]) for a in sets] for i in range(n)]
    elif family.has is SYMMETRIC.has:
        ways = [[float(a.bit_count() == size) for a in sets] for size in range(1, n + 1)]
    else:
        ways = [
            [float(a & s == s) for a in sets] for s in sets if 0 < s.bit_count() <= family.order
        ]
    if family.is_fuzzy or kind.role == "fuzzy measure":  # then m(N) stays 1
        ways = [[w - way[-1] * m_a for w, m_a in zip(way, m, strict=True)] for way in ways]
    return [list(map(float, mobius(way))) for way in ways] if kind.is_mobius else ways


def _tables(arguments: Fields) -> dict[str, SubsetTable]:
    return {name: kind for name, kind in arguments.items() if isinstance(kind, SubsetTable)}


def _is_sparse(arguments: Fields) -> bool:
    """Whether its measure comes as coefficients on listed subsets (clause 7.3)."""
    return {"subsets", "coefficients"} <= arguments.keys()


def _all_coefficients(args: Args) -> _Table:
    n = args["n"] if "n" in args else len(args["x"])
    require(n <= _MOST_TABULATED, "there are too many elements for a table")
    coefficients = tuple(map(float, args["coefficients"]))
    return coefficient_table(MobiusMeasure(n, args["subsets"], coefficients))


def _values(kind: SubsetTable, value: Json) -> _Table:
    element_count(len(value))
    return (zeta if kind.is_mobius else tuple)(list(map(float, value)))


def _is_member(family: Family, kind: SubsetTable, value: Json) -> bool:
    m = _values(kind, value)
    # Summed from its coefficients, a λ-measure may miss 1 by rounding.
    ends_at_one = abs(m[-1] - 1) <= 2**-47 * kind.is_mobius
    if family.is_fuzzy and kind.role != "fuzzy measure" and not (ends_at_one and never_falls(m)):
        return False
    return m[0] == 0 and family.has(m)


def _member(family: Family, kind: SubsetTable, value: Json, steps: int) -> Json:
    if _is_member(family, kind, value):
        return value
    is_fuzzy, m = family.is_fuzzy or kind.role == "fuzzy measure", [0.0, *_values(kind, value)[1:]]
    member = family.member_like(_as_fuzzy(m, steps) if is_fuzzy else m, is_fuzzy, steps)
    return list(mobius(member) if kind.is_mobius else member)
