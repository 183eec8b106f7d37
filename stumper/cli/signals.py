import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_interrupt(react: Callable[[], None]) -> Iterator[None]:
    """Call `react` on Ctrl-C or a plain kill, instead of stopping in the middle of a write."""
    signals = (signal.SIGINT, signal.SIGTERM)
    earlier = [signal.signal(each, lambda number, frame: react()) for each in signals]
    try:
        yield
    finally:
        for each, handler in zip(signals, earlier, strict=True):
            signal.signal(each, handler)
