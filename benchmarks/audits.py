"""What `audit` catches in real runs, and what it costs.

    python -m benchmarks.audits SHARED [changes] [exactness] [farc] [size]

SHARED is the folder of KEEL's runs and the data sets.
"""

import re
import resource
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np

from choquet_ref import explain, fit, predict, read_dataset
from choquet_ref.datasets.dataset import select_rows
from choquet_ref.oracle import audit
from choquet_ref.oracle.auditing import auditor as api
from tests.oracle.auditing import test_keel, test_ties
from tests.oracle.auditing.programs import data_base_text, farc_text

SCRATCH = tempfile.TemporaryDirectory()
undiagnosed = patch.object(api, "explanations", lambda *_: [])


def written(text, name="rules.txt"):
    path = Path(SCRATCH.name) / name
    path.write_text(text, encoding="utf-8")
    return path


@undiagnosed
def changes(shared):
    """Each row is given another class in turn, and each weight is moved by 1e-6."""
    for name in test_keel.RUNS:
        train, test, result, method, rules = test_keel.keel_run(shared, name)
        lines = result.read_text().partition("@data\n")[2].splitlines()
        given, count = [line.split()[1] for line in lines], Counter()
        model = fit(train, method)
        for row, label in enumerate(given):
            scores = dict(zip(model.classes, explain(model, test.x[row]).scores, strict=True))
            # The runner-up is the hardest change to catch.
            other = max((k for k in scores if k != label), key=scores.get)
            is_tie = scores[other] >= max(scores.values()) * (1 - 1e-9) > 0
            changed = [*given[:row], other, *given[row + 1 :]]
            for key, path in (("with rules", rules), ("without", None)):
                verdict = audit(train, test, changed, method, rules=path)
                outcome = "passes" if verdict else "fails"
                count[f"{'tied' if is_tie else 'untied'} row, {key}: {outcome}"] += 1
                if verdict and not is_tie:
                    print(f"  {name}, {key}:", re.search(f"row {row + 1}: .*", str(verdict))[0])
        text = rules.read_text()
        for weight in re.finditer(r"(?<=Weight: )\S+", text):
            changed = f"{text[: weight.start()]}{float(weight[0]) - 1e-6!r}{text[weight.end() :]}"
            verdict = audit(train, test, result, method, rules=written(changed))
            count[f"weight: fails at the stage {verdict.report['first_stage']}"] += 1
        print(name, dict(sorted(count.items())))


@undiagnosed
def exactness(_):
    """Against every way to settle the ties of small tables, on seeds that the tests do not use."""
    seeds = range(100, 142)
    rows = np.sum([test_ties.exactness(seed, 10) for seed in seeds], axis=0)
    rules = np.sum([test_ties.rule_exactness(seed, 10, written) for seed in seeds], axis=0)
    print(f"rightly passed and failed: predictions {rows}, rule bases {rules}")


@undiagnosed
def farc(shared):
    """KEEL's rules of stage 2, and halves of them, as stage 3 might select."""
    random = np.random.default_rng(0)
    for path in sorted((shared / "farc-hd" / "keel-rules").glob("*.json")):
        data, attributes, rules = test_keel.farc_run(shared, path.stem)
        counts = [a["labels"] for a in attributes]
        spans = [(a["low"], a["high"], [0] * a["labels"]) for a in attributes]
        labels, found = data_base_text(data.attributes, spans), []
        for share in (1, 0.5, 0.5, 0.5)[: 1 if path.stem == "vehicle" else None]:
            kept = [rule for rule in rules if random.random() < share]
            text = farc_text(kept, data.attributes, counts) + labels
            report = audit(data, select_rows(data, [0]), [None], "ac", rules=written(text)).report
            parts = [own["counts"] for own in report["operations"][:3]]
            found.append([sum(own[key] for own in parts) for key in ("acceptable", "failed")])
        print(f"{path.stem}: {len(rules)} rules; acceptable and failed: {found}")


def size(shared):
    """All of magic, with a fifth held out."""
    data = read_dataset(shared / "data" / "magic.dat")
    train = select_rows(data, np.arange(len(data.y)) % 5 != 4)

    def timed(name, work):
        start = time.process_time()
        result = work()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{name}: {time.process_time() - start:.2f} s, peak {peak:.0f} MB")
        return result

    model, given = timed("fit and predict", lambda: (m := fit(train, "ac"), predict(m, data)))
    assert timed("audit", lambda: audit(train, data, given, "ac"))
    assert timed("audit with rules", lambda: audit(train, data, given, "ac", rules=model))
    for name, options in (("max", {}), ("ac", {"labels": 5})):
        verdict = timed(f"as {name} {options}", lambda: audit(train, data, given, name, **options))  # noqa: B023
        print(*str(verdict).splitlines()[-2:], sep="\n")
    model = fit(train, "ac", learner="farc_hd", evaluations=100)
    given = predict(model, data)
    assert timed("FARC-HD", lambda: audit(train, data, given, "ac", rules=model))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parts = {part.__name__: part for part in (changes, exactness, farc, size)}
    for chosen in sys.argv[2:] or parts:
        parts[chosen](Path(sys.argv[1]))
