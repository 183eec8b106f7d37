"""What is worked out from many rows is kept in the data folder, under a key that says from what.

A key names all that its value depends on, so nothing is ever stale or has to be cleared.
"""

import hashlib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from django.core.cache.backends.filebased import FileBasedCache

K = TypeVar("K")
T = TypeVar("T")
Key = tuple[object, ...] | None  # Plain values. None says that the thing is still changing.

OPTIONS = {"TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 5000}}
PACKAGES = ("stumper", "curation", "grading")
MISSING = object()


def kept(key: Key, compute: Callable[[], T]) -> T:
    return kept_each({0: key}, lambda _: {0: compute()})[0]


def kept_each(keys: Mapping[K, Key], compute: Callable[[list[K]], Mapping[K, T]]) -> dict[K, T]:
    """Many things, of which those that are not kept yet are worked out together."""
    store = FileBasedCache(str(settings.DATA_DIR / "cache"), OPTIONS)
    names = {thing: _name(key) for thing, key in keys.items() if key}
    read = {thing: store.get(name, MISSING) for thing, name in names.items()}
    found = {thing: value for thing, value in read.items() if value is not MISSING}
    if missing := [thing for thing in keys if thing not in found]:
        fresh = compute(missing)
        store.set_many({names[thing]: value for thing, value in fresh.items() if thing in names})
        found |= fresh
    return found


def _name(key: Key) -> str:
    return hashlib.sha256(repr((_edition(), key)).encode()).hexdigest()


@cache
def _edition() -> int:
    """Changes with the code, so that an upgrade reads nothing that older code worked out."""
    root = Path(__file__).parent.parent
    return sum(file.stat().st_mtime_ns for name in PACKAGES for file in (root / name).rglob("*.py"))
