"""fetch, with a small wheel built here and a pip that can see only its folder."""

import hashlib
import http.server
import os
import threading
import zipfile
from dataclasses import replace

import pytest

from choquet_ref.cli import fetch, main
from choquet_ref.datasets import read_dataset
from choquet_ref.datasets.fetch import SOURCES, Source, Wheel
from choquet_ref.experiments.papers.frm_table import DATASETS
from choquet_ref.experiments.papers.published import TABLE_4

WHOLE = "@relation w\r\n@attribute a real [0, 9]\r\n@attribute c {y, x}\r\n@data\r\n1, x\r\n"
MEMBERS = {
    "toy/__init__.py": "raise SystemExit('the package was imported')",
    "toy/whole.dat": WHOLE,
    "toy/bare.dat": "1.5, -2, van \n.5, 4, bus\n\n",
    "toy/mixed.dat": "A12, 6, 1.5, 1\nA11, 4, 2, 2\n",
    "toy/ids.txt": "AAT   0.49  cp\nACEA  0.07  im\n",
    "toy_sets-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: toy-sets\nVersion: 1.0\n",
    "toy_sets-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any\n",
}


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    path = tmp_path / "wheels" / "toy_sets-1.0-py3-none-any.whl"
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in MEMBERS.items():
            archive.writestr(name, text)
    wheel = Wheel("toy-sets", "1.0", hashlib.sha256(path.read_bytes()).hexdigest())
    whole = Source("whole", wheel, "toy/whole.dat", "the test")
    bare = replace(whole, name="bare", member="toy/bare.dat")
    ids = replace(whole, name="ids", member="toy/ids.txt", attributes="mcg", has_id=True)
    monkeypatch.setattr(fetch, "SOURCES", (whole, bare, ids))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(path.parent))
    monkeypatch.chdir(tmp_path)
    return path.parent


def test_download_and_unpack(wheels, tmp_path, capsys):
    assert main(["fetch", "new/data"]) == 0
    folder = tmp_path / "new" / "data"
    assert (folder / "whole.dat").read_bytes() == WHOLE.encode()
    bare, ids = read_dataset(folder / "bare.dat"), read_dataset(folder / "ids.dat")
    assert (bare.x.tolist(), bare.labels) == ([[1.5, -2], [0.5, 4]], ("van", "bus"))
    assert bare.ranges == ((0.5, 1.5), (-2, 4))
    assert (ids.attributes, ids.x.tolist()) == (("mcg",), [[0.49], [0.07]])
    assert "bare: the test. From toy-sets 1.0." in (folder / "CREDITS.txt").read_text()
    assert "transfusion" in capsys.readouterr().err


def test_a_folder_of_fewer_sets_is_completed(wheels, tmp_path, monkeypatch):
    assert main(["fetch", "data", "--wheels", "wheels"]) == 0
    mixed = replace(fetch.SOURCES[0], name="mixed", member="toy/mixed.dat", has_integers=True)
    monkeypatch.setattr(fetch, "SOURCES", (*fetch.SOURCES, mixed))
    assert main(["fetch", "data", "--wheels", "wheels"]) == 0
    data = read_dataset(tmp_path / "data" / "mixed.dat")
    assert (data.categories, data.integers) == ((("A11", "A12"), None, None), (False, True, False))
    assert "mixed: the test" in (tmp_path / "data" / "CREDITS.txt").read_text()
    (tmp_path / "data" / "CREDITS.txt").write_text("my notes")
    assert main(["fetch", "data", "--wheels", "wheels"]) == 2


def test_a_failed_download_says_what_to_do(wheels, capsys):
    next(wheels.iterdir()).unlink()
    assert main(["fetch", "data"]) == 2
    assert "get toy_sets-1.0-py3-none-any.whl another way" in capsys.readouterr().err


@pytest.mark.parametrize(("status", "reason"), [(401, "401"), (None, "timed out")])
def test_pips_own_reason_is_passed_on(wheels, monkeypatch, capsys, status, reason):
    finished = threading.Event()

    class Index(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status) if status else finished.wait(30)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Index) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in ("PIP_NO_INDEX", "PIP_FIND_LINKS", "PIP_EXTRA_INDEX_URL"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("PIP_INDEX_URL", f"http://me:sesame@127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("PIP_RETRIES", "0")
        for name in ("PIP_TIMEOUT", "PIP_DEFAULT_TIMEOUT"):
            monkeypatch.setenv(name, "30" if status else "0.1")
        code = main(["fetch", "data"])
        finished.set()
        server.shutdown()
    error = capsys.readouterr().err.replace(str(server.server_port), "PORT")
    assert (code, reason in error) == (2, True), error
    assert "No matching distribution" not in error
    assert "sesame" not in error


def test_a_changed_wheel_writes_nothing(wheels, tmp_path, capsys):
    with zipfile.ZipFile(next(wheels.iterdir()), "a") as archive:
        archive.writestr("extra", "")
    assert main(["fetch", "data", "--wheels", "wheels"]) == 2
    assert "SHA-256" in capsys.readouterr().err
    assert not (tmp_path / "data").exists()


def test_it_can_be_repeated_but_keeps_a_users_own_file(wheels, tmp_path, capsys):
    command = ["fetch", "data", "--wheels", "wheels"]
    assert (main(command), main(command)) == (0, 0)
    (tmp_path / "data" / "bare.dat").write_text("mine")
    assert main(command) == 2
    assert "bare.dat exists with other contents" in capsys.readouterr().err
    assert (tmp_path / "data" / "bare.dat").read_text() == "mine"


def test_the_sources_cover_the_papers_tables():
    assert {source.name for source in SOURCES} == {*DATASETS, *TABLE_4, "haberman", "ecoli-uci"}


def test_ecoli_is_recoded_as_in_keel():
    # The first cells of the donors' second row, and the ends of the range.
    ecoli = next(source for source in SOURCES if source.name == "ecoli")
    cells = ["0.07", "0.40", "0.48", "0.50", "0.00", "1.00"]
    assert list(map(ecoli.recode, cells)) == ["7", "4", "48", "5", "0", "1"]
