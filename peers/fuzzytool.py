"""fuzzytool."""

import operator
from functools import reduce

import fuzzytool as fz
from fuzzytool import learn, norms
from fuzzytool.sets import And

from peers.adapter import Entry, Fault, Peer, norm_entries, on_arrays, supported_if


def _variables(partitions):
    supported_if(all(p["low"] < p["high"] for p in partitions))
    return [
        fz.Variable(f"x{j}", (p["low"], p["high"]), map(str, range(p["labels"])), shoulders=True)
        for j, p in enumerate(partitions)
    ]


def _memberships(x, partition):
    return [float(term(x)) for term in _variables([partition])[0].terms.values()]


def _labels(antecedent):
    if isinstance(antecedent, And):
        return _labels(antecedent.left) + _labels(antecedent.right)
    return [int(antecedent.term)]


def _chi_rules(examples, classes, partitions, tnorm):
    supported_if(tnorm == "product")
    return [
        {"antecedent": _labels(r.antecedent), "consequent": r.consequent, "weight": r.weight}
        for r in learn.chi(examples, classes, _variables(partitions)).rules
    ]


def _classify(example, rules, partitions, tnorm, method, exponents, weights):
    supported_if(rules and method in ("max", "ac"))
    variables = _variables(partitions)
    classifier = fz.FuzzyClassifier(
        {"product": "prod", "minimum": "min"}[tnorm],
        aggregation={"max": "max", "ac": "sum"}[method],
    )
    for rule in rules:
        terms = (v[str(k)] for v, k in zip(variables, rule["antecedent"], strict=True))
        classifier.rule(reduce(operator.and_, terms), rule["consequent"], rule["weight"])
    return classifier(**{v.name: x for v, x in zip(variables, example, strict=True)})


def _family(operation):
    name = operation.replace("tconorm", "snorm")

    def member(x, y, p):
        supported_if(p != 1 or "frank" not in name)
        return on_arrays(vars(norms)[name](p))(x, y)

    return Entry(operation, name, member)


PEER = Peer(
    "fuzzytool",
    vars(norms) | {"chi": learn.chi, "Variable": fz.Variable},
    [
        Entry("memberships", "Variable", _memberships),
        Entry(
            "chi_rules",
            "chi",
            _chi_rules,
            ["any-rule-order", "own-rows-only", "negative-rules-at-zero", "other-tie-break"],
        ),
        Entry("classify", "FuzzyClassifier", _classify, ["fallback-class", "other-tie-break"]),
        *norm_entries(
            vars(norms),
            product_tnorm="t_prod",
            minimum_tnorm="t_min",
            lukasiewicz_tnorm="t_lukasiewicz",
            drastic_tnorm="t_drastic",
            nilpotent_minimum_tnorm="t_nilpotent",
            einstein_tnorm="t_einstein",
            hamacher_tnorm="t_hamacher",
            maximum_tconorm="s_max",
            probabilistic_tconorm="s_probor",
            lukasiewicz_tconorm="s_lukasiewicz",
            drastic_tconorm="s_drastic",
            nilpotent_maximum_tconorm="s_nilpotent",
            einstein_tconorm="s_einstein",
            hamacher_tconorm="s_hamacher",
        ),
        *(
            _family(f"{family}_{kind}")
            for kind in ("tnorm", "tconorm")
            for family in ("frank", "yager", "dombi")
        ),
        Entry("trapezoidal_membership", "trap", lambda x, c: fz.trap(*c)(x), ["shoulders"]),
    ],
    [
        Fault(
            "chi_rules",
            "",
            "len(chi([[0.4] * 60], [0], [Variable(f'x{i}', (0, 1), ['low', 'high'], shoulders=True)"
            " for i in range(60)]).rules)",
            1,
            "A rule whose rows match it by at most 1e-12 in all is dropped",
        ),
        Fault(
            "hamacher_tnorm",
            "absolute-epsilon",
            "t_hamacher(3e-20, 1e-20)",
            7.5e-21,
            "A denominator below 1e-12 gives 0",
        ),
        Fault(
            "frank_tnorm",
            "extreme-parameter",
            "frank_tnorm(1e-20)(0.7, 1)",
            0.7,
            "Cancellation at an extreme parameter",
        ),
        Fault(
            "yager_tnorm",
            "extreme-parameter",
            "yager_tnorm(1000)(0.7, 1)",
            0.7,
            "Underflow at an extreme parameter",
        ),
        Fault(
            "dombi_tnorm",
            "extreme-parameter",
            "dombi_tnorm(1000)(0.7, 1)",
            0.7,
            "Underflow at an extreme parameter",
        ),
        Fault(
            "dombi_tnorm",
            "absolute-epsilon",
            "dombi_tnorm(1)(1e-16, 1)",
            1e-16,
            "Arguments are raised to 1e-12",
        ),
        Fault(
            "frank_tconorm",
            "extreme-parameter",
            "frank_snorm(1e-20)(0.3, 0)",
            0.3,
            "Cancellation at an extreme parameter",
        ),
        Fault(
            "yager_tconorm",
            "extreme-parameter",
            "yager_snorm(1000)(0.3, 0)",
            0.3,
            "Underflow at an extreme parameter",
        ),
        Fault(
            "dombi_tconorm",
            "extreme-parameter",
            "dombi_snorm(1000)(0.3, 0)",
            0.3,
            "Underflow at an extreme parameter",
        ),
        Fault(
            "dombi_tconorm",
            "zero-over-zero",
            "dombi_snorm(1)(0, 0)",
            0,
            "Arguments are raised to 1e-12",
        ),
    ],
)
