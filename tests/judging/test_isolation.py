import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from stumper.judging.isolation import IsolatedRule

ROOT = Path(__file__).resolve().parents[2]
RULE = """
import os, pathlib, time

def compare(key, answer, tolerance):
    if key == "hang":
        pathlib.Path(answer).write_text(str(os.getpid()))
        9 ** 9 ** 9 ** 9
    if key == "sleep":
        time.sleep(0.3)
    if key == "crash":
        os._exit(1)
    if key == "raise":
        raise RecursionError
    print("noise")
    return key == answer
"""


@pytest.fixture
def rule(tmp_path, monkeypatch):
    (tmp_path / "trial_rule.py").write_text(RULE)
    monkeypatch.syspath_prepend(tmp_path)
    isolated = IsolatedRule("trial_rule")
    return lambda key, answer, seconds=20: isolated.compare(
        key, answer, None, time.monotonic() + seconds
    )


def python(code, **options):
    return subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, **options)


def test_each_thread_gets_its_own_verdict(rule):
    with ThreadPoolExecutor(8) as threads:
        verdicts = threads.map(lambda number: rule("0", str(number % 3)), range(90))
    assert list(verdicts) == [True, False, False] * 30


@pytest.mark.parametrize("fault", ["hang", "crash", "raise"])
def test_a_fault_leaves_one_pair_undecided(rule, fault, tmp_path):
    assert rule(fault, str(tmp_path / "pid")) is None
    assert rule("a", "a") is True


def test_a_late_verdict_does_not_reach_the_next_caller(rule):
    assert rule("a", "a") is True
    assert rule("sleep", "sleep", seconds=0.05) is None
    assert rule("a", "b") is False


def test_a_child_that_cannot_start_leaves_the_pair_undecided(rule, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(sys, "executable", "/no/such/python")
        assert rule("a", "a") is None
    assert rule("a", "a") is True


def test_a_forked_worker_starts_its_own_child(rule):
    assert rule("a", "a") is True
    if not (pid := os.fork()):
        os._exit(0 if rule("a", "b") is False else 1)
    assert os.waitpid(pid, 0)[1] == 0
    assert rule("a", "a") is True


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_busy_child_ends_with_its_parent(rule, tmp_path):
    record = tmp_path / "pid"
    code = (
        "import time; from stumper.judging.isolation import IsolatedRule;"
        f"IsolatedRule('trial_rule').compare('hang', {str(record)!r}, None, time.monotonic() + 20)"
    )
    with python(code, env=os.environ | {"PYTHONPATH": str(tmp_path)}) as parent:
        while parent.poll() is None and not (record.exists() and record.read_text()):
            time.sleep(0.01)
        parent.kill()
    time.sleep(0.5)  # Well inside the child's own limit, which would end it anyway.
    status = Path(f"/proc/{record.read_text()}/status")
    assert not status.exists() or "zombie" in status.read_text()


def test_nothing_heavy_is_imported_in_the_caller():
    code = (
        "import sys; from stumper.judging import match; match('1 km', '1000 m');"
        "sys.exit(bool({'django', 'numpy', 'pint', 'sympy'} & set(sys.modules)))"
    )
    assert python(code).wait() == 0
