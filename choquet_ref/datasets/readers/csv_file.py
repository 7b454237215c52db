"""Delimited text: where its header is, and what separates its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from typing import Final

from choquet_ref._core.checks import InputError, require
from choquet_ref.datasets.notes import counted, excerpt, listed, warn
from choquet_ref.datasets.readers.cells import readings
from choquet_ref.datasets.readers.choice import is_index
from choquet_ref.datasets.readers.sheet import SAMPLE_ROWS, Column, ReadOptions, Row, Sheet

_DELIMITERS: Final = "\t;|,"
_QUOTED: Final = re.compile(r'"((?:[^"]|"")*+)" *')
_SEP_LINE: Final = re.compile(r'"?sep=([^"])"?[,;\t ]*', re.I)  # Excel's way to name the delimiter


def csv_sheet(
    source: str, lines: Iterator[str], start: int, options: ReadOptions, expected: Sequence[str]
) -> Sheet:
    """The table in `lines`, the first of which has the number `start`.

    A row that holds all the `expected` names is a header, even if they look like numbers.
    """
    head = list(islice(lines, SAMPLE_ROWS))
    stated = _SEP_LINE.fullmatch(head[0].rstrip("\n"))
    if stated:
        head, start = head[1:], start + 1
    delimiter = options.delimiter or (stated[1] if stated else _delimiter("".join(head)))
    rows = _rows(chain(head, lines), start, delimiter)
    sample = list(islice(rows, SAMPLE_ROWS))
    require(any(any(cells) for _, cells in sample), "there are no rows")
    sample = _without_comments(source, sample, delimiter, options)
    sample = _with_row_labels(sample, is_quoted=head[-1].startswith('"'))
    padded = _usual_width(sample)
    top = _top_row(sample, padded, options)
    for line, cells in sample[:top]:
        if any(cells):
            warn(source, f"line {line} is taken as a title: {excerpt(' '.join(cells).strip())}")
    line, first = sample[top]
    named = _is_header(sample[top:], options, expected)
    # Spreadsheets pad every line to the widest that they have seen.
    width = max(_filled_width(cells) for _, cells in sample[top:] if len(cells) <= len(first))

    def held_to_width(records: Iterable[Row]) -> Iterator[Row]:
        for number, cells in records:
            if len(cells) == width:
                yield number, cells
            elif not any(cells):
                if cells or len(first) == 1:  # in a single column, a blank line is an empty cell
                    yield number, [""] * width
            elif len(cells) in (len(first), padded) and _filled_width(cells) <= width <= len(cells):
                yield number, cells[:width]
            else:
                raise InputError(
                    f"line {number} has {counted(len(cells), 'cell')}, but line {line} has {width} "
                    f"when split at {delimiter!r}; mend it, or see --delimiter and --skip-lines"
                )

    checked = tuple(held_to_width(sample[top + named :]))
    return Sheet(
        source=source,
        options=options,
        columns=tuple(Column(first[i] if named else f"x{i + 1}") for i in range(width)),
        rows=chain(checked, held_to_width(rows)),
        sample=checked,
        delimiter=delimiter,
        named=named,
    )


def _rows(lines: Iterable[str], start: int, delimiter: str) -> Iterator[Row]:
    """Each record with the line on which it starts. A blank line has no cells."""
    lines = _requoted(lines, delimiter)
    # Without `strict`, a stray quote would swallow the rows after it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            yield line, [] if cells == [""] else cells
            line = start + reader.line_num
    except csv.Error as error:
        raise InputError(f"line {line}: a quote is unclosed or misplaced ({error})") from None


def _requoted(lines: Iterable[str], delimiter: str) -> Iterator[str]:
    """Lines as a strict reader takes them: with no spaces after a closing quote, and with double
    quotes round a cell that Weka or OpenML put in single ones."""
    mark = re.escape(delimiter)
    single = re.compile(
        rf"""{_QUOTED.pattern}|(?:^|(?<={mark})) ?'((?:[^'\\]|\\.)*+)'(?= *(?:{mark}|$))"""
    )

    def doubled(cell: re.Match[str]) -> str:
        if cell[2] is None:
            return cell[0]
        return '"' + re.sub(r"""\\(['"\\%])""", r"\1", cell[2]).replace('"', '""') + '"'

    is_open = False
    for given in lines:
        line = given.strip() + "\n" if delimiter == " " else given
        was_open = is_open
        if "'" in line and not was_open:
            line = single.sub(doubled, line)
        is_open ^= line.count('"') % 2 == 1
        is_padded = '" ' in line and delimiter != " " and not (was_open or is_open)
        yield _QUOTED.sub(r'"\1"', line) if is_padded else line


def _delimiter(text: str) -> str:
    """The one that leaves the most cells that are numbers. Spaces are the last resort."""
    text = re.sub(r"(?<=\d) ?(± ?[\d.,]*\d|\([\d.,]+\))", "", text)  # a figure's deviation
    lines = _QUOTED.sub(lambda cell: "0" if readings(cell[1]) else "text", text).split("\n")

    def merit(delimiter: str) -> tuple[int, int]:
        cells = (cell.strip() for line in lines for cell in line.split(delimiter)[:50])
        return sum(map(bool, map(readings, cells))), sum(delimiter in line for line in lines)

    merits = {delimiter: merit(delimiter) for delimiter in _DELIMITERS}
    best = max(merits, key=merits.__getitem__)
    splits_every_line = all(best in line for line in lines if line.strip())
    return " " if not merits[best][0] and not splits_every_line and merit(" ")[0] else best


