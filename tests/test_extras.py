"""Each test starts a Python in which the extras cannot be imported."""

import subprocess
import sys

import pytest

EXTRAS = ["matplotlib", "sklearn", "hypothesis", "array_api_compat"]
WITHOUT_EXTRAS = f"import sys; sys.modules.update(dict.fromkeys({EXTRAS})); "


def python(code, cwd):
    command = [sys.executable, "-c", WITHOUT_EXTRAS + code]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("module", "extra"),
    [("plots", "plot"), ("sklearn", "sklearn"), ("testing", "testing"), ("tensors", "tensors")],
)
def test_an_import_names_the_extra(module, extra, tmp_path):
    error = python(f"import choquet_ref.{module}", tmp_path).stderr
    assert error.count("Traceback") == 1
    assert error.splitlines()[-1].startswith("ModuleNotFoundError")
    assert f'pip install ".[{extra}]"' in error.splitlines()[-1]


def test_only_drawing_needs_matplotlib(tmp_path):
    lines = [
        "fit balance --method max -o m.json",
        "plot --help",
        "plot partitions m.json -o p.png",
    ]
    code = f"from choquet_ref.cli import main; print([main(line.split()) for line in {lines}])"
    done = python(code, tmp_path)
    assert done.stdout.endswith("[0, 0, 2]\n")
    *notes, hint = done.stderr.splitlines()
    assert all(line.startswith("note: ") for line in notes)
    assert hint.startswith("error: ")
    assert 'pip install ".[plot]"' in hint
    assert not (tmp_path / "p.png").exists()


def test_checking_needs_only_numpy(tmp_path):
    code = (
        "from choquet_ref.oracle import check_functions; "
        "print(check_functions({'minimum_tnorm': min}))"
    )
    assert "Conforms" in python(code, tmp_path).stdout
