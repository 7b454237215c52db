"""Faults in clauses 7.19 and 7.20."""

from tests.oracle.implementations.edits import edits

_GAINS = "    def objective(w):"

EDITS = [
    *edits(
        "logistic_loss",
        {
            "a mean": (".sum()", ".mean()"),
            "a class counts as above its own threshold": ("np.greater.", "np.greater_equal."),
            "the exponential overflows": ("np.logaddexp(0, ", "(lambda t: np.log1p(np.exp(t)))("),
        },
    ),
    *edits(
        "choquistic_fit",
        {
            "no monotonicity": ("constraints=monotone, ", ""),
            "only singletons are kept from falling": ("for size in range(n)", "for size in [0]"),
            "only pairs are kept from falling": ("for size in range(n)", "for size in [0, 1]"),
            "no interaction may be negative": (
                _GAINS,
                f"    gains = np.r_[gains, pairs]\n{_GAINS}",
            ),
            "the ridge is doubled": ("ridge * (", "2 * ridge * ("),
            "the Shapley values pay the whole ridge": (" / 100", ""),
            "it stops at a loose tolerance": ('"ftol": 1e-13', '"ftol": 1e-3'),
            "the thresholds descend": ("np.sort(w[-cuts:])", "np.sort(w[-cuts:])[::-1]"),
            "the scale is lost": ("w[:-cuts],", "w[:-cuts] / (w[:-cuts].sum() or 1),"),
        },
    ),
]
