"""What it costs to import the package, to check a program, and to audit a classifier's run."""

import subprocess
import sys

import numpy as np
from measuring import children_seconds, in_new_process, main, rows_of, timed

from choquet_ref import fit, predict
from choquet_ref.oracle import audit, check_command

IMPORTS = (
    "import numpy",
    "import choquet_ref",
    "from choquet_ref import choquet",
    "from choquet_ref import fit",
)
# The run is that of `ac` with three labels, so only the first claim is true.
CLAIMS = {"ac": ("ac", 3), "max": ("max", 3), "ac with five labels": ("ac", 5)}


def import_seconds(statement):
    before = children_seconds()
    # -E, so that no setting keeps Python from saving and reusing bytecode.
    subprocess.run([sys.executable, "-E", "-c", statement], check=True)
    return children_seconds() - before


def imports(run):
    """A new interpreter that imports the package, beside one that imports numpy."""
    turns = [list(map(import_seconds, IMPORTS)) for _ in range(run.sized(15, 1))]
    least = np.min(turns, axis=0)
    yield "Statement", "Milliseconds", "Ratio"
    for statement, seconds in zip(IMPORTS, least, strict=True):
        yield f"`{statement}`", 1e3 * seconds, seconds / least[0]


def audit_line(run, claim):
    data, (method, labels) = run.data("magic"), CLAIMS[claim]
    train = rows_of(data, np.arange(len(data.y)) % 5 != 4)
    given, own = timed(lambda: predict(fit(train, "ac"), data))
    verdict, seconds = timed(audit, train, data, given, method, labels=labels)
    assert bool(verdict) == (claim == "ac"), f"audited as {claim}:\n{verdict}"
    return claim, "passes" if verdict else "fails", seconds, seconds / own


def audits(run):
    """Audits of a run of ac on all of magic, of which four fifths train, beside the run itself."""
    yield "Audited as", "Verdict", "Seconds", "Ratio to the run", "Peak MB"
    for claim in run.sized(CLAIMS, ["ac"]):
        yield in_new_process(audit_line, run, claim)


def serve(run):
    """A default check of `choquet-ref serve`: the checker's time, beside that of the server."""
    command, before = [sys.executable, "-m", "choquet_ref", "serve"], children_seconds()
    options = run.sized({}, {"only": ["choquet"], "cases": 3})
    # A busy machine may keep a reply waiting, which costs no CPU time.
    verdict, checker = timed(check_command, command, timeout=120, **options)
    server = children_seconds() - before
    assert verdict, str(verdict)
    operations = verdict.report["operations"]
    cases = sum(sum(operation["counts"].values()) for operation in operations)
    yield "Operations", "Cases", "Checker, s", "Server, s", "Ratio", "Together, s"
    yield len(operations), cases, checker, server, checker / server, checker + server


if __name__ == "__main__":
    main(__doc__, imports, audits, serve)
