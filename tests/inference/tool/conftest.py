import pytest

from stumper.inference.engine import lanes, limiter, retries, tool_loop, worker
from stumper.inference.sandbox import SandboxError, check_sandbox
from tests.inference.tool.talks import Talks


@pytest.fixture(autouse=True)
def _sandbox_and_short_waits(monkeypatch):
    try:
        check_sandbox()
    except SandboxError as error:
        pytest.skip(str(error))
    for module in (limiter, retries, tool_loop):
        monkeypatch.setattr(module, "backoff", lambda *arguments: 0.0)
    monkeypatch.setattr(worker, "COMMIT_WINDOW", lanes.COMMIT_WINDOW / 2)


@pytest.fixture
def talks(provider, benchmark, organiser):
    return Talks(provider, benchmark, organiser)
