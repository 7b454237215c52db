"""What each release offered still works. The lists were made from them, and never change."""

from pathlib import Path

import pytest

from tests.conftest import ROOT

FOLDER = Path(__file__).parent
WITHDRAWN = ("choquet_ref.extensions.", "choquet_ref.oracle.Evaluation(")  # see CHANGELOG.md


def parameters(line):
    """The positional parameters of a line in order, and the set of the others."""
    if line.startswith("choquet-ref "):
        words = line.split()[1:]
        flags = {f"{flag}=..." for word in words if word[0] == "-" for flag in word.split("|")}
        return [word for word in words if word[0] != "-"], flags
    listed = [p for p in line.partition("(")[2].rstrip(")").split(", ") if p]
    end = next((i for i, p in enumerate(listed) if p[0] == "*"), len(listed))
    return listed[:end], set(listed[end:]) - {"*"}


def honours(line, released):
    """Whether every call that the released line allows is still allowed, with the same meaning."""
    if line.partition("(")[0].split()[0] != released.partition("(")[0].split()[0]:
        return False
    (ordered, named), (old_ordered, old_named) = parameters(line), parameters(released)
    kept, added = ordered[: len(old_ordered)], {*ordered[len(old_ordered) :], *named}
    return (
        len(kept) == len(old_ordered)
        and all(new in (old, f"{old}=...") for new, old in zip(kept, old_ordered, strict=True))
        and all(old in added or f"{old}=..." in added for old in old_named)
        and all(new.endswith("=...") or new[0] == "*" for new in added - old_named)
    )


@pytest.mark.parametrize("release", ["v1", "v2/files"])
def test_every_released_line_is_honoured(release):
    # tests/test_public_surface.py holds the live list to the code.
    live = (ROOT / "tests/public_surface.txt").read_text().splitlines()
    lines = (FOLDER / release / "public_surface.txt").read_text().splitlines()
    released = [line for line in lines if not line.startswith(WITHDRAWN)]
    assert [old for old in released if not any(honours(line, old) for line in live)] == []


@pytest.mark.parametrize(
    ("released", "line", "is_honoured"),
    [
        ("f(a, b=..., *, c=...)", "f(a, b=..., d=..., *, c=..., e=...)", True),
        ("f(a, b=...)", "g(a, b=...)", False),
        ("f(a, b=...)", "f(a, b)", False),
        ("f(a, b=...)", "f(a, c=..., b=...)", False),
        ("f(a, b=...)", "f(a, *, b=...)", False),
        ("f(a)", "f(a, *, b)", False),
        ("f(a, **options)", "f(a)", False),
        ("choquet-ref fit data -o", "choquet-ref fit data -o|--output --seed", True),
        ("choquet-ref fit data -o|--output", "choquet-ref fit data -o", False),
        ("choquet-ref fit data", "choquet-ref fit data model", False),
    ],
)
def test_a_break_is_told_from_an_addition(released, line, is_honoured):
    assert honours(line, released) == is_honoured
