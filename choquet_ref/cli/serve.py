"""Answer the protocol with reference values, until the input ends."""

import argparse
import gc
import sys

from choquet_ref.oracle.server import MAX_REQUEST_BYTES, reply_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        'One request a line, such as {"id": 1, "op": "choquet", '
        '"args": {"x": [0.2, 0.6], "measure": [0, 0.3, 0.5, 1]}}'
    )


def run(args: argparse.Namespace) -> None:
    gc.set_threshold(100_000)  # it makes millions of Fractions, and hardly a cycle
    while line := _read():
        if line.strip():
            print(reply_line(line) + "\n", end="", flush=True)  # one write, even if unbuffered
        while len(line) > MAX_REQUEST_BYTES and not line.endswith(b"\n"):
            line = _read()  # the rest of a request that was refused for its length


def _read() -> bytes:
    return sys.stdin.buffer.readline(MAX_REQUEST_BYTES + 1)
