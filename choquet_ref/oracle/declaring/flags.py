"""The flags of vectors. Each names a kind of fault that its vectors catch."""

from typing import Final

FLAGS: Final = {
    "absolute-epsilon": "A fixed small constant swamps values or widths that are smaller still.",
    "axis": "A batched function reduces along the wrong axis.",
    "boundary": "An argument is at the edge of its domain, or where two branches meet.",
    "constant": "All values are equal, so a range or a difference is 0.",
    "extreme-parameter": "A parameter makes the textbook formula overflow, underflow or cancel.",
    "huge": "Values are huge, so a sum, a product or a narrow type overflows.",
    "integers": "Whole numbers arrive as integers, and are divided or stored as integers.",
    "invalid": "The input is outside the domain, and must be refused. Judged only under --strict.",
    "large-n": "There are more than 10 elements, past fixed buffers and one-digit keys.",
    "missed-violation": "A property fails on a single pair of sets, which a partial search misses.",
    "n-1": "There is a single element.",
    "near-tie": "Values differ only slightly, and must not be merged.",
    "negative": "Values are negative.",
    "neutral-element": "An argument is the neutral or the absorbing element.",
    "no-rule-fires": "Some rule, some class or every class has nothing that fires.",
    "order": "The result depends on a direction of sorting or an order of listing.",
    "out-of-range": "A value lies outside the range of its partition.",
    "repeated-call": "The call differs from the one before in one argument, which a cache misses.",
    "root-bracket": "A root lies outside the interval that a solver usually searches.",
    "strides": "Held as a matrix column or in float32, it is misread as adjacent doubles.",
    "subset-order": "The result depends on which subset each table entry stands for.",
    "tie": "Values are equal, and the spec says which one wins or that it does not matter.",
    "tiny": "Values are tiny, and must not be taken for 0.",
    "wide-integer": "An integer needs more than 31 or 53 bits, or the sign bit.",
    "wrong-formula": "The result tells this formula from a similar one.",
    "zero": "Some values are 0.",
    "zero-over-zero": "The textbook formula is 0/0 here.",
}
