"""Marks as text. They differ in shape, so none needs colour."""

from grading.tools.grid import Grid, Mark

STATES = {
    "right": ("✓", "right"),
    "wrong": ("✗", "wrong"),
    "unfinished": ("!", "cut off or refused"),
    "held": ("?", "held"),
    "pending": ("…", "waiting"),
}
# By whether it called Python, and whether a call succeeded.
PYTHON: dict[tuple[bool | None, bool | None], tuple[str, str]] = {
    (True, True): ("●", "Python ran successfully"),
    (True, False): ("○", "called Python, but every call failed"),
    (False, False): ("–", "never called Python"),
}


def legend(grid: Grid) -> list[tuple[str, str]]:
    return [*STATES.values(), *(PYTHON.values() if grid.has_tool else ())]


def sign_of(mark: Mark) -> tuple[str, str]:
    """Its signs, and the same in words."""
    sign, words = STATES[mark.state]
    if python := PYTHON.get((mark.called_python, mark.ran_python)):
        return sign + python[0], f"{words}, {python[1]}"
    return sign, words
