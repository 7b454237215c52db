"""What the file formats have in common: named columns, and rows of text cells."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Final, TypeAlias

from choquet_ref._core.checks import one_of, require, sequence, whole
from choquet_ref.datasets.dataset import Range

Row: TypeAlias = tuple[int, list[str]]
"""A line number, and the cells without their padding."""

SAMPLE_ROWS: Final = 200
"""A file's layout is judged from this many rows; every later row is then held to it."""

MISSING: Final = (
    *("?", "<null>", "NA", "N/A", "NaN", "-NaN", "null", "<NA>", "NaT"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#NULL!", "#REF!", "#NAME?"),
)
"""What Weka, KEEL, R and pandas write for no value, and Excel for a formula that has none."""

NONE: Final = "None"
"""Python's word for no value. It is taken so only among numbers, since it is also a usual name."""


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a file. Each field is also a flag of the command line."""

    target: str | int | None = None
    ignore: Sequence[str | int] = ()
    nominal: Sequence[str | int] = ()
    keep_incomplete: bool = True
    keep_ids: bool = False
    header: bool | None = None
    skip_lines: int = 0
    delimiter: str | None = None
    decimal: str | None = None
    missing: Sequence[str] = MISSING
    encoding: str = "utf-8-sig"

    def __post_init__(self) -> None:
        sequence("ignore", self.ignore)
        sequence("nominal", self.nominal)
        for name, flag in (("keep_incomplete", self.keep_incomplete), ("keep_ids", self.keep_ids)):
            require(isinstance(flag, bool), f"{name} must be True or False, not {flag!r}")
        whole("skip_lines", self.skip_lines, 0, 10**9)
        if self.decimal is not None:
            one_of("decimal", self.decimal, (".", ","))
        require(
            self.delimiter is None or (len(self.delimiter) == 1 and self.delimiter not in '"\r\n'),
            f"delimiter must be one character other than a quote, not {self.delimiter!r}",
        )
        require(
            all(isinstance(marker, str) for marker in sequence("missing", self.missing)),
            "missing must list the markers as text",
        )

    @property
    def markers(self) -> frozenset[str]:
        """The cells that stand for no value, in lower case."""
        return frozenset({"", *(marker.strip().lower() for marker in self.missing)})

    @property
    def names_markers(self) -> bool:
        """Whether the user gave `missing`."""
        return tuple(self.missing) != MISSING

    def declared(self, values: Sequence[str]) -> tuple[str, ...]:
        """Those of `values` that are not markers. A declared NA is a value by default."""
        markers = self.markers if self.names_markers else ()
        return tuple(value for value in values if value.lower() not in markers)


def checked_read_options(options: Mapping[str, Any]) -> ReadOptions:
    for name in options:
        one_of("an option", name, [field.name for field in fields(ReadOptions)])
    return ReadOptions(**options)


@dataclass(frozen=True)
class Column:
    name: str
    type: str | None = None  # as KEEL or ARFF declares it, in lower case
    values: tuple[str, ...] | None = None  # those that a nominal attribute declares
    words: tuple[str, ...] = ()  # the same declaration, as Weka splits it
    range: Range | None = None

    @property
    def is_text(self) -> bool:
        return self.type in ("string", "date", "relational")


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """An open file. Every row has one cell for each column."""

    source: str
    options: ReadOptions
    columns: tuple[Column, ...]
    rows: Iterator[Row]
    sample: tuple[Row, ...] = ()  # the first of `rows`
    delimiter: str | None = None  # CSV only
    named: bool = True  # False if the names are only x1, x2, …
    inputs: tuple[int, ...] | None = None
    outputs: tuple[int, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def markers(self) -> frozenset[str]:
        """KEEL and ARFF have marks of their own for no value, whatever the options say."""
        return self.options.markers | (set() if self.delimiter else {"?", "<null>"})
