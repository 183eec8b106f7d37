"""Dense search at full size, from the corpus file through the cache: million.py FOLDER.

Random vectors stand in for a model, which would take hours.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from grading.retrieval.methods.beir import read_beir
from grading.retrieval.methods.cache import Computed, Computing
from grading.retrieval.methods.dense import Role, dense, unit_length

DIMENSIONS = 384


class RandomEmbedder:
    random = np.random.default_rng(0)

    def identity(self) -> Sequence[object]:
        return ["random"]

    def embed(self, texts: list[str], role: Role, prefix: str) -> Computing:
        vectors = self.random.random((len(texts), DIMENSIONS), np.float32) - np.float32(0.5)
        yield Computed(range(len(texts)), unit_length(vectors), seconds=0)


if __name__ == "__main__":
    dataset = read_beir(Path(sys.argv[1]))
    found = dense(dataset.corpus, dataset.queries, RandomEmbedder(), cache=Path("cache"))
    print(json.dumps({"searching": found.query_seconds}))
