"""How the simulated provider behaves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from stumper.simulated.wire import Json, Wire


@dataclass(slots=True, kw_only=True)
class Options:
    """Read afresh for each request, so that a test can start or end an outage part way.

    `python -m stumper.simulated --help` explains the numbers. The hooks run on the server's
    own thread and must not block it: use `Wire.delay` to be slow.
    """

    port: int = 0
    latency: float = 0.0
    jitter: float = 0.0
    fail_429: float = 0.0
    fail_500: float = 0.0
    drop: float = 0.0
    truncate: float = 0.0
    max_concurrency: int = 0
    rpm: int = 0
    seed: int = 0
    accuracy: float = 0.7
    api_key: str | None = None
    # (model, last user text) to the reply's text, or None for a sum. Never sees a judge call.
    answer: Callable[[str, str], str | None] | None = None
    # With the Python tool: (model, question, outputs so far) to the turn's text and its code, which
    # is empty for an answer. None leaves it to `answer`, and then to the sums.
    turn: Callable[[str, str, Sequence[str]], tuple[str, str] | None] | None = None
    # A request's body to exactly what is sent back, or None for the usual handling.
    script: Callable[[Json], Wire | None] | None = None
    # An admitted request is not answered for as long as this is true of its body.
    hold: Callable[[Json], object] | None = None
    record: bool = False
