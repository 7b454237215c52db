"""Notes and progress, on standard error."""

import argparse
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Final

from choquet_ref._core.tables import guarded
from choquet_ref._core.text import printable

QUIET_SECONDS: Final = 2.0


def note(message: object, kind: str = "note") -> None:
    print(f"{kind}: {printable(str(message))}", file=sys.stderr, flush=True)


def cell_text(text: str) -> str:
    """A name for a cell of CSV on standard output. In a file, a quoted cell may span lines."""
    return printable(text, keep="" if sys.stdout.isatty() else "\t\r\n")


def add_raw_argument(parser: argparse.ArgumentParser, noun: str) -> None:
    text = f"write {noun} as they are, even if a spreadsheet or a terminal would act on them"
    parser.add_argument("--raw", action="store_true", help=text)


def note_escapes(texts: Sequence[str], noun: str) -> None:
    """Say how the cells of CSV that hold these texts differ from them."""
    if any(guarded(cell) != cell for cell in map(cell_text, texts)):
        note(f"{noun} that look like spreadsheet formulas start with an apostrophe; see --raw")
    if any(cell_text(text) != text for text in texts):
        note(f"control characters in {noun} are written as escapes; see --raw")


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """A stand-in for `warnings.showwarning`."""
    note(message)


def progress(unit: str) -> Callable[[int, int], None]:
    """Reports `done` of `total`: in place on a terminal, and otherwise at each tenth."""

    def report(done: int, total: int) -> None:
        text = f"{done} of {total} {unit}"
        if sys.stderr.isatty():
            # The cursor goes back to the margin, so that the next line replaces this one.
            print(text if done < total else " " * len(text), end="\r", file=sys.stderr, flush=True)
        elif total > 10 and done * 10 // total > (done - 1) * 10 // total:
            print(text, file=sys.stderr, flush=True)

    return report


@contextmanager
def fit_progress() -> Iterator[Callable[[int, int], None]]:
    """Reports the share done of each fit, once they have taken a while.

    On a terminal that is in place, and otherwise at each tenth.
    """
    start, shown, is_terminal = time.monotonic(), "", sys.stderr.isatty()
    step = 1 if is_terminal else 10

    def report(done: int, total: int) -> None:
        nonlocal shown
        text = f"fitting: {100 * done // max(total, 1) // step * step:3}%"
        if text != shown and time.monotonic() - start >= QUIET_SECONDS:
            print(shown := text, end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown and is_terminal:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)
