"""Forward and backward passes of `tensors` in PyTorch, in float32 on one thread."""

from functools import partial

import torch
from measuring import main, timed

from choquet_ref import tensors

MEASURES = 4
KINDS = {  # the map from free parameters, and their shape for one measure on n elements
    "full": lambda n: (tensors.fuzzy_measure, (2**n - 2,)),
    "2-additive": lambda n: (tensors.two_additive_measure, (n, n)),
    "λ": lambda n: (tensors.lambda_measure, (n + 1,)),
    "power": lambda n: (partial(tensors.power_measure, n=n), ()),
}


def passes(kind, n):
    """Two functions of the rows: our pass from the free parameters, and that of `torch.sort`."""
    measure_of, shape = KINDS[kind](n)
    raw = torch.randn(MEASURES, *shape, requires_grad=True)

    def ours(x):
        torch.autograd.grad(tensors.choquet(x[:, None], measure_of(raw)).sum(), (x, raw))

    def sort(x):
        torch.autograd.grad(torch.sort(x).values.sum(), x)

    return ours, sort


def milliseconds(function, batches):
    return 1e3 * min(timed(function, x)[1] for x in batches)


def peak_megabytes(function):
    """The most that PyTorch holds at once during the call, beyond what it held before."""
    with torch.profiler.profile(profile_memory=True, acc_events=True) as profile:
        function()
    events = [e for e in profile.profiler.kineto_results.events() if e.name() == "[memory]"]
    held = peak = 0
    for event in sorted(events, key=lambda event: event.start_ns()):
        held += event.nbytes()
        peak = max(peak, held)
    return peak / 1e6


def speed(run):
    """The Choquet integral of 1,024 rows under 4 measures, beside `torch.sort` on those rows."""
    yield "Measures", "n", "Rows", "Ours, ms", "Sort, ms", "Ratio"
    large = [("full", 16), ("2-additive", 100), ("λ", 1000), ("power", 1000)]
    for kind, n in [("full", 10), *run.sized(large, [])]:
        count = run.sized(20, 3) if n == 10 else 2
        # Training brings new rows to each pass. Rows that were just sorted sort faster.
        new = [torch.rand(1024, n, requires_grad=True) for _ in range(count)]
        for rows, batches in {"new": new, "repeated": new[:1] * count}.items():
            if rows == "new" or n == 10:
                sides = passes(kind, n)
                # Turns expose both sides to the same load.
                turns = [[milliseconds(side, batches) for side in sides] for _ in range(count)]
                ours, sort = map(min, zip(*turns, strict=True))
                yield kind, n, rows, ours, sort, ours / sort


def memory(run):
    """The peak of a forward and backward pass under 4 full measures."""
    yield "Rows", "n", "Peak, MB", "One rows × 2^n matrix, MB"
    for n in run.sized((10, 16), (10,)):
        for rows in run.sized((1024, 16384), (1024,)):
            ours = partial(passes("full", n)[0], torch.rand(rows, n, requires_grad=True))
            yield rows, n, peak_megabytes(ours), 4 * rows * 2**n / 1e6


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.manual_seed(0)
    main(__doc__, speed, memory)
