"""Forward and backward passes of `tensors` in PyTorch, in float32 on one thread."""

from functools import partial
from importlib.util import find_spec

from measuring import main, timed

from choquet_ref import tensors

if has_torch := find_spec("torch"):
    import torch

    torch.set_num_threads(1)

MEASURES = 4
KINDS = {  # the map from free parameters, and their shape for one measure on n elements
    "full": lambda n: (tensors.fuzzy_measure, (2**n - 2,)),
    "2-additive": lambda n: (tensors.two_additive_measure, (n, n)),
    "λ": lambda n: (tensors.lambda_measure, (n + 1,)),
    "power": lambda n: (partial(tensors.power_measure, n=n), ()),
}


def passes(kind, rows, n):
    """Our pass from the free parameters, and that of `torch.sort` on the same rows."""
    torch.manual_seed(0)
    measure_of, shape = KINDS[kind](n)
    x = torch.rand(rows, n, requires_grad=True)
    raw = torch.randn(MEASURES, *shape, requires_grad=True)

    def ours():
        torch.autograd.grad(tensors.choquet(x[:, None], measure_of(raw)).sum(), (x, raw))

    def sort():
        torch.autograd.grad(torch.sort(x).values.sum(), x)

    return ours, sort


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
    if not has_torch:
        print("It is skipped: PyTorch is not installed.")
        return
    yield "Measures", "n", "Ours, ms", "Sort, ms", "Ratio"
    large = [("full", 16), ("2-additive", 10), ("2-additive", 100), ("λ", 1000), ("power", 1000)]
    for kind, n in [("full", 10), *run.sized(large, [])]:
        sides = passes(kind, 1024, n)
        # Turns expose both sides to the same load.
        turns = [[timed(side, repeats=5)[1] for side in sides] for _ in range(20 if n == 10 else 1)]
        ours, sort = (1e3 * min(seconds) for seconds in zip(*turns, strict=True))
        yield kind, n, ours, sort, ours / sort


def memory(run):
    """The peak of a forward and backward pass under 4 full measures."""
    if not has_torch:
        print("It is skipped: PyTorch is not installed.")
        return
    yield "Rows", "n", "Peak, MB", "One rows × 2^n matrix, MB"
    for n in run.sized((10, 16), (10,)):
        for rows in run.sized((1024, 16384), (1024,)):
            yield rows, n, peak_megabytes(passes("full", rows, n)[0]), 4 * rows * 2**n / 1e6


if __name__ == "__main__":
    main(__doc__, speed, memory)
