"""A command that misbehaves gets a clear report, and leaves nothing running."""

import signal
import subprocess
import sys
import time

import pytest

from choquet_ref.oracle import check_command

SPAWN = """
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"])
with open({path!r}, "a") as file:
    print(os.getpid(), child.pid, file=file)
"""


def has_ended(pid):
    for _ in range(100):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True).stdout
        if state.strip()[:1] in (b"", b"Z"):
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize(
    ("body", "symptom", "words"),
    [
        ("sys.exit(3)", "crash", "exited with status 3"),
        ("raise KeyError('my bug')", "crash", "KeyError: 'my bug'"),
        ("os.kill(os.getpid(), 9)", "crash", "died"),
        ("print('debug: here', flush=True)", "noise", "debug: here"),
        ('print(\'{"id": 1, "result": nan}\', flush=True)', "noise", "no way to write NaN"),
        ("os.write(1, b'\\xff\\x1b[2J\\n')", "noise", "not a JSON object"),
        ("while True: os.write(1, b'x' * 65536)", "flood", "bytes on one line"),
        ("while True: print('y')", "noise", "'y'"),
        ("say(result=float('nan'))", "not finite", "is NaN"),
        ("say(result=str(right(x, measure)))", "wrong type", "must be a number"),
        ("say(result=[right(x, measure)])", "wrong type", "must be a number"),
        ("say(result=True)", "wrong type", "must be a number"),
        ("say(result=None)", "wrong type", "must be a number"),
        ("say(result=10**400)", "wrong value", "off by"),
        ("say(id=-1, result=0)", "wrong id", "id -1"),
        ("say(value=0.4)", "bad reply", 'none of "result"'),
        ("say(error='no idea')", "refusal", "no idea"),
    ],
)
def test_the_report_names_the_breakdown(command, body, symptom, words):
    verdict = check_command(command(body), only=["choquet/ascending"])
    assert not verdict
    assert verdict.report["operations"][0]["failures"][0]["symptom"] == symptom
    assert words in str(verdict)
    assert "\x1b" not in str(verdict)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("time.sleep(600)", "flush its output"),
        ("os.write(1, b'{}')", "with no newline"),
        ("while True: os.write(2, b'x' * 65536)", "no reply within 2 s"),
    ],
)
def test_a_silent_command_is_given_up(command, body, words):
    verdict = check_command(command(body), timeout=2, only=["choquet", "sugeno"])
    assert not verdict
    assert words in str(verdict)
    assert verdict.report["stopped"] == "the command does not reply in time"


def test_noise_on_standard_error_is_harmless(command):
    body = "os.write(2, b'x' * 200_000); print(); say(result=right(x, measure), took=1)"
    assert check_command(command(body), only=["choquet"], cases=0)


@pytest.mark.parametrize("then", ["say(result=0.4)", "sys.exit(1)", "time.sleep(600)"])
def test_no_process_is_left(command, tmp_path, then):
    pids = tmp_path / "pids"
    body = SPAWN.format(path=str(pids)) + then
    check_command(command(body), timeout=3, only=["choquet/ascending"])
    assert list(map(has_ended, pids.read_text().split()[:2])) == [True, True]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_check_leaves_no_process(command, tmp_path, stop):
    pids = tmp_path / "pids"
    hanging = command(SPAWN.format(path=str(pids)) + "time.sleep(600)")
    words = [sys.executable, "-m", "choquet_ref", "check", "--timeout", "100", "--", *hanging]
    with subprocess.Popen(
        words,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as checker:
        while checker.poll() is None and not (pids.exists() and pids.read_text()):
            time.sleep(0.05)
        checker.send_signal(stop)
        assert (checker.wait(), checker.stderr.read()) == (128 + stop, b"")
    assert list(map(has_ended, pids.read_text().split())) == [True, True]
