"""A table of results from elsewhere: a figure for each data set and method."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, Final, NamedTuple, TypeAlias

from choquet_ref._core.checks import InputError, number, require
from choquet_ref._core.tables import unguarded
from choquet_ref.datasets.notes import listed, naming, warn
from choquet_ref.datasets.readers.cells import filled_rows, readings
from choquet_ref.datasets.readers.choice import column_index, is_index, matching_columns
from choquet_ref.datasets.readers.csv_file import csv_sheet
from choquet_ref.datasets.readers.opening import open_sheet
from choquet_ref.datasets.readers.sheet import ReadOptions, Sheet
from choquet_ref.datasets.readers.summaries import title_words, without_summaries

Figures: TypeAlias = dict[str, dict[str, float]]
"""For each data set, the figure of each method."""

_Cells: TypeAlias = dict[tuple[str, str], float]  # by data set and method; NaN for no figure

_SET: Final = re.compile(r"(data ?set|data|set|problem|task)s?( ?name| ?id)?")
_METHOD: Final = re.compile(r"(variant|method|classifier|algorithm|model|learner)s?( ?name| ?id)?")
_RUN: Final = re.compile(r"fold|split|seed|run|repeat|repetition|iteration")
_DEVIATION: Final = re.compile(r"(.* )?(sd|std|stdev|±)")
_ACCURACY: Final = re.compile(r"test|(test |mean )?acc(uracy)?")
_LOSS: Final = re.compile(r"(.* )?(err(or)?s?|(log)?loss|r?mse|mae)( .*)?")
_FIGURE: Final = re.compile(
    r"(?:\\[a-z]+\{|[*_$\s])*(?P<number>[-+−]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?)"  # perhaps in bold
    r"[*_$}\s\\%]*(?:(?:±|\+/?-|pm|[(\[]).*|[*†‡•◦○●v\s]*)"  # a deviation, a rank or a test's mark
)


class Published(NamedTuple):
    figures: Figures
    metric: str | None  # the name of the column that held them, if one did
    are_losses: bool  # lower is better
    ignored: set[str | int]  # those of `ignore` that the table has


def results_of(
    results: Any,
    metric: str | None,
    options: ReadOptions,
    include: Collection[str] = (),
    are_losses: bool | None = None,
) -> Published:
    """From a file, a data frame or a mapping.

    Args:
        metric: the column of figures, if there is a line for each data set and method.
        include: rows and columns that are data, even if they seem to be computed from the others.
        are_losses: whether lower is better. By default the names of the metric or columns decide.
    """
    options = replace(options, header=True)
    if isinstance(results, Mapping):
        table = _published("results", _mapped(results), {}, options.ignore, include)
    elif hasattr(results, "to_csv"):
        is_plain = results.index.nlevels == 1 and not _METHOD.fullmatch(
            title_words(results.index.name)
        )
        lines = results.to_csv(index_label=[""] if is_plain else None).splitlines(keepends=True)
        with naming("results"):
            options = replace(options, delimiter=",", decimal=".")
            table = _of_sheet(csv_sheet("results", iter(lines), 1, options, ()), metric, include)
    else:
        with open_sheet(results, options) as sheet:
            table = _of_sheet(sheet, metric, include)
    by_name = table.are_losses or bool(_LOSS.fullmatch(title_words(metric)))
    return table._replace(are_losses=by_name if are_losses is None else are_losses)


def _mapped(results: Mapping[Any, Any]) -> _Cells:
    require(
        all(isinstance(row, Mapping) for row in results.values()),
        "results must map each data set to its methods' figures, as in {'iris': {'C4.5': 94.7}}",
    )
    require(
        len(set(map(frozenset, results.values()))) == 1,
        "results must give the same methods for every data set",
    )
    return {
        (str(name), str(method)): float(number(f"the result of {method} on {name}", figure))
        for name, row in results.items()
        for method, figure in row.items()
    }


def _of_sheet(sheet: Sheet, metric: str | None, include: Collection[str]) -> Published:
    sheet = replace(sheet, sample=tuple(row for row in sheet.rows if any(row[1])))
    ignore, titles = sheet.options.ignore, [title_words(name) for name in sheet.names]
    numbered = [w for w in ignore if str(w).isdecimal() and int(w) <= len(titles)]
    named = {w for w in ignore if w in numbered or matching_columns(sheet.names, str(w))}
    dropped = {column_index(sheet.names, w, "--ignore") for w in named}
    runs = [j for j, title in enumerate(titles) if _RUN.fullmatch(title) and j not in dropped]
    kept = [j for j in range(len(titles)) if j not in dropped and j not in runs]
    require(sheet.sample and kept, "there are no results")
    sets, methods = _name_columns(sheet, kept)
    is_long = sets is not None and methods is not None
    others = [j for j in kept if j not in (sets, methods)]
    columns = [_metric_column(sheet, others, metric)] if is_long else [*_figured(sheet, others)]

    found: dict[tuple[str, str], dict[tuple[str, ...], float]] = {}
    line_of = {}
    rows = ((line, [*cells, *(_bare(cells[j]) for j in columns)]) for line, cells in sheet.sample)
    wider = replace(
        sheet, rows=rows, columns=(*sheet.columns, *(sheet.columns[j] for j in columns))
    )
    for (line, cells), figures in filled_rows(wider, range(len(titles), len(wider.columns))):
        for j, figure in zip(columns, figures, strict=True):
            name, method = (
                unguarded(sheet.names[j] if k is None else cells[k]) for k in (sets, methods)
            )
            require(name and method, f"line {line} lacks the name of its data set or method")
            by_run, run = found.setdefault((name, method), {}), tuple(cells[k] for k in runs)
            require(run not in by_run, f"line {line} repeats {method!r} on {name!r}")
            by_run[run] = figure
            if math.isnan(figure):
                line_of[name, method] = line
    means = {key: fmean(by_run.values()) for key, by_run in found.items()}
    rest = [w for w in ignore if w not in named]
    table = _published(sheet.source, means, line_of, rest, include)
    return table._replace(
        metric=metric_name(sheet.names[columns[0]]) if is_long else None,
        are_losses=all(_LOSS.fullmatch(titles[j]) for j in columns),
        ignored=table.ignored | named,
    )


def _name_columns(sheet: Sheet, kept: Sequence[int]) -> tuple[int | None, int | None]:
    """The columns that name the data sets and the methods; None where the first row does."""

    def titled(pattern: re.Pattern[str]) -> list[int]:
        return [j for j in kept if pattern.fullmatch(title_words(sheet.names[j]))]

    def repeats(columns: Sequence[int]) -> bool:
        return any(
            len({cells[j] for _, cells in sheet.sample}) < len(sheet.sample) for j in columns
        )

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
    labels = [cells[kept[0]] for _, cells in sheet.sample]
    are_counted = labels == [str(i + 1) for i in range(len(labels))]
    require(
        texts or are_counted or is_index(sheet.names[kept[0]]),
        "the first column holds figures, so the data sets have no names; add a column of names, or "
        "if these numbers are their names, call it 'dataset'",
    )
    return (texts or kept)[0], None


def _metric_column(sheet: Sheet, columns: Sequence[int], metric: str | None) -> int:
    held = [j for j in columns if not _is_spare(sheet, j)]
    names = [metric_name(sheet.names[j]) for j in held]
    require(held, "no column holds figures")
    wanted = metric_name(metric or "accuracy")
    if wanted in names:
        return held[names.index(wanted)]
    # `compare --csv` writes the figures that it tested first.
    is_clear = (len(held) == 1 or "holm_p" in names) and not metric
    require(
        is_clear or names in (["value"], ["score"], ["result"]),
        f"no column holds {wanted}; name the one to test, of {listed(names)}, as the --metric",
    )
    return held[0]


def _figured(sheet: Sheet, columns: Sequence[int]) -> Iterator[int]:
    for j in columns:
        if _is_spare(sheet, j):
            warn(
                sheet.source,
                f"column {j + 1}, {sheet.names[j]!r}, holds no results, and is left out",
            )
        else:
            yield j


def _published(
    source: str,
    cells: _Cells,
    line_of: Mapping[tuple[str, str], int],
    ignore: Sequence[str | int],
    include: Collection[str],
) -> Published:
    """Without the rows and columns that are ignored, empty, or summaries."""
    ignored = {w for w in ignore if any(w in key for key in cells)}
    cells = {key: figure for key, figure in cells.items() if ignored.isdisjoint(key)}
    require(cells, "there are no results")
    names = [list(dict.fromkeys(key[axis] for key in cells)) for axis in (0, 1)]
    for name in include:
        require(name in names[0] + names[1], f"--include names {name!r}, which the results lack")
    names = without_summaries(source, cells, names, include)
    figures = {n: {m: cells.get((n, m), math.nan) for m in names[1]} for n in names[0]}
    for name, row in figures.items():
        for method in (method for method, figure in row.items() if math.isnan(figure)):
            line = line_of.get((name, method))
            lack = f"line {line} has no value for" if line else "no line gives"
            raise InputError(f"{lack} {method!r} on {name!r}; add a number, or --ignore either")
    return Published(figures, None, False, ignored)


def metric_name(title: str) -> str:
    words = title_words(title)
    return "accuracy" if _ACCURACY.fullmatch(words) else words.replace(" ", "_")


def _bare(cell: str) -> str:
    """The figure alone, or no text if there is none."""
    return match["number"] if (match := _FIGURE.fullmatch(cell)) else cell * bool(readings(cell))


def _is_text(sheet: Sheet, column: int) -> bool:
    cells = [row[column] for _, row in sheet.sample if row[column].lower() not in sheet.markers]
    return 2 * sum(not _FIGURE.match(cell) for cell in cells) > len(cells)


def _is_spare(sheet: Sheet, column: int) -> bool:
    """Whether a column has no figure, is pandas' index, or is the deviation of another."""
    name, has_figure = sheet.names[column], any(_FIGURE.match(r[column]) for _, r in sheet.sample)
    return not has_figure or is_index(name) or bool(_DEVIATION.fullmatch(title_words(name)))
