"""A command that speaks the protocol, kept at arm's length (spec/protocol.md)."""

import json
import os
import select
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from choquet_ref._core.checks import require
from choquet_ref.oracle.checking.attempt import Answer, Refusal, Reply, Unsupported
from choquet_ref.oracle.checking.expectation import Fault, brief
from choquet_ref.oracle.declaring.kinds import Args, as_doubles
from choquet_ref.oracle.declaring.operation import Operation

MAX_REPLY_BYTES: Final = 1 << 23

_ENCODER: Final = json.JSONEncoder(default=as_doubles, check_circular=False)
_STDERR_BYTES_KEPT: Final = 1500
_SECONDS_TO_EXIT: Final = 1.0
_MILLISECONDS_TO_WAIT: Final = 50


def require_posix() -> None:
    require(
        hasattr(signal, "SIGHUP") and hasattr(os, "killpg") and hasattr(select, "poll"),
        "checking a command needs a POSIX system, to time it and end what it starts; on Windows, "
        "use WSL, or check_functions for code in Python",
    )


class Command:
    """Starts the command when asked something, and again after each breakdown."""

    def __init__(self, words: Sequence[str], timeout: float) -> None:
        require_posix()
        self._words, self._timeout = list(words), timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._stdout, self._stderr = bytearray(), b""
        self._id = 0

    def ask(self, operation: Operation, args: Args, form: str) -> Reply:
        self._id += 1
        request = {"id": self._id, "op": operation.name, "args": args}
        line = self._exchange(_ENCODER.encode(request).encode() + b"\n")
        reply = line if isinstance(line, Fault) else parsed_reply(line, self._id)
        if not isinstance(reply, Fault):
            return reply
        said = self._stderr.decode(errors="replace").strip()
        self._kill()
        return Fault(reply.symptom, reply.detail + (f"\nIts error output:\n{said}" if said else ""))

    def restart(self) -> None:
        """Close its input, give it a moment to end by itself, then end all that it started."""
        try:
            if self._process and self._process.stdin:
                self._process.stdin.close()
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(_SECONDS_TO_EXIT)
        finally:
            self._kill()

    def _start(self) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            self._words, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        assert self._process.stdin
        os.set_blocking(self._process.stdin.fileno(), False)
        return self._process

    def _kill(self) -> None:
        if self._process:
            with suppress(ProcessLookupError, PermissionError), self._process:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process, self._stdout, self._stderr = None, bytearray(), b""

    def _exchange(self, request: bytes) -> bytes | Fault:
        """Write and read by turns, so that no full pipe can block either side."""
        process = self._process or self._start()
        assert process.stdin and process.stdout and process.stderr
        stdin, stdout, stderr = (
            p.fileno() for p in (process.stdin, process.stdout, process.stderr)
        )
        deadline = time.monotonic() + self._timeout
        self._stderr = b""
        pipes = select.poll()
        pipes.register(stdout, select.POLLIN)
        pipes.register(stderr, select.POLLIN)
        if request := _unwritten(stdin, request):
            pipes.register(stdin, select.POLLOUT)
        while (line := self._next_line()) is None:
            if len(self._stdout) > MAX_REPLY_BYTES:
                return Fault("flood", f"it wrote over {MAX_REPLY_BYTES:,} bytes on one line")
            if time.monotonic() > deadline:
                return self._silence()
            ready = {pipe for pipe, _ in pipes.poll(_MILLISECONDS_TO_WAIT)}
            if not ready and (status := process.poll()) is not None:
                return _crash(status, self._stdout)
            if stdin in ready and not (request := _unwritten(stdin, request)):
                pipes.unregister(stdin)
            for pipe in ready - {stdin}:
                if not (chunk := os.read(pipe, 1 << 16)):
                    pipes.unregister(pipe)
                elif pipe == stdout:
                    self._stdout += chunk
                else:
                    self._stderr = (self._stderr + chunk)[-_STDERR_BYTES_KEPT:]
        return line

    def _next_line(self) -> bytes | None:
        line, newline, rest = self._stdout.lstrip().partition(b"\n")
        if not newline:
            return None
        self._stdout = rest
        return bytes(line)

    def _silence(self) -> Fault:
        hint = (
            f"it wrote {_shown(self._stdout)} with no newline"
            if self._stdout.strip()
            else "it must answer every request, and flush its output after each line"
        )
        return Fault("timeout", f"no reply within {self._timeout:g} s: {hint}")


def parsed_reply(line: bytes, request_id: int) -> Reply:
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        hint = (
            "JSON has no way to write NaN or infinity"
            if line.startswith(b"{") and (b"nan" in line.lower() or b"inf" in line.lower())
            else "send anything else to standard error"
        )
        return Fault("noise", f"it printed {_shown(line)}, which is not a JSON object: {hint}")
    if reply.get("id") != request_id or isinstance(reply["id"], bool):
        return Fault(
            "wrong id", f"request {request_id} got a reply with id {brief(reply.get('id'))}"
        )
    if reply.get("unsupported") is True:
        return Unsupported()
    if reply.get("error") is not None:
        return Refusal(brief(reply["error"], 300))
    if "result" in reply:
        return Answer(reply["result"])
    return Fault("bad reply", f'{_shown(line)} has none of "result", "error" and "unsupported"')


def _unwritten(pipe: int, request: bytes) -> bytes:
    try:
        return request[os.write(pipe, request) :]
    except BlockingIOError:
        return request
    except BrokenPipeError:
        return b""


def _crash(status: int, output: bytearray) -> Fault:
    how = f"exited with status {status}" if status >= 0 else f"died: {signal.strsignal(-status)}"
    wrote = f", having written {_shown(output)} with no newline" if output.strip() else ""
    hint = "; it must loop until its input ends" * (status == 0)
    return Fault("crash", f"it {how} before it replied{wrote}{hint}")


def _shown(output: bytes | bytearray) -> str:
    return repr(output[:100].decode(errors="replace")) + " ..." * (len(output) > 100)
