"""Check every package, and write conformance.md. Run it in the checkout: python -m peers"""

import sys
from importlib import import_module
from pathlib import Path

import numpy as np

from peers.page import page
from peers.results import disagreements, result_of

ADAPTERS = ("pyfmtools", "fancy_aggregations", "pyit2fls", "fuzzytool", "ex_fuzzy", "pyfuzzylite")
PAGE = Path(__file__).with_name("conformance.md")


def main() -> int:
    try:
        peers = [import_module(f"peers.{name}").PEER for name in ADAPTERS]
    except ModuleNotFoundError as error:
        print(f"{error.name} is not installed; {PAGE.name} says how to get it", file=sys.stderr)
        return 2
    findings, problems = [], []
    for peer in peers:
        print(f"checking {peer.distribution}", file=sys.stderr)
        findings.append((peer, list(map(result_of, peer.entries))))
        problems += [f"{peer.distribution}: {text}" for text in disagreements(*findings[-1])]
    if problems:
        print(*problems, sep="\n", file=sys.stderr)
        return 1
    PAGE.write_text(page(findings), encoding="utf-8")
    return 0


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        sys.exit(main())
