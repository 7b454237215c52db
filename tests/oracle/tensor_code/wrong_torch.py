"""Slips of PyTorch code. `WRONG` is as in `wrong_arrays`."""

import torch


def levels(x, measure):
    """The values in ascending order along the last axis, and the measure of each upper set."""
    values, order = torch.sort(x, stable=True)
    return values, measure[(1 << order).flip(-1).cumsum(-1).flip(-1)]


def steps(values):
    return torch.diff(values, prepend=torch.zeros_like(values[..., :1]))


def choquet(x, measure, axis=-1):
    values, m = levels(x.movedim(axis, -1), measure)
    return (steps(values) * m).sum(-1)


def with_backward(backward):
    """The Choquet integral of rows, with `backward(x, measure, upstream)` written by hand."""

    class Integral(torch.autograd.Function):
        @staticmethod
        def forward(context, x, measure):
            context.save_for_backward(x, measure)
            return choquet(x, measure)

        @staticmethod
        def backward(context, upstream):
            return backward(*context.saved_tensors, upstream)

    return lambda x, measure, axis=-1: Integral.apply(x.movedim(axis, -1), measure)


def backward(x, measure, upstream, accumulate=True, unsort=torch.argsort):
    values, order = torch.sort(x, stable=True)
    sets = (1 << order).flip(-1).cumsum(-1).flip(-1)
    weights = steps(measure[sets].flip(-1)).flip(-1) * upstream[..., None]
    terms = (steps(values) * upstream[..., None]).flatten()
    by_measure = torch.zeros_like(measure).index_put((sets.flatten(),), terms, accumulate)
    return weights.gather(-1, unsort(order)), by_measure


def rebuilds_the_measure(x, measure):
    return choquet(x, torch.tensor(measure.tolist(), dtype=x.dtype))


def detaches_the_previous_value(x, measure):
    values, m = levels(x, measure)
    return ((values - (values - steps(values)).detach()) * m).sum()


def works_in_float32(x, measure):
    return choquet(x.float(), measure.float()).to(x.dtype)


def sorts_in_place(x, measure):
    result = choquet(x, measure)
    x.data.copy_(x.sort().values)
    return result


def masks_in_the_type_of_x(x, measure):
    values, order = torch.sort(x)
    sets = (2.0**order).to(x.dtype).flip(0).cumsum(0).flip(0)
    return (steps(values) * measure[sets.long()]).sum()


def hamacher_with_a_bare_where(x, y, p):
    below = p + (1 - p) * (x + y - x * y) if p < 1 else 1 + (p - 1) * (1 - x) * (1 - y)
    return torch.where(below == 0, 0, x * (y / below))


def hamacher_with_a_plain_parameter(x, y, p):
    p = p.item()
    below = p + (1 - p) * (x + y - x * y) if p < 1 else 1 + (p - 1) * (1 - x) * (1 - y)
    return x * (y / torch.where(below == 0, 1, below))


def minimum_by_masks(x, y):
    """At x = y the value is halved, but not the gradient."""
    both = x * (x <= y) + y * (y <= x)
    return both - (both.detach() / 2) * (x == y)


def mobius_from_stale_halves(measure):
    a = measure
    for i in range(len(a).bit_length() - 1):
        low, high = a.reshape(-1, 2, 1 << i).unbind(1)
        a = torch.stack([low, high - low.detach()], 1).flatten()
    return a


def _auto(name, function, words):
    return {
        "functions": {name: function},
        "forms": ["torch"],
        "gradients": "auto",
        "cases": 15,
    }, words


WRONG = {
    "rebuilds the measure": _auto("choquet", rebuilds_the_measure, "Is measure detached"),
    "detaches the previous value": _auto("choquet", detaches_the_previous_value, "x["),
    "unsorts by the order itself": _auto(
        "choquet",
        with_backward(lambda *given: backward(*given, unsort=lambda order: order)),
        "out of place",
    ),
    "ignores the upstream gradient": _auto(
        "choquet", with_backward(lambda x, m, up: backward(x, m, torch.ones_like(up))), "upstream"
    ),
    "overwrites the sum over rows": (
        {
            "functions": {},
            "batched": {"choquet": with_backward(lambda *given: backward(*given, False))},
            "forms": ["torch"],
            "gradients": "auto",
            "cases": 10,
        },
        "measure[",
    ),
    "works in float32": _auto("choquet", works_in_float32, "--precision single"),
    "sorts in place": _auto("choquet", sorts_in_place, "it changed x"),
    "masks in the type of x": (
        {"functions": {"choquet": masks_in_the_type_of_x}, "forms": ["torch", "torch-bfloat16"]},
        "torch-bfloat16",
    ),
    "a bare where": _auto("hamacher_tnorm", hamacher_with_a_bare_where, "NaN"),
    "a plain parameter": _auto("hamacher_tnorm", hamacher_with_a_plain_parameter, "Is p detached"),
    "minimum by masks": _auto("minimum_tnorm", minimum_by_masks, "tie or kink"),
    "stale halves": _auto("mobius", mobius_from_stale_halves, "measure["),
}
