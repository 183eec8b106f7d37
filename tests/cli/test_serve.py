"""`stumper serve` and the worker beside it, as real processes."""

import os
import re
import signal
import subprocess
import sys
from urllib.request import urlopen

import pytest

from benchmarks.engine.processes import wait_for
from benchmarks.engine.sites import Site


def children(process):
    listed = subprocess.check_output(["pgrep", "-P", str(process.popen.pid)])
    return [int(pid) for pid in listed.split()]


def test_the_worker_is_restarted_when_it_dies_and_ends_with_the_server(tmp_path, provider):
    with Site(tmp_path) as site:
        server = site.start("stumper", "serve", "--port", 0)
        url = wait_for(lambda: re.search(r"http://127.0.0.1:\d+", server.output))[0]
        with urlopen(f"{url}/healthz") as response:
            assert response.status == 200

        [first] = children(server)
        os.kill(first, signal.SIGKILL)
        site.call("add_model", provider.url)
        site.call("screen", "What is 2 + 2?")
        assert wait_for(lambda: site.call("screening_outcomes")) == ["stumped"]

        [second] = children(server)
        server.popen.terminate()
        assert server.finish().status == 0
        with pytest.raises(ProcessLookupError):
            os.kill(second, 0)


def test_a_low_limit_on_open_files_is_raised():
    script = """if True:
        from resource import RLIMIT_NOFILE, getrlimit, setrlimit
        from stumper.process import tune_process
        setrlimit(RLIMIT_NOFILE, (64, 600))
        tune_process()
        print(getrlimit(RLIMIT_NOFILE))
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "(600, 600)\n"