def _without_comments(
    source: str, sample: list[Row], delimiter: str, options: ReadOptions
) -> list[Row]:
    """Lines at the top that start with #. The last may name the columns, as numpy writes them."""
    body = [cells for _, cells in sample if any(cells) and not cells[0].startswith("#")]
    width = _usual_width(list(enumerate(body))) if body else 0

    def is_comment(row: Row) -> bool:
        """A row may start with # too, as in #N/A or #ff0000, and a header as in "# of cars"."""
        cells = row[1]
        if not any(cells) or re.match("#+ (?!of )", delimiter.join(cells)):
            return True
        return cells[0].startswith("#") and len(cells) != width

    comments = list(takewhile(is_comment, sample))
    written = [(line, cells) for line, cells in comments if any(cells)]
    if not (written and body):
        return sample
    rest, (line, cells) = sample[len(comments) :], written[-1]
    first = cells[0].lstrip("# ")
    names = [first, *cells[1:]] if first else cells[1:]
    has_header = not any(map(readings, body[0])) and any(map(readings, chain(*body[1:2])))
    are_names = all(names) and not any(map(readings, names))
    is_header = are_names if options.header is None else options.header
    if is_header and len(names) == width and not has_header:
        rest, written = [(line, names), *rest], written[:-1]
    if written:
        warn(source, f"passed over as a comment: line {listed([line for line, _ in written])}")
    return rest


def _with_row_labels(sample: list[Row], *, is_quoted: bool) -> list[Row]:
    """R's write.table gives the labels of the rows no cell in the header."""
    (line, first), *rest = sample
    below = [cells for _, cells in rest if any(cells)]
    is_short = {len(cells) for cells in below} == {len(first) + 1} and any(c[-1] for c in below)
    if not is_short or len(first) < 2 or not all(first) or any(map(readings, first)):
        return sample
    labels = [cells[0] for cells in below]
    are_counted = labels == [str(i + 1) for i in range(len(labels))]
    are_labels = (is_quoted or not any(map(readings, labels))) and len({*labels}) == len(labels)
    return [(line, ["", *first]), *rest] if are_counted or are_labels else sample


def _usual_width(sample: Sequence[Row]) -> int:
    """The commonest number of cells; in a tie, the greater."""
    widths = Counter(len(cells) for _, cells in sample if any(cells))
    return max(widths, key=lambda width: (widths[width], width))


def _filled_width(cells: Sequence[str]) -> int:
    return max((i + 1 for i, cell in enumerate(cells) if cell), default=0)


def _top_row(sample: Sequence[Row], padded: int, options: ReadOptions) -> int:
    """The index of the table's first row. Only a row of names can have titles above it."""
    filled = [(i, cells) for i, (_, cells) in enumerate(sample) if any(cells)]
    if options.header is not False:
        width = max(_filled_width(cells) for _, cells in filled if len(cells) == padded)
        for i, cells in filled:
            if width <= len(cells) and 2 * sum(map(bool, cells)) > width:
                return filled[0][0] if any(map(readings, cells)) else i
            if 2 * sum(bool(readings(cell)) for cell in cells) >= width:
                break
    return filled[0][0]


def _is_header(rows: Sequence[Row], options: ReadOptions, expected: Sequence[str]) -> bool:
    (line, first), *rest = rows
    if options.header is not None:
        return options.header
    if expected and set(expected) <= set(first):
        return True
    words = [i for i, c in enumerate(first) if not readings(c) and c.lower() not in options.markers]
    below = [cells for _, cells in rest if len(cells) == len(first)]
    word_above_numbers = any(readings(cells[i]) for i in words for cells in below[:10])
    # A nominal value comes again in its column, and a name does not.
    again = sum(any(cells[i] == first[i] for cells in below) for i in words)
    if not any(map(readings, first)):
        # A row of data whose numbers are all missing has a label and nothing else.
        is_worded = len(words) > 1 or len(words) == len(first)
        if not is_worded or word_above_numbers or not again:
            return is_worded
        require(2 * again > len(words), doubtful_header(line))
        return False
    numbers = [cell for cell in first if readings(cell)]
    has_default_names = len(numbers) > 1 and numbers == [str(i) for i in range(len(numbers))]
    if has_default_names and not again and heads_row_labels(first, below):
        return True
    counts_columns = len(first) > 2 and first == [str(i) for i in range(len(first))]
    if word_above_numbers or counts_columns:
        raise InputError(doubtful_header(line))
    return False


def heads_row_labels(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether the first column is as pandas writes its index: no name, then distinct labels."""
    labels = [cells[0] for cells in below if any(cells)]
    are_alike = all(map(str.isdecimal, labels)) or not any(map(readings, labels))
    return is_index(first[0]) and are_alike and len(set(filter(None, labels))) == len(labels) > 1


def doubtful_header(line: int) -> str:
    return (
        f"line {line} may be a header, a row or a title; "
        "say which with --header, --no-header or --skip-lines"
    )
