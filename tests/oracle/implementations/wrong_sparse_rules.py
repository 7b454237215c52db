"""Faults in clause 16.1."""

from tests.oracle.implementations.edits import edits

_EVEN = "[p[0] + (p[-1] - p[0]) * k / (len(p) - 1) for k in range(len(p))]"

EDITS = edits(
    "sparse_scores",
    {
        "the product joins the conditions": ("min(degrees)", "__import__('math').prod(degrees)"),
        "only three conditions count": ("min(degrees)", "min(degrees[:3])"),
        "the constants are left out": ("list(constants)", "[0] * len(constants)"),
        "a span is its first label": (
            "_held(x, p, first, last) for",
            "_held(x, p, first, first) for",
        ),
        "the peaks are evenly spaced": ("[_held(x, p,", f"[_held(x, {_EVEN},"),
        "label 0 is taken for no condition": ("if first is not None]", "if first] or [1]"),
        "a weight is at most 1": ('rule["weight"]', 'min(rule["weight"], 1)'),
        "only the first 256 rules count": ("in rules:", "in rules[:256]:"),
        "a score is never negative": ("return scores", "return [max(s, 0) for s in scores]"),
        "a membership may pass 1": ("min(rise, fall, 1)", "min(rise, fall)"),
    },
)
