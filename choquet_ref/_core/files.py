"""Writing that leaves a whole file or none, and spares the inputs."""

import os
import shutil
import sys
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from choquet_ref._core.checks import require

FilePath: TypeAlias = str | os.PathLike[str]
"""The path of a file, as text or as a `Path`."""


def require_path(path: object) -> None:
    require(
        isinstance(path, str | bytes | os.PathLike),
        f"the path of a file is needed, not a {type(path).__name__}",
    )


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """Replace the file in one step, or add to an open stream. Text is written as UTF-8."""
    require_writable(path)
    data = content.encode() if isinstance(content, str) else content
    descriptor = _open_descriptor(Path(path))
    try:
        if descriptor is not None:
            # To open the path afresh would empty a file that the shell opened with >>.
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
            with open(descriptor, "wb", closefd=False) as file:
                file.write(data)
        elif Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)  # a pipe or a device must not be replaced
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def require_writable(path: FilePath) -> None:
    """Refuse a hopeless destination, which is worth doing before a long job."""
    require_path(path)
    target = Path(path)
    require(not target.is_dir(), f"cannot write {target}: it is a folder")
    require(target.parent.is_dir(), f"cannot write {target}: there is no folder {target.parent}")


def require_harmless(outputs: Mapping[str, str | None], *inputs: str | None) -> None:
    """Before a command works, refuse each flag's output if it is hopeless, an input or another's.

    As an input, - is the file that standard input reads.
    """
    files = [os.stat(path) for path in inputs if path and os.path.isfile(path)]
    if "-" in inputs:
        with suppress(OSError):  # it may be closed
            files.append(os.fstat(0))
    flag_of: dict[str, str] = {}
    for flag, output in outputs.items():
        if not output:
            continue
        require_writable(output)
        is_file = os.path.isfile(output)
        is_input = is_file and any(os.path.samestat(os.stat(output), file) for file in files)
        require(not is_input, f"{flag} {output} would overwrite the data or code that is read")
        is_stream = output == "-" or (os.path.exists(output) and not is_file)
        if not is_stream and _open_descriptor(Path(output)) is None:
            first = flag_of.setdefault(os.path.realpath(output), flag)
            require(first == flag, f"{first} and {flag} would both write {output}")


def _open_descriptor(path: Path) -> int | None:
    """The number of the stream that a path such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(40):  # the most links that the system itself follows
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
