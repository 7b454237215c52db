"""From the criteria's own units and directions to marks: one scale, on which more is better."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError, one_of, require
from choquet_ref.encoding import is_rounding_noise

SCALES: Final = ("range", "none")

_FEW_ROWS: Final = 4  # with fewer, a criterion may well have only low marks
_UNLIKE: Final = 5
_UNLIKE_IN_FEW: Final = 20
_FAR: Final = 3  # widths of a range
_TINY: Final = 100


@dataclass(frozen=True)
class Scales:
    """How a fit turns values into marks. With no ranges, they are marks already."""

    scale: str = "none"
    ranges: tuple[tuple[float, float], ...] = ()  # under "none", that of all the criteria together
    directions: tuple[int, ...] = ()  # 1 if more is better, and −1 if less is


Scales.__module__ = "choquet_ref.fitting"  # by which a pickle names it


def scales_of(
    x: Floats, criteria: Sequence[str], scale: str | None, directions: tuple[int, ...]
) -> Scales:
    """Those of the rows x. If no scale is given, the criteria must seem to share one."""
    scale = scale if scale is None else one_of("scale", scale, SCALES)
    if not len(x):
        require(scale != "range" and -1 not in directions, "scale and minimise need the rows x")
        return Scales()
    if scale is None:
        _require_one_scale(x, criteria)
    if scale != "range":
        return Scales("none", ((float(x.min()), float(x.max())),) * len(criteria), directions)
    ends = zip(x.min(axis=0).tolist(), x.max(axis=0).tolist(), strict=True)
    ranges = tuple((low, low if is_rounding_noise(low, high) else high) for low, high in ends)
    return Scales(scale, ranges, directions)


def marks(scales: Scales, x: Floats) -> Floats:
    """Clause 15.10."""
    if not scales.ranges:
        return x
    (low, high), is_cost = np.transpose(scales.ranges), np.less(scales.directions, 0)
    if scales.scale == "none":
        return np.where(is_cost, low + high - x, x)
    widths = np.where(low < high, high - low, np.inf)
    return np.asarray(np.where(is_cost, high - x, x - low) / widths)


def far_outside(scales: Scales, x: Floats, criteria: Sequence[str]) -> str:
    """Why some values cannot be in the units of the fit. It is empty if they all can."""
    for name, (low, high), column in zip(criteria, scales.ranges, x.T, strict=False):
        width = high - low if scales.scale == "range" else max(high - low, high, -low)
        is_far = (column < low - _FAR * width) | (column > high + _FAR * width)
        # Prices in thousands are near 0, which may be only a width or two below the range.
        is_tiny = np.abs(column) * _TINY < max(low, -high)
        if scales.scale == "range" and (is_tiny.all() or max(low, -high) > width / 3):
            is_far |= is_tiny & (column != 0)
        if is_far.any() and (width or scales.scale == "none"):
            return (
                f"{name!r} holds {column[is_far][0]:g}, far outside the scale of the fit, which is "
                f"{low:g} to {high:g}; use the same units, or fit again with such alternatives"
            )
    return ""


def _require_one_scale(x: Floats, criteria: Sequence[str]) -> None:
    low, high, size = x.min(axis=0), x.max(axis=0), np.abs(x).max(axis=0)
    ratio = _UNLIKE_IN_FEW if len(x) < _FEW_ROWS else _UNLIKE
    unlike = (size[:, None] > ratio * size) & (size > 0)
    if len(x) >= _FEW_ROWS:
        widths = np.where(high > low, high - low, np.inf)
        unlike |= low[:, None] - high > np.maximum.outer(widths, widths)
    if unlike.any():
        one, other = (
            f"{criteria[i]!r} from {low[i]:g} to {high[i]:g}" for i in np.argwhere(unlike)[0]
        )
        raise InputError(
            f"the criteria seem to have different scales, with {one} and {other}; give "
            "--scale range (scale='range') to map each range to 0 to 1, with --minimise for any "
            "of which less is better, or --scale none to use them as they are"
        )
