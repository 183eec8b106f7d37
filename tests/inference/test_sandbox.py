"""Each guard is tried on something that the test made. If a guard fails, little is used up."""

import asyncio
import os
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from stumper.inference.sandbox import (
    Limits,
    SandboxError,
    Status,
    calls,
    check_sandbox,
    layout,
    run_python,
)
from stumper.inference.sandbox.results import MEGABYTE

SMALL = Limits(memory=128 * MEGABYTE, files=MEGABYTE, children=6, output=MEGABYTE)


def run(code, limits=SMALL, **options):
    return asyncio.run(run_python(code, limits=limits, **options))


def processes_named(name):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found += [path] if name.encode() in path.read_bytes() else []
    return found


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def sleeper():
    """Code that starts a detached child, and the name by which to find it."""
    name = uuid.uuid4().hex
    child = f"[sys.executable, '-c', 'import time; time.sleep(40)', {name[:9]!r} + {name[9:]!r}]"
    return name, f"import subprocess, sys\nchild = subprocess.Popen({child}, start_new_session=1)\n"


def test_code_gets_numpy_and_sympy_and_no_other_package():
    check_sandbox.__wrapped__()
    code = (
        "import numpy; print(numpy.linalg.det(2 * numpy.eye(2)))\n"
        "from importlib.util import find_spec\n"
        "[name for name in ('sympy', 'django', 'stumper', 'pip') if find_spec(name)]"
    )
    assert run(code, Limits()).output == "4.0\n['sympy']\n"


@pytest.mark.parametrize(
    ("code", "status", "output"),
    [
        ("x = 6\nx * 7", Status.OK, "42\n"),
        ("print('정답'); exit()", Status.OK, "정답\n"),
        ("print('\\0')", Status.OK, "\ufffd\n"),
        ("import sys; sys.exit(3)", Status.ERROR, "\n[Exit status 3.]"),
        ("import os; os.abort()", Status.ERROR, "\n[Ended by a signal: Aborted.]"),
    ],
)
def test_the_output_is_what_a_notebook_would_show(code, status, output):
    result = run(code)
    assert (result.status, result.output) == (status, output)


def test_a_traceback_quotes_the_code_and_nothing_of_ours():
    result = run("print(1)\nx = 1 / 0")
    assert result.status == Status.ERROR
    assert result.output.startswith("1\nTraceback")
    assert ("x = 1 / 0" in result.output, "supervisor" in result.output) == (True, False)


def test_a_pool_of_processes_works():
    code = "import multiprocessing as m\ndef f(x): return -x\nm.Pool().map(f, [1, 2])"
    assert run(code, Limits()).output == "[-1, -2]\n"


def test_a_listener_on_this_machine_cannot_be_reached():
    name = f"\0{uuid.uuid4().hex}"
    for family, address in (("AF_INET", ("127.0.0.1", 0)), ("AF_UNIX", name)):
        with socket.socket(getattr(socket, family)) as listener:
            listener.bind(address)
            listener.listen()
            listener.setblocking(False)
            code = f"from socket import *; socket({family}).connect({listener.getsockname()!r})"
            assert run(code).status == Status.ERROR
            with pytest.raises(BlockingIOError):
                listener.accept()


def test_the_environment_and_open_files_stay_outside(monkeypatch, tmp_path):
    monkeypatch.setenv("PROVIDER_KEY", "a secret")
    with (tmp_path / "database").open("w") as file:
        os.set_inheritable(file.fileno(), True)
        result = run("import os; print(os.environ, os.listdir('/proc/self/fd'))")
    assert "secret" not in result.output
    assert result.output.endswith("['0', '1', '2', '3']\n")  # The last is the listing itself.


