"""Other forms of the C_F- and C_F1F2-integrals, wherever an operation takes one."""

from dataclasses import replace
from typing import Final

from choquet_ref.oracle.declaring.operation import convention, setting
from choquet_ref.variants.choquet_form import ChoquetLike, Integral
from choquet_ref.variants.integrals import CF, CF1F2

UNCAPPED: Final = convention("uncapped", "an integral is not capped at 1", setting(uncapped=True))
FIRST_TERM_BARE: Final = convention(
    "first-term-bare", "the first term of C_F is x_(1), not F(x_(1), 1)", setting(bare_cf=True)
)
FIRST_TERM_THROUGH_F1: Final = convention(
    "first-term-through-f1",
    "the first term of C_F1F2 is F1(x_(1), 1), not x_(1)",
    setting(through_f1=True),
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
