"""A generated data set, whose words are as unevenly common as those of real text."""

import json
import random
import re
from itertools import accumulate
from pathlib import Path

WORDS = 50_000


def generate(folder: Path, like: Path, documents: int, queries: int) -> Path:
    """The common words are those of `like`, so that a model splits them as it would real text."""
    choose = random.Random(0)
    text = (like / "corpus.jsonl").read_text(encoding="utf-8").lower()
    real = list(dict.fromkeys(re.findall("[a-z]{2,}", text)))
    words = real + ["".join(choose.choices(real, k=2)) for _ in range(WORDS - len(real))]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    (folder / "qrels").mkdir(parents=True)
    with (
        (folder / "corpus.jsonl").open("w") as corpus,
        (folder / "queries.jsonl").open("w") as asked,
        (folder / "qrels/test.tsv").open("w") as qrels,
    ):
        print("query-id\tcorpus-id\tscore", file=qrels)
        for number in range(documents):
            some = choose.choices(words, cum_weights=weights, k=choose.randint(20, 120))
            record = {"_id": f"d{number}", "title": "", "text": " ".join(some)}
            print(json.dumps(record), file=corpus)
            if number < queries:
                query = choose.sample(some, 4) + choose.choices(words, cum_weights=weights, k=4)
                print(json.dumps({"_id": f"q{number}", "text": " ".join(query)}), file=asked)
                print(f"q{number}\td{number}\t1", file=qrels)
    return folder
