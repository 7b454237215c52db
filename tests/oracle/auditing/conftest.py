import pytest

from choquet_ref.oracle.auditing import auditor


@pytest.fixture
def written(tmp_path):
    def write(text, name="rules.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def undiagnosed(monkeypatch):
    """For tests that ask only for many verdicts."""
    monkeypatch.setattr(auditor, "explanations", lambda *_: [])


def part(verdict, name):
    return next(own for own in verdict.report["operations"] if own["operation"] == name)


def failed(verdict, name):
    return [failure["id"] for failure in part(verdict, name)["failures"]]


def causes(verdict):
    found = (d for own in verdict.report["operations"] for d in own["diagnoses"])
    return [d["name"] for d in found if d["complete"]]
