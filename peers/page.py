"""The text of conformance.md."""

import json
import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from choquet_ref.oracle.catalogue import HABITS
from peers.adapter import Peer
from peers.results import FORMS, Result, direct_value

Findings = Sequence[tuple[Peer, list[Result]]]

_INTRODUCTION = """\
# Conformance of published packages

What the oracle finds in six Python packages, at its default seed and number of cases, with Python
{python} and numpy {numpy}. A verdict covers one version, and only the functions listed here.

The adapters are in this folder. They are not part of the package or of its tests. This
writes the page again, in a few minutes after the install:

```sh
python -m venv peers-env && . peers-env/bin/activate
CXXFLAGS="-include cstring -O3" CPPFLAGS="-include string.h" pip install . -r peers/requirements.txt
python -m peers
```

The command writes nothing unless every failed operation has a direct call that shows a fault, and
the oracle finds the fault of every such call. The adapters choose no cases.
"""
_FAULTS = """\
## Faults

Each call goes straight to the package. `array` is numpy's. For pyfmtools, `env` is `fm_init`, and
`column(v)` is v as the first column of a matrix whose second column is 0. The last column has the
flags of [vectors](../spec/vectors/README.md), or the containers, under which the oracle finds it.
"""
_CONVENTIONS = """\
## Conventions

These are choices and not faults. Each is declared for the verdicts below, as `--convention` does.
"Named" says whether the oracle names it when nothing is declared. It may not where a fault is also
present.
"""
_VERDICTS = """\
## Verdicts

Arguments are given as contiguous float64, and as strided, integer and float32 arrays. The adapters
decline some cases, which are then not judged:

- Hamacher's family is tried only at p = 0, and fuzzytool's Frank family not at p = 1.
- pyfmtools' tests of a property get only fuzzy measures. `ChoquetMob` gets only x in [0, 1]: it
  takes a minimum above 1 as 0. `ConstructLambdaMeasure` gets at most 12 densities, since it builds
  the whole table.
- Fancy_aggregations' integrals get only symmetric measures.
- fuzzytool gets no constant attribute and no empty rule base. It learns under the product only, and
  reasons by `max` and `ac` only.

A counterexample is in the terms of the [operation](../spec/operations.md). In a strided array,
0.4375 lies between the values.
"""


def page(findings: Findings) -> str:
    python = ".".join(platform.python_version_tuple()[:2])
    lines = [_INTRODUCTION.format(python=python, numpy=version("numpy"))]
    lines += _table("Package|Version|Operations|Conform|Fail", _summary_rows(findings))
    lines += [_FAULTS, *_table("Package|Call|Gives|Right|Fault|Found by", _fault_rows(findings))]
    lines += [_CONVENTIONS]
    lines += _table("Package|Function|Convention|Meaning|Named", _convention_rows(findings))
    lines += [_VERDICTS]
    for peer, results in findings:
        lines += [f"### {peer.distribution} {version(peer.distribution)}", ""]
        columns = "Operation|Function|Verdict|Cases|Smallest counterexample"
        lines += _table(columns, map(_verdict_row, results))
    return "\n".join(lines)


def _table(columns: str, rows: Iterator[Sequence[object]]) -> list[str]:
    head = columns.split("|")
    cells = [head, ["---"] * len(head), *rows]
    return [*("| " + " | ".join(map(str, row)) + " |" for row in cells), ""]


def _summary_rows(findings: Findings) -> Iterator[Sequence[object]]:
    for peer, results in findings:
        failing = sum(bool(result.report["failures"]) for result in results)
        name = peer.distribution
        yield name, version(name), len(results), len(results) - failing, failing


def _fault_rows(findings: Findings) -> Iterator[Sequence[object]]:
    for peer, _ in findings:
        for fault in peer.faults:
            values = (f"{value:.4g}" for value in (direct_value(peer, fault), fault.right))
            flags = ", ".join(f"`{flag}`" for flag in fault.flags.split())
            yield peer.distribution, f"`{fault.call}`", *values, fault.kind, flags


def _convention_rows(findings: Findings) -> Iterator[Sequence[object]]:
    for peer, results in findings:
        for name in dict.fromkeys(c for result in results for c in result.entry.conventions):
            having = [result for result in results if name in result.entry.conventions]
            functions = ", ".join(dict.fromkeys(f"`{result.entry.theirs}`" for result in having))
            named = "yes" if any(name in result.named for result in having) else "no"
            yield peer.distribution, functions, f"`{name}`", HABITS[name].description, named


def _verdict_row(result: Result) -> Sequence[object]:
    failures = [f for f in result.report["failures"] if f["symptom"] != "broken law"]
    # Misread memory gives another value at each run, so the earlier containers come first.
    order = [*FORMS, f"reused {FORMS[0]}"]
    smallest = min(failures, key=lambda failure: order.index(failure["form"]), default=None)
    forms = {failure["form"] for failure in result.report["failures"]}
    verdict = "**fails**" if FORMS[0] in forms else "**fails**, but not on float64"
    verdict = verdict if forms else "conforms"
    operation, function = f"`{result.report['operation']}`", f"`{result.entry.theirs}`"
    return operation, function, verdict, result.judged, _counterexample(smallest)


def _counterexample(failure: dict | None) -> str:
    if failure is None:
        return ""
    given = ", ".join(f"{name}={json.dumps(value)}" for name, value in failure["input"].items())
    if len(given) > 500:
        return f"Too long to print: case `{failure['id']}`"
    held = "" if failure["form"] == FORMS[0] else f", {failure['form']},"
    return f"`{given}`{held} gives `{failure['actual']}`, not `{failure['expected']}`"
