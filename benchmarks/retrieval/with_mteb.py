"""What a user of mteb writes to evaluate a BEIR folder: with_mteb.py FOLDER MODEL.

It runs in mteb's own environment, and keeps mteb's results in the current folder.
"""

import csv
import json
import sys
from pathlib import Path
from typing import Any

import mteb
from datasets import Dataset

FOLDER, MODEL = Path(sys.argv[1]), sys.argv[2]
TEMPLATE: Any = type(mteb.get_task("LegalSummarization"))


def records(name: str) -> Dataset:
    with (FOLDER / name).open(encoding="utf-8") as file:
        return Dataset.from_list(list(map(json.loads, file))).rename_column("_id", "id")


class Task(TEMPLATE):
    def load_data(self, *arguments: Any, **options: Any) -> None:
        qrels: dict[str, dict[str, int]] = {}
        with (FOLDER / "qrels/test.tsv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                qrels.setdefault(row["query-id"], {})[row["corpus-id"]] = int(row["score"])
        texts = {"corpus": records("corpus.jsonl"), "queries": records("queries.jsonl")}
        self.dataset = {"default": {"test": {**texts, "relevant_docs": qrels, "top_ranked": None}}}
        self.data_loaded = True


# Given only a model's description, mteb does not load it for a result that it has cached.
model = mteb.get_model_meta("mteb/baseline-bm25s" if MODEL == "bm25" else MODEL)
cache = mteb.ResultCache("results")
result = mteb.evaluate(model, Task(), cache=cache, co2_tracker=False, show_progress_bar=False)
print(json.dumps({"ndcg_at_10": result.task_results[0].get_score()}))
