"""A few numbers for each text, of which similar texts share many: one-permutation MinHash."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from curation.duplicates.similarity import normalise

Sketches = NDArray[np.uint16]  # A row of BINS numbers for each text. An empty bin is 0.

BINS = 48
WINDOW = 6  # Bytes of UTF-8: six Latin letters, three Cyrillic, or two Chinese characters.
IGNORED = bytes(byte for byte in range(128) if not chr(byte).isalpha())
MIXER = np.uint64(0x9E3779B97F4A7C15)
EMPTY = np.uint32(0xFFFF0000)


def sketch(texts: Sequence[str]) -> Sketches:
    # A few at a time, so that the working arrays stay in the processor's cache.
    parts = (_sketch(texts[start : start + 50]) for start in range(0, len(texts), 50))
    return np.concatenate([np.empty((0, BINS), np.uint16), *parts])


def _sketch(texts: Sequence[str]) -> Sketches:
    letters = [normalise(t).encode(errors="ignore").translate(None, IGNORED) for t in texts]
    padding = bytes(WINDOW)
    joined = padding.join([*letters, bytes(8)])
    # Each text owns the windows that start in it, and its padding goes to a spare last row.
    owners = np.column_stack([np.arange(len(texts)), np.full(len(texts), len(texts))]).ravel()
    rows = np.repeat(owners * BINS, [size for text in letters for size in (len(text), WINDOW)])

    hashes = np.ndarray(len(rows), "<u8", joined, strides=[1]) << np.uint64(64 - 8 * WINDOW)
    for _ in range(2):
        hashes ^= hashes >> np.uint64(29)
        hashes *= MIXER
    rows += ((hashes >> np.uint64(48)) * np.uint64(BINS) >> np.uint64(16)).view(np.int64)
    least = np.full((len(texts) + 1) * BINS, EMPTY)
    np.minimum.at(least, rows, (hashes >> np.uint64(16)).astype(np.uint32))
    return least.astype(np.uint16).reshape(-1, BINS)[:-1]


def closest(wanted: Sketches, among: Sketches, count: int) -> NDArray[np.intp]:
    """The rows most like the one row of `wanted`, best first. A rare agreement counts for more."""
    rows, bins = np.divmod(np.flatnonzero(among == wanted), BINS)
    weights = np.log1p(len(among) / np.maximum(np.bincount(bins, minlength=BINS), 1)) ** 2
    weights[wanted[0] == 0] /= 100  # Agreeing on an empty bin says only that both are short.
    scores = np.bincount(rows, weights[bins], minlength=len(among))
    best = np.argpartition(-scores, count)[:count] if len(among) > count else np.arange(len(among))
    return best[np.argsort(-scores[best], kind="stable")]
