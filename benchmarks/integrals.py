"""The functions of `batch`, beside plain numpy and pyfmtools. All sides must give the same values.

Our times include checking the input.
"""

from functools import partial

import numpy as np
from measuring import main, timed

from choquet_ref import batch

try:
    import pyfmtools
except ModuleNotFoundError:
    pyfmtools = None

TURNS = 3


def plain_choquet(x, m):
    order = np.argsort(x, axis=1)
    upper_sets = np.cumsum(1 << order[:, ::-1], axis=1)[:, ::-1]
    steps = np.diff(np.take_along_axis(x, order, axis=1), axis=1, prepend=0)
    return (steps * m[upper_sets]).sum(axis=1)


def plain_mobius(m, n):
    cube = m.reshape((2,) * n)
    for axis in range(n):
        cube = np.diff(cube, axis=axis, prepend=0)
    return cube.ravel()


def pyfmtools_choquet(x, m, n):
    environment = pyfmtools.fm_init(n)
    return lambda: [pyfmtools.Choquet(row, m, environment) for row in x]


def pyfmtools_mobius(m, n):
    return partial(pyfmtools.Mobius, m, pyfmtools.fm_init(n))


def compared(ours, *others):
    """Our milliseconds, then each peer's and its ratio. Turns expose all to the same load."""
    sides = [ours, *filter(None, others)]
    turns = [[timed(side) for side in sides] for _ in range(TURNS)]
    for values, _ in turns[0][1:]:
        np.testing.assert_allclose(turns[0][0][0], values, rtol=0, atol=1e-10)
    mine, *theirs = 1e3 * np.min([[seconds for _, seconds in turn] for turn in turns], axis=0)
    return mine, *(cell for time in theirs for cell in (time, time / mine))


def peers(run):
    """The Choquet integral of many rows, and the Möbius transform."""
    if not pyfmtools:
        print("pyfmtools is skipped: it is not installed. docs/performance.md says how.\n")
    their_columns = ["pyfmtools, ms", "Ratio"] if pyfmtools else []
    yield "Task", "Ours, ms", "Plain numpy, ms", "Ratio", *their_columns
    rows = run.sized(100_000, 1000)
    for n in run.sized((5, 10, 16), (5,)):
        x, m = np.random.default_rng(n).random((rows, n)), batch.random_measure(n)
        sides = partial(batch.choquet, x, m), partial(plain_choquet, x, m)
        cells = compared(*sides, pyfmtools and pyfmtools_choquet(x, m, n))
        yield f"Choquet, {rows:,} rows, n = {n}", *cells
    sides = partial(batch.mobius, m), partial(plain_mobius, m, n)
    yield f"Möbius, n = {n}", *compared(*sides, pyfmtools and pyfmtools_mobius(m, n))


def transforms(run):
    """How the time of a transform grows with the number of elements."""
    functions = batch.mobius, batch.zeta, batch.shapley
    yield "n", *(f"`{function.__name__}`, ms" for function in functions)
    for n in run.sized((18, 20, 22), (8,)):
        m = batch.random_measure(n)
        yield n, *(1e3 * timed(function, m, repeats=TURNS)[1] for function in functions)


if __name__ == "__main__":
    main(__doc__, peers, transforms)
