"""A file of preferences: a constraint on each line, by the names of alternatives and criteria."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Final

from choquet_ref._core.checks import one_of, require
from choquet_ref._core.tables import unguarded
from choquet_ref.datasets.notes import excerpt, listed, naming
from choquet_ref.datasets.readers.cells import filled_rows
from choquet_ref.datasets.readers.choice import is_index, is_remark
from choquet_ref.datasets.readers.opening import open_sheet
from choquet_ref.datasets.readers.sheet import ReadOptions, Sheet
from choquet_ref.datasets.statements import FORMS, Names, constraint_of

_TEXT: Final = ("first", "relation", "second", "about")
_NUMBERS: Final = ("threshold", "low", "high")
_SHORT_FORM: Final = {"better": "first", "worse": "second"}
_ABOUT: Final = {"score": "score", "importance": "shapley", "interaction": "interaction"}
_RELATIONS: Final = (">", ">=", "<", "<=", "=", "~", "between")
_ARGUMENTS: Final = {(form.quantity, form.relation): name for name, form in FORMS.items()}


def read_preferences(
    path: str, options: ReadOptions, alternatives: Names, criteria: Names
) -> dict[str, dict[int, tuple[Any, ...]]]:
    """For each argument of `fit_measure`, its constraints by their lines."""
    found: dict[str, dict[int, tuple[Any, ...]]] = {}
    with open_sheet(path, options) as sheet:
        columns = _columns(sheet)
        numeric = {name: i for name, i in columns.items() if name in _NUMBERS}
        for (line, cells), values in filled_rows(sheet, list(numeric.values())):
            text = {name: unguarded(cells[i]) for name, i in columns.items()}
            amounts = {k: v for k, v in zip(numeric, values, strict=True) if not math.isnan(v)}
            with naming(f"line {line}"):
                for name in numeric:  # a spreadsheet's error is no wish for the default
                    require(not text[name].startswith("#"), f"{name} holds {excerpt(text[name])}")
                argument, statement = _statement(text, amounts, criteria)
                constraint_of(FORMS[argument], statement, alternatives, criteria, 1.0)
            found.setdefault(argument, {})[line] = statement
        require(found, "there are no rows below the header")
    return found


def _columns(sheet: Sheet) -> dict[str, int]:
    given = [name.lower() for name in sheet.names]
    names = [_SHORT_FORM.get(name, name) for name in given]
    require(
        {"better", "worse"} <= {*given} or {"first", "relation"} <= {*given},
        "the header must name the columns better and worse, or first, relation and second; "
        f"it has {listed(sheet.names)}",
    )
    known = [name for name in names if name in _TEXT + _NUMBERS]
    require(len(known) == len(set(known)), f"the header repeats a column: {listed(sheet.names)}")
    for i, name in enumerate(names):
        is_spare = is_index(name, i) or (not name and not any(row[i] for _, row in sheet.sample))
        require(
            name in known or is_remark(name) or is_spare,
            f"column {i + 1}, {excerpt(sheet.names[i])}, is none of {', '.join(_TEXT + _NUMBERS)}; "
            "mend its name, or name it note if it is not to be read",
        )
    return {name: names.index(name) for name in known}


def _statement(
    text: Mapping[str, str], amounts: Mapping[str, float], criteria: Names
) -> tuple[str, tuple[Any, ...]]:
    quantity = _ABOUT[one_of("about", text.get("about", "").lower() or "score", _ABOUT)]
    relation = text.get("relation", ">").lower().replace("≥", ">=").replace("≤", "<=")
    one_of("the relation", relation, _RELATIONS)
    sides = [text["first"], text.get("second", "")]
    if relation == "between":
        require(quantity != "score", "between is about importance or interaction")
        require(
            not sides.pop() and "threshold" not in amounts,
            "between takes low and high, and no second name or threshold",
        )
        numbers: Sequence[float | None] = [amounts.get("low"), amounts.get("high")]
    else:
        require(amounts.keys() <= {"threshold"}, "low and high go with the relation between")
        numbers = list(amounts.values()) or ([0.0] if relation in (">=", "<=") else [])
    require(all(sides), "a name is missing")
    sides = sides[::-1] if "<" in relation else sides
    names = [
        n
        for side in sides
        for n in (_pair(side, criteria) if quantity == "interaction" else [side])
    ]
    kind = "between" if relation == "between" else "=" if relation in ("=", "~") else ">"
    return _ARGUMENTS[quantity, kind], (*names, *numbers)


def _pair(text: str, criteria: Names) -> tuple[str, str]:
    """A name may itself hold an ampersand, so each is tried."""
    splits = [(text[:i].strip(), text[i + 1 :].strip()) for i, c in enumerate(text) if c == "&"]
    pairs = [pair for pair in splits if all(name in criteria.places for name in pair)]
    require(len(pairs) == 1, f"{excerpt(text)} must be two criteria with & between them")
    return pairs[0]
