"""Which columns of a file are meant: the one choice that every reader shares."""

from collections import Counter
from collections.abc import Iterable, Sequence

from choquet_ref._core.checks import InputError, require
from choquet_ref.datasets.dataset import PANDAS_INDEX
from choquet_ref.datasets.notes import listed
from choquet_ref.datasets.readers.sheet import Sheet


def kept_columns(sheet: Sheet) -> list[int]:
    """Those that --ignore does not name."""
    ignored = {column_index(sheet.names, name, "--ignore") for name in sheet.options.ignore}
    return [i for i in range(len(sheet.columns)) if i not in ignored]


def target_column(sheet: Sheet) -> int | None:
    """The one that --target names, if it is given."""
    wanted = sheet.options.target
    return None if wanted is None else column_index(sheet.names, wanted, "--target")


def needed_columns(
    names: Sequence[str], needed: Iterable[str], user: str, advice: str = ""
) -> list[int]:
    """The column of each name that a model or a measure, the `user`, was fitted on."""
    columns = []
    for name in needed:
        found = matching_columns(names, name)
        lack = f"the {user} needs the column {name!r}, but the columns are {listed(names)}"
        require(found, lack + advice)
        require(len(found) == 1, f"{len(found)} columns are named {name!r}")
        require(found[0] not in columns, f"the {user} needs a column named exactly {name!r}")
        columns.append(found[0])
    return columns


def require_distinct(sheet: Sheet, columns: Iterable[int]) -> None:
    for name, count in Counter(sheet.columns[i].name for i in columns).items():
        require(count == 1, f"{count} columns are named {name!r}; rename or --ignore by number")


def is_index(name: str, place: int = 0) -> bool:
    """Whether a column is named as are the row labels that pandas and R write first."""
    return (place == 0 and not name) or PANDAS_INDEX.fullmatch(name) is not None


def is_remark(name: str) -> bool:
    """Whether a column is named as one that is there only for people to read."""
    return name.lower().removesuffix("s") in ("note", "comment", "remark", "description")


def column_index(names: Sequence[str], wanted: str | int, role: str) -> int:
    """The column with this name, in any letter case if need be, or else with this number from 1."""
    text = str(wanted)
    found = matching_columns(names, text)
    require(len(found) < 2, f"{role} names {text!r}, but {len(found)} columns have that name")
    if found:
        return found[0]
    if text.isdecimal() and 1 <= int(text) <= len(names):
        return int(text) - 1
    raise InputError(f"{role} names {text!r}, but the columns are {listed(names)}")


def matching_columns(names: Sequence[str], wanted: str) -> list[int]:
    exact = [i for i, name in enumerate(names) if name == wanted]
    return exact or [i for i, name in enumerate(names) if _loose(name) == _loose(wanted)]


def _loose(name: str) -> str:
    """A stored model may hold a name with its quotes, or with the # that opened its line."""
    return name.strip("'").removeprefix("# ").casefold()
