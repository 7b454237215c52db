"""A table of results from elsewhere: a figure for each data set and method."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from statistics import fmean
from typing import Any, Final, NamedTuple, TypeAlias

from choquet_ref._core.checks import InputError, number, require
from choquet_ref._core.tables import csv_line, unguarded
from choquet_ref.datasets.notes import listed, naming, warn
from choquet_ref.datasets.readers.cells import filled_rows, readings
from choquet_ref.datasets.readers.choice import is_index, kept_columns, matching_columns
from choquet_ref.datasets.readers.csv_file import csv_sheet
from choquet_ref.datasets.readers.opening import open_sheet
from choquet_ref.datasets.readers.sheet import ReadOptions, Sheet
from choquet_ref.datasets.readers.summaries import without_summaries, words

Figures: TypeAlias = dict[str, dict[str, float]]
"""For each data set, the figure of each method."""

_Key: TypeAlias = tuple[str, str]  # a data set and a method

_SET: Final = re.compile(r"(data ?set|data|set|problem|task)s?( ?name| ?id)?")
_METHOD: Final = re.compile(r"(variant|method|classifier|algorithm|model|learner)s?( ?name| ?id)?")
_RUN: Final = re.compile(r"fold|split|seed|run|repeat|repetition|iteration")
_TESTED_RUN: Final = re.compile(r"\d|test|^$", re.IGNORECASE)
_DEVIATION: Final = re.compile(r"(.* )?(sd|std|stdev|±)")
_UNNAMED: Final = re.compile(r"value|score|result|mean")
_ACCURACY: Final = re.compile(r"test|(test |mean )?acc(uracy)?")
_LOSS: Final = re.compile(r"(.* )?(err(or)?s?|(log)?loss|r?mse|mae|(run)?time|rank)( .*)?")
_FIGURE: Final = re.compile(
    r"(?:\\[a-z]+\{|[*_$\s])*(?P<number>[-+−]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?)"  # perhaps in bold
    r"[*_$}\s\\%]*(?:(?:±|\+/?-|pm|[(\[]).*|[*†‡•◦○●v\s]*)"  # a deviation, a rank or a test's mark
)


class Published(NamedTuple):
    figures: Figures
    metric: str | None  # None if nothing names it
    are_losses: bool  # lower is better
    ignored: set[str | int]  # those of `ignore` that the table has


def results_of(
    results: Any,
    metric: str | None,
    options: ReadOptions,
    include: Collection[str] = (),
    lower_is_better: bool | None = None,
) -> Published:
    """From a file, a data frame or a mapping.

    Args:
        metric: the column of figures, if there is a line for each data set and method.
        include: rows and columns that are data, even if they seem to be computed from the others.
    """
    options = replace(options, header=True)
    if isinstance(results, Mapping):
        text = "\n".join(_lines(results))
    elif hasattr(results, "to_csv"):
        has_title = results.index.nlevels > 1 or _METHOD.fullmatch(words(results.index.name))
        text = results.to_csv(index_label=None if has_title else [""])
    else:
        with open_sheet(results, options) as sheet:
            return _published(sheet, metric, include, lower_is_better)
    with naming("results"):
        options = replace(options, delimiter=",", decimal=".")
        sheet = csv_sheet("results", iter(text.splitlines(keepends=True)), 1, options, ())
        return _published(sheet, metric, include, lower_is_better)


def _lines(results: Mapping[Any, Any]) -> Iterator[str]:
    yield "dataset,method,value"
    for name, row in results.items():
        require(
            isinstance(row, Mapping),
            "results must map each data set to its methods' figures, as {'iris': {'C4.5': 94.7}}",
        )
        for method, figure in row.items():
            yield csv_line([name, method, float(number(f"{method} on {name}", figure))])


def _published(
    sheet: Sheet, metric: str | None, include: Collection[str], lower_is_better: bool | None
) -> Published:
    sheet = replace(sheet, sample=tuple(row for row in sheet.rows if words(" ".join(row[1]))))
    ignore, titles = sheet.options.ignore, list(map(words, sheet.names))
    numbered = {w for w in ignore if str(w).isdecimal() and int(w) <= len(titles)}
    ignored = numbered | {w for w in ignore if matching_columns(sheet.names, str(w))}
    kept = kept_columns(replace(sheet, options=replace(sheet.options, ignore=list(ignored))))
    runs = [j for j in kept if _RUN.fullmatch(titles[j]) and not _has_fractions(sheet, j)]
    kept = [j for j in kept if j not in runs]
    require(sheet.sample and kept, "there are no results")
    for j in runs:
        sheet = _with_tested_runs(sheet, j)
    # Among only three columns, one called "metric" holds the methods, such as distances.
    for j in [j for j in kept if titles[j] == "metric" and len(kept) > 3 and _is_text(sheet, j)]:
        metric = _chosen_metric([row[j] for _, row in sheet.sample], metric)
        sheet = replace(sheet, sample=tuple(r for r in sheet.sample if _metric(r[1][j]) == metric))
        kept.remove(j)
    keys = _name_columns(sheet, kept)
    others = [j for j in kept if j not in keys]
    columns = [j for j in others if not _is_spare(sheet, j)]
    require(columns, "no column holds figures")
    if None in keys:
        for j in (j for j in others if j not in columns):
            warn(sheet.source, f"column {j + 1} holds no results, and is left out")
    else:
        chosen = _chosen_metric([titles[j] for j in columns], metric)
        columns = [j for j in columns if _metric(titles[j]) == chosen][:1]
        metric = metric if _UNNAMED.fullmatch(chosen) else chosen
    cells, lines = _cells(sheet, keys, columns, runs)

    lined = {w for w in ignore if w not in ignored and any(w in key for key in cells)}
    names = [[*dict.fromkeys(key[i] for key in cells if key[i] not in lined)] for i in (0, 1)]
    for name in include:
        require(name in names[0] + names[1], f"--include names {name!r}, which the results lack")
    sets, methods = without_summaries(sheet.source, cells, names, include)
    for name, method in product(sets, methods):
        if math.isnan(cells.get((name, method), math.nan)):
            line = lines.get((name, method))
            lack = f"line {line} has no value for" if line else "no line gives"
            raise InputError(f"{lack} {method!r} on {name!r}; add a number, or --ignore either")
    figures = {name: {method: cells[name, method] for method in methods} for name in sets}
    if lower_is_better is None:
        lower_is_better = _are_losses(words(metric), titles[0], [titles[j] for j in columns])
    return Published(figures, metric, lower_is_better, ignored | lined)


def _with_tested_runs(sheet: Sheet, column: int) -> Sheet:
    """Beside numbered runs, or a split called "test", any other is a summary or is of training."""
    labels = dict.fromkeys(row[column] for _, row in sheet.sample)
    others = [label for label in labels if not _TESTED_RUN.search(label)]
    if len(others) in (0, len(labels)):
        return sheet
    warn(sheet.source, f"the lines whose {sheet.names[column]} is {listed(others)} are left out")
    return replace(sheet, sample=tuple(row for row in sheet.sample if row[1][column] not in others))


def _are_losses(metric: str, corner: str, titles: Sequence[str]) -> bool:
    if _LOSS.fullmatch(metric) or {"error", "errors"} & set(corner.split()):
        return True
    require(
        not all(title.endswith(" loss") for title in titles),
        "the columns may hold losses, or be methods that are named after theirs; "
        "say which with --lower-is-better or --no-lower-is-better",
    )
    return all(map(_LOSS.fullmatch, titles))


def _cells(
    sheet: Sheet, keys: Sequence[int | None], columns: Sequence[int], runs: Sequence[int]
) -> tuple[dict[_Key, float], dict[_Key, int]]:
    """Each mean over the runs, or NaN for none, and the line that gave it."""
    found: dict[_Key, dict[tuple[str, ...], float]] = {}
    lines = {}
    rows = (
        (line, [_bare(cell) if j in columns else cell for j, cell in enumerate(cells)])
        for line, cells in sheet.sample
    )
    for (line, cells), figures in filled_rows(replace(sheet, rows=rows), columns):
        for j, figure in zip(columns, figures, strict=True):
            texts = (sheet.names[j] if k is None else cells[k] for k in keys)
            name, method = (unicodedata.normalize("NFC", unguarded(text)) for text in texts)
            require(name and method, f"line {line} lacks the name of its data set or method")
            by_run, run = found.setdefault((name, method), {}), tuple(cells[k] for k in runs)
            if run in by_run:
                require(keys[0] is not None, "the data sets have no names; add a column 'dataset'")
                raise InputError(f"line {line} repeats {method!r} on {name!r}")
            by_run[run], lines[name, method] = figure, line
    _require_all_runs({key: len(by_run) for key, by_run in found.items()})
    return {key: fmean(by_run.values()) for key, by_run in found.items()}, lines


def _require_all_runs(counts: Mapping[_Key, int]) -> None:
    """A method may have fewer runs throughout, and so may a data set. Any other has lost one."""
    ascending = sorted(counts, key=counts.__getitem__)
    of_set, of_method = ({key[i]: counts[key] for key in ascending} for i in (0, 1))
    for (name, method), count in counts.items():
        most = min(of_set[name], of_method[method])
        lack = f"{method!r} on {name!r} has only {count} of {most} runs"
        require(count == most, f"{lack}; add the others, or --ignore either")


def _name_columns(sheet: Sheet, kept: Sequence[int]) -> tuple[int | None, int | None]:
    """The columns that name the data sets and the methods; None where the first row does."""

    def titled(pattern: re.Pattern[str]) -> list[int]:
        return [j for j in kept if pattern.fullmatch(words(sheet.names[j]))]

    def repeats(columns: Sequence[int]) -> bool:
        return any(len({row[j] for _, row in sheet.sample}) < len(sheet.sample) for j in columns)

    texts, sets = [j for j in kept if _is_text(sheet, j)], titled(_SET)
    methods = [j for j in titled(_METHOD) if j in texts or repeats(sets)]
    untitled = [j for j in texts if j not in sets + methods]
    if sets or methods:
        sets = sets or untitled * repeats(methods)
        methods = methods or untitled * repeats(sets)
        return next(iter(sets), None), next(iter(methods), None)
    require(
        is_index(sheet.names[0]) or not all(readings(_bare(name)) for name in sheet.names[1:]),
        "the first row holds figures; add one that names the methods, or if these are their names, "
        "call the first column 'dataset'",
    )
    require(
        len(texts) < 2 or not repeats(texts[:1]),
        "call the columns that name the data sets and the methods 'dataset' and 'method'",
    )
    require(
        texts or _is_spare(sheet, kept[0]),
        "the first column holds figures, so the data sets have no names; add a column of names, or "
        "if these numbers are their names, call it 'dataset'",
    )
    return (texts or kept)[0], None


def _chosen_metric(titles: Sequence[str], metric: str | None) -> str:
    names = [*dict.fromkeys(map(_metric, titles))]
    wanted = _metric(metric or "accuracy")
    if wanted in names:
        return wanted
    # `compare --csv` writes the figures that it tested first.
    is_clear = (len(names) == 1 or "holm_p" in names) and not metric
    require(
        is_clear or _UNNAMED.fullmatch(" ".join(names)),
        f"the results hold no {wanted}; name the one to test, of {listed(names)}, as the --metric",
    )
    return names[0]


def _metric(title: str) -> str:
    return "accuracy" if _ACCURACY.fullmatch(words(title)) else words(title).replace(" ", "_")


def _bare(cell: str) -> str:
    """The figure alone, or no text if there is none."""
    return match["number"] if (match := _FIGURE.fullmatch(cell)) else cell * bool(readings(cell))


def _is_text(sheet: Sheet, column: int) -> bool:
    cells = [row[column] for _, row in sheet.sample if row[column].lower() not in sheet.markers]
    return 2 * sum(not _FIGURE.match(cell) for cell in cells) > len(cells)


def _has_fractions(sheet: Sheet, column: int) -> bool:
    return any(re.search(r"[.,]0*[1-9]", row[column]) for _, row in sheet.sample)


def _is_spare(sheet: Sheet, column: int) -> bool:
    """Whether a column has no figure, numbers the rows, or is the deviation of another."""
    name, cells = sheet.names[column], [row[column] for _, row in sheet.sample]
    is_count = is_index(name) or (
        len(cells) > 2 and cells == [str(i + 1) for i in range(len(cells))]
    )
    return is_count or not any(map(_FIGURE.match, cells)) or bool(_DEVIATION.fullmatch(words(name)))
