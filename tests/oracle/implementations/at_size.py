"""Implementations that are right on small inputs, and wrong at the sizes that users bring."""

from tests.oracle.implementations.edits import edits

_FIRED = "[b for b in associations if b > 0]"
_KEY = 'key = tuple(rule["antecedent"])'
_PACKED = (
    "best = {}\n"
    '    for rule in sorted(candidates, key=lambda rule: rule["consequent"]):\n'
    f"        {_KEY}\n"
    '        if key not in best or rule["weight"] > best[key]["weight"]:\n'
    "            best[key] = rule\n"
)
_UNPACKED = '    best = {tuple(rule["antecedent"]): rule for rule in best.values()}\n'
_SCORES = "for k, b in enumerate(degrees)]"


def _keyed(key):
    return _PACKED, _PACKED.replace(_KEY, f"key = {key}") + _UNPACKED


def _digits(base, bits, step=1):
    """Conflicts are found by the number that has the labels as its digits."""
    digits = f'enumerate(rule["antecedent"][::{step}])'
    return _keyed(f"sum(int(k) * {base}**i for i, k in {digits}) % 2**{bits}")


def _packed_key(bits):
    """Conflicts are found by a key with four bits for each label, of which `bits` are kept."""
    return _digits(16, bits)


FAULTS = {
    # Chapters 1 and 2
    "is_fuzzy_measure": {
        "only the elements of one byte are added": (
            "for i in range(elements(measure)))",
            "for i in range(min(8, elements(measure))))",
        )
    },
    "is_additive": {
        "only the first 1024 sets are compared": (
            "np.abs(sums - measure).max()",
            "np.abs(sums - measure)[:1024].max()",
        )
    },
    "is_symmetric": {
        "sets are grouped in an array of 8 sizes": ("range(1, n))", "range(1, min(n, 8)))")
    },
    "dirac_measure": {
        "the element's bit is a byte": (
            "members(n)[:, element] * 1.0",
            "members(n)[:, element] * float(element < 8)",
        )
    },
    "median_position": {
        "n is a 16-bit integer": ("    return (n", "    n %= 2**16\n    return (n")
    },
    "choquet_by_size": {
        "the sorting permutation is held in bytes": (
            "np.sort(x)[::-1]",
            "np.array(x)[np.argsort(x).astype(np.uint8)][::-1]",
        )
    },
    # Chapter 3
    "memberships": {
        "a partition has room for 16 labels": (
            "[triangle(x, *three) for three in corners(partition)]",
            "[triangle(x, *three) * (k < 16) for k, three in enumerate(corners(partition))]",
        )
    },
    "best_label": {
        "the label is a signed byte": (
            "np.argmax(memberships(x, partition))",
            "np.argmax(memberships(x, partition)).astype(np.int8)",
        )
    },
    # Chapter 4
    "matching_degree": {
        "the attributes in use are a 32-bit mask": ("in cells]", "in cells][:32]"),
        "the product stops at 1e-30, as good as 0": (
            "np.prod(degrees) if",
            "np.prod(degrees) * (np.prod(degrees) > 1e-30) if",
        ),
    },
    "chi_antecedent": {
        "labels are packed in four bits each": (
            "int(best_label(x, p))",
            "int(best_label(x, p)) & 15",
        )
    },
    "penalised_certainty_factor": {
        "the classes are bytes": (
            "np.equal(classes, consequent)",
            "np.equal(np.array(classes) % 256, consequent % 256)",
        ),
        "only the first 500 examples are read": (
            "2 * certainty_factor(matching, classes,",
            "2 * certainty_factor(matching[:500], classes[:500],",
        ),
    },
    "resolve_conflicts": {
        "the antecedent is packed in 64 bits": _packed_key(64),
        "a tie goes to the class that is first as text": (
            'key=lambda rule: rule["consequent"]',
            'key=lambda rule: str(rule["consequent"])',
        ),
    },
    "chi_rules": {
        "the rows after the last full block of 64 are dropped": (
            "    candidates = []\n",
            "    candidates, end = [], len(examples) // 64 * 64 or None\n"
            "    examples, classes = examples[:end], classes[:end]\n",
        ),
        "degrees below 1e-6 are ignored": (
            "        own, total =",
            "        matching[(matching < 1e-6) & (matching < matching.max())] = 0\n"
            "        own, total =",
        ),
        "a packed antecedent key overflows": _packed_key(64),
        "a key in base 3 has 32 bits": _digits(
            "max(3, max(max(r['antecedent']) for r in candidates) + 1)", 32, -1
        ),
        "a key in base 7 has 64 bits": _digits(
            "max(7, max(max(r['antecedent']) for r in candidates) + 1)", 64
        ),
        "a weight's denominator has a floor": ("/ total", "/ max(total, 1e-12)"),
        "a weight's denominator has a tiny term": ("/ total", "/ (total + 1e-30)"),
        "the rule base holds 200 rules": (
            "resolve_conflicts(candidates)",
            "resolve_conflicts(candidates)[:200]",
        ),
        "the class totals are an array of 10": (
            "matching.sum()\n",
            "matching[np.less(classes, 10) | np.equal(classes, k)].sum()\n",
        ),
        "rules are ordered by their labels as text": (
            "in sorted(best) if",
            "in sorted(best, key=lambda key: list(map(str, key))) if",
        ),
    },
    # Chapter 5
    "soundness_degree": {"a buffer holds 256 degrees": (_FIRED, f"{_FIRED}[:256]")},
    "aggregate": {
        "the median's index is a signed byte": (
            "falling[(n - 1) // 2]",
            "falling[np.array((n - 1) // 2).astype(np.int8)]",
        ),
        "OWA weights are tabulated up to 100 values": (
            "np.average(falling, weights=weights[:n])",
            "np.average(falling[:100], weights=weights[: min(n, 100)])",
        ),
    },
    "winning_class": {
        "a tie goes to the class that is first as text": (
            "np.argmax(scores)",
            "max(sorted(range(len(scores)), key=str), key=lambda k: scores[k])",
        ),
        "the class is a byte": ("np.argmax(scores)", "np.argmax(scores) % 256"),
        "past a signed byte, a tie goes to the last class": (
            "np.argmax(scores)",
            "(k if (k := np.argmax(scores)) < 128 else len(scores) - 1 - np.argmax(scores[::-1]))",
        ),
    },
    "class_scores": {
        "a fixed buffer holds 128 fired rules for each class": (_FIRED, f"{_FIRED}[:128]"),
        "classes are ordered as text": (
            _SCORES,
            "for k, b in sorted(enumerate(degrees), key=lambda pair: str(pair[0]))]",
        ),
        "matching degrees below 1e-6 are ignored": (
            'matching * rule["weight"]',
            'matching * (matching >= 1e-6) * rule["weight"]',
        ),
        "the rules after the last full block of 256 are dropped": (
            "for rule in rules:",
            "for rule in rules[: len(rules) // 256 * 256 or None]:",
        ),
    },
    "classify": {
        "a tie goes to the class that is first as text": (
            "winning_class(class_scores(*arguments))",
            "max(sorted(range(len(y)), key=str), key=y.__getitem__)"
            " if max(y := class_scores(*arguments)) else None",
        ),
        "there is room for ten exponents": ("exponents[k]", "exponents[min(k, 9)]"),
        "exponents are in the order of their classes as text": (
            "exponents[k]",
            "exponents[sorted(range(len(exponents)), key=str)[k]]",
        ),
        "the classes that fire are a 64-bit mask": (
            "class_scores(*arguments))",
            "class_scores(*arguments)[:64])",
        ),
        "a rule below the least float32 does not fire": (
            'matching * rule["weight"]',
            'matching * (matching > 1e-45) * rule["weight"]',
        ),
        "a rule is matched on its first 64 attributes": ("in cells]", "in cells][:64]"),
    },
    # Chapter 6
    "uniforms": {
        "a block of 256 draws is refilled from the same state": (
            "stream.draws(count),",
            "(stream.draws(count)[:256] * count)[:count],",
        )
    },
    "derived_seed": {"the index has 16 bits": ("index + 1", "index % 2**16 + 1")},
    "permutation": {
        "the items are bytes": (
            "list(range(len(draws) + 1))",
            "[i % 256 for i in range(len(draws) + 1)]",
        )
    },
    "hamming_distance": {
        "the codes are joined in a buffer of 1024 bits": (
            "zip(first, second, strict=True))",
            "list(zip(first, second, strict=True))[: 1024 // bits * 48])",
        )
    },
    "chc_run": {
        "the ranking is stable only up to 100 individuals": (
            "sorted(scored, key",
            "sorted(scored[:: 1 if len(scored) <= 100 else -1], key",
        ),
        "the distance is counted in a byte": (
            "may_cross(hamming_distance(x, y, low, high, bits),",
            "may_cross(hamming_distance(x, y, low, high, bits) % 256,",
        ),
    },
    # Chapter 7
    "sparse_choquet": {
        "a subset is a 64-bit mask": ("above.issuperset(s)", "above.issuperset(i % 64 for i in s)"),
        "there is room for 100 coefficients": (
            "zip(subsets, coefficients, strict=True)",
            "zip(subsets[:100], coefficients)",
        ),
    },
    "k_additive_subsets": {
        "it lists subsets of at most four elements": ("row.sum() <= k", "row.sum() <= min(k, 4)")
    },
    "default_penalty": {
        "the counts have 16 bits": (
            "    return 1 +",
            "    upper_count %= 2**16\n    lower_count %= 2**16\n    return 1 +",
        )
    },
    "multiclass_distance": {
        "classes are compared as text": (
            "np.greater.outer(classes, range(len(thresholds)))",
            "[[str(k) > str(t) for t in range(len(thresholds))] for k in classes]",
        )
    },
    "interval_class": {
        "the class is a byte": ('side="right")', 'side="right") % 256'),
    },
    "centre_distance": {
        "the mean is a mean of the means of blocks of 32 rows": (
            "np.mean(upper, axis=0)",
            "np.mean([np.mean(upper[i : i + 32], 0) for i in range(0, len(upper), 32)], 0)",
        )
    },
    "class_order": {
        "the sort is stable only up to 16 classes": (
            'np.argsort((p - p[i]) @ (p[j] - p[i]), kind="stable")',
            "np.lexsort([np.arange(len(p)) * (1 if len(p) <= 16 else -1),"
            " (p - p[i]) @ (p[j] - p[i])])",
        )
    },
    # Chapter 8
    "roulette": {
        "the wheel has 256 slots": ("min(pick,", "min(pick, 255,"),
    },
    "flip_bits": {
        "the mask of flips is 128 bits wide": (
            "if u < rate else c for c, u in zip(text, draws, strict=True)",
            "if u < rate and i < 128 else c for i, (c, u) in enumerate(zip(text, draws))",
        )
    },
    "binary_run": {
        "the count of stalled generations is a signed byte": (
            "else stalled + 1",
            "else (stalled + 129) % 256 - 128",
        )
    },
    # Chapter 9
    "interaction_indices": {
        "the factorials are 16-bit integers": (
            "1 / ((n + 1) * math.comb(n, k))",
            "math.factorial(k) * math.factorial(n - k) / (math.factorial(n + 1) % 2**16)",
        )
    },
    "is_k_additive": {
        "the size of a set is counted in its low byte": (
            "sizes(elements(measure)) > k",
            "members(elements(measure))[:, :8].sum(axis=1) > k",
        )
    },
    "is_submodular": {
        "only pairs among the first eight elements are tried": (
            "combinations(range(elements(measure)), 2)",
            "combinations(range(min(8, elements(measure))), 2)",
        )
    },
    "sugeno_lambda": {
        "the polynomial has room for 16 densities": (
            "for g in densities:",
            "for g in densities[:16]:",
        )
    },
    "random_measure": {
        "draws come from one block of 256": (
            'uniforms(seed, 2**n - 2)["draws"]',
            '(uniforms(seed, 256)["draws"] * 256)[: 2**n - 2]',
        )
    },
    # Chapter 10
    "named_integral": {
        "the upper set is a byte": ("measure[remaining]", "measure[remaining % 256 or remaining]")
    },
    "integral_score": {
        "C_F1F2 is not capped": ("min(1, terms[0][1] +", "min(math.inf, terms[0][1] +"),
        "F_NA has < for ≤": ("if x > y else x", "if x >= y else x"),
        "Hamacher's C_T takes near ties as gaps": (
            'integral != "choquet"',
            'integral not in ("choquet", "ct:hamacher:0")',
        ),
        "a buffer holds 64 degrees": (_FIRED, f"{_FIRED}[:64]"),
    },
    # Chapter 11
    "certainty_factor": {
        "the class totals are an array of 32": (
            "np.equal(classes, consequent)",
            "np.equal(np.minimum(classes, 31), min(consequent, 31))",
        )
    },
    # Chapter 12
    "stratified_folds": {
        "the fold is a signed byte": ("% folds", "% folds % 128"),
        "the classes that occur are a 64-bit mask": (
            "order = permutation",
            "classes = [k % 64 for k in classes]\n    order = permutation",
        ),
    },
    "aligned_ranks": {
        "the places are bytes": ("np.arange(1, x.size + 1)", "np.arange(1, x.size + 1) % 256")
    },
    "aligned_ranks_statistic": {
        "the sum of squared places overflows 32 bits": (
            "sum(i * i for i in range(n * k + 1))",
            "n * k * (n * k + 1) * (2 * n * k + 1) % 2**32 // 6",
        )
    },
    "class_auc": {
        "the number of pairs stops at 16 bits": (
            "(y[1:] + y[:-1]) / 2",
            "(y[1:] + y[:-1]) / 2 * max(1, own.sum() * (~own).sum() / 65535)",
        )
    },
    "holm": {
        "the factor is a byte": (
            "np.arange(len(order), 0, -1)",
            "(np.arange(len(order), 0, -1) % 256)",
        )
    },
}

