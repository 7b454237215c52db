"""Independent jobs on any executor, with results that do not depend on which."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor, as_completed
from typing import Any, TypeVar

from choquet_ref._core.checks import require
from choquet_ref.classifiers.history import Progress

_Result = TypeVar("_Result")


def run_jobs(
    function: Callable[..., _Result],
    arguments: Iterable[tuple[Any, ...]],
    executor: Executor | None = None,
    progress: Progress | None = None,
    keep: Callable[[int, _Result], None] = lambda index, result: None,
) -> tuple[_Result, ...]:
    """`function(*a)` for each `a` of `arguments`, in order. With no executor they run here.

    `keep` is given each job's index and result as soon as it is done.
    """
    require(progress is None or callable(progress), "progress must be a function of (done, total)")
    require(executor is None or hasattr(executor, "submit"), "executor must be an Executor")
    if executor is not None and hasattr(executor, "get_executor"):
        executor = executor.get_executor(pure=False)  # a Dask client, whose futures are its own
    jobs = tuple(arguments)
    report = progress or (lambda done, total: None)
    if executor is None:
        results = []
        for job in jobs:
            results.append(function(*job))
            keep(len(results) - 1, results[-1])
            report(len(results), len(jobs))
        return tuple(results)
    futures = {executor.submit(function, *job): index for index, job in enumerate(jobs)}
    try:
        for done, future in enumerate(as_completed(futures), 1):
            keep(futures[future], future.result())  # the first failure ends the run
            report(done, len(jobs))
    finally:
        for future in futures:
            future.cancel()
    return tuple(future.result() for future in futures)
