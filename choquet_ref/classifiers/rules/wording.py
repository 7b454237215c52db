"""The labels of a `sparse_rules` model, in the units of the user's own column."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from choquet_ref.partitions import Partition


def peak_values(partition: Partition) -> list[float]:
    evenly = np.linspace(float(partition.low), float(partition.high), partition.labels)
    return list(map(float, partition.peaks or evenly))


def peak_texts(partition: Partition) -> list[str]:
    """Each to six digits, or to as many as put it within a thousandth of the least step."""
    peaks = peak_values(partition)
    slack = min(b - a for a, b in pairwise(peaks)) / 1000

    def text(peak: float) -> str:
        rounded = (float(f"{peak:.{digits}g}") for digits in range(6, 18))
        return repr(next(r for r in rounded if abs(r - peak) <= slack)).removesuffix(".0")

    return list(map(text, peaks))


def is_scale(peaks: Sequence[float]) -> bool:
    """Whether they are consecutive whole numbers."""
    return peaks[0] % 1 == 0 and all(b - a == 1 for a, b in pairwise(peaks))


def span_text(partition: Partition, first: int, last: int) -> str:
    """Where the condition holds fully and, except on a scale of whole numbers, where in part."""
    peaks, texts, top = peak_values(partition), peak_texts(partition), partition.labels - 1
    if (first, last) == (0, top):
        return "anything"
    if first == last and is_scale(peaks):
        return texts[first]
    if last == top:
        fully, partly = f"at least {texts[first]}", f"above {texts[first - 1]}"
    elif first == 0:
        fully, partly = f"at most {texts[last]}", f"below {texts[last + 1]}"
    else:
        fully = f"about {texts[first]}" if first == last else f"{texts[first]} to {texts[last]}"
        partly = f"between {texts[first - 1]} and {texts[last + 1]}"
    return fully if is_scale(peaks) else f"{fully} (partly if {partly})"
