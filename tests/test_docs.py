"""Runs the examples of README.md and docs/*.md, and follows every relative link.

A page runs from top to bottom in one temporary folder that holds a copy of examples/.

- A `pycon` block is a doctest. The blocks of a page share their variables.
- In a `console` block, each `$ ` line runs in a new shell with this environment's programs first on
  PATH. A line that ends in a backslash, or opens a here-document, goes on. The lines up to the next
  `$ ` must be all that it prints, standard output and error together. It must exit with 0, unless
  the next command is `echo $?`, which shows its status.
- In expected output, `...` stands for any text, and spaces at the end of a line are ignored.
- A `python` or `js` block whose first line is a comment with only a file name, such as `# mine.py`,
  is written to that file. Other blocks are not run.
- A page that imports PyTorch or JAX is skipped without them.
"""

import ast
import doctest
import os
import re
import shutil
import subprocess
import sys
import textwrap
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.conftest import ROOT
from tests.surface import anchor

MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MARKDOWN = sorted(ROOT.glob("*.md")) + sorted(
    page
    for folder in ROOT.iterdir()
    if folder.is_dir() and not folder.name.startswith(".") and not (folder / "pyvenv.cfg").exists()
    for page in folder.rglob("*.md")
)
FENCE = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(
    r"""^\$\ ( [^\n]* <<\ ?['"]?(?P<end>\w+)['"]? .*? ^(?P=end)$ | (?:[^\n]*\\\n)* [^\n]* ) \n
        (?P<shown> (?:(?!\$\ )[^\n]*\n)* )""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)


def name_of(page):
    return str(page.relative_to(ROOT))


def run_page(page):
    """Run the page in the current folder. Returns the commands left out for want of node."""
    text, variables, left_out = page.read_text(encoding="utf-8"), {"__name__": "__main__"}, []
    for fence in FENCE.finditer(text):
        language, body = fence[1], textwrap.dedent(fence[2])
        line = text.count("\n", 0, fence.start(2))
        if language == "pycon":
            run_session(body, variables, page, line)
        elif language == "console":
            left_out += run_commands(body, f"{page.name}, block at line {line}")
        elif language in ("python", "js") and (name := re.match(r"(?:#|//) (\w+\.\w+)\n", body)):
            Path(name[1]).write_text(body, encoding="utf-8")
    return left_out


def run_session(body, variables, page, line):
    session = doctest.DocTestParser().get_doctest(body, variables, page.name, str(page), line)
    report = []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS, verbose=False)
    result = runner.run(session, out=report.append, clear_globs=False)
    assert not result.failed, "".join(report)
    variables.update(session.globs)


def run_commands(body, place):
    commands = [(match[1], match["shown"]) for match in COMMAND.finditer(body)]
    if not shutil.which("node") and any(re.search(r"\bnode\b", line) for line, _ in commands):
        return [line for line, _ in commands]
    status = 0
    for i, (command, shown) in enumerate(commands):
        status, printed = (0, str(status)) if command == "echo $?" else shell(command)
        report = f"{place}\n$ {command}\n--- shown\n{shown}--- printed\n{printed}"
        status_is_shown = i + 1 < len(commands) and commands[i + 1][0] == "echo $?"
        assert status == 0 or status_is_shown, f"exit status {status} in {report}"
        checker = doctest.OutputChecker()
        assert checker.check_output(tidy(shown), tidy(printed), doctest.ELLIPSIS), report
    return []


def shell(command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-c", command],
        env=os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1", "COLUMNS": "100"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=600,
    )
    return done.returncode, done.stdout


def tidy(output):
    return "\n".join(line.rstrip() for line in output.rstrip().splitlines())


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """The names that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ +(.*)", prose(page), re.MULTILINE)
    slugs = Counter(map(anchor, headings))
    return {f"{slug}-{i}" if i else slug for slug, count in slugs.items() for i in range(count)}


def broken_links(page):
    for link in re.findall(r"\]\(([^)\s]+)[^)]*\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if not re.match(r"[a-z]+:", link):
            path, _, heading = unquote(link).partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (heading and heading not in anchors(target)):
                yield link


def with_its_needs(page):
    imported = re.findall(r"\bimport (torch|jax)\b", page.read_text(encoding="utf-8"))
    marks = [pytest.mark.needs(*sorted(set(imported)))] if imported else []
    return pytest.param(page, marks=marks)


@pytest.mark.parametrize("page", list(map(with_its_needs, MANUAL)), ids=name_of)
def test_examples(page, tmp_path, monkeypatch):
    if (ROOT / "examples").is_dir():
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    if left_out := run_page(page):
        pytest.skip(f"the rest passed, but node is needed for: {'; '.join(left_out)}")


@pytest.mark.parametrize("page", MARKDOWN, ids=name_of)
def test_links(page):
    assert list(broken_links(page)) == []


def test_the_manual_has_at_most_15_pages_and_the_readme_lists_each():
    pages = list((ROOT / "docs").rglob("*.md"))
    contents = prose(ROOT / "README.md").split("## Manual")[1]
    assert len(pages) <= 15
    assert [page.name for page in pages if f"]({name_of(page)})" not in contents] == []


def test_the_table_of_equations_links_to_functions_and_their_twins():
    table = prose(ROOT / "docs/library.md").split("## The papers' equations")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (?:Definition|Equation|Section).*", table, re.MULTILINE)
    assert len(rows) > 30
    for row in rows:
        functions, twins = row.split("|")[2:4]
        assert functions.strip(), row
        for cell, is_twin in ((functions, False), (twins, True)):
            for link in filter(None, cell.strip().split(", ")):
                name, path = re.fullmatch(r"\[`(\w+)`\]\(\.\./(\S+\.py)\)", link).groups()
                source = ast.parse((ROOT / path).read_text(encoding="utf-8"))
                assert name in {getattr(node, "name", None) for node in source.body}, link
                assert path.startswith("choquet_ref/batch/") == is_twin, link


@pytest.mark.parametrize(
    ("text", "is_right"),
    [
        ("```pycon\n>>> a = 2\n```\n```pycon\n>>> a * 50\n1...\n```", True),
        ("```pycon\n>>> 1 + 1\n3\n```", False),
        ("```console\n$ echo a; \\\n  echo b >&2\na\nb\n```", True),
        ("```console\n$ cat > f <<'END'\n$ one\nEND\n$ cat f\n... one\n```", True),
        ("```console\n$ echo a\nb\n```", False),
        ("```console\n$ echo a\n```", False),
        ("```console\n$ exit 2\n```", False),
        ("```console\n$ exit 2\n$ echo $?\n2\n```", True),
        ("```console\n$ exit 2\n$ echo $?\n1\n```", False),
        ("```python\n# a.py\nprint(7)\n```\n```console\n$ python a.py\n7\n```", True),
    ],
)
def test_the_runner_tells_right_from_wrong(text, is_right, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = tmp_path / "page.md"
    page.write_text(text, encoding="utf-8")
    if is_right:
        assert run_page(page) == []
    else:
        with pytest.raises(AssertionError):
            run_page(page)


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("## 1.2 A `b`\n[a](#12-a-b) [b](page.md#c) ![c](d.png) `[e](f)`", "utf-8")
    assert list(broken_links(page)) == ["page.md#c", "d.png"]
