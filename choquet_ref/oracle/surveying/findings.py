"""What a survey found, and how it reads as text and as JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Context, Inexact
from fractions import Fraction
from typing import Any, Final

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.tables import aligned
from choquet_ref.oracle.declaring.kinds import Json, as_doubles

_LONGEST_DECIMAL: Final = 45
_LARGEST_DENOMINATOR_SHOWN: Final = 10**12


@dataclass(frozen=True)
class Call:
    """One call of a surveyed function: `function(*arguments)` gave `value`, or else `error`.

    The arguments are x and a measure's table, or a t-norm's two degrees.
    """

    arguments: tuple[Any, ...]
    value: Number | None
    error: str = ""

    def __str__(self) -> str:
        call = f"f({', '.join(map(_text, self.arguments))})"
        return f"{call} {self.error}" if self.error else f"{call} = {_text(self.value)}"


@dataclass(frozen=True)
class Counterexample:
    """Calls whose values break a law, and the `claim` about them that is false.

    It `is_exact` if the function took and gave Fractions. Otherwise the values are floats, and
    they miss the law by more than the function's rounding.
    """

    calls: tuple[Call, ...]
    claim: str
    is_exact: bool

    def __str__(self) -> str:
        return "\n".join([*map(str, self.calls), self.claim])


@dataclass(frozen=True)
class Finding:
    """A law, the number of distinct cases that it held on, and the smallest that broke it."""

    statement: str
    cases: int
    counterexample: Counterexample | None

    @property
    def verdict(self) -> str:
        """The finding in a few words. No number of cases proves a law."""
        if self.counterexample:
            how = "exact arithmetic" if self.counterexample.is_exact else "floats, not exactly"
            return f"refuted in {how}"
        if not self.cases:
            return "not tested: no case could be judged"
        return f"not refuted in {self.cases:,} case{'s' * (self.cases > 1)}"


@dataclass(frozen=True)
class Survey:
    """A `Finding` for each law of a function. Print it for the report.

    `errors` has the smallest call for each way in which the function failed. `tolerance` is the
    rounding allowed in each of its values, and is 0 if it works on Fractions.
    """

    name: str
    domain: str
    seed: int
    tolerance: float
    findings: Mapping[str, Finding]
    errors: tuple[Call, ...]

    @property
    def refuted(self) -> dict[str, Counterexample]:
        """The smallest counterexample to each law that has one."""
        return {law: f.counterexample for law, f in self.findings.items() if f.counterexample}

    @property
    def not_refuted(self) -> dict[str, int]:
        """The number of cases that each other law held on."""
        return {law: f.cases for law, f in self.findings.items() if not f.counterexample}

    @property
    def report(self) -> Json:
        """The survey as a JSON document."""
        return {
            "format": "choquet-ref survey",
            "version": 1,
            "function": self.name,
            "domain": self.domain,
            "seed": str(self.seed),
            "tolerance": self.tolerance,
            "laws": {law: _finding_document(f) for law, f in self.findings.items()},
            "errors": list(map(_call_document, self.errors)),
        }

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        yield f"Survey of {self.name}, for {self.domain}, with seed {self.seed}."
        if self.tolerance:
            yield f"It rounds, so each value is allowed an error of {self.tolerance:.0e} or more."
        yield ""
        yield from aligned([(law, found.verdict) for law, found in self.findings.items()], left=2)
        for law, counterexample in self.refuted.items():
            yield from ("", f"{law}: {self.findings[law].statement}")
            yield from (f"  {line}" for line in str(counterexample).splitlines())
        if self.errors:
            yield from ("", "It failed on some valid input, and those cases are not counted:")
            yield from (f"  {call}" for call in self.errors)


def _finding_document(finding: Finding) -> Json:
    found = finding.counterexample
    return {
        "statement": finding.statement,
        "verdict": finding.verdict,
        "cases": finding.cases,
        "counterexample": found
        and {
            "calls": list(map(_call_document, found.calls)),
            "claim": found.claim,
            "exact": found.is_exact,
        },
    }


def _call_document(call: Call) -> Json:
    outcome = {"error": call.error} if call.error else {"value": as_doubles(call.value)}
    return {"arguments": as_doubles(call.arguments), **outcome, "text": str(call)}


def _text(value: Any) -> str:
    """A Fraction is written in full if that is short, and else to 20 digits with dots."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(_text, value))}]"
    if not isinstance(value, Fraction):
        return repr(value).removesuffix(".0")
    try:
        whole = Context(_LONGEST_DECIMAL, traps=[Inexact])
        return f"{whole.divide(value.numerator, value.denominator):g}"
    except Inexact:
        if value.denominator <= _LARGEST_DENOMINATOR_SHOWN:
            return str(value)
        return f"{Context(20).divide(value.numerator, value.denominator):g}…"