def test_files_beside_the_packages_stay_outside(monkeypatch, tmp_path):
    for name in ("site-packages/ours/__init__.py", "site-packages/.env", "data/site.db", ".env"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("")
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    monkeypatch.setattr(layout, "PACKAGES", ("ours",))
    monkeypatch.setattr(layout, "_python", layout._python.__wrapped__)
    code = f"""
import os, ours
names = set()
for folder, folders, files in os.walk("/"):
    folders[:] = set(folders) - {{"proc", "test", "__pycache__"}}
    names.update(files)
names & {{".env", "site.db"}}, os.path.exists({str(tmp_path)!r})"""
    assert run(code).output == "(set(), False)\n"


def test_packages_may_be_links_and_python_may_lack_what_condas_lacks(monkeypatch, tmp_path):
    cached, linked = (tmp_path / name / "sitecustomize/__init__.py" for name in ("cache", "venv"))
    for path in (cached, linked):
        path.parent.mkdir(parents=True)
    cached.write_text("import os; del os.pidfd_open")
    linked.symlink_to(cached)
    monkeypatch.syspath_prepend(tmp_path / "venv")
    monkeypatch.delitem(sys.modules, "sitecustomize", raising=False)
    monkeypatch.delattr(os, "memfd_create", raising=False)
    monkeypatch.setattr(layout, "PACKAGES", ("sitecustomize",))
    monkeypatch.setattr(layout, "_python", layout._python.__wrapped__)
    assert run("import os; hasattr(os, 'pidfd_open')").output == "False\n"


def test_a_library_named_from_the_interpreters_folder_keeps_its_place(monkeypatch):
    listing = subprocess.CompletedProcess([], 0, "\t/uv/bin/../lib/libpython3.so (0x1)\n")
    monkeypatch.setattr(subprocess, "run", lambda *arguments, **options: listing)
    assert [*dict(layout._libraries_of([Path("/uv/bin/python")]))] == ["/python/lib/libpython3.so"]


def test_only_its_own_folder_can_be_written_and_no_other_call_sees_that():
    code = """
import os
folders = ["/", "/dev", "/packages/numpy", "/proc/self", os.path.dirname(os.__file__), "/tmp"]
print([folder for folder in folders if not os.statvfs(folder).f_flag & os.ST_RDONLY])
print(os.path.exists("note"), "x" in dir())
x = open("note", "w")"""
    assert [run(code).output for _ in range(2)] == ["['/tmp']\nFalse False\n"] * 2


def test_it_sees_no_other_process_and_cannot_disturb_its_supervisor():
    code = """
import os, resource, signal
print([name for name in os.listdir("/proc") if name.isdigit()])
for number in (signal.SIGINT, signal.SIGSTOP, signal.SIGKILL):
    os.kill(1, number)
for attempt in (
    lambda: open("/proc/1/fd/1", "w"),
    lambda: resource.prlimit(1, resource.RLIMIT_NOFILE, (0, 0)),
    lambda: os.setpriority(os.PRIO_PROCESS, 1, 19),
):
    try:
        attempt()
    except OSError:
        print("refused")"""
    assert run(code).output == "['1', '2']\n" + "refused\n" * 3


def test_one_process_cannot_take_more_than_the_memory():
    assert "MemoryError" in run("x = bytearray(200 << 20)").output


def test_processes_and_files_share_the_memory():
    holding = "import os, time\n{}\nx = b'x' * (70 << 20)\ntime.sleep({})"
    assert run(holding.format("", 0.1)).ok
    assert run(holding.format("os.fork()", 10)).status == Status.MEMORY_LIMIT
    writing = holding.format("for n in range(70): open('big', 'ab').write(bytes(1 << 20))", 10)
    assert run(writing, Limits(memory=SMALL.memory, files=80 * MEGABYTE)).status == "memory_limit"


@pytest.mark.parametrize("code", ["os.memfd_create('x')", "mmap.mmap(-1, 4096)"])
def test_memory_that_could_not_be_counted_is_refused(code):
    assert "PermissionError" in run(f"import mmap, os; {code}").output


@pytest.mark.parametrize("start", ["os.fork() or os._exit(0)", "threading.Thread().start()"])
def test_processes_and_threads_are_limited_for_any_user(start):
    result = run(f"import os, threading\nfor n in range(12):\n    {start}\n    print(n, end='')")
    assert (result.status, result.output[:7]) == (Status.ERROR, "012345T")


def test_files_are_limited_alone_and_together():
    assert "too large" in run("open('one', 'wb').truncate(2 << 20)").output
    assert "No space" in run("for n in 'abcd': open(n, 'wb').write(bytes(600_000))").output


def test_long_output_keeps_its_start_and_end_and_a_flood_is_stopped():
    result = run("print('first', 'x' * 100_000, 'last')")
    assert (result.ok, result.output[:5], result.output[-5:]) == (True, "first", "last\n")
    assert "[90,012 bytes of output left out]" in result.output
    flood = run("import time; print('x' * (3 << 20)); time.sleep(10)")
    assert (flood.status, len(flood.output) < 10_200) == (Status.OUTPUT_LIMIT, True)


def test_code_that_runs_out_of_time_keeps_its_output():
    result = run("import time; print('so far'); time.sleep(10)", seconds=0.5)
    assert (result.status, result.output[:6]) == (Status.TIME_LIMIT, "so far")


def test_nothing_outlives_a_call(sleeper):
    name, code = sleeper
    assert run(code).ok
    assert not processes_named(name)


def test_nothing_outlives_a_cancelled_call(sleeper):
    name, code = sleeper

    async def cancel():
        call = asyncio.create_task(run_python(f"{code}child.wait()", seconds=40))
        await asyncio.to_thread(wait_until, lambda: processes_named(name))
        call.cancel()

    asyncio.run(cancel())
    wait_until(lambda: not processes_named(name))


def test_nothing_outlives_a_killed_worker(sleeper):
    name, code = sleeper
    script = (
        "import asyncio, sys; from stumper.inference.sandbox import run_python\n"
        "asyncio.run(run_python(sys.argv[1], seconds=40))"
    )
    with subprocess.Popen([sys.executable, "-c", script, f"{code}child.wait()"]) as worker:
        wait_until(lambda: processes_named(name))
        worker.kill()
    wait_until(lambda: not processes_named(name))


def test_calls_take_turns_on_the_cores_and_waiting_is_free(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {0})
    slots = calls._slots.__wrapped__()
    monkeypatch.setattr(calls, "_slots", lambda: slots)
    code = "import time; print(time.time()); time.sleep({}); print(time.time())"

    async def both():  # The second waits for longer than it may run.
        return await asyncio.gather(
            run_python(code.format(1.1)), run_python(code.format(0), seconds=1)
        )

    with slots:
        first, second = asyncio.run(both())
    times = [float(time) for time in (first.output + second.output).split()]
    assert (second.ok, times) == (True, sorted(times))


def test_a_fault_of_the_sandbox_is_no_failure_of_the_code(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SandboxError, match=r"is not installed.*apt install bubblewrap"):
        check_sandbox.__wrapped__()
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(SandboxError, match="No permissions"):
        run("1")
