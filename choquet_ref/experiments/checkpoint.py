"""Finished fits, kept in a file so that an interrupted comparison redoes none.

After a first line that names the format, each line is one fit: a digest of all that decides its
result, and that result. Version 2 adds what the metrics need, and a check on the line.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np

from choquet_ref._core.checks import InputError, require, whole
from choquet_ref._core.files import FilePath, require_writable, write_atomically
from choquet_ref.classifiers.formats.functions import ROLES, described, spread
from choquet_ref.classifiers.formats.ingredients import ingredients
from choquet_ref.classifiers.history import Progress
from choquet_ref.classifiers.methods import doubted_fit
from choquet_ref.datasets.dataset import Dataset, select_rows
from choquet_ref.datasets.nominal import meaning
from choquet_ref.datasets.notes import naming
from choquet_ref.experiments.cross_validation import FoldScore, Split, run_jobs, tested_fold
from choquet_ref.experiments.metrics import HeldOut

Job: TypeAlias = tuple[str, Split, str, Mapping[str, Any]]
"""What a refusal calls it, the split, the method and its options."""

_FIRST_LINE: Final = b'{"format": "choquet-ref finished fits", "version": %d}\n'

_REVISIONS: Final = {"hyperplane": 2}
"""Raise a method's number when a release changes its fits, so that stored ones are done again."""


class Outcome(NamedTuple):
    score: FoldScore
    warning: str
    held_out: HeldOut | None


def outcomes(
    jobs: Sequence[Job],
    executor: Executor | None,
    progress: Progress | None,
    path: FilePath | None,
    needs_metrics: bool,
) -> tuple[Outcome, ...]:
    if path is None:
        return run_jobs(partial(_outcome, metrics=needs_metrics), jobs, executor, progress)
    require_writable(path)
    content = Path(path).read_bytes() if Path(path).exists() else b""
    require(
        content.startswith((_FIRST_LINE % 1, _FIRST_LINE % 2)) or not content,
        f"{path} is not a file of finished fits; to start one, name a file that does not exist",
    )
    digests, lines = _digests(jobs), content.splitlines()[1:]
    job_of = dict(zip(digests, jobs, strict=True))
    done = {d: o for d, o in _finished(lines, job_of).items() if o.held_out or not needs_metrics}
    left = [digest for digest in job_of if digest not in done]
    if left and not content.startswith(_FIRST_LINE % 2):
        write_atomically(path, content := _FIRST_LINE % 2 + b"\n".join(lines))
    with open(path, "ab", buffering=0) as file:
        # A line that was cut short is ended, so that the next one stands alone.
        file.write(b"\n" * (not content.endswith(b"\n")))

        def keep(index: int, outcome: Outcome) -> None:
            done[left[index]] = score, warning, held_out = outcome
            line = {"fit": left[index], **asdict(score), "warning": warning, "held_out": held_out}
            file.write(json.dumps(line | {"check": _digest(line)}).encode() + b"\n")

        run_jobs(_outcome, [job_of[digest] for digest in left], executor, progress, keep)
    return tuple(done[digest] for digest in digests)


def _outcome(name: str, *job: Any, metrics: bool = True) -> Outcome:
    with naming(name):
        score, doubt, held_out = tested_fold(*job, metrics=metrics)
    return Outcome(score, str(doubt or ""), held_out)


def _finished(lines: Sequence[bytes], jobs: Mapping[str, Job]) -> dict[str, Outcome]:
    done = {}
    for line in lines:
        with suppress(ValueError, TypeError, KeyError, AttributeError):  # that fit is done again
            fields = json.loads(line)
            if "held_out" in fields:
                require(fields.pop("check") == _digest(fields), "the line has changed")
            digest, warning = fields.pop("fit"), str(fields.pop("warning", ""))
            held_out = HeldOut(*fields.pop("held_out")) if "held_out" in fields else None
            score = _possible(FoldScore(**fields), jobs[digest][1])
            done[digest] = Outcome(score, warning, held_out)
    return done


def _possible(score: FoldScore, split: Split) -> FoldScore:
    train, test = np.bincount(split.is_test).tolist()
    require((score.train_rows, score.test_rows) == (train, test), "these are other rows")
    whole("train_correct", score.train_correct, 0, train)
    whole("unclassified", score.unclassified, 0, test - whole("correct", score.test_correct, 0))
    whole("rules", score.rules or 0, 0, 10**9)
    return score


def _digests(jobs: Sequence[Job]) -> list[str]:
    given = {id(v): v for *_, options in jobs for v in options.values()}

    @cache
    def of_data(data: Dataset) -> str:
        # On complete rows, keeping incomplete ones changes no score.
        held = vars(data) | {"keeps_incomplete": bool(np.isnan(data.x).any())}
        of_reading = ("left_out", "missing", "decimal", "id_columns")
        return _digest({k: v for k, v in held.items() if k not in of_reading})

    @cache
    def of_code(role: str, key: int) -> str:
        return _digest([described(role, given[key]), *ingredients(given[key])])

    @cache
    def of_function(role: str, key: int, data: Dataset) -> list[str]:
        return [of_code(role, key), _digest(_fingerprints(data, {role: given[key]}))]

    def of_option(name: str, value: Any, data: Dataset) -> Any:
        """A value that JSON holds whole, which the repr of a long series or a function is not."""
        if isinstance(value, Mapping):
            return list(value.items())
        if name in ROLES and callable(value):
            return of_function(name, id(value), data)
        return value.tolist() if hasattr(value, "tolist") else value

    def of_job(_: str, split: Split, method: str, options: Mapping[str, Any]) -> str:
        named = {k: of_option(k, v, split.data) for k, v in sorted(options.items())}
        rows = {"data": of_data(split.data), "test rows": split.is_test}
        revision = {"revision": _REVISIONS[method]} if method in _REVISIONS else {}
        keys = [meaning(str(label)) for label in split.data.classes]
        if keys != sorted(keys) and (split.data.categories or options.get("learner") == "farc_hd"):
            revision["declared classes"] = 1  # a stored fit of this kind sorted them
        return _digest(rows | {"seed": split.seed, "method": method, "options": named} | revision)

    return [of_job(*job) for job in jobs]


def _fingerprints(data: Dataset, function: Mapping[str, Any]) -> Any:
    """Those of a small fit, which show a change that no code does, as in a file that it reads."""
    rows = select_rows(data, spread(np.argsort(data.y, kind="stable"), 100))
    with suppress(InputError):  # the comparison's own fits report a fault
        return vars(doubted_fit(rows, "card", seed=0, **function)[0])["fingerprints"]


def _digest(fields: Any) -> str:
    def plain(value: Any) -> str:
        is_array = hasattr(value, "tobytes")
        return hashlib.sha256(value.tobytes()).hexdigest() if is_array else repr(value)

    return hashlib.sha256(json.dumps(fields, default=plain).encode()).hexdigest()
