"""A ranking's figures, as trec_eval computes them, from 0 to 1."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from grading.retrieval.methods.data import Qrels, Ranking
from grading.retrieval.methods.ordering import best_first
from stumper.errors import InputError
from stumper.intervals import Interval, wilson

CUT_OFFS = (1, 3, 5, 10)
MAIN = "ndcg_at_10"
LABELS = {
    MAIN: "NDCG@10",
    **{f"recall_at_{k}": f"Recall@{k}" for k in (10, 100)},
    "mrr_at_10": "MRR@10",
    **{f"map_at_{k}": f"MAP@{k}" for k in (10, 100)},
    "precision_at_10": "Precision@10",
    **{f"accuracy_at_{k}": f"Accuracy@{k}" for k in CUT_OFFS},
    **{f"f1_at_{k}": f"F1@{k}" for k in CUT_OFFS},
}


@dataclass(frozen=True)
class Figures:
    """`means`, `intervals` and each query's figures have the keys of LABELS."""

    means: dict[str, float]
    intervals: dict[str, Interval]
    per_query: dict[str, dict[str, float]]
    unanswered: int  # Judged queries with no results. They count 0.


def score(qrels: Qrels, ranking: Ranking) -> Figures:
    if not qrels:
        raise InputError("No query has a judgement, so there is nothing to score.")
    per_query = {query: of_query(qrels[query], ranking.get(query, {})) for query in qrels}
    columns = {name: [figures[name] for figures in per_query.values()] for name in LABELS}
    return Figures(
        means={name: math.fsum(values) / len(values) for name, values in columns.items()},
        intervals={name: interval(values) for name, values in columns.items()},
        per_query=per_query,
        unanswered=sum(not ranking.get(query) for query in qrels),
    )


def of_query(judged: Mapping[str, int], scores: Mapping[str, float]) -> dict[str, float]:
    ideal = sorted((gain for gain in judged.values() if gain > 0), reverse=True)
    gains = [max(judged.get(document, 0), 0) for document in best_first(scores, 100)]
    ranks = [rank for rank, gain in enumerate(gains, 1) if gain]
    if not ranks:
        return dict.fromkeys(LABELS, 0.0)
    figures = {
        MAIN: _discounted(gains[:10]) / _discounted(ideal[:10]),
        "mrr_at_10": 1 / ranks[0] if ranks[0] <= 10 else 0.0,
    }
    for k in (*CUT_OFFS, 100):
        hits = [rank for rank in ranks if rank <= k]
        figures[f"recall_at_{k}"] = len(hits) / len(ideal)
        figures[f"precision_at_{k}"] = len(hits) / k
        figures[f"map_at_{k}"] = sum(n / rank for n, rank in enumerate(hits, 1)) / len(ideal)
        figures[f"accuracy_at_{k}"] = float(bool(hits))
        figures[f"f1_at_{k}"] = 2 * len(hits) / (k + len(ideal))
    return {name: figures[name] for name in LABELS}


def _discounted(gains: Iterable[int]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))


def interval(values: Sequence[float]) -> Interval:
    """The 95% interval of a mean of values from 0 to 1.

    It is Wilson's, for as many hits and misses as would have this standard error. Two imagined
    queries, a hit and a miss, keep a few that happen to agree from passing for certainty.
    """
    count = len(values)
    mean = math.fsum(values) / count
    squares = math.fsum((value - mean) ** 2 for value in values)
    size = count * (count * mean * (1 - mean) + 0.5) / (squares + 0.5)
    low, high = wilson(mean, size)
    return low / 100, high / 100
