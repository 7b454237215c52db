"""The one-line hint for an optional dependency that is missing or too old."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def imports_of_extra(extra: str) -> Iterator[None]:
    """Adds to a failed import the command that mends it."""
    try:
        yield
    except ImportError as error:
        hint = f'run pip install ".[{extra}]" in the choquet-ref checkout'
        raise type(error)(f"{error}: {hint}", name=error.name) from None