# Written after the generators, as a test of them on faults that they were not made for.
LATER_FAULTS = {
    "chi_rules": {
        "an antecedent's key is its labels run together": (
            _PACKED,
            _PACKED.replace(_KEY, 'key = "".join(map(str, rule["antecedent"]))') + _UNPACKED,
        )
    },
    "aggregate": {
        "long lists are sorted in a set, which merges equal values": (
            "n, falling = len(values),",
            'values = list(set(values)) if len(values) > 32 and method == "dirac" else values\n'
            "    n, falling = len(values),",
        )
    },
    "class_scores": {
        "the index of a weight is a byte": (
            "np.average(values, weights=weights[:n])",
            "np.average(values, weights=[weights[i % 256] for i in range(n)])",
        )
    },
    "classify": {
        "it reads the first 1000 rules": ("for rule in rules:", "for rule in rules[:1000]:")
    },
    "pcblx": {
        "the draws are a ring of 512": (
            "np.reshape(draws, (2, -1))",
            "np.resize(draws[:512], (2, len(x)))",
        )
    },
    "total_distance": {
        "a sum in two halves loses the odd item of a long list": (
            "sum(upper) -",
            "sum(upper[: len(upper) // 2 * 2] if len(upper) > 128 else upper) -",
        )
    },
    "banzhaf": {
        "2^(|B| − 1) is a byte, which stops at 255": (
            "(2.0 ** (sizes(n) - 1))",
            "np.minimum(255, 2.0 ** (sizes(n) - 1))",
        )
    },
    "stratified_tenth": {
        "the deal starts again after each 512 rows": (
            "np.argsort(dealt)",
            "np.argsort(dealt) % 512",
        )
    },
    "chi_square_tail": {
        "the series stops after 60 terms": (
            "for i in range(1000, 0, -1):\n            tail = h",
            "for i in range(60, 0, -1):\n            tail = h",
        )
    },
    "control_p_values": {
        "k(nk + 1) has 16 bits": ("(k * (n * k + 1))", "(k * (n * k + 1) % 2**16)")
    },
}

EDITS = [
    edit
    for written in (FAULTS, LATER_FAULTS)
    for operation, faults in written.items()
    for edit in edits(operation, faults)
]
