"""Finished fits, kept in a file so that an interrupted comparison redoes none.

After a first line that names the format, each line is one fit: a digest of all that decides its
result, and that result.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, Final, TypeAlias

import numpy as np

from choquet_ref._core.checks import require
from choquet_ref._core.files import FilePath, require_writable
from choquet_ref.classifiers.formats.functions import ROLES, described
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.datasets.notes import naming
from choquet_ref.experiments.cross_validation import FoldScore, Split, tested_fold
from choquet_ref.experiments.jobs import Progress, run_jobs

Job: TypeAlias = tuple[str, Split, str, Mapping[str, Any]]
"""What a refusal calls it, the split, the method and its options."""

Outcome: TypeAlias = tuple[FoldScore, str]
"""The score, and the text of any warning."""

_FIRST_LINE: Final = b'{"format": "choquet-ref finished fits", "version": 1}\n'


def outcomes(
    jobs: Sequence[Job], executor: Executor | None, progress: Progress | None, path: FilePath | None
) -> tuple[Outcome, ...]:
    if path is None:
        return run_jobs(_outcome, jobs, executor, progress)
    require_writable(path)
    content = Path(path).read_bytes() if Path(path).exists() else b""
    require(
        content.startswith(_FIRST_LINE) or not content,
        f"{path} is not a file of finished fits; to start one, name a file that does not exist",
    )
    scores, digests = _finished(content), _digests(jobs)
    left = list({d: job for d, job in zip(digests, jobs, strict=True) if d not in scores}.items())
    with open(path, "ab", buffering=0) as file:
        # A line that was cut short is ended, so that the next one stands alone.
        file.write(b"\n" * (not content.endswith(b"\n")) if content else _FIRST_LINE)

        def keep(index: int, outcome: Outcome) -> None:
            digest = left[index][0]
            scores[digest] = score, warning = outcome
            line = json.dumps({"fit": digest, **asdict(score), "warning": warning})
            file.write(line.encode() + b"\n")

        run_jobs(_outcome, [job for _, job in left], executor, progress, keep)
    return tuple(scores[digest] for digest in digests)


def _outcome(name: str, split: Split, method: str, options: Mapping[str, Any]) -> Outcome:
    with naming(name):
        score, doubt, _ = tested_fold(split, method, options)
    return score, str(doubt or "")


def _finished(content: bytes) -> dict[str, Outcome]:
    scores = {}
    for line in content.splitlines()[1:]:
        with suppress(ValueError, TypeError, KeyError, AttributeError):  # that fit is done again
            fields = json.loads(line)
            digest, warning = fields.pop("fit"), str(fields.pop("warning", ""))
            scores[digest] = FoldScore(**fields), warning
    return scores


def _digests(jobs: Sequence[Job]) -> list[str]:
    @cache
    def of_data(data: Dataset) -> str:
        # On complete rows, keeping incomplete ones changes no score.
        held = vars(data) | {"keeps_incomplete": bool(np.isnan(data.x).any())}
        of_reading = ("left_out", "missing", "decimal", "id_columns")
        return _digest({k: v for k, v in held.items() if k not in of_reading})

    def of_job(_: str, split: Split, method: str, options: Mapping[str, Any]) -> str:
        named = {k: _option(k, v) for k, v in sorted(options.items())}
        rows = {"data": of_data(split.data), "test rows": split.is_test}
        return _digest(rows | {"seed": split.seed, "method": method, "options": named})

    return [of_job(*job) for job in jobs]


def _option(name: str, value: Any) -> Any:
    """A value that JSON holds whole, which the repr of a long series or of a function is not."""
    if isinstance(value, Mapping):
        return list(value.items())
    if name in ROLES and callable(value):
        return described(name, value)
    return value.tolist() if hasattr(value, "tolist") else value


def _digest(fields: Mapping[str, Any]) -> str:
    def plain(value: Any) -> str:
        is_array = hasattr(value, "tobytes")
        return hashlib.sha256(value.tobytes()).hexdigest() if is_array else repr(value)

    return hashlib.sha256(json.dumps(fields, default=plain).encode()).hexdigest()
